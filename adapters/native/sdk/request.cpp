#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "adapter.hpp"

namespace pqtrial::adapter {
namespace {

// The fields that a library gets to see. Each has a buffer of its own, at the same index.
constexpr std::array<std::string_view, 17> kByteInputs = {"msg",  "pk",    "sk",   "sig",    "ct",     "ctx",
                                                          "seed", "m",     "rnd",  "mu",     "digest", "oid",
                                                          "spki", "pkcs8", "cert", "issuer", "cms"};
constexpr std::size_t kMessage = 0;
constexpr std::size_t kPrefix = kByteInputs.size();
constexpr std::size_t kFramed = kPrefix + 1;
constexpr std::size_t kCounterSize = 8;

}  // namespace

void Request::load(View body) {
  static_assert(kFramed < kMostInputs);
  inputs_ = {};
  route = Route::api;
  varied_ = false;
  split_fields(body, fields_);
  for (Field& field : fields_) {
    const auto* known = std::find(kByteInputs.begin(), kByteInputs.end(), field.name);
    if (known != kByteInputs.end()) field.value = guard(known - kByteInputs.begin(), field.name, field.value);
  }
}

Buffer Request::guard(std::size_t slot, std::string_view name, View bytes) {
  buffers_[slot].set_name(slot == kPrefix ? "prefix" : slot == kFramed ? "framed-msg" : name);
  const Buffer copy = buffers_[slot].take(bytes.size());
  std::copy(bytes.begin(), bytes.end(), copy.begin());
  inputs_[slot] = {name, bytes, copy};
  return copy;
}

std::optional<View> Request::find(std::string_view name) const {
  for (const Field& field : fields_) {
    if (field.name == name) return field.value;
  }
  return std::nullopt;
}

std::string_view Request::text(std::string_view name) const { return text_of(find(name).value_or(View{})); }

std::optional<std::uint64_t> Request::number(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const std::string_view digits = text(name);
  std::uint64_t value = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (problem != std::errc{} || end != digits.data() + digits.size()) {
    throw std::runtime_error("the request's " + std::string(name) + " is not a number");
  }
  return value;
}

View Request::get(std::string_view name) const {
  if (const auto value = find(name)) return *value;
  throw std::runtime_error("the request has no " + std::string(name));
}

View Request::exact(std::string_view name, std::size_t size) const {
  const View value = get(name);
  if (value.size() == size) return value;
  throw Stop(unsupported("the call takes no length for " + std::string(name) + ", which must have " +
                         std::to_string(size) + " bytes"));
}

std::optional<View> Request::signing_random(std::size_t size, View fixed) const {
  if (has("rnd")) return exact("rnd", size);
  if (has("deterministic")) return fixed;
  return std::nullopt;
}

// FIPS 204, Algorithms 2 and 4; FIPS 205, Algorithms 22 and 23.
View Request::derive(std::size_t slot, std::string_view name, std::string& original, View tail) {
  const std::string_view interface = text("interface");
  original.clear();
  route = Route::internal;
  if (interface != "internal") {
    const std::string_view context = text("ctx");
    if (context.size() > 255) throw Stop(unsupported("an internal entry point takes no context over 255 bytes"));
    original += static_cast<char>(interface == "prehash");
    original += static_cast<char>(context.size());
    original += context;
    if (interface == "prehash") original += text_of(get("oid"));
    route = Route::framed;
  }
  original += text_of(tail);
  return guard(slot, name, view_of(original));
}

View Request::prefix() { return derive(kPrefix, "ctx", prefix_, {}); }

View Request::framed() {
  const std::string_view tail = text("interface") == "prehash" ? "digest" : "msg";
  return derive(kFramed, tail, framed_, get(tail));
}

void Request::vary(std::uint64_t counter) {
  const Buffer message = inputs_[kMessage].copy;
  if (message.size() < kCounterSize) throw std::runtime_error("vary needs a msg of 8 bytes or more");
  varied_ = true;
  for (const Input* input : {&inputs_[kMessage], &inputs_[kFramed]}) {
    if (input->name == "msg") store_little_endian(input->copy.last(message.size()).first(kCounterSize), counter);
  }
}

std::string_view Request::changed() const {
  for (const Input& input : inputs_) {
    // What follows the counter in a varied message is still as it was sent.
    const bool has_counter = varied_ && input.name == "msg";
    const std::size_t size = has_counter ? inputs_[kMessage].sent.size() - kCounterSize : input.sent.size();
    if (text_of(input.sent.last(size)) != text_of(input.copy.last(size))) return input.name;
  }
  return {};
}

}  // namespace pqtrial::adapter
