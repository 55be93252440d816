// The known ways to implement something other than the standard, and whether one of them gives a library's reply.
#pragma once

#include "findings/oracle.hpp"

namespace pqtrial {

struct Cause {
  std::string_view id;
  std::string_view title;  // follows the library's name; {} is the family
  bool is_about_prehash = false;
};

inline constexpr Cause kInternalInterface{"internal-interface",
                                          "offers {}'s internal interface under the external name"};
inline constexpr Cause kDraft{"draft", "implements a draft of {}, not the standard"};
inline constexpr Cause kSwappedSeeds{"swapped-seeds", "takes the parts of {}'s seed in the wrong order"};
inline constexpr Cause kAnotherHash{"another-hash", "uses the wrong hash function in {}"};

struct Deviation {
  const Cause* cause;
  std::string how;  // "M′ is the bare message"
  // It gives the library's bytes, or accepts what the library accepted. Else it only agrees with a reply that many
  // causes would give, such as a refusal.
  bool proven;

  [[nodiscard]] std::string explanation() const { return how + "; with that change the reference agrees"; }
};
using Deviations = std::vector<Deviation>;

// For a reply that is not the standard's: one proven deviation, or else all that agree with it.
[[nodiscard]] Deviations deviations_of(const StepValues& q, Oracle& oracle);

// Another verification algorithm. It gets a key and a signature of the right length.
struct OtherVerifier {
  const Cause* cause;
  std::string how;
  bool (*verify)(const ParameterSet&, ByteView pk, const reference::Message&, ByteView sig);
};

// Those of one family. Each may be null. The first three get a step that succeeded, and `keygen` one with a whole seed.
struct KnownDeviations {
  using Search = Deviations (*)(const StepValues&, Oracle&);

  Search keygen = nullptr, encaps = nullptr, decaps = nullptr;
  std::vector<OtherVerifier> (*verifiers)(const ParameterSet&) = nullptr;
};

[[nodiscard]] inline Deviations proven(const Cause& cause, std::string how) { return {{&cause, std::move(how), true}}; }
[[nodiscard]] bool gave_keys(const StepValues& q, const std::optional<reference::KeyPair>& keys);

}  // namespace pqtrial
