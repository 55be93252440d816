#include "formats/wycheproof/wycheproof.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/vectors/json.hpp"
#include "reference/ml_dsa.hpp"
#include "reference/reference.hpp"

namespace pqtrial::wycheproof {
namespace {

enum class Where { group, group_optional, test, test_if_valid, test_optional };

struct Column {
  std::string_view name;
  Field field;
  Where where = Where::test;
};

struct KnownSchema {
  std::string_view name, type, mode;
  Family family;
  Task task;
  std::vector<Column> columns;
};

const std::vector<KnownSchema>& schemas() {
  using enum Field;
  using enum Where;
  const auto signing = [](Column key) -> std::vector<Column> {
    return {key,
            {"publicKey", pk, group_optional},
            {"msg", msg, test_optional},
            {"ctx", ctx, test_optional},
            {"rnd", rnd, test_optional},
            {"mu", mu, test_optional},
            {"sig", sig}};
  };
  // clang-format off
  static const std::vector<KnownSchema> kSchemas{
      {"mlkem_keygen_seed_test_schema.json", "MLKEMKeyGen", "keygen", Family::ml_kem, Task::keygen,
       {{"seed", seed}, {"ek", pk}, {"dk", sk}}},
      {"mlkem_encaps_test_schema.json", "MLKEMEncapsTest", "encaps", Family::ml_kem, Task::encaps,
       {{"ek", pk}, {"m", m}, {"c", ct}, {"K", ss}}},
      {"mlkem_test_schema.json", "MLKEMTest", "decaps-seed", Family::ml_kem, Task::decaps,
       {{"seed", seed}, {"ek", pk, test_optional}, {"c", ct}, {"K", ss}}},
      {"mlkem_semi_expanded_decaps_test_schema.json", "MLKEMDecapsValidationTest", "decaps", Family::ml_kem,
       Task::decaps, {{"dk", sk}, {"ek", pk, test_optional}, {"c", ct}, {"K", ss, test_if_valid}}},
      {"mldsa_sign_seed_schema.json", "MlDsaSign", "sign-seed", Family::ml_dsa, Task::sign,
       signing({"privateSeed", seed, group})},
      {"mldsa_sign_noseed_schema.json", "MlDsaSign", "sign", Family::ml_dsa, Task::sign,
       signing({"privateKey", sk, group})},
      {"mldsa_verify_schema.json", "MlDsaVerify", "verify", Family::ml_dsa, Task::verify,
       {{"publicKey", pk, group}, {"msg", msg}, {"ctx", ctx, test_optional}, {"sig", sig}}},
  };
  // clang-format on
  return kSchemas;
}

// No library is asked for an expanded key's public key, so the file is held to it. A constructed key may agree with it
// only in its secrets, or only in its tr.
void require_pair(const Vector& vector) {
  namespace dsa = reference::ml_dsa;
  const Bytes& pk = *vector[Field::pk];
  const Bytes& sk = *vector[Field::sk];
  if (dsa::sk_decode(vector.set->dsa, sk).tr != dsa::public_key_hash(pk) &&
      reference::public_key(*vector.set, sk) != pk) {
    throw InputError(R"("publicKey" is not the public key of "privateKey")");
  }
}

void read_case(const Json& test, const KnownSchema& schema, Vector& vector) {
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

  if (schema.family != Family::ml_dsa) return;
  if (valid && vector[Field::sk] && vector[Field::pk]) require_pair(vector);
  if (!vector[Field::msg] && !vector[Field::mu]) missing("msg");
  if (!vector[Field::msg]) vector.interface = Interface::mu;
  if (!vector[Field::ctx]) vector[Field::ctx] = std::make_shared<const Bytes>();
}

std::vector<Json> read_group(const Json& group, const KnownSchema& schema, std::string_view algorithm, Vector& common) {
  Members members(group);
  if (const std::string_view type = members.text_or("type", schema.type); type != schema.type) unknown("type", type);
  const bool is_kem = schema.family == Family::ml_kem;
  common.set = &set_named(is_kem ? members.need("parameterSet").text() : algorithm, schema.family);
  for (const Column& column : schema.columns) {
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
  const auto schema = std::ranges::find(schemas(), name, &KnownSchema::name);
  if (schema == schemas().end()) {
    if (!algorithm.starts_with("ML-") && !algorithm.starts_with("SLH-")) return std::nullopt;
    if (name.empty()) missing("schema");
    unknown("schema", name);
  }
  const std::uint64_t announced = members.need("numberOfTests").count();
  const std::vector<Json> groups = members.need("testGroups").items();
  members.ignore({"header", "notes", "generatorVersion"});
  members.finish();

  VectorSet set{
      .wycheproof = true, .algorithm = std::string(name_of(schema->family)), .mode = std::string(schema->mode)};
  Vector common{.task = schema->task};
  for (const Json& group : groups) {
    ++common.group;
    const auto group_place = [&] { return fmt::format("test group {}", common.group); };
    for (const Json& test : within(group_place, [&] { return read_group(group, *schema, algorithm, common); })) {
      require_few_cases(set.vectors.size() + 1);
      Vector& vector = set.vectors.emplace_back(common);
      vector.id = within(group_place, [&] { return test["tcId"].integer(); });
      within([&] { return place_of(vector); }, [&] { read_case(test, *schema, vector); });
    }
  }
  if (announced != set.vectors.size()) {
    throw InputError(
        fmt::format("\"numberOfTests\" is {}, but it has {}", announced, counted(set.vectors.size(), "case")));
  }
  require_distinct(set.vectors);
  return set;
}

}  // namespace pqtrial::wycheproof
