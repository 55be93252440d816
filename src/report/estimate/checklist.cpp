#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/estimate/estimate.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

using bench::Row;
using bench::Sizes;

struct Topic {
  std::string_view name, question;
  std::vector<std::string> shown, open;
};

std::string name_of_row(const Row& row) {
  return fmt::format("{} {} on {}", row.set->name, name_of(row.op), row.impl->label);
}

// The item of any bundle for which `measure` is greatest. Null if it is above 0 for none.
template <class Item, class Measure>
const Item* greatest(const std::vector<GivenBundle>& given, std::vector<Item> bench::Results::* list, Measure measure) {
  const Item* best = nullptr;
  for (const GivenBundle& one : given) {
    for (const Item& item : one.results.*list)
      if (measure(item) > (best ? measure(*best) : 0)) best = &item;
  }
  return best;
}

Topic computation(const std::vector<GivenBundle>& given, bool has_workload) {
  Topic part{"Computation", "Can the workload meet its targets for latency and throughput?"};
  if (const Row* row = greatest(given, &bench::Results::rows, [](const Row& r) { return r.time.mean; })) {
    part.shown.push_back(
        fmt::format("The slowest mean is {} µs, for {} (measured).", microseconds(row->time.mean), name_of_row(*row)));
  } else {
    part.open.emplace_back("Nothing was timed. Give a bundle from `pqtrial bench`.");
  }
  const auto tail = [](const Row& r) { return r.latency.p99.value_or(0) / std::max(r.latency.median, 1.0); };
  if (const Row* row = greatest(given, &bench::Results::rows, tail)) {
    part.shown.push_back(
        fmt::format("The longest tail is a p99 of {:.1f} medians, for {} (derived).", tail(*row), name_of_row(*row)));
  }
  if (has_workload) {
    part.shown.emplace_back("The workload's time is above (estimated).");
  } else {
    part.open.emplace_back("How often each operation runs. Give it with --mix.");
  }
  part.open.emplace_back("Your targets, and the cost of contention and queueing.");
  return part;
}

Topic storage(const std::vector<GivenBundle>& given) {
  Topic part{"Storage", "Can the endpoints and key stores hold the material?"};
  if (const Sizes* s = greatest(given, &bench::Results::sizes, [](const Sizes& z) { return z.pk + z.sk; })) {
    part.shown.push_back(
        fmt::format("The largest key pair has {} bytes, for {} (measured).", with_commas(s->pk + s->sk), s->set->name));
  }
  const auto memory = [](const Row& r) { return r.heap.value_or(0) + r.stack.value_or(0); };
  if (const Row* row = greatest(given, &bench::Results::rows, memory)) {
    part.shown.push_back(fmt::format("The most heap and stack for a call is {} bytes, for {} (measured).",
                                     with_commas(memory(*row)), name_of_row(*row)));
  } else {
    part.open.emplace_back("The memory that a call needs.");
  }
  part.open.emplace_back("What the key store adds to each key, and the endpoints' capacity.");
  return part;
}

Topic repeatability(const std::vector<GivenBundle>& given) {
  Topic part{"Time", "Do the timings repeat well enough to detect a regression?"};
  std::size_t benchmarks = 0;
  for (const GivenBundle& one : given) {
    if (one.results.rows.empty()) continue;
    ++benchmarks;
    const auto spread = [](const Row& r) { return r.time.half_width / r.time.mean; };
    const Row& row = *std::ranges::max_element(one.results.rows, {}, spread);
    part.shown.push_back(fmt::format("{}: launches: {}; the widest interval is ± {:.1f}%, for {} (derived).",
                                     one.folder, one.results.launches.size(), 100 * spread(row), name_of_row(row)));
  }
  part.open.emplace_back(benchmarks > 1
                             ? "Whether these runs agree. `pqtrial diff` compares two of them."
                             : "Drift between runs. Run `pqtrial bench` on another day, and `pqtrial diff`.");
  return part;
}

Topic network(const std::vector<GivenBundle>& given) {
  Topic part{"Network", "Will handshakes, certificates or updates fragment?"};
  if (const Sizes* s = greatest(given, &bench::Results::sizes, [](const Sizes& z) { return z.pk + z.output; })) {
    part.shown.push_back(fmt::format("The largest public key with its {} has {} bytes, for {} (derived).",
                                     s->set->is_kem() ? "ciphertext" : "signature", with_commas(s->pk + s->output),
                                     s->set->name));
  }
  if (const Sizes* s =
          greatest(given, &bench::Results::sizes, [](const Sizes& z) { return z.certificate.value_or(0); })) {
    part.shown.push_back(fmt::format("The largest certificate has {} bytes, for {} (measured).",
                                     with_commas(*s->certificate), s->set->name));
  } else {
    part.open.emplace_back("Real certificates' sizes: no library in these bundles issued one.");
  }
  part.open.emplace_back("Chains, framing and retransmission. Measure a trace of the protocol.");
  return part;
}

Topic deployment(const std::vector<GivenBundle>& given) {
  Topic part{"Deployment", "What more is needed to integrate it, and to move between releases?"};
  std::map<std::string, std::map<std::string_view, Counts>> builds;
  std::set<std::string> outside;
  for (const GivenBundle& one : given) {
    for (const Cell& cell : one.tally.cells()) {
      if (cell.counts.applied() == 0) continue;
      for (const Impl impl : std::set(cell.impls.begin(), cell.impls.end())) {
        if (impl->role != Implementation::Role::subject) continue;
        builds[build_of(*impl)][cell.suite] += cell.counts;
        if (!impl->variant.empty()) outside.insert("the variant " + impl->variant);
      }
      if (!cell.set->is_standard() && !cell.set->is_bench_only()) outside.emplace(cell.set->family->name);
    }
  }
  for (const auto& [build, suites] : builds) {
    std::vector<std::string> results;
    std::uint64_t failures = 0;
    for (const auto& [suite, counts] : suites) {
      results.push_back(
          fmt::format("{} {} of {}", suite, with_commas(counts.as_specified()), with_commas(counts.applied())));
      failures += counts.failures();
    }
    part.shown.push_back(fmt::format("{}: cases as specified: {} (measured).", build, joined(results)));
    if (failures > 0)
      part.open.push_back(fmt::format("{}: it took part in {}.", build, counted(failures, "failed case")));
    std::vector<std::string_view> lacking;
    for (const Suite& suite : all_suites()) {
      if (suite.is_essential && !suites.contains(suite.name)) lacking.push_back(suite.name);
    }
    if (!lacking.empty()) part.open.push_back(fmt::format("{}: no evidence of {}.", build, joined(lacking)));
  }
  if (builds.empty()) part.open.emplace_back("Conformance and interoperability. Give a bundle from `pqtrial run`.");
  if (!outside.empty())
    part.open.push_back(fmt::format("Identifiers and peers for what no FIPS defines: {}.", joined(outside)));
  part.open.emplace_back("Tests within the protocol, rollback across releases, key protection and side channels.");
  return part;
}

}  // namespace

std::string build_of(const Implementation& impl) {
  const std::string hash = impl.fingerprint();
  return fmt::format("{} {}{}{}", impl.library, impl.version, impl.variant.empty() ? "" : " " + impl.variant,
                     hash.empty() ? "" : fmt::format(" (sha256 {:.12})", hash));
}

std::string deployment_checklist(const std::vector<GivenBundle>& given, bool has_workload) {
  std::string text = "\nDeployment checklist. It gathers evidence, and gives no score and no recommendation.\n";
  for (const Topic& part :
       {computation(given, has_workload), storage(given), repeatability(given), network(given), deployment(given)}) {
    text += fmt::format("\n{}: {}\n", part.name, part.question);
    text += printable_lines(part.shown, "  shown  ") + printable_lines(part.open, "  OPEN   ");
  }
  return text;
}

}  // namespace pqtrial
