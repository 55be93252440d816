// The byte strings in a case: literal, generated from the seed, an earlier step's output, or several joined; optionally
// edited.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/hash.hpp"
#include "model/vocabulary.hpp"

namespace pqtrial {

// Immutable bytes, shared between the cases that use them.
class Payload {
 public:
  explicit Payload(Bytes bytes);
  // Bytes of known hash that `owner` keeps alive, such as part of a mapped pack.
  Payload(ByteView bytes, const Digest& digest, std::shared_ptr<const void> owner);
  // SHAKE256 of the seed and the label, computed on first use. The evidence holds only the label and the size.
  Payload(std::string_view seed, std::string label, std::size_t size);

  [[nodiscard]] ByteView bytes() const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_generated() const { return !label_.empty(); }
  [[nodiscard]] const std::string& label() const { return label_; }
  // Not for generated payloads.
  [[nodiscard]] const Digest& digest() const { return digest_; }

 private:
  std::size_t size_;
  mutable Bytes storage_;
  mutable ByteView view_;
  Digest digest_{};
  std::shared_ptr<const void> owner_;
  std::string seed_, label_;
  mutable std::once_flag generated_;
};

using PayloadRef = std::shared_ptr<const Payload>;

struct Edit {
  enum class Kind { flip, set, cut, append, drop_attributes, skip };
  Kind kind;
  // An offset, for `cut` the length to keep, and for `skip` the first byte to keep. A negative one counts from the end.
  std::int64_t at = 0;
  Bytes bytes;

  static Edit flip(std::int64_t offset, std::uint8_t mask) { return {Kind::flip, offset, {mask}}; }
  static Edit set(std::int64_t offset, Bytes bytes) { return {Kind::set, offset, std::move(bytes)}; }
  static Edit cut(std::int64_t length) { return {Kind::cut, length, {}}; }
  static Edit skip(std::int64_t offset) { return {Kind::skip, offset, {}}; }
  static Edit append(Bytes bytes) { return {Kind::append, 0, std::move(bytes)}; }
  // Of a PKCS#8 key. Any other value stays as it is.
  static Edit drop_attributes() { return {Kind::drop_attributes, 0, {}}; }

  void apply(Bytes& target) const;
};

template <>
inline constexpr auto kNames<Edit::Kind> = spelled("flip", "set", "cut", "append", "drop-attributes", "skip");

// Cheap to copy. Make each literal once and reuse it: that is when it is hashed.
struct Value {
  PayloadRef payload;  // null for a step's output, for a join, and for a secret read back from evidence
  int step = -1;       // counted from 0
  Field field{};
  std::vector<Edit> edits;
  bool secret = false;       // a user's own private data, which never reaches the evidence
  std::vector<Value> parts;  // of a join

  [[nodiscard]] bool is_output() const { return step >= 0; }
  [[nodiscard]] bool is_join() const { return !parts.empty(); }
  // Whether `test` holds for the value, or for one of the parts that it is joined from.
  [[nodiscard]] bool any_source(const auto& test) const {
    if (!is_join()) return test(*this);
    return std::ranges::any_of(parts, [&](const Value& part) -> bool { return part.any_source(test); });
  }
  // The latest step that it takes an output of, or -1.
  [[nodiscard]] int last_step() const;
  // Of a value that has a payload, with its edits made.
  [[nodiscard]] Bytes bytes() const;
};

[[nodiscard]] Value literal(Bytes bytes);
[[nodiscard]] Value secret(Bytes bytes);
[[nodiscard]] Value generated(std::string_view seed, std::string label, std::size_t size);
[[nodiscard]] Value edited(Value value, Edit edit);
// One after the other. It is secret if one of them is.
[[nodiscard]] Value concatenated(std::vector<Value> parts);
// As much of that range as there is. A negative offset counts from the end.
[[nodiscard]] Value sliced(Value value, std::int64_t offset, std::int64_t size);

}  // namespace pqtrial
