// X.509 certificates and revocation lists (RFC 5280), and requests (RFC 2986), as far as their signatures go. Paths,
// names and dates are not judged.
#pragma once

#include "formats/keys/key.hpp"

namespace pqtrial {

// These view the bytes that they were read from.
struct Signed {
  ByteView tbs, signature;
  Algorithm algorithm;             // of the signature
  ByteView issuer, issuer_key_id;  // empty where it does not say

  // What the signature is over: pure or prehash, always with the empty context.
  [[nodiscard]] reference::Message message() const;
  [[nodiscard]] bool is_signed_by(const PublicKeyInfo& issuer_key) const;
};

struct Request : Signed {
  ByteView spki;
  PublicKeyInfo key;
};

struct Certificate : Signed {
  ByteView der, subject, spki;
  ByteView key_id;  // empty without the extension
  PublicKeyInfo key;
  std::string not_before, not_after;  // ISO 8601, in UTC
  std::string_view flaw;
};

// Each is empty if the DER is not that structure.
[[nodiscard]] std::optional<Certificate> read_certificate(ByteView der);
[[nodiscard]] std::optional<Request> read_request(ByteView der);
[[nodiscard]] std::optional<Signed> read_revocation_list(ByteView der);

// A self-signed CA certificate. It is signed deterministically.
[[nodiscard]] Bytes write_certificate(const ParameterSet& set, const reference::KeyPair& keys);
// For a KEM's key, which cannot sign its own. The issuer's key is no secret.
[[nodiscard]] Bytes write_recipient_certificate(const ParameterSet& set, ByteView pk);

}  // namespace pqtrial
