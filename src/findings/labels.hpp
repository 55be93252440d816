// Short names for implementations, parameter sets and operations.
#pragma once

#include "model/implementation.hpp"

namespace pqtrial {

using Sets = std::set<const ParameterSet*>;

// "liboqs>noble", as in a case's id.
[[nodiscard]] std::string labels_of(const std::vector<Impl>& impls);
// "ML-DSA-44, -65, -87"
[[nodiscard]] std::string set_names(const Sets& sets);
// The same, but a family's name stands for all of its sets among `all`: "ML-KEM and ML-DSA-44, -65".
[[nodiscard]] std::string set_names(const Sets& sets, const std::vector<const ParameterSet*>& all);
// "key generation, signing and verification"
[[nodiscard]] std::string operation_names(const std::set<Op>& ops);
// "a, b and c", or with `most` at 2, "a, b and 1 more"
[[nodiscard]] std::string in_words(std::vector<std::string> parts, std::size_t most = SIZE_MAX);

}  // namespace pqtrial
