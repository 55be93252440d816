#include "base/signing.hpp"

#include <fmt/core.h>
#include <openssl/pem.h>

#include "base/error.hpp"

namespace pqtrial {
namespace {

constexpr int kMinSecurityBits = 112;

auto new_context() {
  return std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>(EVP_MD_CTX_new(), EVP_MD_CTX_free);
}

auto stream_of(ByteView bytes) {
  return std::unique_ptr<BIO, decltype(&BIO_free)>(BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())),
                                                   BIO_free);
}

// Given a password, even an empty one, libcrypto does not ask for it.
void* as_argument(const std::string& password) { return const_cast<char*>(password.c_str()); }

// Null for libcrypto's default.
const EVP_MD* hash_for(const EVP_PKEY* key) {
  const int bits = EVP_PKEY_is_a(key, "EC") == 1 ? EVP_PKEY_get_bits(key) : 0;
  return bits > 384 ? EVP_sha512() : bits > 256 ? EVP_sha384() : nullptr;
}

bool is_valid_signature(EVP_PKEY* key, const EVP_MD* hash, ByteView message, ByteView signature) {
  const auto context = new_context();
  return EVP_DigestVerifyInit(context.get(), nullptr, hash, nullptr, key) == 1 &&
         EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(), message.size()) == 1;
}

}  // namespace

std::string to_base64(ByteView bytes) {
  Bytes text((bytes.size() + 2) / 3 * 4 + 1);
  text.resize(EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size())));
  return std::string(as_text(text));
}

std::optional<Bytes> from_base64(std::string_view text) {
  Bytes bytes(text.size() + 3);
  const int size = EVP_DecodeBlock(bytes.data(), as_bytes(text).data(), static_cast<int>(text.size()));
  const int padding = text.ends_with("==") ? 2 : text.ends_with("=") ? 1 : 0;
  if (size < padding) return std::nullopt;
  bytes.resize(size - padding);
  return to_base64(bytes) == text ? std::optional{bytes} : std::nullopt;
}

SigningKey::SigningKey(evp_pkey_st* key) : key_(key, EVP_PKEY_free) {}

std::optional<SigningKey> SigningKey::from_private(ByteView pem, const std::string& password) {
  EVP_PKEY* key = PEM_read_bio_PrivateKey(stream_of(pem).get(), nullptr, nullptr, as_argument(password));
  return key ? std::optional{SigningKey(key)} : std::nullopt;
}

std::optional<SigningKey> SigningKey::from_public(ByteView pem) {
  EVP_PKEY* key = PEM_read_bio_PUBKEY(stream_of(pem).get(), nullptr, nullptr, as_argument(""));
  return key ? std::optional{SigningKey(key)} : std::nullopt;
}

std::optional<std::string> SigningKey::weakness() const {
  if (EVP_PKEY_can_sign(key_.get()) == 1 && EVP_PKEY_get_security_bits(key_.get()) >= kMinSecurityBits)
    return std::nullopt;
  return fmt::format(
      "a {}-bit {} key, which cannot sign or is too weak. Use Ed25519, ECDSA, or RSA of 2048 bits or more",
      EVP_PKEY_get_bits(key_.get()), EVP_PKEY_get0_type_name(key_.get()));
}

Bytes SigningKey::spki() const {
  Bytes der(std::max(0, i2d_PUBKEY(key_.get(), nullptr)));
  std::uint8_t* end = der.data();
  if (der.empty() || i2d_PUBKEY(key_.get(), &end) <= 0) throw TrialError("libcrypto cannot encode the public key");
  return der;
}

Bytes SigningKey::sign(ByteView message) const {
  const auto context = new_context();
  Bytes signature(EVP_PKEY_get_size(key_.get()));
  std::size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, hash_for(key_.get()), nullptr, key_.get()) != 1 ||
      EVP_DigestSign(context.get(), signature.data(), &size, message.data(), message.size()) != 1) {
    throw InputError("libcrypto cannot sign with this key");
  }
  signature.resize(size);
  return signature;
}

bool SigningKey::verifies(ByteView message, ByteView signature) const {
  return is_valid_signature(key_.get(), hash_for(key_.get()), message, signature);
}

bool SigningKey::verifies_with_default_hash(ByteView message, ByteView signature) const {
  return is_valid_signature(key_.get(), nullptr, message, signature);
}

}  // namespace pqtrial
