// The request for an ACVP test session: what an implementation can do, in ACVP's terms.
#pragma once

#include "formats/vectors/vector.hpp"

namespace pqtrial::acvp {

// In bytes.
struct Lengths {
  std::size_t min, max;

  bool operator==(const Lengths&) const = default;
};

// The most that ACVP asks for.
inline constexpr Lengths kMessages{1, 8192}, kContexts{0, 255};

// One kind of test group. What does not apply to the task keeps its default.
struct Ability {
  const ParameterSet* set;
  Task task;
  Interface interface = Interface::pure;
  bool hedged = false;
  bool seeded = false;  // the private key is a seed
  Lengths messages = kMessages, contexts = kContexts;

  [[nodiscard]] bool has_context() const { return interface == Interface::pure || interface == Interface::prehash; }
};

// The prehashes that a parameter set takes, for signing or for verifying.
struct Reach {
  const ParameterSet* set;
  Task task;
  std::vector<const Prehash*> hashes;
};

struct Abilities {
  std::vector<Ability> kinds;
  std::vector<Reach> reaches;
};

// ACVP tests every combination of an entry's lists. So abilities that are no such product take several entries.
[[nodiscard]] std::string registration_of(const Abilities& abilities);

}  // namespace pqtrial::acvp
