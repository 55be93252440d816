#include "formats/wycheproof/wycheproof.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "base/system.hpp"
#include "formats/keys/key.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial::wycheproof {
namespace {

// A longer message would be most of its file.
constexpr std::size_t kMaxMessage = (1 << 16) + 1;

using Schema = WycheproofSchema;

const Schema* schema_for(const ParameterSet& set, Task task, Field key) {
  return &*std::ranges::find_if(set.family->vectors->wycheproof, [&](const Schema& schema) {
    return schema.task == task && schema.columns[0].field == key;
  });
}

using Columns = std::vector<std::pair<std::string_view, Bytes>>;

struct Test {
  const Schema* schema;
  Bytes key;  // tests of signatures are grouped by it
  Columns columns;
  std::vector<std::string_view> flags;
  std::string_view result;
  const Case* from;
};

// A case's last step, with what the case demands of it.
struct Demand {
  const Call* call;
  std::string_view result;
  std::map<Field, Bytes> in, out;

  [[nodiscard]] bool is_invalid() const { return result == "invalid"; }
};

// Nothing for a case about behaviour, which has no one right answer.
std::optional<Demand> demand_of(const Case& c) {
  if (c.steps.empty()) return std::nullopt;
  const auto last = static_cast<int>(c.steps.size()) - 1;
  Demand demand{&c.steps.back()->call};
  for (const Input& input : demand.call->inputs) {
    if (input.value.is_output() || input.value.payload->size() > kMaxMessage) return std::nullopt;
    demand.in[input.field] = input.value.bytes();
  }
  for (const Check& check : c.checks) {
    if (check.step == last && check.kind == Check::Kind::refused) demand.result = "invalid";
    if (check.step == last && check.kind == Check::Kind::accepted) {
      demand.result = check.otherwise == Verdict::not_applicable ? "acceptable" : "valid";
    }
    if (check.kind == Check::Kind::equals && check.actual.step == last && !check.expected.is_output()) {
      demand.out[check.actual.field] = check.expected.bytes();
    }
  }
  const bool has_answer = demand.is_invalid() || demand.call->op == Op::verify || !demand.out.empty();
  if (demand.result.empty() || !has_answer) return std::nullopt;
  return demand;
}

std::optional<Test> kem_test(const ParameterSet& set, Demand& d) {
  using enum Field;
  if (d.call->op == Op::keygen)
    return Test{schema_for(set, Task::keygen, seed), {}, {{"seed", d.in[seed]}, {"ek", d.out[pk]}, {"dk", d.out[sk]}}};
  if (d.call->op == Op::encaps && d.in[m].size() == set.randomness_size) {
    return Test{
        schema_for(set, Task::encaps, pk), {}, {{"ek", d.in[pk]}, {"m", d.in[m]}, {"c", d.out[ct]}, {"K", d.out[ss]}}};
  }
  if (d.call->op != Op::decaps) return std::nullopt;
  Test test{schema_for(set, Task::decaps, sk),
            {},
            {{"dk", d.in[sk]}, {"ek", reference::public_key(set, d.in[sk]).value_or(Bytes{})}}};
  test.columns.emplace_back("c", d.in[ct]);
  if (!d.is_invalid()) test.columns.emplace_back("K", d.out[ss]);
  return test;
}

// There is no schema for key generation. A signature depends on every part of the key, so it stands for them.
Test keygen_as_signing(const ParameterSet& set, Demand& d) {
  if (d.is_invalid()) return {schema_for(set, Task::sign, Field::seed), d.in[Field::seed], {{"msg", {}}, {"sig", {}}}};
  const Bytes& sk = d.out[Field::sk];
  return {schema_for(set, Task::sign, Field::seed),
          d.in[Field::seed],
          {{"msg", {}}, {"mu", *reference::mu_of(set, sk, {}, Field::sk)}, {"sig", *reference::sign(set, sk, {})}}};
}

std::optional<Test> signature_test(const ParameterSet& set, Demand& d) {
  using enum Field;
  if (d.call->op == Op::keygen) return keygen_as_signing(set, d);
  const bool is_pure = d.call->interface == Interface::pure;
  Columns message{{"msg", d.in[msg]}};
  if (!d.in[ctx].empty()) message.emplace_back("ctx", d.in[ctx]);
  if (d.call->op == Op::verify && is_pure) {
    message.emplace_back("sig", d.in[sig]);
    return Test{schema_for(set, Task::verify, pk), d.in[pk], message};
  }
  if (d.call->op != Op::sign || (!is_pure && d.call->interface != Interface::mu)) return std::nullopt;
  Test test{schema_for(set, Task::sign, sk), d.in[sk], is_pure ? message : Columns{{"mu", d.in[mu]}}};
  if (!is_pure) test.flags.emplace_back("Internal");
  if (is_pure && !d.is_invalid()) {
    test.columns.emplace_back("mu", *reference::mu_of(set, d.in[sk], {.msg = d.in[msg], .ctx = d.in[ctx]}, sk));
  }
  if (d.in.contains(rnd)) {
    test.columns.emplace_back("rnd", d.in[rnd]);
    test.flags.emplace_back("Randomized");
  }
  test.columns.emplace_back("sig", d.out[sig]);
  return test;
}

// "z-bound" becomes "ZBound".
std::string flag_of(const Rule& rule) {
  std::string flag;
  for (std::size_t i = 0; i < rule.id.size(); ++i) {
    const bool starts_word = i == 0 || rule.id[i - 1] == '-';
    if (rule.id[i] != '-') flag += starts_word ? static_cast<char>(std::toupper(rule.id[i])) : rule.id[i];
  }
  return flag;
}

void write_notes(JsonWriter& json, const std::vector<Test>& tests) {
  std::map<std::string, std::string> notes;
  for (const Test& test : tests) {
    const Rule& rule = test.from->rule;
    notes.emplace(flag_of(rule), fmt::format("Tests {} ({}).", rule.about, rule.clause));
    for (const std::string_view flag : test.flags) {
      notes.emplace(flag, flag == "Internal" ? "Only mu is given." : "The signer takes the given rnd.");
    }
  }
  json.key("notes").object();
  for (const auto& [flag, text] : notes) {
    json.key(flag).object().member("bugType", "EDGE_CASE").member("description", text).end_object();
  }
  json.end_object();
}

void write_keys(JsonWriter& json, const ParameterSet& set, const Test& test) {
  if (set.is_kem()) {
    json.member("parameterSet", set.name);
  } else if (test.schema->task == Task::verify) {
    json.key("publicKey").hex(test.key).key("publicKeyDer").hex(write_spki(set, test.key));
  } else {
    const bool is_seed = test.schema->columns[0].field == Field::seed;
    const Bytes sk = is_seed ? reference::keygen(set, test.key).value_or(reference::KeyPair{}).sk : test.key;
    json.key(is_seed ? "privateSeed" : "privateKey").hex(test.key).key("publicKey");
    reference::check_sk(set, sk) ? json.hex(*reference::public_key(set, sk)) : json.raw("null");
  }
}

void write_test(JsonWriter& json, const Test& test, std::size_t number) {
  // The id without its suite, set and implementation.
  const std::string& id = test.from->id;
  const std::string& label = test.from->impls[0]->label;
  json.object().member("tcId", number).member("comment", id.substr(id.find(label) + label.size() + 1));
  for (const auto& [name, bytes] : test.columns) json.key(name).hex(bytes);
  std::vector<std::string> flags{flag_of(test.from->rule)};
  flags.insert(flags.end(), test.flags.begin(), test.flags.end());
  json.member("result", test.result).list("flags", flags).end_object();
}

std::string file_of(const ParameterSet& set, const std::vector<Test>& tests, std::string_view origin) {
  const Schema& schema = *tests.front().schema;
  std::vector<std::vector<const Test*>> groups;
  std::map<Bytes, std::size_t> by_key;
  for (const Test& test : tests) {
    const auto [entry, is_new] = by_key.try_emplace(test.key, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(&test);
  }
  std::string text;
  JsonWriter json(text, 5);
  json.object().member("algorithm", set.is_kem() ? set.family->name : set.name).member("schema", schema.name);
  json.member("numberOfTests", tests.size()).list("header", std::array{origin});
  write_notes(json, tests);
  json.key("testGroups").array();
  std::size_t number = 0;
  for (const auto& group : groups) {
    json.object().member("type", schema.type);
    json.key("source").object().member("name", "pqtrial").member("version", program_version()).end_object();
    write_keys(json, set, *group.front());
    json.key("tests").array();
    for (const Test* test : group) write_test(json, *test, ++number);
    json.end_array().end_object();
  }
  json.end_array().end_object();
  return text + '\n';
}

}  // namespace

Export export_cases(const ParameterSet& set, const std::vector<Case>& cases, std::string_view origin) {
  Export result;
  std::map<std::string, std::vector<Test>> files;
  for (const Case& c : cases) {
    auto demand = demand_of(c);
    auto test = !demand ? std::nullopt : set.is_kem() ? kem_test(set, *demand) : signature_test(set, *demand);
    ++(test ? result.tests : result.left_out);
    if (!test) continue;
    test->result = demand->result;
    test->from = &c;
    const std::string name =
        fmt::format("{}_{}_{}_test.json", test->schema->name.substr(0, test->schema->name.find('_')),
                    set.name.substr(set.name.rfind('-') + 1), test->schema->file);
    files[name].push_back(*std::move(test));
  }
  for (const auto& [name, tests] : files) result.files[name] = file_of(set, tests, origin);
  return result;
}

}  // namespace pqtrial::wycheproof
