// Bytes that were saved as hex or base64.
#pragma once

#include "base/bytes.hpp"

namespace pqtrial {

// In either alphabet of RFC 4648, with or without padding, and with no white space.
[[nodiscard]] std::optional<Bytes> from_any_base64(std::string_view text);
// With no padding.
[[nodiscard]] std::string to_base64url(ByteView bytes);

struct TextValue {
  Bytes bytes;
  std::string_view encoding;  // "hex" or "base64"
};

// The one value that is all of a file. White space makes no difference; nor, in hex, do colons, commas and 0x.
[[nodiscard]] std::optional<TextValue> read_text_value(ByteView file);

[[nodiscard]] std::string with_crlf(std::string_view text);
// Without a byte-order mark, and without white space at its ends.
[[nodiscard]] std::string_view bare_text(ByteView file);

}  // namespace pqtrial
