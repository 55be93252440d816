// Short names for implementations, parameter sets, operations, and places in keys, ciphertexts and signatures.
#pragma once

#include "model/implementation.hpp"
#include "model/value.hpp"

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

// "z[3], coefficient 255 (byte 2,333)". Bits count from the least significant of the first byte.
[[nodiscard]] std::string place_of_bit(const ParameterSet& set, Field field, std::size_t bit);

// The name of the part that has this byte, or else the field's.
[[nodiscard]] std::string part_at(const ParameterSet& set, Field field, std::size_t byte);
// The name of the one part in which two values differ, without its index: "z", "ŝ". Empty if they differ in several.
[[nodiscard]] std::string only_wrong_part(const ParameterSet& set, Field field, ByteView actual, ByteView expected);
// "XORed with 01 at c̃ (byte 0)", of a value of `size` bytes.
[[nodiscard]] std::string describe_edit(const Edit& edit, const ParameterSet& set, Field field, std::size_t size);
// All of up to 32 bytes, and else the first 16.
[[nodiscard]] std::string shortened(ByteView bytes);

// "sig first differs in c̃ (byte 0): 1f20a3b4…, not 07d1c2e9…", or that its length does. Empty if they are equal.
[[nodiscard]] std::string first_difference(const ParameterSet& set, Field field, ByteView actual, ByteView expected);

}  // namespace pqtrial
