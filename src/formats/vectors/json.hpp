// What the readers of vector files share. A field that nobody read might change a case's meaning, so it is an error.
#pragma once

#include "base/error.hpp"
#include "base/json.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial {

// The members of one JSON object, each of which must be taken or ignored. A null counts as absent.
class Members {
 public:
  static constexpr std::size_t kMaxMembers = 64;

  explicit Members(const Json& object);

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] std::optional<Json> take(std::string_view name);
  [[nodiscard]] Json need(std::string_view name);
  [[nodiscard]] std::string_view text_or(std::string_view name, std::string_view absent = {});
  // Null if absent.
  [[nodiscard]] Blob hex(std::string_view name);
  [[nodiscard]] Blob need_hex(std::string_view name);
  void ignore(std::initializer_list<std::string_view> names);
  void finish() const;

 private:
  std::vector<Json> unread_;
};

[[nodiscard]] Blob hex_in(const Json& value);
[[nodiscard]] Blob hex_in(std::string_view hex, std::string_view name);
[[noreturn]] void unknown_field(std::string_view name);
[[noreturn]] void missing(std::string_view name);
[[noreturn]] void unknown(std::string_view name, std::string_view value);
// Throws unless the field, which the file calls `name`, is there with a size that the set allows.
void require(const Vector& vector, Field field, std::string_view name);
void require_size(const Blob& value, std::size_t size, std::string_view name, const ParameterSet& set);
// One of the family's sets.
[[nodiscard]] const ParameterSet& set_named(std::string_view name, const Family* family);
// Refuses a file with more cases than the limit.
void require_few_cases(std::size_t count);
// No two may have the same group and id.
void require_distinct(const std::vector<Vector>& vectors);
// "test group 7, case 93"
[[nodiscard]] std::string place_of(const Vector& vector);

}  // namespace pqtrial
