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
  std::string predicate;   // for the title, where the rule's words would not name the part
  std::string wrong_part;  // of a generated key, if only one is wrong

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
  bool is_unusable = false;      // a public key or a signature that it made is no good to other libraries
  bool holds_wrong_key = false;  // a key file that it wrote is right but for the key
  // How many exchanges failed like this, where others of the same pair passed. Their messages and contexts vary.
  std::uint64_t odd_exchanges = 0;
  bool passes_exchanges = false;  // at least some, in this set
  Deviations deviations;
  std::vector<Rule> properties;  // the common inputs that a general failure had, the rarest first
  std::vector<Rule> meets;       // all rules of valid input that a wrong result, a crash or a hang had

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

// That of the first of the most severe cases.
[[nodiscard]] Impact impact_of(const std::vector<const Diagnosis*>& cases);

// "liboqs 0.13.0", or the user's own label.
[[nodiscard]] std::string display_name(const Implementation& impl);

// How far a finding goes.
struct Extent {
  std::set<Op> ops;
  bool is_partial = false;     // most cases of its rule pass
  std::string_view condition;  // under which alone a deviation shows: " in the prehash interface"
};

// "accepts ML-DSA signatures whose z is out of range", or a whole sentence for a pair.
[[nodiscard]] std::string predicate_of(const Diagnosis& d, const Extent& extent);
[[nodiscard]] std::string clause_of(const Diagnosis& d);

}  // namespace pqtrial
