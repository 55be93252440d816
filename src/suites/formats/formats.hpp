// What the files of the formats suite share, and what replay and compare need of it.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial::formats {

inline const Rule kSpkiEncoding =
    declare(every_family, "spki-encoding", &Clauses::spki, "{} public keys written as SubjectPublicKeyInfo",
            {.kind = Rule::Kind::encoding});
inline const Rule kPkcs8Encoding = declare(every_family, "pkcs8-encoding", &Clauses::pkcs8,
                                           "{} private keys written as PKCS#8", {.kind = Rule::Kind::encoding});
inline const Rule kPemLayout = declare(every_family, "pem-layout", "", "{} keys written as PEM",
                                       {.kind = Rule::Kind::encoding, .severity = Severity::low, .has_premise = true});
inline const Rule kSpkiImport =
    declare(every_family, "spki-import", &Clauses::spki, "{} public keys read from SubjectPublicKeyInfo",
            {.hands_over = "SubjectPublicKeyInfo keys"});
inline const Rule kPkcs8Import = declare(every_family, "pkcs8-import", &Clauses::pkcs8,
                                         "{} private keys read from PKCS#8", {.hands_over = "PKCS#8 keys"});
// A seed that does not give the expanded key beside it; and an expanded key whose own parts do not agree.
inline const Rule kInconsistentKey = declare(every_family, "inconsistent-key", &Clauses::seed_consistency,
                                             "{} PKCS#8 keys whose parts do not agree", {.has_premise = true});
inline const Rule kInconsistentSk = kInconsistentKey.reworded(kInconsistentKey.about, &Clauses::sk_consistency);
inline const Rule kCertificate =
    declare(signature_family, "certificate", &Clauses::certificates, "{} certificates", {.hands_over = "certificates"});
inline const Rule kTamperedCertificate = declare(signature_family, "tampered-certificate", "RFC 5280, section 6.1.3",
                                                 "{} certificates with a changed bit", {.has_premise = true});

// A call that takes `spki` or `pkcs8` says how that is encoded.
[[nodiscard]] Call in_encoding(Call call, Encoding encoding);
[[nodiscard]] Call verify_certificate(Value cert, Value issuer);
// `cms` and `cert` are DER, or for `cms` BER. `content` is only for a message that does not hold its own.
[[nodiscard]] Call verify_cms(Value cms, Value cert, std::optional<Value> content = {});
// `key` is `pkcs8` in DER, or a `seed`. The content comes back as Field::data. Without `cert`, the library tries the
// key on each recipient.
[[nodiscard]] Call decrypt_cms(Value cms, Input key, std::optional<Value> cert = {});
// After a case whose last step verifies a certificate: the same with a changed bit.
[[nodiscard]] Case with_tampered_certificate(const Case& valid, const std::string& name);

}  // namespace pqtrial::formats
