#include "report/text/style.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace pqtrial {

std::string TextStyle::painted(Colour colour, const std::string& text) const {
  return has_colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : text;
}

TextStyle style_for_output(bool verbose) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  const bool is_wanted = no_colour == nullptr || *no_colour == '\0';
  const bool is_able = terminal != nullptr && std::string_view(terminal) != "dumb" && ::isatty(STDOUT_FILENO) == 1;
  return {verbose, is_wanted && is_able};
}

std::size_t width_of(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string padded(const std::string& text, std::size_t width, std::size_t gap) {
  return text + std::string(std::max(width, width_of(text) + gap) - width_of(text), ' ');
}

std::string wrapped(std::string_view text, std::size_t indent) {
  const std::string all = printable(trimmed(text));
  const std::string margin(indent, ' ');
  std::string lines = margin;
  std::size_t column = indent;
  // Each piece is a word with the spaces before it.
  for (std::size_t at = 0, end = 0; at < all.size(); at = end) {
    const std::size_t word = all.find_first_not_of(' ', at);
    end = std::min(all.find(' ', word), all.size());
    std::string_view piece = std::string_view(all).substr(at, end - at);
    if (column > indent && column + width_of(piece) > kColumns) {
      piece.remove_prefix(word - at);
      lines += '\n' + margin;
      column = indent;
    }
    lines += piece;
    column += width_of(piece);
  }
  return lines + '\n';
}

}  // namespace pqtrial
