// RFC 7468's text form of DER, through libcrypto.
#pragma once

#include "base/bytes.hpp"

namespace pqtrial::pem {

struct Block {
  std::string label;
  Bytes der;               // empty if the block is damaged
  bool encrypted = false;  // in the old way, by headers
  ByteView text;           // of a block that is whole: from its first dash to its last
};

// Text around the blocks, a byte-order mark and CRLF make no difference. None if `text` is not PEM.
[[nodiscard]] std::vector<Block> read(ByteView text);
// The first block of PEM, or else the bytes as they are.
[[nodiscard]] Bytes unwrapped(ByteView bytes);
[[nodiscard]] Bytes write(const char* label, ByteView der);

}  // namespace pqtrial::pem
