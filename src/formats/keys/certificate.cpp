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

reference::Message Certificate::message() const {
  return {
      .interface = algorithm.prehash ? Interface::prehash : Interface::pure, .msg = tbs, .prehash = algorithm.prehash};
}

bool Certificate::is_signed_by(const PublicKeyInfo& issuer_key) const {
  return algorithm.set && algorithm.set == issuer_key.algorithm.set &&
         reference::verify(*algorithm.set, issuer_key.pk, message(), signature);
}

std::optional<Certificate> read_certificate(ByteView der) {
  const std::vector<Element> outer = members(der, {kSequence, kSequence, kBitString});
  if (outer.size() != 3) return std::nullopt;
  std::vector<Element> fields = members(outer[0].whole);
  if (!fields.empty() && fields[0].tag == kExplicit0) fields.erase(fields.begin());
  enum { serial, algorithm, issuer, validity, subject, spki };
  if (fields.size() <= spki || fields[serial].tag != kInteger) return std::nullopt;

  const auto signed_with = read_algorithm(outer[1].whole);
  const auto signature = bits(outer[2]);
  const auto key = read_spki(fields[spki].whole);
  const std::vector<Element> dates = members(fields[validity].whole);
  if (!signed_with || !signature || !key || dates.size() != 2) return std::nullopt;
  Certificate certificate{.der = der,
                          .tbs = outer[0].whole,
                          .signature = *signature,
                          .algorithm = *signed_with,
                          .issuer = fields[issuer].whole,
                          .subject = fields[subject].whole,
                          .spki = fields[spki].whole,
                          .key = *key,
                          .not_before = iso_time(dates[0]),
                          .not_after = iso_time(dates[1]),
                          .flaw = key->flaw.empty() ? signed_with->flaw : key->flaw};
  if (!same(fields[algorithm].whole, outer[1].whole)) certificate.flaw = "two signature algorithms that differ";
  if (fields.back().tag == kExplicit3) read_key_ids(fields.back(), certificate);
  return certificate;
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
