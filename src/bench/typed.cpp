#include "bench/inputs.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace pqtrial::bench {

std::string folded(std::string_view text) {
  std::string letters;
  for (const unsigned char c : text)
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  return letters;
}

const ParameterSet* typed_set(std::string_view text) {
  const auto sets = parameter_sets();
  const auto set = std::ranges::find(sets, folded(text), [](const ParameterSet& s) { return folded(s.name); });
  return set == sets.end() ? nullptr : &*set;
}

std::optional<Op> typed_operation(std::string_view text) {
  constexpr std::pair<std::string_view, Op> kStems[] = {
      {"keygen", Op::keygen}, {"encap", Op::encaps}, {"decap", Op::decaps}, {"sign", Op::sign}, {"verif", Op::verify}};
  const std::string name = folded(text);
  // "signature" could as well mean the bytes.
  if (name.starts_with("signature")) return std::nullopt;
  for (const auto& [stem, op] : kStems)
    if (name.starts_with(stem)) return op;
  return std::nullopt;
}

std::optional<double> typed_number(std::string_view text) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace pqtrial::bench
