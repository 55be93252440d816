// Reading JSON, and TOML as JSON. Errors are InputErrors that name the key; callers add the file and the place.
#pragma once

#include <array>
#include <memory>

#include "base/bytes.hpp"

namespace pqtrial {

// A value within a JsonDocument, valid until that parses again or ends.
class Json {
 public:
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_integer() const;
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::uint64_t count() const;  // an integer that is not negative
  [[nodiscard]] double number() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  // An object's values; `key()` gives each one's name.
  [[nodiscard]] std::vector<Json> members() const;

  // Those of an object that may be absent.
  [[nodiscard]] std::vector<Json> members_of(std::string_view key) const;
  [[nodiscard]] std::optional<Json> find(std::string_view key) const;
  [[nodiscard]] Json operator[](std::string_view key) const;
  [[nodiscard]] std::string text_or(std::string_view key, std::string_view absent = {}) const;

  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string minified() const;

 private:
  friend struct JsonAccess;
  std::array<std::uintptr_t, 2> element_{};
  std::string_view key_;
};

class JsonDocument {
 public:
  static constexpr std::size_t kMaxDepth = 64;
  // Readable bytes that must follow the text given to `parse_padded`.
  static constexpr std::size_t kPadding = 64;

  JsonDocument();
  JsonDocument(JsonDocument&&) noexcept;
  JsonDocument& operator=(JsonDocument&&) noexcept;
  ~JsonDocument();

  // A byte-order mark is passed over. The text is not needed afterwards.
  Json parse(std::string_view text);
  Json parse_padded(std::string_view text);
  // Errors give the line.
  Json parse_toml(std::string_view text);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

// Text from outside, made valid UTF-8: if it is not, its bytes above 127 become '?'.
[[nodiscard]] std::string valid_utf8(std::string_view text);

}  // namespace pqtrial
