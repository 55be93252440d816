// FIPS 205, section 11.
// The low-level SHA-2 calls can start from a saved state, which spares the first block, PK.seed, in every hash.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <algorithm>

#include "base/error.hpp"
#include "families/slh_dsa/reference/slh_dsa.hpp"

namespace pqtrial::reference::slh_dsa {
namespace {

// Section 11.2: ADRS^c.
std::array<std::uint8_t, 22> compressed(const Address& adrs) {
  const ByteView full = adrs.bytes();
  std::array<std::uint8_t, 22> out{full[3]};
  std::copy_n(&full[8], 8, &out[1]);
  std::copy_n(&full[19], 13, &out[9]);
  return out;
}

// Security category 1 uses SHA-256 throughout; the others use SHA-512 for all but F and PRF.
bool uses_sha512(const Parameters& p) { return p.n > 16; }

}  // namespace

struct Hashes::Sha2States {
  SHA256_CTX sha256;
  SHA512_CTX sha512;
};

Hashes::Hashes(const Parameters& p, ByteView pk_seed) : p(p), pk_seed_(to_bytes(pk_seed)) {
  if (p.shake) return;
  Bytes block = pk_seed_;
  block.resize(128);
  sha2_ = std::make_unique<Sha2States>();
  SHA256_Init(&sha2_->sha256);
  SHA256_Update(&sha2_->sha256, block.data(), 64);
  SHA512_Init(&sha2_->sha512);
  SHA512_Update(&sha2_->sha512, block.data(), 128);
}

Hashes::~Hashes() = default;

Bytes Hashes::H_msg(ByteView R, ByteView pk_root, ByteView M) const {
  const std::size_t m = p.m;
  if (p.shake) return hash_of(Hash::shake256, m, {R, pk_seed_, pk_root, M});
  const Hash hash = uses_sha512(p) ? Hash::sha2_512 : Hash::sha2_256;
  const std::size_t size = uses_sha512(p) ? 64 : 32;
  const Bytes inner = hash_of(hash, size, {R, pk_seed_, pk_root, M});
  Bytes mgf1;
  for (std::uint8_t counter = 0; mgf1.size() < m; ++counter) {
    mgf1 = concat({mgf1, hash_of(hash, size, {R, pk_seed_, inner, Bytes{0, 0, 0, counter}})});
  }
  mgf1.resize(m);
  return mgf1;
}

Bytes Hashes::PRF_msg(ByteView sk_prf, ByteView opt_rand, ByteView M) const {
  if (p.shake) return hash_of(Hash::shake256, p.n, {sk_prf, opt_rand, M});
  const Bytes text = concat({opt_rand, M});
  const EVP_MD* hash = uses_sha512(p) ? EVP_sha512() : EVP_sha256();
  Bytes mac(EVP_MAX_MD_SIZE);
  if (HMAC(hash, sk_prf.data(), p.n, text.data(), text.size(), mac.data(), nullptr) == nullptr) {
    throw TrialError("libcrypto could not compute an HMAC");
  }
  mac.resize(p.n);
  return mac;
}

Node Hashes::F(const Address& adrs, ByteView M1) const {
  if (p.shake) return H(adrs, M1, {});
  Node out{.n = static_cast<std::size_t>(p.n)};
  SHA256_CTX state = sha2_->sha256;
  SHA256_Update(&state, compressed(adrs).data(), 22);
  SHA256_Update(&state, M1.data(), M1.size());
  SHA256_Final(out.bytes.data(), &state);
  return out;
}

Node Hashes::H(const Address& adrs, ByteView left, ByteView right) const {
  Node out{.n = static_cast<std::size_t>(p.n)};
  if (p.shake) {
    hash_into(out.bytes, Hash::shake256, {pk_seed_, adrs.bytes(), left, right});
    return out;
  }
  if (!uses_sha512(p)) return F(adrs, concat({left, right}));
  SHA512_CTX state = sha2_->sha512;
  SHA512_Update(&state, compressed(adrs).data(), 22);
  for (const ByteView part : {left, right}) SHA512_Update(&state, part.data(), part.size());
  std::array<std::uint8_t, 64> full;
  SHA512_Final(full.data(), &state);
  std::copy_n(full.begin(), out.n, out.bytes.begin());
  return out;
}

}  // namespace pqtrial::reference::slh_dsa
