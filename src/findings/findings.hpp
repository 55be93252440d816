// Failures with one cause, as one finding.
#pragma once

#include "findings/diagnosis.hpp"
#include "findings/tally.hpp"

namespace pqtrial {

// Ends the rule of an operation that fails in most cases of a kind, and not just now and then.
inline constexpr std::string_view kMostly = ":mostly";

// One of the rules that fail in a finding.
struct BrokenRule {
  std::string id;
  // What the cases show by themselves, such as "verify:context". It stays when a narrower run cannot prove their cause.
  std::string symptom;
  bool is_explained = false;  // `id` is such a cause, or a common input

  auto operator<=>(const BrokenRule&) const = default;
};

struct Retrial;

struct Finding {
  std::string id;  // LABEL/FAMILY/CAUSE: the same from run to run, so that a maintainer can list it as known
  const Family* family = nullptr;
  Impl culprit = nullptr;  // null if it is not known which side of a pair is wrong, or a vector file is
  Verdict verdict{};
  Impact impact;
  std::string title;      // "liboqs 0.13.0 accepts ML-DSA signatures whose z is out of range"
  std::string predicate;  // the title without the library's name; all of it where there is no culprit
  std::string clause;
  std::string detail;  // the diagnosis, or the smallest case's reason
  std::set<const ParameterSet*> sets;
  std::uint64_t cases = 0;
  const Record* smallest = nullptr;  // in the tally
  std::vector<const Symptom*> symptoms;
  std::set<BrokenRule> rules;  // a finding that gains one has become worse
  bool blames_file = false;
  // What further trials of the smallest case showed, a sentence each: "Only with AVX2."
  std::vector<std::string> remarks;
  std::shared_ptr<const Retrial> retrial;  // the facts behind them, if there were such trials

  // Also the title, so the culprit must be set by then.
  void set_predicate(std::string text);
  // Who can trigger it, what follows, and the remarks.
  [[nodiscard]] std::string in_short() const;
  // The id up to and after its last slash: "liboqs/ML-DSA/" and "z-bound".
  [[nodiscard]] std::string_view subject() const { return std::string_view(id).substr(0, id.rfind('/') + 1); }
  [[nodiscard]] std::string_view cause() const { return std::string_view(id).substr(id.rfind('/') + 1); }
};

[[nodiscard]] inline Severity severity_in(const Finding* finding) { return finding->impact.severity; }

// The most severe first, and within a severity FAIL before LENIENT.
[[nodiscard]] std::vector<Finding> findings_of(const Tally& tally);
// With Tally::symptom_of, the finding of any record. Null if there is none.
[[nodiscard]] const Finding* finding_with(const std::vector<Finding>& findings, const Symptom* symptom);

// A vector whose expected result is wrong is a FAIL, but the file is at fault and not the library.
// Whether this is a vector that failed although the reference gives each of the library's answers.
[[nodiscard]] bool expects_wrongly(const Record& record);

// One for each family that has such a vector.
[[nodiscard]] std::vector<Finding> wrong_vector_findings(const Tally& tally);

}  // namespace pqtrial
