// The keys that sign bundles, from a user's files. libcrypto has the classical ones. Post-quantum signatures are
// verified by the reference, which never gets a private key.
#pragma once

#include <optional>
#include <variant>

#include "base/file.hpp"
#include "base/signing.hpp"
#include "formats/keys/key.hpp"
#include "formats/keys/password.hpp"

namespace pqtrial {

// A signer's public key.
class Signer {
 public:
  explicit Signer(SigningKey classical) : key_(std::move(classical)) {}
  Signer(const ParameterSet& set, Bytes pk) : key_(PostQuantum{&set, std::move(pk)}) {}
  // The first public key or certificate in a PEM or DER file. Throws an InputError.
  [[nodiscard]] static Signer read(const Path& path);

  // The SHA-256 of its SubjectPublicKeyInfo, in hex.
  [[nodiscard]] std::string id() const;
  // Null for a classical key.
  [[nodiscard]] const ParameterSet* set() const;
  // A post-quantum signature is pure, with the empty context. Release 0.1.0 used SHA-256 on every curve.
  [[nodiscard]] bool verifies(ByteView message, ByteView signature, bool may_be_early = false) const;

 private:
  struct PostQuantum {
    const ParameterSet* set;
    Bytes pk;
  };
  std::variant<SigningKey, PostQuantum> key_;
};

// The first private key in a PEM or DER file or pipe. A post-quantum one is only taken out of its wrapping: nothing is
// computed from it. Throws an InputError.
[[nodiscard]] std::variant<SigningKey, PrivateKeyInfo> read_private_key(const Path& path, Password& password);

}  // namespace pqtrial
