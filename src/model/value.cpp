#include "model/value.hpp"

#include "base/der.hpp"

namespace pqtrial {

Payload::Payload(Bytes bytes)
    : size_(bytes.size()), storage_(std::move(bytes)), view_(storage_), digest_(sha256(view_)) {}

Payload::Payload(ByteView bytes, const Digest& digest, std::shared_ptr<const void> owner)
    : size_(bytes.size()), view_(bytes), digest_(digest), owner_(std::move(owner)) {}

Payload::Payload(std::string_view seed, std::string label, std::size_t size)
    : size_(size), seed_(seed), label_(std::move(label)) {}

ByteView Payload::bytes() const {
  if (is_generated()) {
    std::call_once(generated_, [this] {
      std::string domain = "pqtrial/1";
      append_u32(domain, seed_.size());
      storage_ = hash_of(Hash::shake256, size_, {as_bytes(domain), as_bytes(seed_), as_bytes(label_)});
      view_ = storage_;
    });
  }
  return view_;
}

void Edit::apply(Bytes& target) const {
  const auto size = static_cast<std::int64_t>(target.size());
  const auto place = std::clamp<std::int64_t>(at < 0 ? size + at : at, 0, size);
  if (kind == Kind::append) {
    target.insert(target.end(), bytes.begin(), bytes.end());
  } else if (kind == Kind::drop_attributes) {
    if (auto bare = der::without_attributes(target)) target = *std::move(bare);
  } else if (kind == Kind::cut) {
    target.resize(place);
  } else if (kind == Kind::skip) {
    target.erase(target.begin(), target.begin() + place);
  } else if (size > 0) {
    // Offsets wrap, so that an edit still changes an output that a faulty library made too short.
    std::int64_t offset = (at % size + size) % size;
    for (const std::uint8_t byte : bytes) {
      target[offset] = kind == Kind::flip ? target[offset] ^ byte : byte;
      offset = (offset + 1) % size;
    }
  }
}

int Value::last_step() const {
  int last = step;
  for (const Value& part : parts) last = std::max(last, part.last_step());
  return last;
}

Bytes Value::bytes() const {
  Bytes result = to_bytes(payload->bytes());
  for (const Edit& edit : edits) edit.apply(result);
  return result;
}

Value literal(Bytes bytes) { return {.payload = std::make_shared<const Payload>(std::move(bytes))}; }

Value secret(Bytes bytes) {
  Value value = literal(std::move(bytes));
  value.secret = true;
  return value;
}

Value generated(std::string_view seed, std::string label, std::size_t size) {
  return {.payload = std::make_shared<const Payload>(seed, std::move(label), size)};
}

Value edited(Value value, Edit edit) {
  value.edits.push_back(std::move(edit));
  return value;
}

Value concatenated(std::vector<Value> parts) { return parts.empty() ? literal({}) : Value{.parts = std::move(parts)}; }

Value sliced(Value value, std::int64_t offset, std::int64_t size) {
  return edited(edited(std::move(value), Edit::skip(offset)), Edit::cut(size));
}

}  // namespace pqtrial
