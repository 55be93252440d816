// S/MIME (RFC 8551), through libcrypto: what `openssl cms` writes unless it is told otherwise.
#pragma once

#include "base/bytes.hpp"

namespace pqtrial {

struct Smime {
  Bytes cms;                     // in DER
  std::optional<Bytes> content;  // the first part of multipart/signed, as it is signed
};

// Nothing if the text is no such message.
[[nodiscard]] std::optional<Smime> read_smime(ByteView text);

}  // namespace pqtrial
