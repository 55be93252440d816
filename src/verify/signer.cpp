#include "verify/signer.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "formats/keys/certificate.hpp"
#include "formats/keys/encrypted.hpp"
#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxKeyFile = 1 << 20;

// The error does not repeat the path: someone may have given the key in its place.
Bytes private_key_file(const Path& path) {
  try {
    return to_bytes(as_bytes(read_file(path, kMaxKeyFile)));
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    throw InputError("--key must name a file or a pipe that holds the private key{}",
                     message.substr(message.rfind(": ")));
  }
}

std::vector<pem::Block> blocks_in(ByteView file) {
  std::vector<pem::Block> blocks = pem::read(file);
  if (blocks.empty()) blocks.push_back({.der = to_bytes(file)});
  return blocks;
}

void require_pure_signatures(const Algorithm& algorithm, const Path& path) {
  if (!algorithm.set->is_kem() && !algorithm.prehash) return;
  throw InputError("{} holds a key for {}, which cannot sign a bundle. Use a key for pure signatures", path.string(),
                   algorithm.name);
}

SigningKey strong_enough(SigningKey key, const Path& path) {
  if (const auto weakness = key.weakness()) throw InputError("{} holds {}", path.string(), *weakness);
  return key;
}

Bytes decrypted(ByteView der, Password& password, const Path& path) {
  try {
    return decrypt_pkcs8(der, password, path.string()).der;
  } catch (const Locked& locked) {
    throw InputError("{}: {}. {}", path.string(), locked.what(), locked.remedy);
  }
}

// In the way from before PKCS#8, by the PEM block's headers.
SigningKey decrypted_classical(ByteView pem, Password& password, const Path& path) {
  std::optional<SigningKey> key;
  const auto opens = [&](const std::string& guess) { return (key = SigningKey::from_private(pem, guess)).has_value(); };
  if (password.find(path.string(), opens)) return *key;
  throw InputError("{}: it is encrypted, and {}. Set {}, or give --password-file", path.string(),
                   password.was_given() ? "the password is wrong" : "no password was given", kPasswordVariable);
}

}  // namespace

Signer Signer::read(const Path& path) {
  Bytes text = to_bytes(as_bytes(read_file(path, kMaxKeyFile)));
  for (const pem::Block& block : blocks_in(text)) {
    const auto certificate = read_certificate(block.der);
    const ByteView spki = certificate ? certificate->spki : ByteView(block.der);
    const auto key = read_spki(spki);
    if (!key) continue;
    if (const ParameterSet* set = key->algorithm.set) {
      require_pure_signatures(key->algorithm, path);
      if (key->pk.size() != set->pk_size) throw InputError("{} holds {}", path.string(), key->flaw);
      return {*set, key->pk};
    }
    text = pem::write("PUBLIC KEY", spki);
    break;
  }
  if (const auto key = SigningKey::from_public(text)) return Signer(strong_enough(*key, path));
  throw InputError(
      "{} holds no public key or certificate that pqtrial can verify with. To get one from a private key: openssl pkey "
      "-in key.pem -pubout",
      path.string());
}

std::string Signer::id() const {
  const auto* key = std::get_if<PostQuantum>(&key_);
  return to_hex(sha256(key ? write_spki(*key->set, key->pk) : std::get<SigningKey>(key_).spki()));
}

const ParameterSet* Signer::set() const {
  const auto* key = std::get_if<PostQuantum>(&key_);
  return key ? key->set : nullptr;
}

bool Signer::verifies(ByteView message, ByteView signature, bool may_be_early) const {
  if (const auto* key = std::get_if<PostQuantum>(&key_)) {
    return reference::verify(*key->set, key->pk, {.msg = message}, signature);
  }
  const auto& key = std::get<SigningKey>(key_);
  return key.verifies(message, signature) || (may_be_early && key.verifies_with_default_hash(message, signature));
}

std::variant<SigningKey, PrivateKeyInfo> read_private_key(const Path& path, Password& password) {
  Bytes text = private_key_file(path);
  for (const pem::Block& block : blocks_in(text)) {
    if (block.encrypted) return strong_enough(decrypted_classical(text, password, path), path);
    const Bytes der = is_encrypted_pkcs8(block.der) ? decrypted(block.der, password, path) : block.der;
    auto key = read_pkcs8(der);
    if (!key && block.label.ends_with("PRIVATE KEY")) break;
    if (!key) continue;
    if (key->algorithm.set) {
      require_pure_signatures(key->algorithm, path);
      if (key->seed.empty() && key->sk.empty()) throw InputError("{} holds {}", path.string(), key->flaw);
      return *std::move(key);
    }
    text = pem::write("PRIVATE KEY", der);
    break;
  }
  if (const auto key = SigningKey::from_private(text, "")) return strong_enough(*key, path);
  throw InputError(
      "{} holds no PEM private key or PKCS#8 file that pqtrial can sign with. To make one: openssl genpkey -algorithm "
      "ed25519 -out key.pem",
      path.string());
}

}  // namespace pqtrial
