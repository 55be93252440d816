#include "formats/keys/text_value.hpp"

#include <algorithm>

#include "base/signing.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

bool is_made_of(std::string_view text, std::string_view signs) {
  return std::ranges::all_of(
      text, [&](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || signs.find(c) != signs.npos; });
}

std::optional<Bytes> from_loose_hex(std::string_view text) {
  std::string digits;
  for (const char c : text) {
    if ((c == 'x' || c == 'X') && digits.size() % 2 == 1 && digits.back() == '0') {
      digits.pop_back();
    } else if (c != ':' && c != ',') {
      digits += c;
    }
  }
  return from_hex(digits);
}

}  // namespace

std::optional<Bytes> from_any_base64(std::string_view text) {
  std::string digits(text.substr(0, text.find_last_not_of('=') + 1));

  std::ranges::replace(digits, '-', '+');
  std::ranges::replace(digits, '_', '/');
  return from_base64(digits.append(-digits.size() % 4, '='));
}

std::string to_base64url(ByteView bytes) {
  std::string digits = to_base64(bytes);
  std::erase(digits, '=');
  std::ranges::replace(digits, '+', '-');
  std::ranges::replace(digits, '/', '_');
  return digits;
}

std::string with_crlf(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\n' && !result.ends_with('\r')) result += '\r';
    result += c;
  }
  return result;
}

std::string_view bare_text(ByteView file) {
  const std::string_view text = as_text(file);
  return trimmed(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

std::optional<TextValue> read_text_value(ByteView file) {
  const std::string_view whole = bare_text(file);
  // PEM has only such characters too.
  if (whole.empty() || whole.find("-----") != std::string_view::npos || !is_made_of(whole, " \t\r\n+/=-_:,"))
    return std::nullopt;
  std::string text(whole);
  std::erase_if(text, [](char c) { return kSpaces.find(c) != std::string_view::npos; });
  if (auto bytes = from_loose_hex(text)) return TextValue{*std::move(bytes), "hex"};
  if (auto bytes = from_any_base64(text)) return TextValue{*std::move(bytes), "base64"};
  return std::nullopt;
}

}  // namespace pqtrial
