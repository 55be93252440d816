#include "report/view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {
namespace {

std::vector<std::string> row_of(std::string_view title, const Counts& counts) {
  std::vector<std::string> row{std::string(title), with_commas(counts.total())};
  for (const auto& [outcome, count] : counts.outcomes()) row.push_back(with_commas(count));
  return row;
}

bool is_unowned(const Finding* finding) {
  return !finding->culprit || finding->culprit->role != Implementation::Role::subject;
}

}  // namespace

View view_of(const Summary& summary, const Manifest& manifest, const Answer& answer, std::string folder) {
  const bench::Results* timings = summary.timings ? &*summary.timings : nullptr;
  return {summary.plan,
          manifest,
          summary.tally,
          summary.findings,
          answer,
          std::move(folder),
          timings,
          summary.comparison ? &*summary.comparison : nullptr,
          summary.usability ? &*summary.usability : nullptr};
}

std::string View::reproducer(const Finding& finding) const {
  return fmt::format("pqtrial explain {} {}", shell_quoted(folder), shell_quoted(finding.smallest->trial.id));
}

std::vector<const Finding*> View::unowned_findings() const {
  return filtered(mapped(findings, [](const Finding& finding) { return &finding; }), is_unowned);
}

std::string statement_of(const Finding& finding) { return is_unowned(&finding) ? finding.title : finding.predicate; }

std::vector<Impl> in_order(const Plan& plan, const std::set<Impl>& impls) {
  std::vector<Impl> ordered;
  for (const Implementation& impl : plan.implementations)
    if (impls.contains(&impl)) ordered.push_back(&impl);
  return ordered;
}

std::string remarks_on(const Implementation& impl) {
  std::vector<std::string> remarks;
  if (!impl.variant.empty()) remarks.push_back(impl.variant + " variant");
  if (!impl.wraps.empty()) remarks.push_back("wraps " + impl.wraps);
  if (!impl.launcher.empty()) remarks.push_back("under " + impl.launcher);
  if (impl.role == Implementation::Role::partner) remarks.emplace_back("partner only");
  if (impl.role == Implementation::Role::recorded) remarks.emplace_back("stored results");
  return joined(remarks);
}

std::string listed(const Counts& counts) {
  std::vector<std::string> parts;
  for (const Verdict verdict : all_of<Verdict>()) {
    if (counts[verdict] > 0) parts.push_back(fmt::format("{} {}", with_commas(counts[verdict]), name_of(verdict)));
  }
  return joined(parts);
}

Table suite_table(const Tally& tally) {
  std::vector<std::pair<std::string_view, Counts>> totals;
  for (const Cell& cell : tally.cells()) {
    auto total = std::ranges::find(totals, cell.suite, [](const auto& entry) { return entry.first; });
    if (total == totals.end()) total = totals.insert(total, {cell.suite, {}});
    total->second += cell.counts;
  }
  Table table{{"suite", "cases"}};
  for (const auto& [outcome, count] : tally.counts().outcomes()) table[0].emplace_back(outcome);
  for (const auto& [suite, counts] : totals) table.push_back(row_of(suite, counts));
  if (totals.size() != 1) table.push_back(row_of("all", tally.counts()));
  return table;
}

std::vector<const Gap*> gaps_by_size(const Tally& tally) {
  auto gaps = mapped(tally.gaps(), [](const Gap& gap) { return &gap; });
  std::ranges::sort(gaps, {}, [](const Gap* gap) { return std::pair(~gap->count, gap); });
  return gaps;
}

std::string clipped(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (text[limit] & 0xc0) == 0x80) --limit;
  return std::string(text.substr(0, limit)) + "…";
}

}  // namespace pqtrial
