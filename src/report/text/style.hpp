// Lines for a terminal: their width and their colour.
#pragma once

#include <string>
#include <string_view>

namespace pqtrial {

inline constexpr std::size_t kColumns = 100;

// The numbers are those of ECMA-48's graphic renditions.
enum class Colour { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

struct TextStyle {
  bool verbose = false;  // all that there is to say, and not only what fits a screen
  bool has_colour = false;

  // `text` must be printable already.
  [[nodiscard]] std::string painted(Colour colour, const std::string& text) const;
};

// Colour goes only to a terminal, and not if NO_COLOR is set.
[[nodiscard]] TextStyle style_for_output(bool verbose);

// In characters.
[[nodiscard]] std::size_t width_of(std::string_view utf8);
// With spaces after it up to `width`, and at least `gap` of them.
[[nodiscard]] std::string padded(const std::string& text, std::size_t width, std::size_t gap = 0);
// Made printable, and broken at spaces into lines that each start with `indent` spaces. A word is never broken.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent = 0);

}  // namespace pqtrial
