// What one FAIL or LENIENT record shows by itself: who is wrong, in which step, in what way, and under what name.
#pragma once

#include "findings/deviations.hpp"
#include "model/judge.hpp"

namespace pqtrial {

enum class FailureKind { wrong, accepts, lenient, misbehaves, changes_input, crashes, hangs, breaks_adapter };

struct Diagnosis {
  const Record* record = nullptr;
  const Step* step = nullptr;  // the one at fault, or else the one that decided; null only in a forged bundle
  std::string detail;

  // Joining looks only at the rest.
  Impl culprit = nullptr;  // null if it is not known which side of a pair is wrong
  std::vector<Impl> parties;
  const ParameterSet* set = nullptr;
  Op op = Op::check;
  std::optional<Interface> interface;
  FailureKind failure = FailureKind::wrong;
  // What the failure is about: the record's rule, or one that the inputs show better. Its id names the finding.
  Rule rule;
  bool is_general = false;       // the inputs are ordinary, so `rule` only names the operation
  bool is_systematic = false;    // it is the ordinary case that the corners build on, or most forgeries are accepted
  bool is_refusal = false;       // the step gave no result
  bool in_container = false;     // the case is about a key file or a certificate
  bool reads_an_export = false;  // of the first party
  Deviations deviations;
  std::vector<Rule> properties;  // the common inputs that a general failure had, the rarest first

  [[nodiscard]] const Deviation* proven() const {
    return !deviations.empty() && deviations.front().proven ? deviations.data() : nullptr;
  }
};

[[nodiscard]] Diagnosis diagnose(const Record& record, Oracle& oracle);

// Where the two sides of a failed comparison first differ. Empty for another check, and where a side is secret.
[[nodiscard]] std::string difference_in(const Case& c, const Check& check);

// Who can make a failure happen. The last two need bad input from the library's own user.
enum class Trigger { honest_use, attacker, crafted_key, caller };

template <>
inline constexpr auto kNames<Trigger> = spelled("honest-use", "attacker", "crafted-key", "caller");

struct Impact {
  Severity severity = Severity::low;
  Trigger trigger = Trigger::honest_use;
  std::string_view consequence;  // one sentence

  // Two sentences: who can trigger it, and the consequence.
  [[nodiscard]] std::string words() const;
};

[[nodiscard]] Impact impact_of(const Diagnosis& d);

// "liboqs 0.13.0", or the user's own label.
[[nodiscard]] std::string display_name(const Implementation& impl);

// "accepts ML-DSA signatures whose z is out of range", or a whole sentence for a pair. `ops` are all in which it shows.
[[nodiscard]] std::string predicate_of(const Diagnosis& d, const std::set<Op>& ops);
[[nodiscard]] std::string clause_of(const Diagnosis& d);

}  // namespace pqtrial
