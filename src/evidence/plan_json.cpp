#include "evidence/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "evidence/reading.hpp"

namespace pqtrial {
namespace {

void write_files(JsonWriter& json, std::string_view name, const std::vector<HashedFile>& files) {
  json.key(name).array();
  for (const HashedFile& file : files)
    json.object().member("path", file.path).optional("sha256", file.sha256).end_object();
  json.end_array();
}

void write_implementation(JsonWriter& json, const Implementation& impl) {
  json.object().member("label", impl.label).member("spec", impl.spec).member("role", name_of(impl.role));
  json.member("library", impl.library).member("version", impl.version);
  json.optional("variant", impl.variant).optional("wraps", impl.wraps).optional("launcher", impl.launcher);
  json.list("environment", impl.environment).list("lineage", impl.lineage).table("build", impl.build);
  write_files(json, "files", impl.files);
  json.optional("adapter_sha256", impl.adapter_sha256).optional("arguments_sha256", impl.arguments_sha256);
  json.list("sets", impl.sets, &ParameterSet::name);
  json.key("can").object();
  for (const Family& family : families()) {
    std::vector<std::string_view> features;
    for (const Feature feature : all_of<Feature>()) {
      if (impl.can(&family, feature)) features.push_back(name_of(feature));
    }
    if (!features.empty()) json.list(family.name, features);
  }
  json.end_object().table("cannot", impl.gaps).member("slowness", impl.slowness);
  json.member("parsing", impl.parses_outside ? "outside" : "inside").member("threads", impl.threads);
  if (impl.sessions) json.member("sessions", true);
  json.end_object();
}

template <class Map>
void read_table(const Json& json, Map& table) {
  for (const Json& entry : json.members()) table.emplace(entry.key(), entry.text());
}

std::vector<HashedFile> read_files(const Json& json) {
  return mapped(json.items(),
                [](const Json& f) { return HashedFile{std::string(f["path"].text()), f.text_or("sha256")}; });
}

Implementation read_implementation(const Json& json) {
  Implementation impl;
  impl.label = json["label"].text();
  impl.spec = json["spec"].text();
  impl.role = read_name<Implementation::Role>(json["role"]);
  impl.library = json["library"].text();
  impl.version = json["version"].text();
  impl.variant = json.text_or("variant");
  impl.wraps = json.text_or("wraps");
  impl.launcher = json.text_or("launcher");
  impl.environment = json["environment"].texts();
  impl.lineage = json["lineage"].texts();
  read_table(json["build"], impl.build);
  impl.files = read_files(json["files"]);
  impl.adapter_sha256 = json.text_or("adapter_sha256");
  impl.arguments_sha256 = json.text_or("arguments_sha256");
  for (const Json& set : json["sets"].items()) impl.sets.insert(read_set(set));
  for (const Json& family : json["can"].members()) {
    for (const Json& feature : family.items())
      impl.features.emplace(known(find_family(family.key()), family.key(), "can"), read_name<Feature>(feature));
  }
  read_table(json["cannot"], impl.gaps);
  impl.slowness = json["slowness"].count();
  impl.parses_outside = json["parsing"].text() == "outside";
  impl.threads = json["threads"].boolean();
  if (const auto sessions = json.find("sessions")) impl.sessions = sessions->boolean();
  return impl;
}

bool same_files(const std::vector<HashedFile>& a, const std::vector<HashedFile>& b) {
  return std::ranges::equal(a, b, {}, &HashedFile::sha256, &HashedFile::sha256);
}

// Null if there is none.
const char* part_that_differs(const Implementation& a, const Implementation& b) {
  const auto facts = [](const Implementation& i) {
    return std::tie(i.role, i.library, i.version, i.variant, i.wraps, i.sets, i.features, i.slowness, i.threads,
                    i.sessions);
  };
  if (a.launcher != b.launcher) return "the launcher";
  if (a.environment != b.environment) return "the names given to --env";
  if (facts(a) != facts(b) || !same_files(a.files, b.files)) return "the build";
  if (a.adapter_sha256 != b.adapter_sha256) return "the adapter, or other code that starts the worker,";
  if (a.arguments_sha256 != b.arguments_sha256) return "the arguments";
  return nullptr;
}

}  // namespace

std::string plan_to_json(const Plan& plan, std::string_view secrets_check) {
  std::string text;
  JsonWriter json(text, 3);
  json.object().member("format", kFormatVersion);
  json.key("pqtrial").object().member("version", plan.tool_version).member("sha256", plan.tool_sha256).end_object();
  json.member("command", plan.command).member("created", plan.created).table("host", plan.host);
  json.member("seed", plan.seed).member("profile", name_of(plan.profile)).list("suites", plan.suites);
  json.list("sets", plan.sets, &ParameterSet::name);
  json.member("cases", plan.cases).optional("only", plan.only).member("strict", plan.strict);
  json.member("keep", plan.keep_all ? "all" : "findings").list("vectors", plan.vector_paths);
  json.table("options", plan.options).member("groups", plan.groups);
  json.key("shard").object().member("index", plan.shard.index).member("count", plan.shard.count);
  json.member("groups", plan.shard_groups).end_object();
  json.key("implementations").array();
  for (const Implementation& impl : plan.implementations) write_implementation(json, impl);
  json.end_array().optional("secrets_check", secrets_check);
  write_files(json, "inputs", plan.inputs);
  json.list("omissions", plan.omissions).end_object();
  return text + '\n';
}

Plan read_plan(const Json& json) {
  if (const std::int64_t format = json["format"].integer(); format != kFormatVersion) {
    throw InputError("it has format version {}, and this pqtrial reads {}. Use a later release", format,
                     kFormatVersion);
  }
  Plan plan;
  plan.tool_version = json["pqtrial"]["version"].text();
  plan.tool_sha256 = json["pqtrial"]["sha256"].text();
  plan.command = json["command"].text();
  plan.created = json["created"].text();
  read_table(json["host"], plan.host);
  plan.seed = json["seed"].text();
  plan.profile = read_name<Profile>(json["profile"]);
  plan.suites = json["suites"].texts();
  for (const Json& set : json["sets"].items()) plan.sets.push_back(read_set(set));
  plan.cases = json["cases"].count();
  plan.only = json.text_or("only");
  plan.strict = json["strict"].boolean();
  plan.keep_all = json["keep"].text() == "all";
  plan.vector_paths = json["vectors"].texts();
  read_table(json["options"], plan.options);
  plan.groups = json["groups"].count();
  plan.shard = {json["shard"]["index"].count(), json["shard"]["count"].count()};
  plan.shard_groups = json["shard"]["groups"].count();
  for (const Json& impl : json["implementations"].items()) plan.implementations.push_back(read_implementation(impl));
  plan.secrets_check = json.text_or("secrets_check");
  plan.inputs = read_files(json["inputs"]);
  plan.omissions = json["omissions"].texts();
  return plan;
}

std::optional<std::string> first_difference(const Plan& a, const Plan& b) {
  const auto options = [](const Plan& p) {
    return std::tie(p.command, p.cases, p.only, p.strict, p.keep_all, p.options);
  };
  if (a.tool_sha256 != b.tool_sha256) return "the build of pqtrial";
  if (a.seed != b.seed) return "the seed";
  if (a.profile != b.profile) return "the profile";
  if (a.suites != b.suites) return "the suites";
  if (a.sets != b.sets) return "the parameter sets";
  if (options(a) != options(b)) return "the options";
  if (!same_files(a.inputs, b.inputs)) return "the input files";
  if (!std::ranges::equal(a.implementations, b.implementations, {}, &Implementation::label, &Implementation::label)) {
    return "the list of implementations";
  }
  for (const Implementation& impl : a.implementations) {
    if (const char* part = part_that_differs(impl, *b.labelled(impl.label)))
      return fmt::format("{} of {}", part, impl.label);
  }
  if (a.groups != b.groups) return "the number of groups";
  return std::nullopt;
}

}  // namespace pqtrial
