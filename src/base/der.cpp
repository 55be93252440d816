#include "base/der.hpp"

#include <openssl/asn1.h>
#include <openssl/objects.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <memory>

namespace pqtrial::der {
namespace {

constexpr std::size_t kMaxMembers = 1000;
constexpr std::size_t kMaxOidBytes = 64;
constexpr int kMalformed = 0x80;
constexpr int kIndefinite = 0x01;

using Object = std::unique_ptr<ASN1_OBJECT, decltype(&ASN1_OBJECT_free)>;

Object object_of(const Element& oid) {
  const std::uint8_t* next = oid.whole.data();
  const auto size = static_cast<long>(std::min(oid.whole.size(), kMaxOidBytes));
  return {d2i_ASN1_OBJECT(nullptr, &next, size), ASN1_OBJECT_free};
}

}  // namespace

std::optional<Element> first_of(ByteView bytes) {
  if (bytes.size() < 2 || bytes.size() > INT_MAX) return std::nullopt;
  const std::uint8_t* content = bytes.data();
  long size = 0;
  int number = 0;
  int tag_class = 0;
  const int flags = ASN1_get_object(&content, &size, &number, &tag_class, static_cast<long>(bytes.size()));
  const long whole = content - bytes.data() + size;
  if ((flags & (kMalformed | kIndefinite)) != 0 || whole != ASN1_object_size(0, static_cast<int>(size), number)) {
    return std::nullopt;
  }
  return Element{bytes[0], bytes.first(whole), {content, static_cast<std::size_t>(size)}};
}

std::optional<Element> parse(ByteView bytes) {
  const auto element = first_of(bytes);
  return element && element->whole.size() == bytes.size() ? element : std::nullopt;
}

std::vector<Element> members(ByteView bytes, std::initializer_list<std::uint8_t> tags) {
  const auto sequence = bytes.empty() || bytes[0] != kSequence ? std::nullopt : parse(bytes);
  if (!sequence) return {};
  std::vector<Element> all;
  for (ByteView rest = sequence->content; !rest.empty(); rest = rest.subspan(all.back().whole.size())) {
    const auto member = first_of(rest);
    if (!member || all.size() == kMaxMembers) return {};
    all.push_back(*member);
  }
  const bool fits = std::ranges::mismatch(tags, all, {}, {}, &Element::tag).in1 == tags.end();
  return fits ? all : std::vector<Element>{};
}

std::optional<ByteView> bits(const Element& element) {
  if (element.content.empty() || element.content[0] != 0) return std::nullopt;
  return element.content.subspan(1);
}

std::string dotted(const Element& oid) {
  char text[8 * kMaxOidBytes] = "";
  if (const Object object = object_of(oid)) OBJ_obj2txt(text, sizeof text, object.get(), 1);
  return text;
}

std::string known_name(const Element& oid) {
  const Object object = object_of(oid);
  const int nid = object ? OBJ_obj2nid(object.get()) : NID_undef;
  return nid == NID_undef ? "" : OBJ_nid2ln(nid);
}

std::string iso_time(const Element& time) {
  const std::uint8_t* next = time.whole.data();
  const std::unique_ptr<ASN1_TIME, decltype(&ASN1_TIME_free)> parsed(
      d2i_ASN1_TIME(nullptr, &next, static_cast<long>(time.whole.size())), ASN1_TIME_free);
  std::tm fields{};
  char text[32] = "";
  if (!parsed || ASN1_TIME_to_tm(parsed.get(), &fields) != 1) return {};
  return {text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields)};
}

std::optional<Bytes> without_attributes(ByteView pkcs8) {
  const std::vector<Element> parts = members(pkcs8, {kInteger, kSequence, kOctetString, kExplicit0});
  if (parts.empty()) return std::nullopt;
  for (ByteView rest = parts[3].content; !rest.empty();) {
    const auto attribute = first_of(rest);
    if (!attribute || members(attribute->whole, {kOid, kSet}).size() != 2) return std::nullopt;
    rest = rest.subspan(attribute->whole.size());
  }
  const ByteView after(parts[3].whole.end(), pkcs8.end());
  return wrap(kSequence, {parts[0].whole, parts[1].whole, parts[2].whole, after});
}

Bytes wrap(std::uint8_t tag, std::initializer_list<ByteView> parts) {
  const Bytes content = concat(parts);
  const auto size = static_cast<int>(content.size());
  const int number = tag & V_ASN1_PRIMITIVE_TAG;
  Bytes element(ASN1_object_size(0, size, number));
  std::uint8_t* next = element.data();
  ASN1_put_object(&next, (tag & V_ASN1_CONSTRUCTED) != 0 ? 1 : 0, size, number, tag & V_ASN1_PRIVATE);
  std::ranges::copy(content, next);
  return element;
}

Bytes bit_string(ByteView bytes, std::uint8_t tag) { return wrap(tag, {Bytes{0}, bytes}); }

Bytes oid(std::string_view dotted) {
  std::uint8_t content[kMaxOidBytes];
  const std::size_t size = a2d_ASN1_OBJECT(content, sizeof content, std::string(dotted).c_str(), -1);
  return wrap(kOid, {{content, size}});
}

}  // namespace pqtrial::der
