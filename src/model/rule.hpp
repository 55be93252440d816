// What a case tests, and all that pqtrial knows about that. Failures of one rule with one cause become one finding.
//
//   const Rule kZBound = declare(is_family, "z-bound", "FIPS 204, Algorithm 8", "signatures whose z is out of range",
//                                {.kind = Rule::Kind::invalid_input, .detect = z_out_of_range});
#pragma once

#include <variant>

#include "model/family.hpp"

namespace pqtrial {

struct StepValues;

using Citation = std::string_view Clauses::*;

enum class Severity { low, medium, high };
template <>
inline constexpr auto kNames<Severity> = spelled("low", "medium", "high");

// Where a step's inputs have what a rule is about, in words that may be empty. Nothing if they do not have it.
using Detection = std::optional<std::string>;
[[nodiscard]] inline Detection found_if(bool found) { return found ? Detection("") : std::nullopt; }

// The evidence holds the first three members. All texts are static.
struct Rule {
  enum class Kind {
    other,
    operation,         // on ordinary input; the id is the operation's name
    invalid_input,     // where `detect` finds it, this rule names the failure, whatever the case was about
    rare_input,        // the same for valid input, unless the library accepted a forgery
    common_input,      // valid and common, so it names a failure only if its own cases fail too
    chance_input,      // a corner that other cases meet by chance: the same, but only the diagnosis looks for it
    encoding,          // how a library writes a key
    invalid_artifact,  // a stored artifact that the reference refuses
  };

  std::string_view id;      // "z-bound"
  std::string_view clause;  // "FIPS 204, Algorithm 8", or one of pqtrial's own rules
  // A noun phrase that fits after "accepts", "refuses" or "gives a wrong result for". {} stands for the family.
  std::string_view about;
  Citation cites = nullptr;  // in place of `clause`, for a rule of several families
  Kind kind = Kind::other;
  Severity severity = Severity::high;  // at most
  std::optional<Op> depends_on;        // it repeats that operation's work, and so fails with it
  Detection (*detect)(const StepValues&) = nullptr;
  bool is_about_framing = false;   // of the message; a wrong signature that is valid has another cause
  bool has_crafted_keys = false;   // they are consistent, but key generation could not make them
  bool is_hostile = false;         // its input is valid, but no honest party sends it
  bool may_be_refused = false;     // the document allows a refusal as well as the exact result
  bool has_premise = false;        // its cases start with a step that another rule judges
  std::string_view hands_over;     // what passes from one library to the other, for `compare`
  bool shapes_public_key = false;  // so a key generation that gets this key right has another fault
  std::string_view explains;       // the id of a rule that tests the same code, and so fails with this one
  std::string_view likely_cause;   // a noun phrase

  // One rule may have several wordings.
  bool operator==(const Rule& other) const { return id == other.id; }
  [[nodiscard]] Rule reworded(std::string_view subject, Citation source = nullptr) const;
  // With the family's clause and name.
  [[nodiscard]] Rule in(const Family& family) const;
};

using FamilyFilter = bool (*)(const Family&);
[[nodiscard]] inline bool every_family(const Family&) { return true; }
[[nodiscard]] inline bool kem_family(const Family& family) { return family.traits.is_kem; }
[[nodiscard]] inline bool signature_family(const Family& family) { return !family.traits.is_kem; }

// For a constant's initialiser. It lets a stored record find its rule again, and the diagnosis find the detector. A
// rule with nothing beyond its wording need not be declared.
[[nodiscard]] Rule declare(FamilyFilter families, std::string_view id, std::variant<std::string_view, Citation> clause,
                           std::string_view about, Rule behaviour);

// The declared rule of that id, if there is one, with the wording that a record holds.
[[nodiscard]] Rule stored_rule(const Family& family, std::string_view id, std::string_view clause,
                               std::string_view about);

// The rules of this kind whose detectors find something in the step. Those of one file come in that file's order.
[[nodiscard]] std::vector<Rule> detected(Rule::Kind kind, const StepValues& step);

}  // namespace pqtrial
