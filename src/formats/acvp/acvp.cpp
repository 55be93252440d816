#include "formats/acvp/acvp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/vectors/json.hpp"

namespace pqtrial::acvp {
namespace {

// What a test group says about all of its cases.
struct TestGroup {
  Vector common;
  bool seeded = false;
  bool deterministic = false;
  bool names_interface = false;
  bool may_be_randomised = false;
  bool takes_own_key = false;  // the type GDT: the module makes a key, and gives its public half
};

void read_bytes(Members& members, const Family* family, Vector& vector) {
  for (std::size_t i = 0; i < vector.values.size(); ++i) {
    const std::string_view name = field_name(family, static_cast<Field>(i));
    if (Blob value = name.empty() ? nullptr : members.hex(name)) vector.values[i] = std::move(value);
  }
}

Task task_of(const Family* family, std::string_view mode, Members& group) {
  const bool is_kem = family->traits.is_kem;
  const std::string_view function = is_kem && mode == mode_of(Task::encaps) ? group.need("function").text() : "";
  for (const Task task :
       {Task::keygen, Task::encaps, Task::decaps, Task::check_pk, Task::check_sk, Task::sign, Task::verify}) {
    const bool fits = task == Task::keygen || is_kem == (task < Task::sign);
    if (fits && mode_of(task) == mode && function_of(task) == function) return task;
  }
  if (!function.empty()) unknown("function", function);
  unknown("mode", mode);
}

void read_interface(Members& members, TestGroup& group) {
  const auto interface = members.take("signatureInterface");
  const std::string_view prehash = members.text_or("preHash", "none");
  const auto external_mu = members.take("externalMu");
  const bool has_mu = external_mu && external_mu->boolean();
  group.names_interface = interface.has_value();
  // The 2024 schema has none of the three, and means the internal interface.
  if (!interface && (external_mu || prehash != "none")) missing("signatureInterface");
  if (!interface || interface->text() == "internal") {
    if (prehash != "none") unknown("preHash", prehash);
    group.common.interface = has_mu ? Interface::mu : Interface::internal;
  } else {
    if (interface->text() != "external") unknown("signatureInterface", interface->text());
    if (prehash == "none") missing("preHash");
    if (prehash != "pure" && prehash != "preHash") unknown("preHash", prehash);
    group.common.interface = prehash == "pure" ? Interface::pure : Interface::prehash;
  }
  if (has_mu && (group.common.interface != Interface::mu || !group.common.set->family->traits.has_mu)) {
    unknown("externalMu", "true");
  }
}

void read_meaning(Members& members, const Family* family, const VectorSet& set, TestGroup& group) {
  group.common.set = &set_named(members.need("parameterSet").text(), family);
  const Task task = group.common.task = task_of(family, set.mode, members);
  const std::string_view type = members.need("testType").text();
  group.takes_own_key = group.may_be_randomised && task == Task::sign && type == "GDT";
  if (type != "AFT" && type != "VAL" && !group.takes_own_key) unknown("testType", type);
  if (task == Task::sign) group.deterministic = members.need("deterministic").boolean();
  if (task == Task::sign || task == Task::verify) read_interface(members, group);

  const std::string_view format = members.text_or("keyFormat", "none");
  if (format != "none" && format != "expanded" && format != "seed") unknown("keyFormat", format);
  if (format == "seed" && (task == Task::check_sk || !family->traits.has_seed_keys)) unknown("keyFormat", format);
  group.seeded = task == Task::keygen || (format == "seed" && (task == Task::sign || task == Task::decaps));
  members.ignore({"cornerCase", "messageLengths"});
}

// Some seeds come in parts in NIST's files, though the specification may have them whole.
void read_seed(Members& members, const TestGroup& group, Vector& vector) {
  const ParameterSet& set = *vector.set;
  const auto& parts = set.family->vectors->acvp_seed_parts;
  if (!parts.empty() && (!vector[Field::seed] || members.has(parts[0]))) {
    Bytes seed;
    for (const std::string_view name : parts) {
      const Blob part = members.hex(name);
      if (!group.seeded) continue;
      require_size(part, set.seed_size / parts.size(), name, set);
      seed.insert(seed.end(), part->begin(), part->end());
    }
    if (group.seeded && vector[Field::seed] && *vector[Field::seed] != seed) {
      throw InputError(R"("seed" is not "{}")", joined(parts, R"(" followed by ")"));
    }
    vector[Field::seed] = std::make_shared<const Bytes>(std::move(seed));
  }
  if (!group.seeded) vector[Field::seed] = nullptr;
}

void require_field(const Vector& vector, Field field) { require(vector, field, field_name(vector.set->family, field)); }

void read_message(Members& members, const TestGroup& group, Vector& vector) {
  const std::string_view hash = members.text_or("hashAlg", "none");
  if (vector.interface == Interface::prehash) {
    if (hash == "none") missing("hashAlg");
    vector.hash = find_prehash(hash);
  }
  if (hash != "none" && !vector.hash) unknown("hashAlg", hash);

  require_field(vector, vector.interface == Interface::mu ? Field::mu : Field::msg);
  if (vector.interface == Interface::pure || vector.interface == Interface::prehash) {
    require_field(vector, Field::ctx);
  } else if (vector[Field::ctx] && !group.names_interface) {
    missing("signatureInterface");
  } else if (vector[Field::ctx] && !vector[Field::ctx]->empty()) {
    throw InputError("it has a \"context\", which the internal interface does not take");
  }
  for (const auto& [name, field] : {std::pair{"messageLength", Field::msg}, {"contextLength", Field::ctx}}) {
    const auto bits = members.take(name);
    if (bits && vector[field] && bits->count() != 8 * vector[field]->size()) {
      throw InputError("\"{}\" is {} bits, but {} bytes are given; pqtrial tests only whole bytes", name, bits->count(),
                       vector[field]->size());
    }
  }
}

void read_randomness(const TestGroup& group, Vector& vector) {
  const bool is_open = !group.deterministic && !vector[Field::rnd];
  vector.is_randomised = group.takes_own_key || (group.may_be_randomised && is_open);
  if (group.takes_own_key) {
    for (const Field field : {Field::seed, Field::sk, Field::rnd}) {
      if (vector[field]) throw InputError("it has \"{}\", but its group is GDT", field_name(vector.set->family, field));
    }
  } else if (!group.deterministic) {
    if (!vector.is_randomised) require_field(vector, Field::rnd);
  } else if (const Blob rnd = std::exchange(vector[Field::rnd], nullptr); rnd && *rnd != Bytes(rnd->size())) {
    throw InputError("it has \"{}\", but its group is deterministic", field_name(vector.set->family, Field::rnd));
  }
}

// Keys under check and signatures under verification may have any size. That is the test.
void read_question(Members& members, const TestGroup& group, Vector& vector) {
  const auto require_any = [&](Field field) {
    if (!vector[field]) missing(field_name(vector.set->family, field));
  };
  read_seed(members, group, vector);
  const Field private_key = group.seeded ? Field::seed : Field::sk;
  switch (vector.task) {
    case Task::keygen:
      require_field(vector, Field::seed);
      break;
    case Task::encaps:
      require_field(vector, Field::pk);
      vector.is_randomised = group.may_be_randomised && !vector[Field::m];
      if (!vector.is_randomised) require_field(vector, Field::m);
      break;
    case Task::decaps:
      require_field(vector, private_key);
      require_field(vector, Field::ct);
      break;
    case Task::check_pk:
      require_any(Field::pk);
      break;
    case Task::check_sk:
      require_any(Field::sk);
      break;
    case Task::sign:
      if (!group.takes_own_key) require_field(vector, private_key);
      read_message(members, group, vector);
      read_randomness(group, vector);
      break;
    case Task::verify:
      require_field(vector, Field::pk);
      read_message(members, group, vector);
      require_any(Field::sig);
      break;
  }
}

Vector read_case(const Json& test, const Family* family, const TestGroup& group, std::size_t position) {
  Vector vector = group.common;
  const auto unnamed = [&] { return fmt::format("test group {}, case number {}", vector.group, position); };
  vector.id = within(unnamed, [&] { return test["tcId"].integer(); });
  within([&] { return place_of(vector); },
         [&] {
           Members members(test);
           members.ignore({"tcId", "deferred", "comment"});
           vector.comment = members.text_or("reason");
           if (const auto passed = members.take("testPassed")) {
             vector.validity = passed->boolean() ? Validity::valid : Validity::invalid;
           }
           read_bytes(members, family, vector);
           if (vector.set) read_question(members, group, vector);
           members.finish();
         });
  return vector;
}

void read_group(const Json& json, const Family* family, std::size_t position, VectorSet& set,
                bool may_be_randomised = false) {
  TestGroup group{.may_be_randomised = may_be_randomised};
  group.common.group =
      within([&] { return fmt::format("test group number {}", position); }, [&] { return json["tgId"].integer(); });
  const auto tests = within([&] { return fmt::format("test group {}", group.common.group); },
                            [&] {
                              Members members(json);
                              members.ignore({"tgId", "comment"});
                              if (set.kind != VectorSet::Kind::answers) read_meaning(members, family, set, group);
                              // The 2024 schema gives some keys once for the whole group.
                              read_bytes(members, family, group.common);
                              auto items = members.need("tests").items();
                              members.finish();
                              return items;
                            });
  require_few_cases(set.vectors.size() + tests.size());
  for (std::size_t i = 0; i < tests.size(); ++i) set.vectors.push_back(read_case(tests[i], family, group, i + 1));
}

void require_known_revision(const VectorSet& set, const Family* family) {
  if (set.mode.empty()) missing("mode");
  if (set.revision.empty()) missing("revision");
  if (set.revision != revision_of(family, false) && set.revision != revision_of(family, true)) {
    unknown("revision", set.revision);
  }
}

bool has_answer(const Vector& vector) {
  const auto outputs = outputs_of(vector.task);
  return vector.validity || std::ranges::any_of(outputs, [&](Field field) { return vector[field] != nullptr; });
}

// Expected results need not name the algorithm, and their groups hold only cases.
const Family* family_of_answers(const std::vector<Json>& groups) {
  const auto answers_of = [&](const Family& family) {
    return family.vectors != nullptr && std::ranges::any_of(groups, [&](const Json& group) {
             return !family.traits.is_kem || std::ranges::any_of(group["tests"].items(), [&](const Json& test) {
               return test.find(field_name(&family, Field::pk)) || test.find(field_name(&family, Field::ss));
             });
           });
  };
  // The signature families name their answers alike.
  const auto found = std::ranges::find_if(families(), answers_of);
  return found != families().end() ? &*found : throw InputError("a vector set in it has no cases");
}

std::vector<Json> groups_of(const Json& set) {
  Members members(set);
  std::vector<Json> groups = members.need("testGroups").items();
  members.ignore({"vsId", "algorithm", "mode", "revision"});
  members.ignore({"isSample", "acvVersion", "url", "jwt", "expiry", "showExpected", "comment"});
  members.finish();
  return groups;
}

const Family* family_asked_for(const VectorSet& set) {
  const Family* family = find_family(set.algorithm);
  if (!family) missing("algorithm");
  require_known_revision(set, family);
  return family;
}

void require_cases(const VectorSet& set) {
  if (set.vectors.empty()) throw InputError("a vector set in it has no cases");
  require_distinct(set.vectors);
}

void read_each_group(const Json& json, Questions& questions) {
  VectorSet& set = questions.set;
  if (is_foreign(json)) throw InputError("pqtrial does not test that algorithm");
  const Family* family = family_asked_for(set);
  const std::vector<Json> groups = groups_of(json);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::size_t before = set.vectors.size();
    try {
      read_group(groups[i], family, i + 1, set, true);
    } catch (const InputError& error) {
      set.vectors.resize(before);
      questions.faults.emplace_back(error.what());
      questions.faulty_groups.insert(groups[i]["tgId"].integer());
    }
  }
  if (questions.faults.empty() || !set.vectors.empty()) require_cases(set);
}

}  // namespace

// Registrations and results have a vsId too, but no cases.
bool is_vector_set(const Json& json) {
  if (!json.is_object()) return false;
  return json.find("testGroups") ||
         (json.find("vsId") && json.find("mode") && json.members().size() <= 5 && !json.find("parameterSets"));
}

std::vector<Json> parts_of(const Json& document) {
  return document.is_array() ? document.items() : std::vector{document};
}

void require_answer(Vector& vector) {
  const auto outputs = outputs_of(vector.task);
  for (const Field field : outputs) require_field(vector, field);
  if (outputs.empty() && !vector.validity) missing("testPassed");
  if (!outputs.empty() && vector.validity == Validity::invalid) unknown("testPassed", "false");
  vector.validity = vector.validity.value_or(Validity::valid);
}

bool is_foreign(const Json& set) {
  const std::string algorithm = set.text_or("algorithm");
  const Family* family = find_family(algorithm);
  return !algorithm.empty() && (!family || !family->vectors);
}

VectorSet heading_of(const Json& json) {
  const auto given = [&](std::string_view name) {
    const auto value = json.find(name);
    return value && value->is_null() ? std::nullopt : value;
  };
  const auto text = [&](std::string_view name) { return given(name) ? json.text_or(name) : ""; };
  VectorSet set{.algorithm = text("algorithm"), .mode = text("mode"), .revision = text("revision")};
  if (const auto id = given("vsId")) set.vs_id = id->integer();
  return set;
}

bool has_questions(const Json& set) {
  const auto groups = set.find("testGroups");
  return groups && groups->is_array() && std::ranges::any_of(groups->items(), [](const Json& group) {
           return group.is_object() && (group.find("parameterSet") || group.find("testType"));
         });
}

Questions read_questions(const Json& json) {
  Questions questions{heading_of(json)};
  try {
    read_each_group(json, questions);
  } catch (const InputError& error) {
    questions.set.vectors.clear();
    questions.faults = {error.what()};
  }
  if (std::ranges::none_of(questions.set.vectors, has_answer)) questions.set.kind = VectorSet::Kind::prompt;
  return questions;
}

std::optional<VectorSet> read_set(const Json& json) {
  if (is_foreign(json)) return std::nullopt;
  VectorSet set = heading_of(json);
  const std::vector<Json> groups = groups_of(json);
  if (!has_questions(json)) set.kind = VectorSet::Kind::answers;
  const Family* family = set.kind == VectorSet::Kind::answers ? find_family(set.algorithm) : family_asked_for(set);
  if (!family) family = family_of_answers(groups);
  for (std::size_t i = 0; i < groups.size(); ++i) read_group(groups[i], family, i + 1, set);
  require_cases(set);

  if (set.kind == VectorSet::Kind::answers) return set;
  if (std::ranges::none_of(set.vectors, has_answer)) {
    set.kind = VectorSet::Kind::prompt;
    return set;
  }
  for (Vector& vector : set.vectors) within([&] { return place_of(vector); }, [&] { require_answer(vector); });
  return set;
}

}  // namespace pqtrial::acvp
