#include "formats/vectors/json.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {

Blob hex_in(std::string_view hex, std::string_view name) {
  if (hex.size() % 2 != 0) throw InputError("\"{}\" has an odd number of hex digits ({})", name, hex.size());
  if (Blob bytes = blob(from_hex(hex))) return bytes;
  throw InputError("\"{}\" is not hex, at character {}", name, hex.find_first_not_of("0123456789abcdefABCDEF") + 1);
}

Blob hex_in(const Json& value) { return hex_in(value.text(), value.key()); }

Members::Members(const Json& object) : unread_(object.members()) {
  if (unread_.size() > kMaxMembers) throw InputError("it has more than {} fields", kMaxMembers);
  for (auto member = unread_.begin(); member != unread_.end(); ++member) {
    if (std::ranges::find(unread_.begin(), member, member->key(), &Json::key) != member) {
      throw InputError("\"{:.80}\" is given twice", member->key());
    }
  }
  std::erase_if(unread_, std::mem_fn(&Json::is_null));
}

bool Members::has(std::string_view name) const { return std::ranges::find(unread_, name, &Json::key) != unread_.end(); }

std::optional<Json> Members::take(std::string_view name) {
  const auto found = std::ranges::find(unread_, name, &Json::key);
  if (found == unread_.end()) return std::nullopt;
  const Json value = *found;
  unread_.erase(found);
  return value;
}

Json Members::need(std::string_view name) {
  const auto value = take(name);
  if (!value) missing(name);
  return *value;
}

std::string_view Members::text_or(std::string_view name, std::string_view absent) {
  const auto value = take(name);
  return value ? value->text() : absent;
}

Blob Members::hex(std::string_view name) {
  const auto value = take(name);
  return value ? hex_in(*value) : nullptr;
}

Blob Members::need_hex(std::string_view name) { return hex_in(need(name)); }

void Members::ignore(std::initializer_list<std::string_view> names) {
  std::erase_if(unread_, [&](const Json& member) { return std::ranges::find(names, member.key()) != names.end(); });
}

void Members::finish() const {
  if (!unread_.empty()) unknown_field(unread_.front().key());
}

void unknown_field(std::string_view name) {
  throw InputError("pqtrial does not know the field \"{:.80}\", which may change what is tested", name);
}

void missing(std::string_view name) { throw InputError("\"{}\" is missing", name); }

void unknown(std::string_view name, std::string_view value) {
  throw InputError(R"(pqtrial does not know what "{}": "{:.80}" means here)", name, value);
}

void require_size(const Blob& value, std::size_t size, std::string_view name, const ParameterSet& set) {
  if (!value) missing(name);
  if (value->size() != size) {
    throw InputError("\"{}\" has {} bytes, but {} needs {}", name, value->size(), set.name, size);
  }
}

void require(const Vector& vector, Field field, std::string_view name) {
  if (!vector[field]) missing(name);
  if (const std::string old = older_size(*vector.set, field, vector[field]->size()); !old.empty())
    throw InputError("\"{}\" is not {}'s: {}", name, vector.set->name, old);
  if (const auto size = size_of(*vector.set, field)) require_size(vector[field], *size, name, *vector.set);
  if (!has_right_size(vector, field)) {
    throw InputError("\"{}\" has {} bytes, but may have at most 255", name, vector[field]->size());
  }
}

const ParameterSet& set_named(std::string_view name, const Family* family) {
  const ParameterSet* set = find_set(name);
  if (!set || set->family != family) throw InputError("\"{:.80}\" is no parameter set of {}", name, family->name);
  return *set;
}

void require_few_cases(std::size_t count) {
  constexpr std::size_t kMaxCases = 500'000;
  if (count > kMaxCases) throw InputError("it has more than the limit of " + counted(kMaxCases, "case"));
}

void require_distinct(const std::vector<Vector>& vectors) {
  auto ids = mapped(vectors, [](const Vector& vector) { return std::pair(vector.group, vector.id); });
  std::ranges::sort(ids);
  if (const auto twin = std::ranges::adjacent_find(ids); twin != ids.end()) {
    throw InputError(place_of({.group = twin->first, .id = twin->second}) + ": two cases have these ids");
  }
}

std::string place_of(const Vector& vector) { return fmt::format("test group {}, case {}", vector.group, vector.id); }

}  // namespace pqtrial
