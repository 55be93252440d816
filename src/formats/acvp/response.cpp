#include <algorithm>

#include "base/json_writer.hpp"
#include "formats/acvp/acvp.hpp"

namespace pqtrial::acvp {
namespace {

void write_case(JsonWriter& json, const Vector& vector) {
  json.object().member("tcId", vector.id);
  const auto outputs = outputs_of(vector.task);
  if (outputs.empty()) json.member("testPassed", vector.validity == Validity::valid);
  for (const Field field : outputs) {
    std::string hex = to_hex(*vector[field]);
    std::ranges::transform(hex, hex.begin(), [](char digit) { return digit >= 'a' ? digit - 'a' + 'A' : digit; });
    json.member(field_name(vector.set->family, field), hex);
  }
  json.end_object();
}

// A bare response repeats the prompt's heading, as NIST's expected results do. One in an array has what acvptool's has.
void write_set(JsonWriter& json, const Json& prompt, const VectorSet& set, bool bare) {
  json.object();
  for (const std::string_view name : {"acvVersion", "vsId", "algorithm", "mode", "revision", "isSample"}) {
    const auto value = prompt.find(name);
    if (value && (bare || name == "vsId" || name == "algorithm")) json.key(name).raw(value->minified());
  }
  json.key("testGroups").array();
  for (auto next = set.vectors.begin(); next != set.vectors.end();) {
    const std::int64_t group = next->group;
    json.object().member("tgId", group).key("tests").array();
    for (; next != set.vectors.end() && next->group == group; ++next) write_case(json, *next);
    json.end_array().end_object();
  }
  json.end_array().end_object();
}

}  // namespace

std::string response_to(const Json& prompt, const std::vector<VectorSet>& sets) {
  std::string text;
  JsonWriter json(text, JsonDocument::kMaxDepth);
  auto set = sets.begin();
  if (prompt.is_array()) json.array();
  for (const Json& part : parts_of(prompt)) {
    if (is_vector_set(part)) {
      write_set(json, part, *set++, !prompt.is_array());
    } else {
      json.raw(part.minified());
    }
  }
  if (prompt.is_array()) json.end_array();
  return text + '\n';
}

}  // namespace pqtrial::acvp
