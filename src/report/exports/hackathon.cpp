#include "report/reports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "suites/formats/formats.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

constexpr std::size_t kMaxLines = 12;

// The first few, and how many more there are.
std::string some_of(const std::vector<std::string>& lines, std::string_view prefix, std::size_t most) {
  const auto others = [](std::size_t count) { return fmt::format("and {} more, in files.json", count); };
  return printable_lines(abridged(lines, most, others), prefix);
}

std::vector<std::string> details_of(const Inventory& inventory, Fate fate) {
  std::vector<std::string> lines;
  std::map<std::string, std::uint64_t> algorithms;
  for (const StoredFile& file : inventory.files) {
    if (file.fate != fate) continue;
    const Algorithm& algorithm = file.algorithm;
    if (fate == Fate::other_algorithm) {
      const bool has_both = !algorithm.name.empty() && !algorithm.oid.empty();
      ++algorithms[has_both ? fmt::format("{} ({})", algorithm.name, algorithm.oid) : algorithm.name + algorithm.oid];
    } else if (!file.remark.empty()) {
      lines.push_back(fmt::format("{}: {}", file.name, file.remark));
    }
  }
  for (const auto& [name, count] : algorithms) lines.push_back(fmt::format("{}: {}", name, count));
  return lines;
}

std::string validity(const Inventory& inventory, std::string_view now) {
  std::uint64_t all = 0;
  std::uint64_t expired = 0;
  std::uint64_t early = 0;
  for (const StoredFile& file : inventory.files) {
    if (file.not_after.empty() || !file.algorithm.set || file.fate == Fate::other_set) continue;
    ++all;
    expired += file.not_after < now ? 1 : 0;
    early += file.not_before > now ? 1 : 0;
  }
  if (all == 0) return {};
  return fmt::format("Dates are reported, not judged: of {}, {} expired and {} not yet valid.\n",
                     counted(all, "certificate"), expired, early);
}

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

std::string inventory_summary(const Inventory& inventory, std::string_view now) {
  // With nothing to replay there is no bundle to refer to.
  const std::size_t most = inventory.artifacts.empty() ? SIZE_MAX : kMaxLines;
  std::string text = counted(inventory.files.size(), "file") + ":\n";
  for (const Fate fate : all_of<Fate>()) {
    const auto count = std::ranges::count(inventory.files, fate, &StoredFile::fate);
    if (count > 0) text += fmt::format("{:>6}  {}\n", count, name_of(fate));
    text += some_of(details_of(inventory, fate), "          ", most);
  }
  std::vector<std::string> flaws;
  for (const StoredFile& file : inventory.files) {
    if (!file.flaw.empty()) flaws.push_back(fmt::format("{}: {}", file.name, file.flaw));
  }
  return text + validity(inventory, now) + (flaws.empty() ? "" : "\n") + some_of(flaws, "FILE  ", most) + '\n';
}

std::string inventory_json(const Inventory& inventory) {
  std::string text;
  JsonWriter json(text, 1);
  json.array();
  for (const StoredFile& file : inventory.files) {
    json.object().member("file", file.name).member("fate", name_of(file.fate)).optional("kind", file.kind);
    json.optional("oid", file.algorithm.oid).optional("algorithm", file.algorithm.name);
    json.optional("flaw", file.flaw).optional("remark", file.remark).optional("sha256", file.sha256);
    json.optional("not_before", file.not_before).optional("not_after", file.not_after);
    if (file.fate == Fate::unknown) json.member("may_hold_key", file.may_hold_key);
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
