#include "findings/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kShownBytes = 32;
constexpr std::size_t kComparedBytes = 4;

Layout parts_of(const ParameterSet& set, Field field) {
  return set.family->layout != nullptr ? set.family->layout(set, field) : Layout{};
}

std::string hex_from(ByteView bytes, std::size_t offset) {
  const ByteView rest = bytes.subspan(offset);
  return rest.size() <= kComparedBytes ? to_hex(rest) : to_hex(rest.first(kComparedBytes)) + "…";
}

}  // namespace

std::string place_of_bit(const ParameterSet& set, Field field, std::size_t bit) {
  std::string byte = "byte " + with_commas(bit / 8);
  for (const Part& part : parts_of(set, field)) {
    const std::size_t bits = 8 * static_cast<std::size_t>(part.bytes);
    if (bit < bits && part.element_bits == 0) return fmt::format("{} ({})", part.name, byte);
    if (bit < bits) return fmt::format("{}, {} {} ({})", part.name, part.element, bit / part.element_bits, byte);
    bit -= bits;
  }
  return byte;
}

std::string part_at(const ParameterSet& set, Field field, std::size_t byte) {
  for (const Part& part : parts_of(set, field)) {
    if (byte < static_cast<std::size_t>(part.bytes)) return part.name;
    byte -= part.bytes;
  }
  return std::string(name_of(field));
}

std::string only_wrong_part(const ParameterSet& set, Field field, ByteView actual, ByteView expected) {
  std::set<std::string> names;
  std::size_t start = 0;
  for (const Part& part : parts_of(set, field)) {
    const std::size_t size = part.bytes;
    if (start + size > std::min(actual.size(), expected.size())) break;
    if (!same(actual.subspan(start, size), expected.subspan(start, size)))
      names.insert(part.name.substr(0, part.name.find('[')));
    start += size;
  }
  return names.size() == 1 && actual.size() == expected.size() ? *names.begin() : "";
}

std::string shortened(ByteView bytes) {
  return bytes.size() <= kShownBytes ? to_hex(bytes) : to_hex(bytes.first(kShownBytes / 2)) + "…";
}

std::string describe_edit(const Edit& edit, const ParameterSet& set, Field field, std::size_t size) {
  if (edit.kind == Edit::Kind::append) return "with " + counted(edit.bytes.size(), "byte") + " added";
  if (edit.kind == Edit::Kind::drop_attributes) return "without its PKCS#8 attributes";
  if (edit.kind == Edit::Kind::skip) return fmt::format("from byte {} on", edit.at);
  if (edit.kind == Edit::Kind::cut) {
    return edit.at < 0 ? "cut by " + counted(0 - static_cast<std::uint64_t>(edit.at), "byte")
                       : "cut to " + counted(edit.at, "byte");
  }
  const auto length = static_cast<std::int64_t>(std::max<std::size_t>(size, 1));
  const bool flips = edit.kind == Edit::Kind::flip;
  const int bit = flips && !edit.bytes.empty() ? std::countr_zero(edit.bytes[0]) % 8 : 0;
  return fmt::format("{} {} at {}", flips ? "XORed with" : "overwritten with", shortened(edit.bytes),
                     place_of_bit(set, field, 8 * ((edit.at % length + length) % length) + bit));
}

std::string first_difference(const ParameterSet& set, Field field, ByteView actual, ByteView expected) {
  if (actual.size() != expected.size()) {
    return fmt::format("{} has {}, not {}", name_of(field), counted(actual.size(), "byte"),
                       with_commas(expected.size()));
  }
  const auto [ours, theirs] = std::ranges::mismatch(actual, expected);
  if (ours == actual.end()) return {};
  const std::size_t bit = 8 * (ours - actual.begin()) + std::countr_zero(static_cast<unsigned>(*ours ^ *theirs));
  return fmt::format("{} first differs in {}: {}, not {}", name_of(field), place_of_bit(set, field, bit),
                     hex_from(actual, bit / 8), hex_from(expected, bit / 8));
}

}  // namespace pqtrial
