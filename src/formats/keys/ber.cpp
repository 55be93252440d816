#include "formats/keys/ber.hpp"

#include <openssl/asn1.h>

#include <memory>

namespace pqtrial::ber {
namespace {

constexpr int kBadHeader = 0x80;
constexpr int kNoLength = 0x01;
constexpr std::size_t kEndMark = 2;

der::Element element_at(ByteView bytes, int depth) {
  if (bytes.size() < 2 || bytes.size() > kMaxSize || depth > kMaxDepth) throw Malformed();
  const std::uint8_t* content = bytes.data();
  long size = 0;
  int number = 0;
  int tag_class = 0;
  const int flags = ASN1_get_object(&content, &size, &number, &tag_class, static_cast<long>(bytes.size()));
  if ((flags & kBadHeader) != 0) throw Malformed();
  const std::size_t start = content - bytes.data();
  if ((flags & kNoLength) == 0) return {bytes[0], bytes.first(start + size), bytes.subspan(start, size)};
  std::size_t end = start;
  while (bytes.size() - end < kEndMark || bytes[end] != 0 || bytes[end + 1] != 0)
    end += element_at(bytes.subspan(end), depth + 1).whole.size();
  return {bytes[0], bytes.first(end + kEndMark), bytes.subspan(start, end - start)};
}

void append_chunks(Bytes& out, const der::Element& string, int depth) {
  if (depth > kMaxDepth) throw Malformed();
  if ((string.tag & V_ASN1_CONSTRUCTED) == 0) {
    out.insert(out.end(), string.content.begin(), string.content.end());
    return;
  }
  for (Members chunks(string); !chunks.empty();) append_chunks(out, chunks.take(der::kOctetString), depth + 1);
}

}  // namespace

der::Element first_of(ByteView bytes) { return element_at(bytes, 0); }

Bytes octets(const der::Element& string) {
  Bytes joined;
  append_chunks(joined, string, 0);
  return joined;
}

Bytes definite(const der::Element& element) {
  // der::wrap takes only tags of one byte.
  if ((element.tag & V_ASN1_PRIMITIVE_TAG) == V_ASN1_PRIMITIVE_TAG) throw Malformed();
  return der::wrap(element.tag, {element.content});
}

std::size_t small_number(const der::Element& integer) {
  const std::uint8_t* next = integer.whole.data();
  const std::unique_ptr<ASN1_INTEGER, decltype(&ASN1_INTEGER_free)> parsed(
      d2i_ASN1_INTEGER(nullptr, &next, static_cast<long>(integer.whole.size())), ASN1_INTEGER_free);
  const long number = parsed ? ASN1_INTEGER_get(parsed.get()) : -1;
  if (number < 0 || number > UINT16_MAX) throw Malformed();
  return number;
}

Members::Members(const der::Element& element) : rest_(element.content) {
  if ((element.tag & V_ASN1_CONSTRUCTED) == 0) throw Malformed();
}

der::Element Members::take() {
  const der::Element member = first_of(rest_);
  rest_ = rest_.subspan(member.whole.size());
  return member;
}

std::optional<der::Element> Members::take_if(std::uint8_t tag) {
  if (empty() || (rest_[0] | V_ASN1_CONSTRUCTED) != (tag | V_ASN1_CONSTRUCTED)) return std::nullopt;
  return take();
}

der::Element Members::take(std::uint8_t tag) {
  const auto member = take_if(tag);
  if (!member) throw Malformed();
  return *member;
}

std::vector<der::Element> Members::rest() {
  std::vector<der::Element> all;
  while (!empty()) {
    if (all.size() == kMaxMembers) throw Malformed();
    all.push_back(take());
  }
  return all;
}

}  // namespace pqtrial::ber
