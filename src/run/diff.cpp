// `diff`, of two runs or of two benchmarks.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "answer/answer.hpp"
#include "base/console.hpp"
#include "base/text.hpp"
#include "findings/diff.hpp"
#include "findings/labels.hpp"
#include "report/text/table.hpp"
#include "run/commands.hpp"
#include "verify/audit.hpp"

namespace pqtrial {
namespace {

using Kind = Change::Kind;

constexpr std::size_t kMaxLines = 30;

std::string list_of(std::string_view title, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : printable_line(title) + printable_lines(abridged(lines, kMaxLines), "  ") + '\n';
}

std::vector<std::string> lines_of(const std::vector<Finding>& findings) {
  return mapped(findings, [](const Finding& f) {
    return fmt::format("{}  {} ({}) · {} · {}", name_of(f.impact.severity), f.title, f.clause, set_names(f.sets), f.id);
  });
}

std::vector<std::string> lines_of(const std::vector<Change>& changes, Kind kind) {
  std::vector<std::string> lines;
  for (const Change& change : changes) {
    if (change.kind != kind) continue;
    lines.push_back(fmt::format("{}, {}: {} · {} · {}{}", change.labels, change.suite, change.what,
                                set_names(change.sets), counted(change.cases, "case"),
                                change.example.empty() ? "" : ", such as " + change.example));
  }
  return lines;
}

std::vector<std::string> notes_on(const Plan& before, const Plan& after) {
  std::vector<std::string> notes;
  for (const Implementation& old : before.implementations) {
    const Impl now = after.labelled(old.label);
    if (!now) {
      notes.push_back(fmt::format(
          "The later run has no {}. Runs pair by label: name both builds as in --impl mine=SPEC.", old.label));
    } else if (now->fingerprint() != old.fingerprint() || now->version != old.version) {
      notes.push_back(fmt::format("{} was {} (sha256 {:.12}), and is {} (sha256 {:.12}).", old.label, old.version,
                                  old.fingerprint(), now->version, now->fingerprint()));
    }
  }
  if (before.seed != after.seed)
    notes.emplace_back("The seeds differ, so findings and rules are compared in place of cases.");
  if (before.profile != after.profile) notes.emplace_back("The profiles differ.");
  if (before.tool_version != after.tool_version) notes.emplace_back("The releases of pqtrial differ.");
  if (!before.keep_all || !after.keep_all)
    notes.emplace_back("Not all records were kept, so coverage is compared by counts.");
  return notes;
}

std::string changes_text(const Difference& d) {
  return list_of("New findings, or known ones on new sets or rules:", lines_of(d.fresh)) +
         list_of("New failures:", lines_of(d.changes, Kind::failing)) +
         list_of("Newly LENIENT:", lines_of(d.changes, Kind::lenient)) +
         list_of("Lost coverage:", lines_of(d.changes, Kind::lost)) +
         list_of("Fixed:", lines_of(d.changes, Kind::fixed)) +
         list_of("Findings that are no longer seen:", lines_of(d.gone));
}

using bench::RowChange;

// Empty if nothing tells the hosts apart. A bundle holds no host's name.
std::string host_difference(const Plan& before, const Plan& after) {
  for (const char* key : {"architecture", "cpu", "cores", "cpu_flags"}) {
    const auto value = [&](const Plan& plan) { return plan.host.contains(key) ? plan.host.at(key) : "unknown"; };
    if (value(before) != value(after))
      return fmt::format("{} is \"{:.60}\" and \"{:.60}\"", key, value(before), value(after));
  }
  return {};
}

std::string percent(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

std::vector<std::string> cells_of(const RowChange& change) {
  const auto& [kind, old, now, quotient] = change;
  std::vector<std::string> cells{std::string(old->set->name), std::string(name_of(old->op)), old->impl->label,
                                 microseconds(old->time.mean)};
  if (!now) {
    cells.insert(cells.end(), {"-", "-", "-", kind == RowChange::Kind::failed ? "FAIL, so not timed" : "LOST"});
    return cells;
  }
  cells.insert(cells.end(),
               {microseconds(now->time.mean), percent(quotient.value),
                quotient.interval ? percent(quotient.interval->low) + " to " + percent(quotient.interval->high) : "-",
                std::string(kind == RowChange::Kind::regression ? "REGRESSION" : bench::verdict_of(quotient))});
  return cells;
}

Answer diff_benchmarks(const Bundle& before, const Bundle& after, double threshold_percent) {
  if (!std::isfinite(threshold_percent) || threshold_percent < 0)
    throw InputError("--threshold is a percentage, 0 or more");
  const bench::Results old = bench::read_results(before);
  const bench::Results now = bench::read_results(after);
  const bench::Changes changes = bench::changes_of(old, now, after, threshold_percent);

  Section section{"Change in mean time, in µs",
                  "measured; the changes are derived",
                  {{"set", "operation", "library", "before", "after", "change", "95% interval", "verdict"}},
                  3,
                  {"The interval is from a bootstrap over each run's launches. It cannot see drift between the runs."}};
  std::ranges::transform(changes.rows, std::back_inserter(section.table), cells_of);
  if (const std::size_t lone = now.rows.size() - changes.paired(); lone > 0) {
    section.notes.push_back(fmt::format("Only in {}: {}.", after.folder().string(), counted(lone, "row")));
  }
  if (const std::size_t undecided = changes.count(RowChange::Kind::undecided); undecided > 0) {
    section.notes.push_back(fmt::format("Past the threshold, but too uncertain to count: {}. Use more --launches.",
                                        counted(undecided, "row")));
  }
  for (const auto& [bundle, results] : {std::pair{&before, &old}, {&after, &now}}) {
    if (const auto notes = wall_clock_notes(bundle->plan(), *results); !notes.empty())
      section.notes.push_back(fmt::format("{}: {}", bundle->folder().string(), joined(notes, " ")));
  }
  if (changes.overlaps) write_stdout(format_sections({section}) + '\n');
  if (const std::string difference = host_difference(before.plan(), after.plan()); !difference.empty()) {
    throw InputError("the benchmarks ran on different hosts, so no threshold applies: {}. Time both on one machine",
                     difference);
  }
  return answer_diff(changes);
}

Answer diff_runs(const Bundle& before, const Bundle& after) {
  const Difference d = difference_of(before, after);
  write_stdout(list_of("Notes:", notes_on(before.plan(), after.plan())) + (d.overlaps ? changes_text(d) : ""));
  return answer_diff(d, after.plan());
}

}  // namespace

Exit diff_bundles(const std::string& earlier, const std::string& later, double threshold_percent) {
  for (const std::string& folder : {earlier, later}) {
    const Audit result = full_audit(folder);
    if (result.problems.empty()) continue;
    log_to_stderr("error: {} does not verify: {}", folder, result.problems[0]);
    return Exit::failed;
  }
  const Bundle before(earlier);
  const Bundle after(later);
  if (bench::is_benchmark(before.plan()) != bench::is_benchmark(after.plan())) {
    throw InputError("only one of the bundles is a benchmark. Name two runs, or two benchmarks");
  }
  const Answer answer =
      bench::is_benchmark(before.plan()) ? diff_benchmarks(before, after, threshold_percent) : diff_runs(before, after);
  write_stdout(printable_line(answer.sentence));
  return exit_for(answer);
}

}  // namespace pqtrial
