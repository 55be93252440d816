// Writing JSON, compact or indented.
#pragma once

#include <concepts>
#include <functional>

#include "base/bytes.hpp"

namespace pqtrial {

class JsonWriter {
 public:
  // Appends to `out`. Levels down to `indent_depth` get a line for each entry.
  explicit JsonWriter(std::string& out, int indent_depth = 0) : out_(out), indent_depth_(indent_depth) {}

  JsonWriter& object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::string_view text);
  JsonWriter& value(double number);
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      return raw(number ? "true" : "false");
    } else {
      return raw(std::to_string(number));
    }
  }
  JsonWriter& hex(ByteView bytes);
  // Text that is JSON already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }
  // Left out if empty.
  JsonWriter& optional(std::string_view name, std::string_view text) {
    return text.empty() ? *this : member(name, text);
  }
  template <class T>
  JsonWriter& optional(std::string_view name, const std::optional<T>& content) {
    return content ? member(name, *content) : *this;
  }
  template <class Range, class Projection = std::identity>
  JsonWriter& list(std::string_view name, const Range& items, Projection projection = {}) {
    key(name).array();
    for (const auto& item : items) value(std::invoke(projection, item));
    return end_array();
  }
  template <class Map>
  JsonWriter& table(std::string_view name, const Map& entries) {
    key(name).object();
    for (const auto& [entry, content] : entries) member(entry, content);
    return end_object();
  }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void separate();
  void new_line();

  std::string& out_;
  int indent_depth_;
  int depth_ = 0;
  bool first_ = true;
  bool after_key_ = false;
};

}  // namespace pqtrial
