// Encrypted PKCS#8 (RFC 5958) and PKCS#12 (RFC 7292), through libcrypto. The keys inside stay opaque to it.
#pragma once

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "formats/keys/password.hpp"

namespace pqtrial {

// For one password and one file, so that a small file cannot cost minutes.
inline constexpr long kMaxIterations = 20'000'000;

// Why a container stays shut. The message is a clause about the file: "the password does not open it".
struct Locked : InputError {
  Locked(const std::string& why, std::string_view what_to_do) : InputError(why), remedy(what_to_do) {}
  std::string_view remedy;  // static
};

struct Decrypted {
  Bytes der;
  std::string password;
};

[[nodiscard]] bool is_encrypted_pkcs8(ByteView der);
// `name` is the file's, for the prompt. Throws Locked.
[[nodiscard]] Decrypted decrypt_pkcs8(ByteView der, Password& password, const std::string& name);
// With PBES2: AES-256-CBC, and PBKDF2 with SHA-256 and at least the iterations of `earlier`, an encrypted key.
[[nodiscard]] Bytes encrypt_pkcs8(ByteView der, const std::string& password, ByteView earlier);

// Gets the DER of a key, certificate or revocation list. It may return a PKCS#8 key to put in a key's place.
using BagVisitor = std::function<std::optional<Bytes>(ByteView)>;

[[nodiscard]] bool is_pkcs12(ByteView ber);
// Visits each of those in the store. If a key was replaced, returns the new store, which has the same passwords and
// attributes. Throws Locked, perhaps after some visits.
std::optional<Bytes> visit_pkcs12(ByteView ber, Password& password, const std::string& name, const BagVisitor& visit);

}  // namespace pqtrial
