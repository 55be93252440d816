#include "formats/wycheproof/wycheproof.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/vectors/json.hpp"
#include "reference/reference.hpp"

namespace pqtrial::wycheproof {
namespace {

using Where = WycheproofSchema::Where;

// No library is asked for an expanded key's public key, so the file is held to it. A constructed key may agree with it
// only in its secrets, or only in its hash of the public key.
void require_pair(const Vector& vector) {
  const Bytes& pk = *vector[Field::pk];
  const Bytes& sk = *vector[Field::sk];
  if (reference::mu_of(*vector.set, sk, {}, Field::sk) != reference::mu_of(*vector.set, pk, {}) &&
      reference::public_key(*vector.set, sk) != pk) {
    throw InputError(R"("publicKey" is not the public key of "privateKey")");
  }
}

void read_case(const Json& test, const WycheproofSchema& schema, Vector& vector) {
  Members members(test);
  members.ignore({"tcId"});
  const std::string_view result = members.need("result").text();
  vector.validity = named<Validity>(result);
  if (!vector.validity) unknown("result", result);
  vector.comment = members.text_or("comment");
  if (const auto flags = members.take("flags")) vector.flags = joined(flags->texts());

  const bool valid = vector.validity == Validity::valid;
  for (const auto& [name, field, where] : schema.columns) {
    const bool needed = where == Where::test || (where == Where::test_if_valid && valid);
    if (where != Where::group && where != Where::group_optional)
      vector[field] = needed ? members.need_hex(name) : members.hex(name);
    if (valid && vector[field]) require(vector, field, name);
  }
  members.finish();

  if (vector.set->is_kem()) return;
  if (valid && vector[Field::sk] && vector[Field::pk]) require_pair(vector);
  if (!vector[Field::msg] && !vector[Field::mu]) missing("msg");
  if (!vector[Field::msg]) vector.interface = Interface::mu;
  if (!vector[Field::ctx]) vector[Field::ctx] = std::make_shared<const Bytes>();
}

std::vector<Json> read_group(const Json& group, const Family* family, const WycheproofSchema& schema,
                             std::string_view algorithm, Vector& common) {
  Members members(group);
  if (const std::string_view type = members.text_or("type", schema.type); type != schema.type) unknown("type", type);
  common.set = &set_named(family->traits.is_kem ? members.need("parameterSet").text() : algorithm, family);
  for (const auto& column : schema.columns) {
    if (column.where == Where::group) common[column.field] = members.need_hex(column.name);
    if (column.where == Where::group_optional) common[column.field] = members.hex(column.name);
  }
  std::vector<Json> tests = members.need("tests").items();
  // Other encodings of the same key.
  members.ignore({"source", "publicKeyDer", "privateKeyPkcs8"});
  members.finish();
  return tests;
}

}  // namespace

bool is_file(const Json& document) {
  return document.is_object() && document.find("testGroups") &&
         (document.find("schema") || document.find("numberOfTests"));
}

std::optional<VectorSet> read_file(const Json& document) {
  Members members(document);
  const std::string_view algorithm = members.text_or("algorithm");
  const std::string_view name = members.text_or("schema");
  const Family* family = nullptr;
  const WycheproofSchema* schema = nullptr;
  bool is_ours = false;
  for (const Family& each : families()) {
    if (each.vectors == nullptr) continue;
    is_ours = is_ours || algorithm.starts_with(each.name);
    const auto found = std::ranges::find(each.vectors->wycheproof, name, &WycheproofSchema::name);
    if (found != each.vectors->wycheproof.end()) std::tie(family, schema) = std::pair(&each, &*found);
  }
  if (schema == nullptr) {
    if (!is_ours) return std::nullopt;
    if (name.empty()) missing("schema");
    unknown("schema", name);
  }
  const std::uint64_t announced = members.need("numberOfTests").count();
  const std::vector<Json> groups = members.need("testGroups").items();
  members.ignore({"header", "notes", "generatorVersion"});
  members.finish();

  VectorSet set{.wycheproof = true, .algorithm = std::string(family->name), .mode = std::string(schema->mode)};
  Vector common{.task = schema->task};
  for (const Json& group : groups) {
    ++common.group;
    const auto group_place = [&] { return fmt::format("test group {}", common.group); };
    for (const Json& test :
         within(group_place, [&] { return read_group(group, family, *schema, algorithm, common); })) {
      require_few_cases(set.vectors.size() + 1);
      Vector& vector = set.vectors.emplace_back(common);
      vector.id = within(group_place, [&] { return test["tcId"].integer(); });
      within([&] { return place_of(vector); }, [&] { read_case(test, *schema, vector); });
    }
  }
  if (announced != set.vectors.size()) {
    throw InputError("\"numberOfTests\" is {}, but it has {}", announced, counted(set.vectors.size(), "case"));
  }
  require_distinct(set.vectors);
  return set;
}

}  // namespace pqtrial::wycheproof
