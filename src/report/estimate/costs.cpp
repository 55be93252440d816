#include "report/estimate/costs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "findings/retrials.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

constexpr double kSecond = 1e9;

void add_evidence(const GivenBundle& one, std::vector<Cost>& rows) {
  const bool is_a_trial = !bench::is_benchmark(one.plan) && one.plan.only.empty();
  const std::vector<Finding> findings = with_retrials(findings_of(one.tally), one.bundle);
  for (Cost& row : rows) {
    const std::string build = build_of(*row.workload.impl);
    const auto is_this_build = [&](Impl impl) { return impl != nullptr && build_of(*impl) == build; };
    for (const Cell& cell : one.tally.cells()) {
      if (is_a_trial && cell.counts.applied() > 0 && std::ranges::any_of(cell.impls, is_this_build))
        row.untested.erase(cell.set);
    }
    for (const Finding& finding : findings) {
      if (finding.impact.severity != Severity::high || !is_this_build(finding.culprit)) continue;
      // Another run, or another label, may have found the same defect.
      const std::string defect = fmt::format("{} {}", finding.family->name, finding.cause());
      const auto known = row.findings.try_emplace(defect, HighFinding{finding.id, finding.title, one.folder}).first;
      known->second.sets.insert(finding.sets.begin(), finding.sets.end());
    }
  }
}

std::string duration(double ns) {
  if (ns < 1e6) return microseconds(ns) + " µs";
  return ns < kSecond ? fmt::format("{:.2f} ms", ns / 1e6) : fmt::format("{:.2f} s", ns / kSecond);
}

// To three digits, for the nanoseconds of work in each second.
std::string cores_for(double ns) {
  const double cores = ns / kSecond;
  const int decimals = cores > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(cores))), 0, 12) : 0;
  return fmt::format("{:.{}f}", cores, decimals);
}

std::string byte_count(double bytes) {
  if (bytes > 0 && bytes < 1) return fmt::format("{:.2g}", bytes);
  return bytes < 1e15 ? with_commas(static_cast<std::uint64_t>(std::llround(bytes))) : fmt::format("{:.3e}", bytes);
}

std::string marked_name(const Cost& row) {
  const Implementation& impl = *row.workload.impl;
  std::vector<std::string> marks;
  if (!row.findings.empty()) marks.push_back(counted(row.findings.size(), "high finding"));
  if (!impl.variant.empty()) marks.push_back(impl.variant + " variant");
  return marks.empty() ? impl.label : fmt::format("{} ({})", impl.label, joined(marks));
}

std::vector<std::string> notes_on_libraries(const Costs& costs) {
  std::vector<std::string> notes;
  std::set<std::pair<std::string_view, std::string_view>> shown;
  std::set<const GivenBundle*> on_wall;
  std::map<std::string, Sets> untested;
  for (const Cost& row : costs.rows) {
    for (const auto& [defect, found] : row.findings) {
      if (!shown.emplace(found.folder, found.id).second) continue;
      notes.push_back(fmt::format("high: {} ({})", found.title, set_names(found.sets)));
      notes.push_back(fmt::format("      pqtrial explain {} {}", shell_quoted(found.folder), shell_quoted(found.id)));
    }
    for (const ParameterSet* set : row.untested) untested[row.workload.impl->label].insert(set);
  }
  for (const auto& [label, sets] : untested)
    notes.push_back(
        fmt::format("No bundle from `pqtrial run` was given for the timed build of {} in {}.", label, set_names(sets)));
  for (const Cost& row : costs.rows) {
    if (row.workload.clock != bench::Clock::wall || !on_wall.insert(row.source).second) continue;
    notes.push_back(fmt::format("{}: {}", row.source->folder,
                                joined(wall_clock_notes(row.source->plan, row.source->results), " ")));
  }
  return notes;
}

}  // namespace

Costs costs_of(const std::vector<bench::Term>& mix, std::uint64_t protocol_bytes,
               const std::vector<GivenBundle>& given) {
  if (mix.empty()) return {};
  Costs costs{mix[0].is_rate, bench::implies_bytes(mix), protocol_bytes};
  for (const GivenBundle& one : given) {
    for (bench::Workload workload : bench::workloads(mix, one.results)) {
      workload.bytes += static_cast<double>(protocol_bytes);
      Cost& row = costs.rows.emplace_back(Cost{&one, workload});
      for (const bench::Term& term : mix) row.untested.insert(term.set ? term.set : workload.set);
    }
  }
  for (const GivenBundle& one : given) add_evidence(one, costs.rows);
  std::ranges::sort(costs.rows, {}, [](const Cost& row) {
    return std::tie(row.workload.ns, row.workload.bytes, row.workload.set, row.workload.impl->label, row.source);
  });
  return costs;
}

Section costs_section(const Costs& costs) {
  Section section{"Workload",
                  "estimated",
                  {{"library", "set", costs.is_rate ? "cores" : "time on one core", "95% interval",
                    costs.is_rate ? "bytes a second" : "bytes"}},
                  2,
                  notes_on_libraries(costs)};
  const bool has_several_sources =
      std::ranges::any_of(costs.rows, [&](const Cost& row) { return row.source != costs.rows[0].source; });
  if (has_several_sources) section.table[0].emplace_back("timed in");
  const auto amount = costs.is_rate ? cores_for : duration;
  for (const Cost& row : costs.rows) {
    const bench::Workload& w = row.workload;
    section.table.push_back({marked_name(row), std::string(w.set ? w.set->name : "as in the mix"), amount(w.ns),
                             w.interval ? amount(w.interval->low) + " to " + amount(w.interval->high) : "-",
                             byte_count(w.bytes)});
    if (has_several_sources) section.table.back().push_back(row.source->folder);
  }
  if (costs.implies_bytes)
    section.notes.emplace_back("The bytes are each call's signature, ciphertext or new public key.");
  if (costs.protocol_bytes > 0)
    section.notes.push_back(fmt::format("The bytes include {} for the protocol.", with_commas(costs.protocol_bytes)));
  section.notes.emplace_back(
      "The interval is that of the mean times. It allows nothing for contention, queueing or peaks.");
  return section;
}

std::string costs_json(const Costs& costs) {
  std::string text;
  JsonWriter json(text, 3);
  json.object().member("format", kFormatVersion).member("is_rate", costs.is_rate).key("workloads").array();
  for (const Cost& row : costs.rows) {
    const bench::Workload& w = row.workload;
    json.object().member("impl", w.impl->label).member("library", w.impl->library).member("version", w.impl->version);
    json.optional("variant", w.impl->variant).optional("set", w.set ? w.set->name : "");
    json.key(costs.is_rate ? "cores" : "seconds").object().member("mean", w.ns / kSecond);
    if (w.interval) json.member("low", w.interval->low / kSecond).member("high", w.interval->high / kSecond);
    json.end_object().member(costs.is_rate ? "bytes_per_second" : "bytes", w.bytes);
    json.member("bundle", row.source->folder).member("clock", name_of(w.clock));
    json.member("is_inflated", row.is_inflated())
        .member("was_tested", row.untested.empty())
        .key("high_findings")
        .array();
    for (const auto& [defect, found] : row.findings) {
      const auto& [id, title, folder, sets] = found;
      json.object().member("id", id).member("title", title).list("sets", sets, &ParameterSet::name);
      json.member("bundle", folder).end_object();
    }
    json.end_array().end_object();
  }
  json.end_array().end_object();
  return printable_json(std::move(text));
}

}  // namespace pqtrial
