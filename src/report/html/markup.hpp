// Writing HTML or XML. Markup can only be a literal and every argument is escaped, so users' text stays text.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace pqtrial {

class Markup {
 public:
  struct Literal {
    consteval Literal(const char* literal) : text(literal) {}
    std::string_view text;
  };

  // Each {} stands for the next argument: text or a whole number, as content or within double quotes.
  template <class... Arguments>
  void operator()(Literal markup, const Arguments&... arguments) {
    ((up_to_gap(markup.text), put(arguments)), ...);
    out_ += markup.text;
  }

  // Writes items until they have taken `budget` bytes. Returns how many are left.
  template <class Range, class Write>
  [[nodiscard]] std::size_t some(const Range& items, std::size_t budget, Write write) {
    const std::size_t end = out_.size() + budget;
    std::size_t left = std::size(items);
    for (auto item = std::begin(items); left > 0 && out_.size() < end; ++item, --left) write(*item);
    return left;
  }

  [[nodiscard]] std::string take() { return std::move(out_); }

 private:
  void up_to_gap(std::string_view& markup);
  void put(std::string_view text);
  void put(std::integral auto number) { out_ += std::to_string(number); }

  std::string out_;
};

}  // namespace pqtrial
