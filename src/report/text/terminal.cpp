// The result of a run, as plain text.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxPrintedFindings = 40;
constexpr std::size_t kMaxPrintedGaps = 6;
constexpr std::size_t kMaxOmissions = 8;
// With more implementations than this, the matrix numbers its columns.
constexpr std::size_t kMaxNamedColumns = 4;

std::string implementations(const Plan& plan) {
  Table table;
  for (const Implementation& impl : plan.implementations) {
    const std::string hash = impl.fingerprint();
    const std::string remarks = remarks_on(impl);
    const std::string notes =
        (hash.empty() ? "" : "sha256 " + hash.substr(0, 12)) + (remarks.empty() ? "" : " (" + remarks + ")");
    table.push_back({impl.label, impl.library + " " + impl.version, notes});
  }
  return format_table(table, 3);
}

std::string matrix(const View& view) {
  std::map<std::pair<Impl, Impl>, Counts> pairs;
  std::set<Impl> producers;
  std::set<Impl> consumers;
  for (const Cell& cell : view.tally.cells()) {
    if (cell.impls.size() != 2) continue;
    pairs[{cell.impls[0], cell.impls[1]}] += cell.counts;
    producers.insert(cell.impls[0]);
    consumers.insert(cell.impls[1]);
  }
  if (pairs.empty()) return {};

  const std::vector<Impl> columns = in_order(view.plan, consumers);
  const bool numbered = columns.size() > kMaxNamedColumns && producers == consumers;
  bool has_relatives = false;
  Table table{{"producer \\ consumer"}};
  for (const Impl consumer : columns) table[0].push_back(numbered ? std::to_string(table[0].size()) : consumer->label);
  for (const Impl producer : in_order(view.plan, producers)) {
    table.push_back({numbered ? fmt::format("{} {}", table.size(), producer->label) : producer->label});
    for (const Impl consumer : columns) {
      const Counts& counts = pairs[{producer, consumer}];
      const bool relatives = counts.applied() > 0 && producer->is_relative_of(*consumer);
      has_relatives = has_relatives || relatives;
      const std::string result = counts.failures() > 0  ? fmt::format("{} FAIL", counts.failures())
                                 : counts.applied() > 0 ? fmt::format("{}{}", counts.applied(), numbered ? "" : " ok")
                                 : counts.total() > 0   ? "n/a"
                                                        : "-";
      table.back().push_back(result + (relatives ? "~" : ""));
    }
  }
  return '\n' + format_table(table, 1) +
         (numbered ? "A bare number counts the cases of a pair that has no failure.\n" : "") +
         (has_relatives ? "~ marks relatives, which share code: their agreement proves less.\n" : "");
}

std::string left_to_report(std::size_t count) { return fmt::format("The report has {} more.", count); }

std::string list_of(std::string_view title, const std::vector<std::string>& lines, std::size_t most = SIZE_MAX) {
  return lines.empty() ? ""
                       : fmt::format("\n{}\n{}", title, printable_lines(abridged(lines, most, left_to_report), "  "));
}

std::string printed_findings(const View& view) {
  std::string text;
  for (const Finding& finding : first_few(kMaxPrintedFindings, view.findings)) {
    const std::string_view outcome = outcome_of(finding.verdict);
    const std::string indent(outcome.size() + 2, ' ');
    text += '\n' + printable_line("{}  {} ({})", outcome, finding.title, finding.clause);
    text += printable_line(indent + (is_failure(finding.verdict) ? fmt::format("{}: ", name_of(finding.verdict)) : "") +
                           finding.detail);
    text += printable_line("{}{} · {} · {}", indent, set_names(finding.sets), counted(finding.cases, "case"),
                           view.reproducer(finding));
    if (const std::string* reason = view.answer.excuse(finding)) text += printable_line(indent + "Known: " + *reason);
  }
  if (view.findings.size() > kMaxPrintedFindings)
    text += '\n' + left_to_report(view.findings.size() - kMaxPrintedFindings) + '\n';
  return text;
}

std::string printed_gaps(const View& view) {
  const std::vector<const Gap*> gaps = gaps_by_size(view.tally);
  std::vector<std::string> lines = mapped(first_few(kMaxOmissions, view.plan.omissions), std::identity{});
  for (const Gap* gap : first_few(kMaxPrintedGaps, gaps))
    lines.push_back(fmt::format("{}: {} ({})", gap->impl->label, gap->reason, counted(gap->count, "record")));
  const std::size_t more = view.plan.omissions.size() + gaps.size() - lines.size();
  if (more > 0) lines.push_back(left_to_report(more));
  return list_of(fmt::format("Not covered, with the {} profile:", name_of(view.plan.profile)), lines);
}

std::string surprises(const View& view) {
  if (!view.answer.known) return {};
  const Answer::Known& known = *view.answer.known;
  return list_of("New, or worse than listed. Mend them, or put these lines in the --expect file:", known.new_lines) +
         list_of("Gone: mended, or no longer tested for. Take them out of the --expect file:", known.gone) +
         list_of(view.plan.shard.count > 1
                     ? "Listed, but only `pqtrial merge --expect` can tell whether they have gone:"
                     : "Listed, but this run may have left them out:",
                 known.not_tried);
}

std::string reasons(const Answer& answer) {
  const auto lines = mapped(answer.reasons, [](const Answer::Reason& reason) { return reason.text + '.'; });
  return list_of(fmt::format("{}:", kReasonsTitle), lines, kMaxPrintedFindings);
}

}  // namespace

std::string terminal_report(const View& view) {
  return implementations(view.plan) + '\n' + format_table(suite_table(view.tally), 1) + matrix(view) +
         printed_gaps(view) + printed_findings(view) + surprises(view) + reasons(view.answer);
}

}  // namespace pqtrial
