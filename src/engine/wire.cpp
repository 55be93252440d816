#include "engine/wire.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace pqtrial::wire {
namespace {

constexpr std::size_t kMaxText = 1000;
constexpr std::size_t kMaxFields = 4096;

void put(std::string& out, std::string_view name, std::string_view value) {
  out += static_cast<char>(name.size());
  out += name;
  append_u32(out, value.size());
  out += value;
}

void put(std::string& out, std::string_view name, std::uint64_t number) { put(out, name, std::to_string(number)); }

// Fills in the size of the frame that runs from `start` to the end.
void close_frame(std::string& out, std::size_t start) {
  std::string size;
  append_u32(size, out.size() - start - 4);
  size.copy(&out[start], 4);
}

std::string text_of(std::string_view value, const Mask& mask = {}) {
  return valid_utf8(mask.excerpt(value, 0, kMaxText));
}

template <class T>
T require(const std::optional<T>& parsed, const Pair& field, const Mask& mask) {
  if (!parsed) throw Violation("sent `{}` as its {}", text_of(field.value, mask), field.name);
  return *parsed;
}

[[noreturn]] void garbage() { throw Violation("wrote something other than a frame on standard output"); }

// A `set` or a `can`. An adapter may be newer than this pqtrial, so a name that it does not know is only noted.
void read_offer(Identity& identity, const Pair& field, const Mask& mask) {
  const std::size_t space = field.value.find(' ');
  const Family* family = find_family(field.value.substr(0, space));
  const auto feature = named<Feature>(field.value.substr(space + 1));
  if (field.name == "can" && family && feature) {
    identity.features.emplace(family, *feature);
  } else if (const ParameterSet* set = find_set(field.value); field.name == "set" && set) {
    identity.sets.insert(set);
  } else {
    identity.unknown.push_back(text_of(field.value, mask));
  }
}

}  // namespace

bool take_frame(std::string_view& stream, std::vector<Pair>& fields) {
  if (stream.size() < 4) return false;
  const std::size_t end = 4 + std::size_t{read_u32(as_bytes(stream))};
  if (end > 4 + kMaxBody) {
    throw Violation("wrote something other than a frame, or a frame over 128 MiB, on standard output");
  }
  fields.clear();
  for (std::size_t at = 4; at < end;) {
    if (at >= stream.size()) return false;
    const std::size_t name_size = as_bytes(stream)[at];
    const std::size_t value_at = at + 1 + name_size + 4;
    const std::string_view name = stream.substr(at + 1, name_size);
    const bool named_well = name_size > 0 && std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~'; });
    if (!named_well || value_at > end || fields.size() == kMaxFields) garbage();
    if (value_at > stream.size()) return false;
    at = value_at + read_u32(as_bytes(stream.substr(value_at - 4)));
    if (at > end) garbage();
    if (at > stream.size()) return false;
    fields.push_back({name, stream.substr(value_at, at - value_at)});
  }
  stream.remove_prefix(end);
  return true;
}

void append_request(std::string& out, const Case& c, const Call& call, std::uint64_t id) {
  const std::size_t start = out.size();
  append_u32(out, 0);
  put(out, "op", name_of(call.op));
  put(out, "set", c.set_of(call).name);
  put(out, "id", id);
  for_each_given_option(call, [&](std::string_view name, auto value) { put(out, name, value); });
  thread_local Bytes scratch;
  for (const auto& [field, value] : call.inputs) {
    const ByteView bytes = c.view_of(value, scratch);
    put(out, name_of(field), as_text(bytes));
    if (field == Field::msg && call.hash) {
      const Bytes digest = call.hash->digest(bytes);
      put(out, "digest", as_text(call.zero_digest ? Bytes(digest.size()) : digest));
      put(out, "oid", as_text(call.hash->der_oid()));
    }
  }
  close_frame(out, start);
}

void append_end(std::string& out, const Call& call, std::uint64_t id) {
  const std::size_t start = out.size();
  append_u32(out, 0);
  put(out, "op", "end");
  put(out, "id", id);
  put(out, "session", call.session);
  close_frame(out, start);
}

bool echoes(const std::vector<Pair>& reply, std::uint64_t id) {
  const auto field = std::ranges::find(reply, "id", &Pair::name);
  if (field == reply.end()) return false;
  if (parse_count(field->value) != id) throw OutOfStep("sent a reply with the id of another request");
  return true;
}

Reply read_reply(const std::vector<Pair>& fields, const Mask& mask) {
  Reply reply;
  for (const Pair& field : fields) {
    if (field.name == "status") {
      const auto status = named<Status>(field.value);
      reply.status = require(status <= Status::error ? status : std::nullopt, field, mask);
    } else if (field.name == "route") {
      reply.route = require(named<Route>(field.value), field, mask);
    } else if (field.name == "reason") {
      reply.reason = text_of(field.value, mask);
    } else if (field.name == "changed") {
      reply.changed = named<Field>(field.value) ? text_of(field.value) : text_of(field.value, mask);
    } else if (const auto output = named<Field>(field.name)) {
      if (reply.output(*output)) throw Violation("sent {} twice in one reply", field.name);
      reply.outputs.push_back({*output, std::make_shared<const Payload>(to_bytes(as_bytes(field.value)))});
    } else if (const auto observation = named<Observation>(field.name)) {
      reply.observations.emplace_back(*observation, require(parse_count(field.value), field, mask));
    }
  }
  if (reply.status == Status::pending) throw Violation("sent a reply with no status");
  // Workers may order their fields as they like, and records must not depend on it.
  std::ranges::sort(reply.outputs, {}, &Output::field);
  std::ranges::sort(reply.observations);
  return reply;
}

Identity read_hello(const std::vector<Pair>& fields, const Mask& mask) {
  const auto protocol = std::ranges::find(fields, "protocol", &Pair::name);
  if (protocol == fields.end() || protocol->value != "1") throw Violation("does not speak version 1 of the protocol");
  Identity identity;
  for (const Pair& field : fields) {
    const auto& [name, value] = field;
    if (name == "error") throw Violation("cannot start: " + text_of(value, mask));
    if (name == "library") identity.library = text_of(value);
    if (name == "version") identity.version = text_of(value);
    if (name == "variant") identity.variant = text_of(value);
    if (name == "wraps") identity.wraps = text_of(value);
    if (name == "file") identity.files.push_back({std::string(value)});
    if (name == "adapter") identity.adapter_paths.emplace_back(value);
    if (name == "slowness") identity.slowness = std::clamp(require(parse_count(value), field, mask), 1UL, kMaxSlowness);
    if (name == "parsing") identity.parses_outside = value == "outside";
    if (name == "threads") identity.threads = value == "1";
    if (name == "sessions") identity.sessions = value == "1";
    if (name == "can" || name == "set") read_offer(identity, field, mask);
    if (name == "cannot") {
      const std::size_t colon = value.find(':');
      identity.gaps.emplace(text_of(value.substr(0, colon)), text_of(trimmed(value.substr(colon + 1)), mask));
    }
  }
  if (identity.library.empty()) throw Violation("sent a hello that names no library");
  return identity;
}

}  // namespace pqtrial::wire
