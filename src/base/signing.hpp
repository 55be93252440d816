// Signatures with a user's own PEM key, from libcrypto.
#pragma once

#include <memory>

#include "base/bytes.hpp"

struct evp_pkey_st;

namespace pqtrial {

[[nodiscard]] std::string to_base64(ByteView bytes);
// Empty unless it is exactly what `to_base64` gives.
[[nodiscard]] std::optional<Bytes> from_base64(std::string_view text);

// Any kind that libcrypto signs with, by its default scheme. RSA (PKCS #1 v1.5) uses SHA-256. ECDSA uses the hash
// that goes with the size of its curve: SHA-256, SHA-384 or SHA-512.
class SigningKey {
 public:
  // Each is empty if libcrypto finds no such key in the PEM text.
  [[nodiscard]] static std::optional<SigningKey> from_private(ByteView pem, const std::string& password);
  [[nodiscard]] static std::optional<SigningKey> from_public(ByteView pem);

  // "a 1024-bit RSA key, which cannot sign or is too weak", with the remedy. Empty for a good key.
  [[nodiscard]] std::optional<std::string> weakness() const;
  [[nodiscard]] Bytes spki() const;
  [[nodiscard]] Bytes sign(ByteView message) const;
  [[nodiscard]] bool verifies(ByteView message, ByteView signature) const;
  // With SHA-256 on every curve.
  [[nodiscard]] bool verifies_with_default_hash(ByteView message, ByteView signature) const;

 private:
  explicit SigningKey(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace pqtrial
