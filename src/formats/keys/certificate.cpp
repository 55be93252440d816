#include "formats/keys/certificate.hpp"

#include <algorithm>

namespace pqtrial {
namespace {

using namespace der;

constexpr std::uint8_t kBoolean = 0x01;

void read_key_ids(const Element& extensions, Certificate& certificate) {
  for (const Element& extension : members(extensions.content)) {
    const std::vector<Element> parts = members(extension.whole, {kOid});
    if (parts.empty()) continue;
    const std::string id = dotted(parts[0]);
    const ByteView value = parts.back().content;
    if (id == "2.5.29.14") certificate.key_id = parse(value).value_or(Element{}).content;
    if (id != "2.5.29.35") continue;
    if (const auto fields = members(value, {kImplicit0}); !fields.empty())
      certificate.issuer_key_id = fields[0].content;
  }
}

// What all three structures have.
std::optional<Signed> read_signed(ByteView der) {
  const std::vector<Element> outer = members(der, {kSequence, kSequence, kBitString});
  if (outer.size() != 3) return std::nullopt;
  const auto algorithm = read_algorithm(outer[1].whole);
  const auto signature = bits(outer[2]);
  if (!algorithm || !signature) return std::nullopt;
  return Signed{outer[0].whole, *signature, *algorithm};
}

Bytes critical_extension(std::string_view id, ByteView value) {
  return wrap(kSequence, {oid(id), wrap(kBoolean, {Bytes{0xff}}), wrap(kOctetString, {value})});
}

Bytes issued_by(const ParameterSet& set, const reference::KeyPair& keys, std::uint8_t serial, ByteView spki,
                ByteView extensions) {
  const Bytes algorithm = write_algorithm(set);
  const Bytes common_name = wrap(kSequence, {oid("2.5.4.3"), wrap(kUtf8String, {as_bytes("pqtrial")})});
  const Bytes name = wrap(kSequence, {wrap(kSet, {common_name})});
  const Bytes validity =
      wrap(kSequence, {wrap(kUtcTime, {as_bytes("250101000000Z")}), wrap(kUtcTime, {as_bytes("450101000000Z")})});
  const Bytes tbs =
      wrap(kSequence, {wrap(kExplicit0, {wrap(kInteger, {Bytes{2}})}), wrap(kInteger, {Bytes{serial}}), algorithm, name,
                       validity, name, spki, wrap(kExplicit3, {wrap(kSequence, {extensions})})});
  return wrap(kSequence, {tbs, algorithm, bit_string(*reference::sign(set, keys.sk, {.msg = tbs}))});
}

}  // namespace

reference::Message Signed::message() const {
  return {
      .interface = algorithm.prehash ? Interface::prehash : Interface::pure, .msg = tbs, .prehash = algorithm.prehash};
}

bool Signed::is_signed_by(const PublicKeyInfo& issuer_key) const {
  return algorithm.set && algorithm.set == issuer_key.algorithm.set &&
         reference::verify(*algorithm.set, issuer_key.pk, message(), signature);
}

std::optional<Certificate> read_certificate(ByteView der) {
  const auto outer = read_signed(der);
  std::vector<Element> fields = members(outer ? outer->tbs : ByteView{});
  if (!fields.empty() && fields[0].tag == kExplicit0) fields.erase(fields.begin());
  enum { serial, algorithm, issuer, validity, subject, spki };
  if (fields.size() <= spki || fields[serial].tag != kInteger) return std::nullopt;

  const auto key = read_spki(fields[spki].whole);
  const std::vector<Element> dates = members(fields[validity].whole);
  if (!key || dates.size() != 2) return std::nullopt;
  Certificate certificate{*outer, der, fields[subject].whole, fields[spki].whole, {}, *key};
  certificate.issuer = fields[issuer].whole;
  certificate.not_before = iso_time(dates[0]);
  certificate.not_after = iso_time(dates[1]);
  certificate.flaw = key->flaw.empty() ? outer->algorithm.flaw : key->flaw;
  // RFC 5280, sections 4.1.2.2 and 4.1.2.4.
  if (fields[serial].content.empty() || fields[serial].content[0] > 0x7f) certificate.flaw = "a negative serial number";
  if (fields[issuer].content.empty()) certificate.flaw = "an empty issuer";
  if (!same(fields[algorithm].whole, members(der)[1].whole)) certificate.flaw = "two signature algorithms that differ";
  if (fields.back().tag == kExplicit3) read_key_ids(fields.back(), certificate);
  return certificate;
}

std::optional<Request> read_request(ByteView der) {
  const auto outer = read_signed(der);
  const auto fields = members(outer ? outer->tbs : ByteView{}, {kInteger, kSequence, kSequence});
  const auto key = fields.empty() ? std::nullopt : read_spki(fields[2].whole);
  return key ? std::optional{Request{*outer, fields[2].whole, *key}} : std::nullopt;
}

std::optional<Signed> read_revocation_list(ByteView der) {
  const auto outer = read_signed(der);
  std::vector<Element> fields = members(outer ? outer->tbs : ByteView{});
  if (!fields.empty() && fields[0].tag == kInteger) fields.erase(fields.begin());
  enum { algorithm, issuer, this_update };
  if (fields.size() <= this_update || iso_time(fields[this_update]).empty()) return std::nullopt;
  Certificate list{*outer};
  list.issuer = fields[issuer].whole;
  if (fields.back().tag == kExplicit0) read_key_ids(fields.back(), list);
  return static_cast<const Signed&>(list);
}

Bytes write_certificate(const ParameterSet& set, const reference::KeyPair& keys) {
  const Bytes is_ca = critical_extension("2.5.29.19", wrap(kSequence, {wrap(kBoolean, {Bytes{0xff}})}));
  const Bytes signs_certificates = critical_extension("2.5.29.15", wrap(kBitString, {Bytes{2, 4}}));
  return issued_by(set, keys, 1, write_spki(set, keys.pk), concat({is_ca, signs_certificates}));
}

Bytes write_recipient_certificate(const ParameterSet& set, ByteView pk) {
  const ParameterSet& signer = *std::ranges::find_if(
      parameter_sets(), [](const ParameterSet& one) { return one.is_standard() && !one.is_kem() && !one.is_slow(); });
  const Bytes enciphers_keys = critical_extension("2.5.29.15", wrap(kBitString, {Bytes{5, 0x20}}));
  return issued_by(signer, *reference::keygen(signer, Bytes(signer.seed_size)), 2, write_spki(set, pk), enciphers_keys);
}

}  // namespace pqtrial
