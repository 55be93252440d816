// The reference's own messages.
#include "formats/keys/certificate.hpp"
#include "formats/keys/cms_parts.hpp"

namespace pqtrial {
namespace cms_parts {
namespace {

Bytes sequence_of(std::initializer_list<ByteView> parts) { return der::wrap(der::kSequence, parts); }
Bytes octet_string(ByteView bytes) { return der::wrap(der::kOctetString, {bytes}); }

Bytes content_info(std::string_view type, std::initializer_list<ByteView> fields) {
  return sequence_of({der::oid(type), der::wrap(der::kExplicit0, {sequence_of(fields)})});
}

Bytes attribute_of(std::string_view type, ByteView value) {
  return sequence_of({der::oid(type), der::wrap(der::kSet, {value})});
}

struct Holder {
  Bytes issuer_and_serial, pk;
};

std::optional<Holder> holder_of(const ParameterSet& set, ByteView certificate) {
  const auto parts = read_certificate(certificate);
  if (!parts || parts->key.algorithm.set != &set) return std::nullopt;
  const CmsIdentifier id = identifier_of(certificate).value();
  return Holder{sequence_of({id.issuer, id.serial}), parts->key.pk};
}

}  // namespace
}  // namespace cms_parts

std::optional<Bytes> write_signed_cms(const ParameterSet& set, ByteView sk, ByteView certificate, ByteView content,
                                      CmsLayout layout) {
  using namespace cms_parts;
  // RFC 9882 and RFC 9814 give each set the hash of its prehash identifier.
  const Prehash& hash = *set.family->keys->paired_prehash(set);
  // In DER's order.
  const Bytes attributes = concat(
      {attribute_of(kContentType, der::oid(kData)), attribute_of(kMessageDigest, octet_string(hash.digest(content)))});
  const Bytes signed_bytes = layout.no_attributes ? to_bytes(content) : der::wrap(der::kSet, {attributes});
  const auto holder = holder_of(set, certificate);
  const auto signature = holder ? reference::sign(set, sk, {.msg = signed_bytes}) : std::nullopt;
  if (!signature) return std::nullopt;

  const Bytes digest = sequence_of({hash.der_oid()});
  const Bytes signer = sequence_of({tiny_integer(1), holder->issuer_and_serial, digest,
                                    layout.no_attributes ? Bytes() : der::wrap(der::kExplicit0, {attributes}),
                                    write_algorithm(set), octet_string(*signature)});
  const Bytes attached = layout.detached ? Bytes() : der::wrap(der::kExplicit0, {octet_string(content)});
  return content_info(kSignedData,
                      {tiny_integer(1), der::wrap(der::kSet, {digest}), sequence_of({der::oid(kData), attached}),
                       der::wrap(der::kExplicit0, {certificate}), der::wrap(der::kSet, {signer})});
}

std::optional<Bytes> write_enveloped_cms(const ParameterSet& set, ByteView certificate, ByteView content, ByteView m,
                                         bool is_authenticated) {
  using namespace cms_parts;
  const auto holder = holder_of(set, certificate);
  const auto sent = holder ? reference::encaps(set, holder->pk, m) : std::nullopt;
  if (!sent) return std::nullopt;

  // RFC 9936, section 2.1: AES-128's key wrap for the lowest category, and AES-256's for the others.
  const bool is_short = set.category == 1;
  CmsRecipient recipient{
      .kdf = sequence_of({der::oid(kHkdfSha256)}),
      .wrap = sequence_of({der::oid(is_short ? "2.16.840.1.101.3.4.1.5" : "2.16.840.1.101.3.4.1.45")}),
      .kek_size = is_short ? 16U : 32U};
  seal(recipient, sent->ss, content, m, is_authenticated);
  const Bytes info = sequence_of({tiny_integer(0), holder->issuer_and_serial, write_algorithm(set),
                                  octet_string(sent->ct), recipient.kdf, tiny_integer(recipient.kek_size),
                                  recipient.wrap, octet_string(recipient.wrapped_key)});
  const CmsEncryptedContent& encrypted = *recipient.encrypted;
  // RFC 5652, section 6.1: this kind of recipient makes EnvelopedData version 3.
  return content_info(
      is_authenticated ? kAuthEnvelopedData : kEnvelopedData,
      {tiny_integer(is_authenticated ? 0 : 3),
       der::wrap(der::kSet, {der::wrap(kTag4, {der::oid(kKemRecipient), info})}),
       sequence_of({der::oid(kData), encrypted.cipher, der::wrap(der::kImplicit0, {*encrypted.ciphertext})}),
       encrypted.mac ? octet_string(*encrypted.mac) : Bytes()});
}

}  // namespace pqtrial
