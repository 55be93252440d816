#include "base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <wordexp.h>

#include <charconv>
#include <mutex>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"

namespace pqtrial {

std::string printable(std::string_view text) {
  const std::string valid = valid_utf8(text);
  const auto at = [&](std::size_t i) { return static_cast<unsigned char>(valid[i]); };
  std::string out;
  for (std::size_t i = 0; i < valid.size();) {
    const std::size_t size = at(i) < 0x80 ? 1 : at(i) < 0xe0 ? 2 : at(i) < 0xf0 ? 3 : 4;
    std::uint32_t code = size == 1 ? at(i) : at(i) & (0x7f >> size);
    for (std::size_t j = 1; j < size; ++j) code = code << 6 | (at(i + j) & 0x3f);
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    out += control ? fmt::format("\\x{:02x}", code) : reorders ? fmt::format("\\u{:04x}", code) : valid.substr(i, size);
    i += size;
  }
  return out;
}

std::string shell_quoted(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./:=@,+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::vector<std::string> shell_words(const std::string& line) {
  wordexp_t words{};
  if (wordexp(line.c_str(), &words, WRDE_NOCMD) != 0) {
    throw InputError("`{}` is not a plain command: close its quotes, and quote any of |&;<>(){{}}", line);
  }
  std::vector<std::string> all(words.we_wordv, words.we_wordv + words.we_wordc);
  wordfree(&words);
  return all;
}

bool glob_matches(const std::string& pattern, std::string_view text) {
  return fnmatch(pattern.c_str(), std::string(text).c_str(), FNM_CASEFOLD) == 0;
}

std::optional<std::uint64_t> parse_count(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc{} && end == digits.end() ? std::optional{number} : std::nullopt;
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string and_more(std::size_t count) { return fmt::format("and {} more", with_commas(count)); }

std::vector<std::string> abridged(std::vector<std::string> entries, std::size_t most,
                                  const std::function<std::string(std::size_t)>& others) {
  if (entries.size() <= most) return entries;
  entries[most] = others(entries.size() - most);
  entries.resize(most + 1);
  return entries;
}

std::string printable_lines(const std::vector<std::string>& lines, std::string_view prefix) {
  std::string text;
  for (const std::string& line : lines) text.append(prefix).append(printable_line(line));
  return text;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view interned(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> texts;
  const std::lock_guard lock(mutex);
  const auto found = texts.find(text);
  return found != texts.end() ? *found : *texts.emplace(text).first;
}

}  // namespace pqtrial
