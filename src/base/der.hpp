// Just enough DER for keys and certificates, over libcrypto's generic ASN.1 calls.
#pragma once

#include "base/bytes.hpp"

namespace pqtrial::der {

// Identifier octets.
enum Tag : std::uint8_t {
  kInteger = 0x02,
  kBitString = 0x03,
  kOctetString = 0x04,
  kNull = 0x05,
  kOid = 0x06,
  kUtf8String = 0x0c,
  kUtcTime = 0x17,
  kSequence = 0x30,
  kSet = 0x31,
  kImplicit0 = 0x80,
  kImplicit1 = 0x81,
  kExplicit0 = 0xa0,
  kExplicit3 = 0xa3,
};

// It views the bytes that it was read from.
struct Element {
  std::uint8_t tag;
  ByteView whole, content;
};

// The element at the start.
[[nodiscard]] std::optional<Element> first_of(ByteView bytes);
// Empty unless `bytes` is exactly one element, with its length in the shortest form.
[[nodiscard]] std::optional<Element> parse(ByteView bytes);
// The members, if `bytes` is exactly one SEQUENCE whose first members have these tags; else none.
[[nodiscard]] std::vector<Element> members(ByteView bytes, std::initializer_list<std::uint8_t> tags = {});
// The content of a BIT STRING of whole bytes.
[[nodiscard]] std::optional<ByteView> bits(const Element& element);
// These three are empty if the element is malformed.
[[nodiscard]] std::string dotted(const Element& oid);
[[nodiscard]] std::string known_name(const Element& oid);
[[nodiscard]] std::string iso_time(const Element& time);

// A PKCS#8 key (RFC 5958) without its attributes. Empty if it is none, or has no well-formed attributes.
[[nodiscard]] std::optional<Bytes> without_attributes(ByteView pkcs8);

[[nodiscard]] Bytes wrap(std::uint8_t tag, std::initializer_list<ByteView> parts);
[[nodiscard]] Bytes bit_string(ByteView bytes, std::uint8_t tag = kBitString);
[[nodiscard]] Bytes oid(std::string_view dotted);

}  // namespace pqtrial::der
