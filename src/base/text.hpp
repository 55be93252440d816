// Small operations on text, and on the lists that it is made from.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pqtrial {

// For a terminal: control characters, and those that reorder text, become visible escapes.
[[nodiscard]] std::string printable(std::string_view text);
[[nodiscard]] inline std::string printable_line(std::string_view text) { return printable(text) + '\n'; }
template <class First, class... Rest>
[[nodiscard]] std::string printable_line(fmt::format_string<const First&, const Rest&...> format, const First& first,
                                         const Rest&... rest) {
  return printable_line(fmt::format(format, first, rest...));
}
// One word for a POSIX shell.
[[nodiscard]] std::string shell_quoted(std::string_view word);
// A command line's words, with a shell's quoting. Nothing is run.
[[nodiscard]] std::vector<std::string> shell_words(const std::string& line);

// Ignoring case.
[[nodiscard]] bool glob_matches(const std::string& pattern, std::string_view text);
[[nodiscard]] std::optional<std::uint64_t> parse_count(std::string_view digits);
// 12,345
[[nodiscard]] std::string with_commas(std::uint64_t number);
// "1 case", "1,200 cases"
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);
[[nodiscard]] std::string_view trimmed(std::string_view text);
// Takes the first line off `text`, and returns it without its line feed.
std::string_view take_line(std::string_view& text);
// A copy that lasts as long as the process, made once for each distinct text.
[[nodiscard]] std::string_view interned(std::string_view text);

// "and 3 more"
[[nodiscard]] std::string and_more(std::size_t count);
// The first `most` of them. If there are others, one more entry says how many.
[[nodiscard]] std::vector<std::string> abridged(std::vector<std::string> entries, std::size_t most,
                                                const std::function<std::string(std::size_t)>& others = and_more);
// Each on a line of its own, after the prefix, and made printable.
[[nodiscard]] std::string printable_lines(const std::vector<std::string>& lines, std::string_view prefix = "");

template <class T>
[[nodiscard]] std::span<const T> first_few(std::size_t count, const std::vector<T>& items) {
  return std::span(items).first(std::min(items.size(), count));
}

// What `make` gives for each of the items.
template <class Range, class Make>
[[nodiscard]] auto mapped(const Range& items, Make make) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Make, decltype(*std::begin(items))>>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(make, item));
  return results;
}

template <class Items, class Test>
[[nodiscard]] Items filtered(Items items, Test is_wanted) {
  std::erase_if(items, std::not_fn(is_wanted));
  return items;
}

template <class Range>
[[nodiscard]] std::string joined(const Range& parts, std::string_view separator = ", ") {
  std::string all;
  bool first = true;
  for (const auto& part : parts) {
    all.append(first ? "" : separator).append(part);
    first = false;
  }
  return all;
}

}  // namespace pqtrial
