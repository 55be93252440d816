#include "report/html/markup.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace pqtrial {
namespace {

constexpr std::array<std::string_view, 4> kEntities{"&lt;", "&gt;", "&amp;", "&quot;"};
constexpr auto kIsPlain = [] {
  std::array<bool, 256> plain{};
  for (int c = ' '; c < 0x7f; ++c) plain[c] = c != '<' && c != '>' && c != '&' && c != '"';
  return plain;
}();

}  // namespace

void Markup::up_to_gap(std::string_view& markup) {
  const std::size_t gap = markup.find("{}");
  out_ += markup.substr(0, gap);
  markup = markup.substr(gap).substr(2);
}

void Markup::put(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return kIsPlain[c]; })) {
    out_ += text;
    return;
  }
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c < 0x7f; });
  for (const char c : is_ascii ? std::string(text) : printable(text)) {
    const std::size_t special = std::string_view("<>&\"").find(c);
    out_ += special < kEntities.size() ? kEntities[special] : std::string_view(&c, 1);
    // XML forbids these two.
    if (out_.ends_with("\uFFFE") || out_.ends_with("\uFFFF")) out_.back() = std::string_view("\uFFFD").back();
  }
}

}  // namespace pqtrial
