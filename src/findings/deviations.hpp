// The known ways to implement something other than the standard, and whether one of them gives a library's reply.
#pragma once

#include "findings/oracle.hpp"

namespace pqtrial {

struct Cause {
  std::string_view id;
  std::string_view title;  // follows the library's name; {} is the family
};

inline constexpr Cause kInternalInterface{"internal-interface",
                                          "offers {}'s internal interface under the external name"};
inline constexpr Cause kDraft{"draft", "implements a draft of {}, not the standard"};

struct Deviation {
  const Cause* cause;
  std::string how;  // "M′ is the bare message"
  // It gives the library's bytes, or accepts what the library accepted. Else it only agrees with a reply that many
  // causes would give, such as a refusal.
  bool proven;

  [[nodiscard]] std::string explanation() const { return how + "; with that change the reference agrees"; }
};

// For a reply that is not the standard's: one proven dialect, or else all that agree with it.
[[nodiscard]] std::vector<Deviation> deviations_of(const StepValues& q, Oracle& oracle);

}  // namespace pqtrial
