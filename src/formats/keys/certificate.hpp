// X.509 certificates (RFC 5280), as far as their signatures go. Paths, names and dates are not judged.
#pragma once

#include "formats/keys/key.hpp"

namespace pqtrial {

// It views the bytes that it was read from.
struct Certificate {
  ByteView der, tbs, signature;
  Algorithm algorithm;  // of the signature
  ByteView issuer, subject, spki;
  ByteView issuer_key_id, key_id;  // empty without the extension
  PublicKeyInfo key;
  std::string not_before, not_after;  // ISO 8601, in UTC
  std::string_view flaw;

  // What the signature is over: pure or prehash, always with the empty context.
  [[nodiscard]] reference::Message message() const;
  [[nodiscard]] bool is_signed_by(const PublicKeyInfo& issuer_key) const;
};

// Empty if the DER is not a certificate.
[[nodiscard]] std::optional<Certificate> read_certificate(ByteView der);

// A self-signed CA certificate. It is signed deterministically.
[[nodiscard]] Bytes write_certificate(const ParameterSet& set, const reference::KeyPair& keys);
// For a KEM's key, which cannot sign its own. The issuer's key is no secret.
[[nodiscard]] Bytes write_recipient_certificate(const ParameterSet& set, ByteView pk);

}  // namespace pqtrial
