// GitHub Flavored Markdown, short enough for a job summary.
#include <fmt/core.h>

#include "base/text.hpp"
#include "report/reports.hpp"
#include "report/text/listing.hpp"
#include "report/text/table.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxFindings = 100;
constexpr std::size_t kMaxGaps = 100;
constexpr std::size_t kMaxFiles = 200;

std::string escaped(std::string_view raw) {
  const std::string text = printable(clipped(trimmed(raw)));
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool starts_link = (c == ':' && text[i + 1] == '/') || (c == '.' && out.ends_with("www"));
    const bool starts_list = i == 0 && (c == '-' || c == '+');
    if (std::string_view("\\`*_[]|~$#!").find(c) != std::string_view::npos || starts_link || starts_list) out += '\\';
    out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    // No escape keeps GitHub from making an address or a mention of it, but a word joiner does.
    if (c == '@' && std::isalpha(static_cast<unsigned char>(text[i + 1])) != 0) out += "&#8288;";
  }
  return out;
}

std::string table_of(const Table& table, std::size_t left_columns) {
  std::string text;
  for (const auto& row : table) {
    for (const std::string& cell : row) text += "| " + escaped(cell) + ' ';
    text += "|\n";
    if (&row != table.data()) continue;
    for (std::size_t i = 0; i < row.size(); ++i) text += i < left_columns ? "|---" : "|--:";
    text += "|\n";
  }
  return text + '\n';
}

std::string the_rest(std::size_t count, std::size_t shown) {
  return count > shown ? fmt::format("{} has {} more.\n\n", kReportFile, with_commas(count - shown)) : "";
}

std::string reasons_section(const Answer& answer) {
  if (answer.reasons.empty()) return {};
  std::string text = fmt::format("## {}\n\n", kReasonsTitle);
  for (const Answer::Reason& reason : first_few(kMaxFindings, answer.reasons)) {
    text += "- " + escaped(reason.text) + ".\n";
  }
  return text + '\n' + the_rest(answer.reasons.size(), kMaxFindings);
}

std::string verdicts_section(const Answer& answer) {
  Table table{{"library", "verdict", "findings", "not tested"}};
  for (const LibraryVerdict& library : answer.libraries) {
    table.push_back({display_name(*library.impl), std::string(name_of(library.state)), library.totals(),
                     joined(library.not_tested, "; ")});
  }
  return table_of(table, 4) +
         (answer.left_out.empty() ? "" : "Left out for all: " + escaped(joined(answer.left_out, "; ")) + ".\n\n");
}

std::string files_section(const View& view) {
  std::string text = "## Files\n\n" + table_of(results_table(*view.files(), kMaxFiles, true), SIZE_MAX) +
                     the_rest(view.files()->rows.size(), kMaxFiles);
  for (const std::string& sentence : census_of(view.usability->files, view.plan.created))
    text += escaped(sentence) + "\n\n";
  return text;
}

std::string findings_section(const View& view) {
  std::string text;
  for (const Finding& finding : first_few(kMaxFindings, view.findings)) {
    text += fmt::format("### {}: {}\n\n{}\n\n{} · {} · {}\n\n`{}`: {}\n\n", name_of(finding.impact.severity),
                        escaped(finding.title), escaped(finding.in_short()), escaped(finding.clause),
                        set_names(finding.sets), counted(finding.cases, "case"), name_of(finding.verdict),
                        escaped(finding.detail));
    text += "Id: " + escaped(finding.id) + "\n\n";
    if (const std::string* reason = view.answer.excuse(finding)) text += "Known: " + escaped(*reason) + "\n\n";
    text += "    " + printable(view.reproducer(finding)) + "\n\n";
  }
  text += the_rest(view.findings.size(), kMaxFindings);
  return text.empty() ? text : "## Findings\n\n" + text;
}

std::string timings(const View& view) {
  if (!view.timings) return {};
  std::string text;
  std::vector<Section> sections = bench_sections(view.plan, *view.timings);
  if (!view.timings->rows.empty()) sections.insert(sections.begin(), bench_ranking(view.plan, *view.timings));
  for (const Section& section : sections) {
    text += fmt::format("## {} ({})\n\n", escaped(section.title), escaped(section.evidence));
    text += table_of(section.table, section.left_columns);
    for (const std::string& note : section.notes) text += escaped(note) + "\n\n";
  }
  return text;
}

std::string not_covered(const View& view) {
  std::string text = fmt::format("## Not covered, with the {} profile\n\n", name_of(view.plan.profile));
  for (const std::string& omission : view.plan.omissions) text += "- " + escaped(omission) + '\n';
  Table gaps{{"library", "not applicable", "records"}};
  for (const Gap* gap : gaps_by_size(view.tally)) {
    if (gaps.size() <= kMaxGaps) gaps.push_back({gap->impl->label, gap->reason, with_commas(gap->count)});
  }
  return text + '\n' + (gaps.size() > 1 ? table_of(gaps, 2) : "") + the_rest(view.tally.gaps().size(), kMaxGaps);
}

}  // namespace

std::string markdown_report(const View& view) {
  Table libraries{{"label", "library", "fingerprint", "remarks"}};
  for (const Implementation& impl : view.plan.implementations) {
    libraries.push_back(
        {impl.label, impl.library + ' ' + impl.version, impl.fingerprint().substr(0, 12), remarks_on(impl)});
  }
  return fmt::format("# pqtrial: {}\n\n{}\n\n", view.answer.result, escaped(view.answer.sentence)) +
         verdicts_section(view.answer) + (view.files() ? files_section(view) : "") + reasons_section(view.answer) +
         findings_section(view) + timings(view) + "## What was tried\n\n" + table_of(libraries, 4) +
         table_of(suite_table(view.tally), 1) + not_covered(view) +
         fmt::format("All counts are measured. {}\n", kDisclaimer);
}

}  // namespace pqtrial
