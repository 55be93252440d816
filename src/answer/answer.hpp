// The one answer to a command's question. The terminal, every report and the exit status show it, and none decides.
#pragma once

#include "bench/changes.hpp"
#include "findings/comparison.hpp"
#include "findings/diff.hpp"
#include "findings/expect.hpp"
#include "findings/grading.hpp"
#include "findings/usability.hpp"

namespace pqtrial {

// What is to be said of one library. It points into the summary.
struct LibraryVerdict {
  // In rising weight. `known`: all its faults are listed in --expect. `unclear`: it is one of a pair that disagrees, or
  // an operation that it declares was not tested.
  enum class State { passed, known, not_tested, unclear, failed };
  Impl impl;
  State state;
  std::vector<const Finding*> findings;  // its own, the most severe first
  std::vector<std::string> not_tested;   // of what the run set out to test: "SLH-DSA", "signing in ML-DSA-87"
  std::string fault;                     // in what the command asks beside findings: "cannot use 4 files"

  // The fault, and the findings by severity.
  [[nodiscard]] std::string totals() const;
};

template <>
inline constexpr auto kNames<LibraryVerdict::State> = spelled("passed", "known", "not tested", "unclear", "FAILED");

// "1 high, 2 low", or "no findings"
[[nodiscard]] std::string count_by_severity(const std::vector<const Finding*>& findings);

struct Answer {
  // In rising weight.
  enum class Kind { yes, cannot_say, no };

  // Something that stands against a yes.
  struct Reason {
    Kind kind;
    std::string subject;       // what it is about, such as a library or a file
    std::string text;          // a whole statement, with no full stop
    bool has_finding = false;  // one of `against` shows it too
  };

  // What --expect makes of the findings.
  struct Known {
    std::map<std::string, std::string> reasons;  // the maintainer's, by the id of each finding that the list covers
    std::vector<std::string> new_lines;          // that would list the others
    std::vector<std::string> gone;               // ids that are listed, and that the run would have found
    std::vector<std::string> not_tried;          // ids that are listed, but that it may have left out
  };

  Kind kind = Kind::yes;
  std::string_view result;  // "Passed", "Failed", "Cannot say", or "Nothing shown" if no case applied at all
  std::string sentence;
  std::set<std::string> against;  // the findings that stand against a yes, by id
  std::vector<Reason> reasons;    // all else that does
  std::optional<Known> known;
  std::vector<LibraryVerdict> libraries;  // the worst first
  std::vector<std::string> left_out;      // for all libraries: "10 of 12 SLH-DSA sets", "the vectors suite"

  // These two keep `kind` at the weightiest.
  void count(const Finding& finding, Kind weight = Kind::no);
  void add(Reason reason);
  // Sets `result`, and the sentence to "Failed" or the like and then `rest`.
  void set_sentence(std::string_view rest, bool any_case_applied = true);

  // Null unless --expect covers it.
  [[nodiscard]] const std::string* excuse(const Finding& finding) const;
  // The texts of the first few reasons of this weight, and how many more there are.
  [[nodiscard]] std::string first_reasons(Kind weight) const;
  [[nodiscard]] int exit_status() const { return kind == Kind::yes ? 0 : kind == Kind::no ? 1 : 3; }
};

// The pass rule: whether this verdict counts against a run, known or not.
[[nodiscard]] inline bool is_fault(Verdict verdict, const Plan& plan) {
  return is_failure(verdict) || (plan.strict && verdict == Verdict::lenient);
}

template <>
inline constexpr auto kNames<Answer::Kind> = spelled("yes", "cannot say", "no");

// All that is read from a bundle to answer its command's question, and to report on it.
// It points into the bundle's plan. The bundle need not have its manifest yet.
struct Summary {
  // `found` saves finding them again, if the caller has the tally's findings.
  Summary(const Bundle& bundle, Tally of_bundle, std::optional<std::vector<Finding>> found = {});
  Summary(const Summary&) = delete;
  Summary& operator=(const Summary&) = delete;

  const Plan& plan;
  const Tally tally;
  const std::vector<Finding> findings;
  std::optional<bench::Results> timings;  // of `bench`
  std::optional<Grading> grading;         // of `acvp check` and `acvp answer`
  std::optional<Comparison> comparison;   // of `compare`
  std::optional<Usability> usability;     // of `replay`

  // `expected` is the list of --expect.
  [[nodiscard]] Answer answer(const std::optional<Expectations>& expected = {}) const;
};

// The answer of `diff`: did it get worse? If the later run is strict, a new LENIENT counts.
[[nodiscard]] Answer answer_diff(const Difference& difference, const Plan& later);
[[nodiscard]] Answer answer_diff(const bench::Changes& changes);

}  // namespace pqtrial
