// The generator of NIST's PQCgenKAT programs: CTR_DRBG with AES-256 and no derivation function (SP 800-90A, 10.2.1).
#pragma once

#include <array>

#include "base/bytes.hpp"

namespace pqtrial::rsp {

class Drbg {
 public:
  static constexpr std::size_t kSeedSize = 48;

  explicit Drbg(ByteView seed);
  // One call of randombytes. Two calls do not give the bytes of one longer call.
  [[nodiscard]] Bytes draw(std::size_t size);

 private:
  [[nodiscard]] Bytes stream(std::size_t size) const;

  std::array<std::uint8_t, kSeedSize> state_{};  // Key, and then V
};

}  // namespace pqtrial::rsp
