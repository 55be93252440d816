// The result of a run, as plain text.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/reports.hpp"
#include "report/text/listing.hpp"
#include "report/text/verdicts.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kScreenLines = 32;
constexpr std::size_t kBriefReasons = 5;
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

std::string paragraphs(std::string_view title, const std::vector<std::string>& texts) {
  const auto item = [](const std::string& text) { return wrapped(text, 4).erase(0, 2); };
  return texts.empty() ? "" : fmt::format("\n{}\n{}", title, joined(mapped(texts, item), ""));
}

std::string gaps_of(const View& view) {
  std::vector<std::string> lines = view.plan.omissions;
  for (const Gap* gap : gaps_by_size(view.tally))
    lines.push_back(fmt::format("{}: {} ({})", gap->impl->label, gap->reason, counted(gap->count, "record")));
  return paragraphs(fmt::format("Not covered, with the {} profile:", name_of(view.plan.profile)), lines);
}

// What became of the vector files, or how to get some. Each such omission starts with its suite.
std::string about_vectors(const Plan& plan) {
  const auto is_about_vectors = [](const std::string& omission) {
    return suite_named(omission.substr(0, omission.find(':'))).reads_vectors;
  };
  return joined(mapped(filtered(plan.omissions, is_about_vectors), [](const std::string& one) { return wrapped(one); }),
                "");
}

std::string reasons(const Answer& answer, const TextStyle& style) {
  const auto lines = mapped(answer.reasons, [](const Answer::Reason& reason) { return reason.text + '.'; });
  return paragraphs(fmt::format("{}:", kReasonsTitle), abridged(lines, style.verbose ? SIZE_MAX : kBriefReasons));
}

std::string tables(const View& view) {
  return '\n' + implementations(view.plan) + '\n' + format_table(suite_table(view.tally), 1) + matrix(view) +
         gaps_of(view) + (view.timings ? format_sections(bench_sections(view.plan, *view.timings)) : "");
}

// Paths stay on one line each, so that they can be copied.
std::string ways_on(const View& view, const TextStyle& style) {
  const std::string folder = shell_quoted(view.folder);
  std::string text = "\n";
  if (!style.verbose && !view.findings.empty()) text += printable_line("Findings: pqtrial explain {} [ID]", folder);
  if (!style.verbose) text += printable_line("In full: pqtrial report {} --format text", folder);
  return text + printable_line("Report: {}", (Path(view.folder) / kReportFile).string());
}

}  // namespace

std::string terminal_report(const View& view, const TextStyle& style) {
  const Answer& answer = view.answer;
  const std::string verdicts = verdict_lines(answer, style) + (style.verbose ? "" : about_vectors(view.plan));
  const std::string all_tables = style.verbose ? tables(view) : "";
  if (view.comparison) {
    return comparison_text(*view.comparison, answer) + "\nEach by itself, against the standards:\n" + verdicts +
           (style.verbose ? finding_lines(view, style, SIZE_MAX) : "") + all_tables + ways_on(view, style);
  }
  // In the order of Answer::Kind.
  constexpr std::array kColours{Colour::green, Colour::yellow, Colour::red};
  const std::string result(answer.result);
  const std::string end = format_listings(expectation_listings(answer, view.plan)) +
                          (view.files() ? "" : reasons(answer, style)) + ways_on(view, style) +
                          style.painted(kColours[static_cast<std::size_t>(answer.kind)], result) +
                          printable_line(answer.sentence.substr(result.size()));
  const std::string ranking = view.timings ? format_sections({bench_ranking(view.plan, *view.timings)}) : "";
  const std::string files = view.files() ? files_text(*view.usability, view.plan.created, style) : "";
  const std::size_t used = std::ranges::count(verdicts + ranking + end, '\n');
  const std::size_t room = style.verbose ? SIZE_MAX : kScreenLines - std::min(used, kScreenLines);
  return verdicts + files + finding_lines(view, style, room) + ranking + all_tables + end;
}

std::string list_of_findings(const std::vector<Finding>& findings, const std::string& folder) {
  if (findings.empty()) return printable_line("{} has no findings. Its cases' ids are in {}.", folder, kRecordsFile);
  std::string text;
  for (const Finding& finding : findings) {
    text += printable_line("{:<8}{}", name_of(finding.impact.severity), finding.id) + wrapped(finding.title, 8);
  }
  return text + '\n' + printable_line("To see one step by step: pqtrial explain {} ID", shell_quoted(folder));
}

}  // namespace pqtrial
