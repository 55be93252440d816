// draft-connolly-cfrg-xwing-kem-10, with the draft's names. Lengths are the caller's to check.
#pragma once

#include "families/ml_kem/reference/ml_kem.hpp"

namespace pqtrial::reference::x_wing {

// ML-KEM-768, whose part comes first in a public key and in a ciphertext.
inline constexpr const ml_kem::Parameters& kMlKem = ml_kem::kParameters[1];
inline constexpr std::size_t kPkSizeM = 384 * kMlKem.k + 32;
inline constexpr std::size_t kCtSizeM = 32 * (kMlKem.du * kMlKem.k + kMlKem.dv);
inline constexpr std::size_t kSizeX = 32;

inline constexpr std::array<std::uint8_t, 6> kLabel{0x5c, 0x2e, 0x2f, 0x2f, 0x5e, 0x5c};
inline constexpr std::array<std::uint8_t, kSizeX> kBase{9};

// RFC 7748, section 5. A point of low order gives zeros.
[[nodiscard]] Bytes X25519(ByteView k, ByteView u);

// What goes into the shared secret.
struct Secrets {
  Bytes ss_M, ss_X, ct_X, pk_X;
};
[[nodiscard]] Secrets sender_secrets(ByteView pk, ByteView eseed, Bytes& ct);
[[nodiscard]] Secrets receiver_secrets(ByteView sk, ByteView ct);

extern const Functions kFunctions;

}  // namespace pqtrial::reference::x_wing
