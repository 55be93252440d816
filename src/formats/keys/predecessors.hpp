// Keys and signatures that look like ours, but are not the standard's: older versions, and mistyped identifiers.
#pragma once

#include "formats/keys/key.hpp"

namespace pqtrial {

struct Lookalike {
  const ParameterSet* set;  // the one that it resembles
  std::string why;          // a clause
  bool is_certain = true;   // else it may as well be of another algorithm
  std::string_view kind;    // of a raw value
};

// For an identifier that is not one of ours. `key_size` is that of the key under it, or 0.
[[nodiscard]] std::optional<Lookalike> lookalike_of(const Algorithm& algorithm, std::size_t key_size);
// For a raw private key or signature.
[[nodiscard]] std::optional<Lookalike> lookalike_of_size(std::size_t size);

}  // namespace pqtrial
