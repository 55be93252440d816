#include "bench/results.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pqtrial::bench {
namespace {

// A mean of the launches' probes. A quiet machine's stray work stays well below it.
constexpr double kBusyContention = 0.15;

bool was_busy(const std::vector<Launch>& launches, const Plan& plan) {
  if (launches.empty()) return false;
  if (std::ranges::all_of(launches, [](const Launch& launch) { return launch.contention.has_value(); })) {
    const auto contention = [](const Launch& launch) { return launch.contention.value_or(0); };
    return statistics_of(mapped(launches, contention)).mean > kBusyContention;
  }
  // Older bundles have only the load.
  const auto cores = plan.host.contains("cores") ? parse_count(plan.host.at("cores")) : std::nullopt;
  return cores && statistics_of(mapped(launches, &Launch::load)).mean > static_cast<double>(*cores) + 0.5;
}

void add_statistics(Row& row) {
  std::vector<double> single;
  for (const Batch& batch : row.batches) {
    if (batch.calls == 1) single.push_back(batch.per_call());
  }
  for (const Laps& laps : row.laps) single.insert(single.end(), laps.ns.begin(), laps.ns.end());
  row.time = statistics_of(mapped(row.batches, &Batch::per_call));
  if (!single.empty()) row.latency = statistics_of(std::move(single));
}

bool is_base_of(const Implementation& base, const Implementation& impl, Ratio::Kind kind) {
  if (kind == Ratio::Kind::variant)
    return !impl.variant.empty() && base.variant.empty() && base.library == impl.library;
  if (base.variant != impl.variant) return false;
  if (kind == Ratio::Kind::library) return true;
  return !impl.wraps.empty() && &base != &impl && (impl.wraps == base.library || impl.wraps == base.label);
}

// The rows from `first` to `end` have one set and operation.
void add_ratios(Results& results, std::size_t first, std::size_t end) {
  const std::vector<Row>& rows = results.rows;
  for (std::size_t row = first; row < end; ++row) {
    for (const Ratio::Kind kind : all_of<Ratio::Kind>()) {
      std::size_t base = first;
      while (base < end && !is_base_of(*rows[base].impl, *rows[row].impl, kind)) ++base;
      if (base == end || base == row) continue;
      results.ratios.push_back(
          {kind, row, base, quotient_of(std::array{&rows[row]}, std::array{&rows[base]}, results, results)});
    }
  }
}

void add_families(Results& results) {
  std::map<std::tuple<std::string_view, std::string_view, const Family*>, std::pair<FamilySummary, std::vector<double>>>
      all;
  for (const Ratio& ratio : results.ratios) {
    if (ratio.kind != Ratio::Kind::variant) continue;
    const Row& row = results.rows[ratio.row];
    const Impl base = results.rows[ratio.base].impl;
    auto& [summary, values] = all[{row.impl->label, base->label, row.set->family}];
    summary = {row.impl, base, row.set->family};
    values.push_back(ratio.quotient.value);
  }
  for (auto& [key, family] : all) {
    family.first.ratios = statistics_of(std::move(family.second));
    results.families.push_back(family.first);
  }
}

}  // namespace

const Row* Results::find(Impl impl, const ParameterSet* set, Op op) const {
  const auto row =
      std::ranges::find_if(rows, [&](const Row& r) { return r.impl == impl && r.set == set && r.op == op; });
  return row == rows.end() ? nullptr : &*row;
}

const Sizes* Results::sizes_of(Impl impl, const ParameterSet* set) const {
  const auto found = std::ranges::find_if(sizes, [&](const Sizes& s) { return s.impl == impl && s.set == set; });
  return found == sizes.end() ? nullptr : &*found;
}

void derive(Results& results, const Plan& plan) {
  results.was_busy = was_busy(results.launches, plan);
  std::map<Impl, std::size_t> place;
  for (const Implementation& impl : plan.implementations) place.emplace(&impl, place.size());
  std::vector<Row>& rows = results.rows;
  std::ranges::sort(rows, {}, [&](const Row& row) { return std::tuple(row.set, row.op, place.at(row.impl)); });
  std::ranges::for_each(rows, add_statistics);
  for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
    while (end < rows.size() && rows[end].set == rows[first].set && rows[end].op == rows[first].op) ++end;
    add_ratios(results, first, end);
  }
  add_families(results);
}

Quotient quotient_of(std::span<const Row* const> rows, std::span<const Row* const> base, const Results& results,
                     const Results& base_results) {
  const auto addend = [](const Row* row) { return Addend{&row->batches}; };
  Quotient quotient = quotient_of(mapped(rows, addend), mapped(base, addend), &results == &base_results);
  quotient.has_unlike_clocks = !std::ranges::equal(rows, base, [&](const Row* a, const Row* b) {
    return a->clock == b->clock || !(results.is_inflated(*a) || base_results.is_inflated(*b));
  });
  if (quotient.has_unlike_clocks) quotient.interval.reset();
  return quotient;
}

bool do_the_same_work(const Row& a, const Row& b) {
  return a.given_randomness == b.given_randomness &&
         (a.op == Op::keygen || a.impl->parses_outside == b.impl->parses_outside);
}

bool shows_difference(const Quotient& quotient) {
  // Less can come from the length of a path or the alignment of a buffer, which every launch shares.
  return (quotient.is_faster() || quotient.is_slower()) && std::abs(quotient.value - 1) >= 0.01;
}

std::string_view verdict_of(const Quotient& quotient) {
  if (quotient.has_unlike_clocks) return "unlike clocks";
  if (!quotient.interval) return "too few launches";
  if (!quotient.is_faster() && !quotient.is_slower()) return "no difference shown";
  if (!shows_difference(quotient)) return "within 1%";
  return quotient.is_faster() ? "faster" : "slower";
}

}  // namespace pqtrial::bench
