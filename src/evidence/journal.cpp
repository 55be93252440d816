#include "evidence/journal.hpp"

#include <fmt/core.h>

#include <numeric>

#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "evidence/reading.hpp"

namespace pqtrial {
namespace {

using Operations = Coverage::Operations;

void write_coverage(JsonWriter& json, const Coverage& coverage) {
  json.key("operations").array();
  for (const auto& [key, operations] : coverage.entries()) {
    json.object().member("impl", key.first).member("set", key.second->name);
    for (const auto& [name, list] : kOperationLists) json.list(name, operations.*list, name_of<Op>);
    json.end_object();
  }
  json.end_array();
}

Coverage read_coverage(const Json& json, const Plan& plan) {
  Coverage coverage;
  for (const Json& item : json.items()) {
    Operations& operations = coverage.of(read_impl(item["impl"], plan), read_set(item["set"]));
    for (const auto& [name, list] : kOperationLists) {
      for (const Json& op : item[name].items()) (operations.*list).insert(read_name<Op>(op));
    }
  }
  return coverage;
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  for (const Verdict verdict : all_of<Verdict>()) (*this)[verdict] += other[verdict];
  return *this;
}

std::uint64_t Counts::total() const { return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0}); }

std::uint64_t Counts::failures() const { return applied() - as_specified() - (*this)[Verdict::lenient]; }

std::vector<std::pair<std::string_view, std::uint64_t>> Counts::outcomes() const {
  std::vector<std::pair<std::string_view, std::uint64_t>> rows;
  for (const Verdict verdict : {Verdict::pass, Verdict::expected_reject, Verdict::lenient, Verdict::not_applicable}) {
    rows.emplace_back(name_of(verdict), (*this)[verdict]);
  }
  rows.emplace_back("FAIL", failures());
  return rows;
}

void append_entry(std::string& out, const GroupEntry& entry) {
  JsonWriter json(out);
  json.object().member("index", entry.index).member("id", entry.id).member("records", entry.records);
  json.member("size", entry.size).key("sha256").hex(entry.sha256);
  json.member("pack_end", entry.pack_end).member("measurements_end", entry.measurements_end);
  if (!entry.dropped.empty()) {
    json.key("all_sha256").hex(entry.all_sha256).key("dropped").array();
    for (const Dropped& dropped : entry.dropped) {
      json.object().member("suite", dropped.suite).member("set", dropped.set->name);
      json.list("impls", dropped.impls, &Implementation::label).optional("rule", dropped.rule);
      json.member("outcome", name_of(dropped.verdict)).member("count", dropped.count).end_object();
    }
    json.end_array();
    if (entry.coverage) write_coverage(json, *entry.coverage);
  }
  json.end_object();
  out += '\n';
}

GroupEntry read_entry(const Json& json, const Plan& plan) {
  GroupEntry entry{json["index"].count(),           std::string(json["id"].text()),
                   json["records"].count(),         json["size"].count(),
                   read_digest(json["sha256"]),     json["pack_end"].count(),
                   json["measurements_end"].count()};
  if (const auto list = json.find("dropped")) {
    if (plan.keep_all) throw InputError("it counts dropped records, but the plan keeps all");
    entry.all_sha256 = read_digest(json["all_sha256"]);
    for (const Json& item : list->items()) {
      entry.dropped.push_back({interned(item["suite"].text()), read_set(item["set"]), read_impls(item["impls"], plan),
                               read_name<Verdict>(item["outcome"]), item["count"].count(),
                               interned(item.text_or("rule"))});
    }
    if (const auto operations = json.find("operations")) entry.coverage = read_coverage(*operations, plan);
  }
  return entry;
}

std::string manifest_to_json(const Manifest& manifest) {
  std::string text;
  JsonWriter json(text, 2);
  json.object().member("format", kFormatVersion).member("records", manifest.records).table("counts", manifest.counts);
  json.key("files").object();
  for (const auto& [name, digest] : manifest.files) json.key(name).hex(digest);
  json.end_object().end_object();
  return text + '\n';
}

Manifest read_manifest(const Json& json) {
  if (json["format"].integer() != kFormatVersion) throw InputError("its format version is not the plan's");
  Manifest manifest{json["records"].count()};
  for (const Json& count : json["counts"].members()) manifest.counts.emplace(count.key(), count.count());
  for (const Json& file : json["files"].members()) {
    if (file.key().find_first_of(std::string_view("/\0", 2)) != std::string_view::npos) {
      throw InputError("it lists \"{}\", which is not a name inside the bundle", file.key());
    }
    manifest.files.emplace(file.key(), read_digest(file));
  }
  for (const std::string_view name : {kPlanFile, kRecordsFile, kGroupsFile, kPackFile, kMeasurementsFile}) {
    if (!manifest.files.contains(name)) throw InputError("it does not list {}", name);
  }
  return manifest;
}

}  // namespace pqtrial
