// CMS and PKCS#7 messages (RFC 5652): signatures (RFC 9882, RFC 9814) and KEM envelopes (RFC 9629, RFC 9936).
//
// libcrypto 3.0 knows neither these algorithms nor KEMRecipientInfo. It does the ASN.1 and the symmetric cryptography,
// and the reference does the rest. ber.hpp has the limits. Everything here owns its bytes.
#pragma once

#include <memory>

#include "formats/keys/key.hpp"

namespace pqtrial {

// How a message names the certificate of a signer or a recipient: by issuer and serial number, or by its key's id.
struct CmsIdentifier {
  Bytes issuer, serial;  // DER
  Bytes key_id;

  [[nodiscard]] bool names(ByteView certificate_der) const;
};

struct CmsSigner {
  // What was signed, and what the signed attributes say of the content.
  struct Signed {
    enum class Attributes { agree, wrong_digest, wrong_type, unknown_digest };
    Bytes bytes;  // the attributes, or without any the content
    Attributes attributes;
  };

  Algorithm algorithm;  // `set` is null for a signer of another family
  CmsIdentifier id;
  Bytes signature;
  Algorithm digest;             // `prehash` is null if pqtrial lacks it
  std::size_t digest_size = 0;  // in bytes
  Bytes attributes;             // as they are signed; empty if there are none
  Bytes attested_digest;        // empty unless exactly one attribute gives it
  bool has_right_type = false;  // the attributes name the content's type, or there are none and it is plain data

  [[nodiscard]] Signed signed_part(ByteView content) const;
  // Whether the signature is this key's, over `Signed::bytes`.
  [[nodiscard]] bool is_by(const PublicKeyInfo& key, ByteView signed_bytes) const;
};

// What all recipients of a message share.
struct CmsEncryptedContent {
  Bytes cipher;                     // its AlgorithmIdentifier
  std::optional<Bytes> ciphertext;  // absent if it is kept elsewhere
  std::optional<Bytes> mac;         // of AuthEnvelopedData
  Bytes authenticated;              // the attributes that the mac covers
};

struct CmsOpened {
  enum class Result { opened, wrong_secret, damaged, unsupported };
  Result result;
  Bytes content;
  std::string lacks;  // for `unsupported`: "the cipher aes-128-ccm"
};

struct CmsRecipient {
  Algorithm algorithm;  // `set` is null for all but a KEMRecipientInfo of our families
  CmsIdentifier id;
  // The rest is only of a KEMRecipientInfo.
  Bytes ciphertext;
  Bytes kdf, wrap;  // AlgorithmIdentifiers
  std::size_t kek_size = 0;
  std::optional<Bytes> ukm;
  Bytes wrapped_key;
  std::shared_ptr<const CmsEncryptedContent> encrypted;

  // Unwraps the content's key and decrypts the content. Only AuthEnvelopedData shows every damage: CBC has no check
  // but its padding.
  [[nodiscard]] CmsOpened open(ByteView shared_secret) const;
};

struct Cms {
  enum class Kind { signed_data, enveloped_data, other };  // the second is AuthEnvelopedData too
  Kind kind = Kind::other;
  std::string type;         // libcrypto's name for the content type, or else its OID
  bool is_damaged = false;  // cut short, malformed or past a limit; then the rest is empty
  std::size_t size = 0;     // other bytes may follow the message

  std::vector<Bytes> certificates, revocation_lists;
  std::optional<Bytes> content;    // of SignedData, unless it is detached
  std::vector<CmsSigner> signers;  // none in a bundle of certificates
  std::vector<CmsRecipient> recipients;
};

// Empty if the bytes, BER or DER, do not start as a ContentInfo does.
[[nodiscard]] std::optional<Cms> read_cms(ByteView bytes);

// The reference's answers to `verify-cms` and `decrypt-cms`. The first is empty if pqtrial lacks an algorithm.
[[nodiscard]] std::optional<bool> is_valid_cms(ByteView message, ByteView certificate,
                                               std::optional<ByteView> detached);
[[nodiscard]] CmsOpened open_cms(ByteView message, const ParameterSet& set, ByteView sk,
                                 std::optional<ByteView> certificate = {});

// Both write DER, and give nothing unless `certificate` is one for a key of the set.
struct CmsLayout {
  bool detached = false, no_attributes = false;
};
// Signed deterministically. The signature comes last.
[[nodiscard]] std::optional<Bytes> write_signed_cms(const ParameterSet& set, ByteView sk, ByteView certificate,
                                                    ByteView content, CmsLayout layout = {});
// With the KDF and key wrap that RFC 9936 demands, and AES-256: in GCM as AuthEnvelopedData, or else in CBC as
// EnvelopedData. `m` gives all its randomness.
[[nodiscard]] std::optional<Bytes> write_enveloped_cms(const ParameterSet& set, ByteView certificate, ByteView content,
                                                       ByteView m, bool is_authenticated = true);

}  // namespace pqtrial
