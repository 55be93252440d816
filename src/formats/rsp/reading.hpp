// An .rsp file leaves much unsaid: how its seed becomes a key, which interface signed, and with what randomness. The
// reference finds the one reading under which the first entries are right, and all entries like them get that one.
#pragma once

#include "formats/rsp/entries.hpp"

namespace pqtrial::rsp {

struct Reading {
  // `given`: by name, or not at all. The last three are draws from the DRBG.
  enum class Seed { given, itself, drawn, drawn_in_parts, drawn_in_reverse };
  enum class Randomness { given, deterministic, drawn, unknown };

  const ParameterSet* set = nullptr;
  Seed seed = Seed::given;
  Interface interface = Interface::pure;
  const Prehash* hash = nullptr;
  Randomness randomness = Randomness::given;
};

// The entries have one shape, which fits each of the sets. Where a known deviation explains them, it gives that
// reading, for `require_standard` to name.
[[nodiscard]] Reading reading_of(std::span<const Kat* const> kats, const std::vector<const ParameterSet*>& sets);

// The vectors that an entry gives, each with the mode for its id.
[[nodiscard]] std::vector<std::pair<std::string_view, Vector>> vectors_of(const Kat& kat, const Reading& reading);

}  // namespace pqtrial::rsp
