#include "report/reports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "suites/formats/formats.hpp"

namespace pqtrial {
namespace {

// In rising weight: a row has the worst result of its cases.
enum class TableResult { yes, untried, no };

TableResult table_result_of(const Record& record) {
  const auto& [c, judgement] = record;
  // The table asks whether the library reads the file, so a bare key proves nothing and a blameless refusal is still N.
  if (c.note("given") == "bare") return TableResult::untried;
  if (judgement.verdict == Verdict::pass) return TableResult::yes;
  return judgement.verdict == Verdict::not_applicable && judgement.check < 0 ? TableResult::untried : TableResult::no;
}

}  // namespace

std::string inventory_json(const Inventory& inventory) {
  std::string text;
  JsonWriter json(text, 1);
  json.array();
  for (const StoredFile& file : inventory.files) {
    json.object().member("file", file.name).member("fate", name_of(file.fate));
    json.optional("oid", file.algorithm.oid).optional("algorithm", file.algorithm.name);
    for (const auto& [key, member] : kFileTexts) json.optional(key, file.*member);
    if (file.fate == StoredFile::Fate::unknown) json.member("may_hold_key", file.may_hold_key);
    json.end_object();
  }
  json.end_array();
  return text + '\n';
}

std::map<Impl, std::string> compatibility_tables(const Bundle& bundle, const Inventory& inventory) {
  constexpr std::string_view kTypes[] = {"cert", "seed", "expandedkey", "both", "priv"};
  std::map<Impl, std::map<std::pair<std::string, std::string>, TableResult>> results;
  bundle.for_each_record([&](const Record& record) {
    const Case& c = record.trial;
    const std::string type = c.note("type");
    const bool is_control = c.rule == formats::kTamperedCertificate;
    if (!std::ranges::count(kTypes, type) || (is_control && !is_failure(record.judgement.verdict))) return;
    const auto lower = [&](const std::string& row, TableResult result) {
      TableResult& worst = results[c.impls.back()][{c.note("oid"), row}];
      worst = std::max(worst, result);
    };
    lower(type, table_result_of(record));
    // Each key was checked against its own public key, so the library agrees with the files if it could use them all.
    const auto consistent = inventory.consistent.find(c.note("oid"));
    if (type == "cert" || consistent == inventory.consistent.end()) return;
    lower("consistent", consistent->second ? std::min(table_result_of(record), TableResult::untried) : TableResult::no);
  });
  std::map<Impl, std::string> tables;
  for (const Implementation& impl : bundle.plan().implementations) {
    if (impl.role != Implementation::Role::subject) continue;
    std::string& table = tables[&impl] = "key_algorithm_oid,type,test_result\n";
    for (const auto& [row, result] : results[&impl]) {
      table +=
          fmt::format("{},{},{}\n", row.first, row.second, spelled("Y", "", "N")[static_cast<std::size_t>(result)]);
    }
  }
  return tables;
}

}  // namespace pqtrial
