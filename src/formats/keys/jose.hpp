// JSON Web Keys (RFC 7517) and Signatures (RFC 7515), with RFC 9964's key type AKP.
#pragma once

#include "formats/keys/key.hpp"

namespace pqtrial::jose {

// In a key set, a certificate chain or a list of signatures.
inline constexpr std::size_t kMaxMembers = 1000;

struct Key {
  Algorithm algorithm;
  bool is_unknown = false;  // of no classical type, so it may be one of ours under another name
  Bytes id, pk;
  std::optional<PrivateKeyInfo> private_key;
};

struct Signature {
  Algorithm algorithm;
  Bytes key_id;
  Bytes header_key;     // a public key that the header carries
  std::string header;   // the protected one, as it is signed
  std::string payload;  // as it is signed; empty if it is detached
  bool encodes_payload = true;
  Bytes signature;

  // What is signed. `detached` is used only if there is no payload.
  [[nodiscard]] Bytes signing_input(ByteView detached = {}) const;
};

struct Document {
  std::vector<Key> keys;
  std::vector<Bytes> certificates;
  std::vector<Signature> signatures;
  std::vector<Algorithm> encryptions;  // of a JWE
};

// A key, a key set, or a JWS or JWE in any serialisation. Nothing if the file is none of them. If it is a damaged one,
// an InputError that quotes no value.
[[nodiscard]] std::optional<Document> read(ByteView file);

}  // namespace pqtrial::jose
