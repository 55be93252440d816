#include "cli/bench_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "answer/diff_answer.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/conclusion.hpp"
#include "report/text/bench.hpp"

namespace pqtrial::cli {
namespace {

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

}  // namespace

Exit bench_diff(const Bundle& before, const Bundle& after, double threshold_percent) {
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
  if (changes.overlaps) print(format_sections({section}) + '\n');
  if (const std::string difference = host_difference(before.plan(), after.plan()); !difference.empty()) {
    throw InputError(fmt::format(
        "the benchmarks ran on different hosts, so no threshold applies: {}. Time both on one machine", difference));
  }
  const Answer answer = answer_diff(changes);
  say(answer.sentence);
  return exit_for(answer);
}

}  // namespace pqtrial::cli
