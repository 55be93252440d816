#include "findings/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"

namespace pqtrial {

std::string place_of_bit(const ParameterSet& set, Field field, std::size_t bit) {
  std::string byte = "byte " + with_commas(bit / 8);
  for (const Part& part : set.family->layout != nullptr ? set.family->layout(set, field) : Layout{}) {
    const std::size_t bits = 8 * static_cast<std::size_t>(part.bytes);
    if (bit < bits && part.element_bits == 0) return fmt::format("{} ({})", part.name, byte);
    if (bit < bits) return fmt::format("{}, {} {} ({})", part.name, part.element, bit / part.element_bits, byte);
    bit -= bits;
  }
  return byte;
}

std::string first_difference(const ParameterSet& set, Field field, ByteView actual, ByteView expected) {
  if (actual.size() != expected.size()) {
    return fmt::format("{} has {}, not {}", name_of(field), counted(actual.size(), "byte"),
                       with_commas(expected.size()));
  }
  const auto [ours, theirs] = std::ranges::mismatch(actual, expected);
  if (ours == actual.end()) return {};
  const std::size_t bit = 8 * (ours - actual.begin()) + std::countr_zero(static_cast<unsigned>(*ours ^ *theirs));
  return fmt::format("{} first differs in {}", name_of(field), place_of_bit(set, field, bit));
}

}  // namespace pqtrial
