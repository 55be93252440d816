#include "report/text/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/estimate/estimate.hpp"

namespace pqtrial {
namespace {

using bench::Ratio;
using bench::Results;
using bench::Row;
using Cells = std::vector<std::string>;

std::string micro_as_precise_as(double ns, double like) {
  return fmt::format("{:.{}f}", ns / 1000, like < 1e5 ? 2 : like < 1e7 ? 1 : 0);
}

std::string microseconds_if(std::optional<double> ns) { return ns ? microseconds(*ns) : "-"; }
std::string bytes_if(std::optional<std::uint64_t> bytes) { return bytes ? with_commas(*bytes) : "-"; }
std::string ratio_text(double ratio) { return fmt::format("{:.3f}", ratio); }

Cells cells_for(const Row& row, std::initializer_list<std::string> rest) {
  Cells cells{std::string(row.set->name), std::string(name_of(row.op)), row.impl->label};
  cells.insert(cells.end(), rest);
  return cells;
}

Section overview(const Results& results, bool kem) {
  const std::array ops{Op::keygen, kem ? Op::encaps : Op::sign, kem ? Op::decaps : Op::verify};
  Section section{kem ? "Key encapsulation, in µs and bytes" : "Signatures, in µs and bytes",
                  "measured; the sums are derived",
                  {{"set", "library", "keygen", std::string(name_of(ops[1])), std::string(name_of(ops[2])), "sum", "pk",
                    kem ? "ct" : "sig", kem ? "pk+ct" : "pk+sig"}},
                  2,
                  {"Means, ± the half-width of a 95% interval that takes the batches as independent."}};
  for (const bench::Sizes& sizes : results.sizes) {
    if (sizes.set->is_kem() != kem) continue;
    Cells cells{std::string(sizes.set->name), sizes.impl->label};
    std::optional<double> sum = 0;
    for (const Op op : ops) {
      const Row* row = results.find(sizes.impl, sizes.set, op);
      cells.push_back(row ? mean_with_interval(row->time) : "-");
      sum = row && sum ? std::optional(*sum + row->time.mean) : std::nullopt;
    }
    cells.insert(cells.end(), {microseconds_if(sum), with_commas(sizes.pk), with_commas(sizes.output),
                               with_commas(sizes.pk + sizes.output)});
    section.table.push_back(std::move(cells));
  }
  const auto is_bench_only_kem = [](const bench::Sizes& sizes) {
    return sizes.set->is_bench_only() && sizes.set->is_kem();
  };
  if (kem && std::ranges::any_of(results.sizes, is_bench_only_kem)) {
    section.notes.emplace_back("For a curve, encaps makes a key and agrees; for RSA it encrypts a secret.");
  }
  return section;
}

Section ratios(const Results& results, Ratio::Kind kind, std::string title) {
  const bool wraps = kind == Ratio::Kind::wrapper;
  Section section{
      std::move(title),
      "derived",
      {{"set", "operation", "library", "base", "µs", "base µs", "ratio", "95% interval", "verdict"}},
      4,
      {"Ratios of means. The interval is from a bootstrap over launches, and a verdict needs it to exclude 1."}};
  if (wraps) section.table[0].insert(section.table[0].begin() + 6, "overhead µs");
  bool any_unlike = false;
  for (const Ratio& ratio : results.ratios) {
    if (ratio.kind != kind) continue;
    const Row& row = results.rows[ratio.row];
    const Row& base = results.rows[ratio.base];
    const auto& interval = ratio.quotient.interval;
    const bool unlike = !bench::do_the_same_work(row, base);
    any_unlike = any_unlike || unlike;
    Cells cells = cells_for(row, {base.impl->label, microseconds(row.time.mean), microseconds(base.time.mean)});
    if (wraps) cells.push_back(micro_as_precise_as(row.time.mean - base.time.mean, row.time.mean));
    cells.insert(cells.end(), {ratio_text(ratio.quotient.value),
                               interval ? ratio_text(interval->low) + " to " + ratio_text(interval->high) : "-",
                               std::string(bench::verdict_of(ratio.quotient)) + (unlike ? "*" : "")});
    section.table.push_back(std::move(cells));
  }
  if (any_unlike) section.notes.emplace_back(kUnlikeWorkNote);
  return section;
}

Section family_ratios(const Results& results) {
  Section section{"Variants' ratios by family",
                  "derived",
                  {{"family", "library", "base", "ratios", "mean", "median", "min", "max"}},
                  3,
                  {"A summary over sets and operations, and no score for a workload."}};
  for (const auto& [impl, base, family, s] : results.families) {
    section.table.push_back({std::string(family->name), impl->label, base->label, std::to_string(s.n),
                             ratio_text(s.mean), ratio_text(s.median), ratio_text(s.min), ratio_text(s.max)});
  }
  return section;
}

Section batches(const Results& results) {
  Section section{
      "Batches, in µs for each call",
      "measured; calls a second are derived",
      {{"set", "operation", "library", "n", "calls", "mean", "median", "SD", "min", "max", "P95", "calls/s"}},
      3};
  for (const Row& row : results.rows) {
    const bench::Statistics& s = row.time;
    section.table.push_back(cells_for(
        row,
        {std::to_string(s.n) + (row.reduced ? "*" : ""), std::to_string(row.batches[0].calls), microseconds(s.mean),
         microseconds(s.median), micro_as_precise_as(s.sd, s.mean), microseconds(s.min), microseconds(s.max),
         microseconds_if(s.p95), fmt::format("{:.{}f}", s.per_second(), s.per_second() < 100 ? 2 : 0)}));
  }
  if (std::ranges::any_of(results.rows, &Row::reduced)) {
    section.notes.emplace_back("* A reduced n, because the operation is slow. A larger --budget gives it more.");
  }
  return section;
}

Section single_calls(const Results& results) {
  Section section{"Single calls, in µs and bytes",
                  "measured",
                  {{"set", "operation", "library", "n", "median", "p95", "p99", "max", "heap", "stack"}},
                  3,
                  {"p95 needs 20 calls and p99 needs 100. Heap is the peak, or under a garbage collector what a call "
                   "allocates."}};
  for (const Row& row : results.rows) {
    const bench::Statistics& s = row.latency;
    const auto if_any = [&](double ns) { return s.n > 0 ? microseconds(ns) : "-"; };
    section.table.push_back(
        cells_for(row, {std::to_string(s.n), if_any(s.median), microseconds_if(s.p95), microseconds_if(s.p99),
                        if_any(s.max), bytes_if(row.heap), bytes_if(row.stack)}));
  }
  return section;
}

Section conditions(const Plan& plan, const Results& results) {
  Section section{
      "Conditions", "measured", {{"library", "key parsing", "randomness", "clock", "fewest warm-up calls"}}, 4};
  for (const Implementation& impl : plan.implementations) {
    std::optional<std::uint64_t> warm_up;
    std::set<std::string> given;
    std::set<std::string_view> clocks;
    for (const Row& row : results.rows) {
      if (row.impl != &impl) continue;
      warm_up = std::min(warm_up.value_or(UINT64_MAX), row.warm_up);
      clocks.insert(name_of(row.clock));
      if (row.given_randomness) given.insert(fmt::format("{} {}", row.set->family->name, name_of(row.op)));
    }
    if (!warm_up) continue;
    section.table.push_back({impl.label, impl.parses_outside ? "before the timed call" : "inside the timed call",
                             given.empty() ? "its own" : "given for " + joined(given), joined(clocks),
                             with_commas(*warm_up)});
  }
  const auto host = [&](const char* key) { return plan.host.contains(key) ? plan.host.at(key) : "unknown"; };
  section.notes.push_back(
      fmt::format("{}, {} cores, {}. plan.json has the CPU's flags.", host("cpu"), host("cores"), host("system")));
  if (!results.launches.empty()) {
    const auto [least, most] = std::ranges::minmax(mapped(results.launches, &bench::Launch::load));
    section.notes.push_back(
        fmt::format("Launches: {}. The load was {} at the start and {:.2f} to {:.2f} after each; "
                    "the benchmark's own is about 1.",
                    results.launches.size(), host("load"), least, most));
  }
  section.notes.emplace_back("The clock `own` leaves out the time that a call waited for a CPU, and `wall` does not.");
  return section;
}

Section untimed(const Results& results) {
  Section section{"Not timed", "measured", {{"set", "operation", "library", "outcome", "reason"}}, 5};
  for (const auto& [impl, set, op, failed, reason] : results.untimed) {
    section.table.push_back(
        {std::string(set->name), std::string(name_of(op)), impl->label, failed ? "FAIL" : "NOT_APPLICABLE", reason});
  }
  return section;
}

}  // namespace

std::string microseconds(double ns) { return micro_as_precise_as(ns, ns); }

std::string mean_with_interval(const bench::Statistics& time) {
  return microseconds(time.mean) + " ± " + micro_as_precise_as(time.half_width, time.mean);
}

std::vector<Section> bench_sections(const Plan& plan, const Results& results) {
  Sets sets;
  for (const bench::Sizes& sizes : results.sizes) sets.insert(sizes.set);
  std::vector<Section> sections{untimed(results),
                                ratios(results, Ratio::Kind::library, "Libraries compared"),
                                ratios(results, Ratio::Kind::variant, "Variants against the standard build"),
                                family_ratios(results),
                                ratios(results, Ratio::Kind::wrapper, "Wrappers against their back ends"),
                                overview(results, true),
                                overview(results, false),
                                batches(results),
                                single_calls(results),
                                certificate_sizes(sets, results.sizes, kDefaultAllowance),
                                nist_categories(sets),
                                classical_estimates(sets),
                                conditions(plan, results)};
  std::erase_if(sections, [](const Section& section) { return section.table.size() == 1; });
  return sections;
}

std::string format_sections(const std::vector<Section>& sections) {
  std::string text;
  for (const Section& section : sections) {
    if (section.table.size() == 1) continue;
    text += fmt::format("\n{} ({})\n", printable(section.title), section.evidence);
    text += format_table(section.table, section.left_columns);
    for (const std::string& note : section.notes) text += printable_line(note);
  }
  return text;
}

}  // namespace pqtrial
