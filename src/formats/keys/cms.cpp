// Reads a message, and checks its signers.
#include "formats/keys/cms.hpp"

#include <openssl/asn1.h>

#include <algorithm>

#include "formats/keys/certificate.hpp"
#include "formats/keys/cms_parts.hpp"

namespace pqtrial {
namespace cms_parts {

Algorithm algorithm_in(const der::Element& identifier) {
  ber::Members parts(identifier);
  const Bytes oid = ber::definite(parts.take(der::kOid));
  const Bytes parameters = parts.empty() ? Bytes() : ber::definite(parts.take());
  auto algorithm = read_algorithm(der::wrap(der::kSequence, {oid, parameters}));
  if (!algorithm) throw ber::Malformed();
  if (algorithm->name.empty()) algorithm->name = algorithm->oid;
  return *std::move(algorithm);
}

std::optional<CmsIdentifier> identifier_of(ByteView certificate) {
  const auto parts = read_certificate(certificate);
  if (!parts) return std::nullopt;
  const std::vector<der::Element> fields = der::members(parts->tbs);
  const ByteView serial = fields[fields[0].tag == der::kExplicit0 ? 1 : 0].whole;
  return CmsIdentifier{to_bytes(parts->issuer), to_bytes(serial), to_bytes(parts->key_id)};
}

namespace {

using ber::Members;

CmsIdentifier take_identifier(Members& fields) {
  if (const auto key_id = fields.take_if(der::kImplicit0)) return {.key_id = ber::octets(*key_id)};
  Members parts(fields.take(der::kSequence));
  const Bytes issuer = ber::definite(parts.take(der::kSequence));
  return {.issuer = issuer, .serial = ber::definite(parts.take(der::kInteger))};
}

void read_digest(const der::Element& identifier, CmsSigner& signer) {
  signer.digest = algorithm_in(identifier);
  // RFC 8419 gives SHAKE a second identifier, with the length in bits for a parameter.
  const std::string_view oid = signer.digest.oid;
  const Prehash* sized = oid == "2.16.840.1.101.3.4.2.17"   ? find_prehash("SHAKE-128")
                         : oid == "2.16.840.1.101.3.4.2.18" ? find_prehash("SHAKE-256")
                                                            : nullptr;
  Members parts(identifier);
  const Bytes oid_der = ber::definite(parts.take());
  const auto plain = std::ranges::find(prehashes(), oid_der, &Prehash::der_oid);
  signer.digest.prehash = plain == prehashes().end() ? sized : &*plain;
  if (signer.digest.prehash == nullptr) return;
  signer.digest_size = sized ? ber::small_number(parts.take(der::kInteger)) / 8 : plain->size;
}

// RFC 5652, section 11: each of these two attributes comes once, with one value.
void read_attributes(const der::Element& attributes, std::string_view content_type, CmsSigner& signer) {
  signer.attributes = der::wrap(der::kSet, {attributes.content});
  std::vector<der::Element> types;
  std::vector<der::Element> digests;
  for (const der::Element& attribute : Members(attributes).rest()) {
    Members parts(attribute);
    const std::string oid = der::dotted(parts.take(der::kOid));
    auto* list = oid == kContentType ? &types : oid == kMessageDigest ? &digests : nullptr;
    if (list == nullptr) continue;
    const std::vector<der::Element> values = Members(parts.take(der::kSet)).rest();
    list->insert(list->end(), values.begin(), values.end());
    if (list->size() > ber::kMaxMembers) throw ber::Malformed();
  }
  signer.has_right_type = types.size() == 1 && der::dotted(types[0]) == content_type;
  if (digests.size() == 1 && digests[0].tag == der::kOctetString) signer.attested_digest = ber::octets(digests[0]);
}

CmsSigner read_signer(const der::Element& info, std::string_view content_type) {
  Members fields(info);
  fields.take(der::kInteger);
  CmsSigner signer{.id = take_identifier(fields), .has_right_type = content_type == kData};
  read_digest(fields.take(der::kSequence), signer);
  if (const auto attributes = fields.take_if(der::kExplicit0)) read_attributes(*attributes, content_type, signer);
  signer.algorithm = algorithm_in(fields.take(der::kSequence));
  signer.signature = ber::octets(fields.take(der::kOctetString));
  return signer;
}

// The other choices, such as attribute certificates and OCSP responses, have context tags.
void take_sequences(Members& fields, std::uint8_t tag, std::vector<Bytes>& into) {
  const auto list = fields.take_if(tag);
  if (!list) return;
  for (const der::Element& one : Members(*list).rest()) {
    if (one.tag == der::kSequence) into.push_back(ber::definite(one));
  }
}

void take_certificates(Members& fields, Cms& message) {
  take_sequences(fields, der::kExplicit0, message.certificates);
  take_sequences(fields, kTag1, message.revocation_lists);
}

void read_signed_data(Members fields, Cms& message) {
  fields.take(der::kInteger);
  fields.take(der::kSet);
  Members inner(fields.take(der::kSequence));
  const std::string content_type = der::dotted(inner.take(der::kOid));
  if (const auto holder = inner.take_if(der::kExplicit0)) {
    // PKCS#7 allows any type here, and signs what is inside its header.
    Members held(*holder);
    const auto string = held.take_if(der::kOctetString);
    message.content = string ? ber::octets(*string) : to_bytes(held.take().content);
  }
  take_certificates(fields, message);
  for (const der::Element& info : Members(fields.take(der::kSet)).rest())
    message.signers.push_back(read_signer(info, content_type));
}

CmsRecipient read_kem_recipient(Members fields) {
  fields.take(der::kInteger);
  CmsRecipient recipient{.id = take_identifier(fields)};
  recipient.algorithm = algorithm_in(fields.take(der::kSequence));
  recipient.ciphertext = ber::octets(fields.take(der::kOctetString));
  recipient.kdf = ber::definite(fields.take(der::kSequence));
  recipient.kek_size = ber::small_number(fields.take(der::kInteger));
  if (const auto ukm = fields.take_if(der::kExplicit0))
    recipient.ukm = ber::octets(Members(*ukm).take(der::kOctetString));
  recipient.wrap = ber::definite(fields.take(der::kSequence));
  recipient.wrapped_key = ber::octets(fields.take(der::kOctetString));
  if (recipient.algorithm.set != nullptr && !recipient.algorithm.set->is_kem()) throw ber::Malformed();
  return recipient;
}

CmsRecipient read_recipient(const der::Element& info) {
  Members fields(info);
  if (info.tag == kTag4) {
    const std::string type = der::dotted(fields.take(der::kOid));
    if (type == kKemRecipient) return read_kem_recipient(Members(fields.take(der::kSequence)));
    return {.algorithm = {.oid = type, .name = type}};
  }
  // Key transport, key agreement, a shared key or a password.
  fields.take(der::kInteger);
  CmsRecipient recipient;
  if (info.tag == der::kSequence) {
    recipient.id = take_identifier(fields);
  } else if (info.tag == kTag2) {
    fields.take(der::kSequence);
  } else {
    fields.take_if(der::kExplicit0);
    fields.take_if(kTag1);
  }
  const Algorithm algorithm = algorithm_in(fields.take(der::kSequence));
  recipient.algorithm = {.oid = algorithm.oid, .name = algorithm.name};
  return recipient;
}

void read_enveloped_data(Members fields, bool is_authenticated, Cms& message) {
  fields.take(der::kInteger);
  if (const auto originator = fields.take_if(der::kExplicit0)) {
    Members parts(*originator);
    take_certificates(parts, message);
  }
  const auto encrypted = std::make_shared<CmsEncryptedContent>();
  for (const der::Element& info : Members(fields.take(der::kSet)).rest())
    message.recipients.emplace_back(read_recipient(info)).encrypted = encrypted;
  Members inner(fields.take(der::kSequence));
  inner.take(der::kOid);
  encrypted->cipher = ber::definite(inner.take(der::kSequence));
  if (const auto ciphertext = inner.take_if(der::kImplicit0)) encrypted->ciphertext = ber::octets(*ciphertext);
  if (!is_authenticated) return;
  if (const auto attributes = fields.take_if(kTag1))
    encrypted->authenticated = der::wrap(der::kSet, {attributes->content});
  encrypted->mac = ber::octets(fields.take(der::kOctetString));
}

// The OID that a ContentInfo starts with. It is found in a message that is cut short too.
std::optional<der::Element> content_type_of(ByteView bytes) {
  if (bytes.size() < 2 || bytes[0] != der::kSequence) return std::nullopt;
  const std::uint8_t* content = bytes.data();
  long size = 0;
  int number = 0;
  int tag_class = 0;
  // It moves past a sound header even where the length is more than there is.
  ASN1_get_object(&content, &size, &number, &tag_class, static_cast<long>(bytes.size()));
  const ByteView rest = bytes.subspan(content - bytes.data());
  if (rest.size() < 2 || rest[0] != der::kOid || rest.size() < 2U + rest[1]) return std::nullopt;
  const auto oid = der::parse(rest.first(2U + rest[1]));
  const std::string dotted = oid ? der::dotted(*oid) : "";
  const bool is_content_type =
      dotted.starts_with("1.2.840.113549.1.7.") || dotted.starts_with("1.2.840.113549.1.9.16.1.");
  return is_content_type ? oid : std::nullopt;
}

}  // namespace
}  // namespace cms_parts

std::optional<Cms> read_cms(ByteView bytes) {
  using namespace cms_parts;
  const auto oid = content_type_of(bytes);
  if (!oid) return std::nullopt;
  const std::string type = der::dotted(*oid);
  Cms bare{.type = der::known_name(*oid)};
  if (bare.type.empty()) bare.type = type;
  if (type == kSignedData) bare.kind = Cms::Kind::signed_data;
  if (type == kEnvelopedData || type == kAuthEnvelopedData) bare.kind = Cms::Kind::enveloped_data;
  try {
    Cms message = bare;
    const der::Element whole = ber::first_of(bytes);
    message.size = whole.whole.size();
    if (message.kind == Cms::Kind::other) return message;
    ber::Members outer(whole);
    outer.take(der::kOid);
    const ber::Members fields(ber::Members(outer.take(der::kExplicit0)).take(der::kSequence));
    if (message.kind == Cms::Kind::signed_data) {
      read_signed_data(fields, message);
    } else {
      read_enveloped_data(fields, type == kAuthEnvelopedData, message);
    }
    return message;
  } catch (const ber::Malformed&) {
    bare.is_damaged = true;
    return bare;
  }
}

bool CmsIdentifier::names(ByteView certificate_der) const {
  const auto other = cms_parts::identifier_of(certificate_der);
  if (!other) return false;
  return key_id.empty() ? issuer == other->issuer && serial == other->serial : key_id == other->key_id;
}

CmsSigner::Signed CmsSigner::signed_part(ByteView content) const {
  using enum Signed::Attributes;
  Signed part{attributes.empty() ? to_bytes(content) : attributes, has_right_type ? agree : wrong_type};
  if (attributes.empty() || !has_right_type) return part;
  if (digest.prehash == nullptr) {
    part.attributes = unknown_digest;
  } else if (attested_digest.empty() || attested_digest != hash_of(digest.prehash->hash, digest_size, {content})) {
    part.attributes = wrong_digest;
  }
  return part;
}

bool CmsSigner::is_by(const PublicKeyInfo& key, ByteView signed_bytes) const {
  const reference::Message message{.interface = algorithm.prehash ? Interface::prehash : Interface::pure,
                                   .msg = signed_bytes,
                                   .prehash = algorithm.prehash};
  return algorithm.set != nullptr && algorithm.set == key.algorithm.set &&
         reference::verify(*algorithm.set, key.pk, message, signature);
}

std::optional<bool> is_valid_cms(ByteView message, ByteView certificate, std::optional<ByteView> detached) {
  using enum CmsSigner::Signed::Attributes;
  const auto parts = read_cms(message);
  const auto holder = read_certificate(certificate);
  if (!parts || !holder || (!parts->content && !detached)) return false;
  if (holder->key.algorithm.set == nullptr) return std::nullopt;
  bool has_signer = false;
  for (const CmsSigner& signer : parts->signers) {
    if (!signer.id.names(certificate)) continue;
    const CmsSigner::Signed part = signer.signed_part(detached ? *detached : *parts->content);
    if (!signer.is_by(holder->key, part.bytes)) return false;
    if (part.attributes == unknown_digest) return std::nullopt;
    if (part.attributes != agree) return false;
    has_signer = true;
  }
  return has_signer;
}

}  // namespace pqtrial
