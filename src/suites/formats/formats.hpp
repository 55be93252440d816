// What the files of the formats suite share, and what replay and compare need of it.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial::formats {

struct Rules {
  Rule spki_encoding, pkcs8_encoding, public_pem, private_pem;
  Rule public_key, private_key, round_trip;
  // A seed that does not give the expanded key beside it; and an expanded key whose own parts do not agree.
  Rule inconsistent_key, inconsistent_expanded_key;
  Rule malformed_algorithm, malformed_public_key, malformed_private_key;
  Rule certificate, tampered_certificate, spki_forgery;
};

[[nodiscard]] const Rules& rules_for(Family family);

// A call that takes `spki` or `pkcs8` says how that is encoded.
[[nodiscard]] Call in_encoding(Call call, Encoding encoding);
[[nodiscard]] Call verify_certificate(Value cert, Value issuer);

}  // namespace pqtrial::formats
