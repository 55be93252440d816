#include <fmt/core.h>

#include "base/text.hpp"
#include "suites/formats/formats.hpp"
#include "suites/rules.hpp"

namespace pqtrial::formats {
namespace {

// Sections of one RFC.
struct Source {
  Family family;
  const char *rfc, *identifiers, *signatures, *public_keys, *private_keys;
  std::string_view seed_consistency, expanded_consistency;
};

Rules rules_from(const Source& source) {
  const auto in = [&](const char* section) { return interned(fmt::format("RFC {}, section {}", source.rfc, section)); };
  const auto of = [&](const char* what) { return interned(fmt::format("{} {}", name_of(source.family), what)); };
  const auto inconsistent = [&](std::string_view clause) {
    return Rule{"inconsistent-key", clause, of("PKCS#8 keys whose parts do not agree")};
  };
  const auto malformed = [&](const char* section) {
    return Rule{"malformed-key", in(section), of("keys in a malformed container")};
  };
  return {{"spki-encoding", in(source.public_keys), of("public keys written as SubjectPublicKeyInfo")},
          {"pkcs8-encoding", in(source.private_keys), of("private keys written as PKCS#8")},
          {"pem-layout", "RFC 7468, sections 2 and 13", of("keys written as PEM")},
          {"pem-layout", "RFC 7468, sections 2 and 10", of("keys written as PEM")},
          {"spki-import", in(source.public_keys), of("public keys read from SubjectPublicKeyInfo")},
          {"pkcs8-import", in(source.private_keys), of("private keys read from PKCS#8")},
          {"pkcs8-round-trip", in(source.private_keys), of("private keys that it wrote itself")},
          inconsistent(source.seed_consistency),
          inconsistent(source.expanded_consistency),
          malformed(source.identifiers),
          malformed(source.public_keys),
          malformed(source.private_keys),
          {"certificate", in(source.signatures), of("certificates")},
          {"tampered-certificate", "RFC 5280, section 6.1.3", of("certificates with a changed bit")},
          {"spki-forgery", (source.family == Family::ml_dsa ? kChangedDsaInput : kChangedSlhInput).clause,
           of("signatures with a changed bit, under a key read from SubjectPublicKeyInfo")}};
}

}  // namespace

const Rules& rules_for(Family family) {
  constexpr std::string_view kSlhKeyChecks = "FIPS 205, section 3.1";
  static const Rules kem =
      rules_from({Family::ml_kem, "9935", "3", "4", "4", "6", "RFC 9935, section 8", "FIPS 203, sections 7.1 and 7.3"});
  static const Rules dsa =
      rules_from({Family::ml_dsa, "9881", "2", "3", "4", "6", "RFC 9881, section 8.2", kNoDsaKeyCheck});
  static const Rules slh = rules_from({Family::slh_dsa, "9909", "3", "4", "5", "7", kSlhKeyChecks, kSlhKeyChecks});
  return family == Family::ml_kem ? kem : family == Family::ml_dsa ? dsa : slh;
}

Call in_encoding(Call call, Encoding encoding) {
  if (call.input(Field::spki) || call.input(Field::pkcs8)) call.encoding = encoding;
  return call;
}

Call verify_certificate(Value cert, Value issuer) {
  return {Op::verify_cert, {{Field::cert, std::move(cert)}, {Field::issuer, std::move(issuer)}}};
}

}  // namespace pqtrial::formats
