// The hash functions of the prehash interface.
#pragma once

#include "base/hash.hpp"

namespace pqtrial {

struct Prehash {
  std::string_view name;  // as in ACVP
  Hash hash;
  std::size_t size;
  int collision_bits;

  [[nodiscard]] Bytes digest(ByteView message) const { return hash_of(hash, size, {message}); }
  [[nodiscard]] Bytes der_oid() const {
    const auto last_arc = static_cast<std::uint8_t>(static_cast<int>(hash) + 1);
    return {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, last_arc};
  }
};

inline constexpr Prehash kPrehashes[] = {
    {"SHA2-224", Hash::sha2_224, 28, 112},         {"SHA2-256", Hash::sha2_256, 32, 128},
    {"SHA2-384", Hash::sha2_384, 48, 192},         {"SHA2-512", Hash::sha2_512, 64, 256},
    {"SHA2-512/224", Hash::sha2_512_224, 28, 112}, {"SHA2-512/256", Hash::sha2_512_256, 32, 128},
    {"SHA3-224", Hash::sha3_224, 28, 112},         {"SHA3-256", Hash::sha3_256, 32, 128},
    {"SHA3-384", Hash::sha3_384, 48, 192},         {"SHA3-512", Hash::sha3_512, 64, 256},
    {"SHAKE-128", Hash::shake128, 32, 128},        {"SHAKE-256", Hash::shake256, 64, 256},
};

[[nodiscard]] inline std::span<const Prehash> prehashes() { return kPrehashes; }
// Null if there is none of that name.
[[nodiscard]] const Prehash* find_prehash(std::string_view name);

}  // namespace pqtrial
