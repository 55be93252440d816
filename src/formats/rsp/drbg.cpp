#include "formats/rsp/drbg.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "base/error.hpp"

namespace pqtrial::rsp {
namespace {

constexpr std::size_t kAesKey = 32, kAesBlock = 16;

}  // namespace

Drbg::Drbg(ByteView seed) {
  std::ranges::transform(stream(kSeedSize), seed, state_.begin(), std::bit_xor<std::uint8_t>{});
}

Bytes Drbg::draw(std::size_t size) {
  const std::size_t whole_blocks = (size + kAesBlock - 1) / kAesBlock * kAesBlock;
  Bytes bytes = stream(whole_blocks + kSeedSize);
  std::ranges::copy(ByteView(bytes).last(kSeedSize), state_.begin());
  bytes.resize(size);
  return bytes;
}

// V is incremented before it is used, so the first block of the counter mode is dropped.
Bytes Drbg::stream(std::size_t size) const {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> aes(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  Bytes bytes(kAesBlock + size);
  int written = 0;
  if (!aes || EVP_EncryptInit_ex(aes.get(), EVP_aes_256_ctr(), nullptr, state_.data(), &state_[kAesKey]) != 1 ||
      EVP_EncryptUpdate(aes.get(), bytes.data(), &written, bytes.data(), static_cast<int>(bytes.size())) != 1) {
    throw TrialError("libcrypto has no AES-256-CTR, which the seeds of an .rsp file need");
  }
  return to_bytes(ByteView(bytes).subspan(kAesBlock));
}

}  // namespace pqtrial::rsp
