// The order of a benchmark's calls. Each launch has new processes and takes the operations in a new order, and within
// an operation the libraries take turns, batch by batch, so that the machine's drift falls on all of them alike.
#include "bench/stopwatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/console.hpp"
#include "base/text.hpp"
#include "bench/own_time.hpp"

namespace pqtrial::bench {
namespace {

// One operation of one set, on each implementation that has it.
using Heat = std::vector<Stopwatch>;

std::vector<Heat> heats_of(const std::vector<Case>& prechecks, const Method& method) {
  std::map<std::pair<const ParameterSet*, Op>, Heat> by_operation;
  for (const Case& precheck : prechecks) {
    for (const auto& step : precheck.steps) {
      if (step->call.repeat.count > 0)
        by_operation[{precheck.set, step->call.op}].emplace_back(precheck, *step, method);
    }
  }
  return mapped(by_operation, [](const auto& entry) { return entry.second; });
}

std::map<Impl, Compilation> compilations_of(const std::vector<Heat>& heats, Pool& pool) {
  std::map<Impl, const Stopwatch*> cheapest;
  const auto cost = [](const Stopwatch* watch) { return cost_of(*watch->row().set, watch->row().op); };
  for (const Heat& heat : heats) {
    for (const Stopwatch& watch : heat) {
      const Stopwatch*& best = cheapest[watch.row().impl];
      if (!best || cost(&watch) < cost(best)) best = &watch;
    }
  }
  WorkerSet workers(pool);
  std::map<Impl, Compilation> compilations;
  for (const auto& [impl, watch] : cheapest) compilations[impl] = watch->detect_compilation(workers);
  return compilations;
}

struct TurnTaker {
  std::map<Impl, Compilation> compilations;
  std::mt19937_64 random;
  std::uint64_t turn = 0;

  void run(Heat& heat, WorkerSet& workers, std::uint64_t launch) {
    std::ranges::shuffle(heat, random);
    for (Stopwatch& watch : heat) watch.warm_up(workers, launch, compilations.at(watch.row().impl));
    for (std::uint64_t round = 0, before = UINT64_MAX; before != turn; ++round) {
      before = turn;
      std::ranges::shuffle(heat, random);
      for (Stopwatch& watch : heat) turn += watch.take_batch(workers, launch, round, turn) ? 1 : 0;
    }
    for (Stopwatch& watch : heat) watch.finish_launch(workers, launch);
  }
};

}  // namespace

Results time_all(const Plan& plan, const std::vector<Case>& prechecks, const Method& method, Pool& pool) {
  Results results;
  std::vector<Heat> heats = heats_of(prechecks, method);
  if (heats.empty()) return results;
  TurnTaker turns{compilations_of(heats, pool), std::mt19937_64(read_u32(sha256(as_bytes(plan.seed))))};
  Progress progress;
  std::uint64_t done = 0;
  for (std::uint64_t launch = 0; launch < method.launches; ++launch) {
    WorkerSet workers(pool);
    std::ranges::shuffle(heats, turns.random);
    for (Heat& heat : heats) {
      const Row& row = heat[0].row();
      progress.show(
          done++, heats.size() * method.launches,
          fmt::format("launch {} of {} · {} {}", launch + 1, method.launches, row.set->name, name_of(row.op)));
      turns.run(heat, workers, launch);
    }
    results.launches.push_back({std::stod(describe_host().at("load")), probe_contention()});
  }

  for (const Heat& heat : heats) {
    for (const Stopwatch& watch : heat) {
      watch.stopped() ? results.untimed.push_back(*watch.stopped()) : results.rows.push_back(watch.row());
    }
  }
  std::ranges::sort(results.untimed, {}, [](const Untimed& u) { return std::tie(u.set, u.op, u.impl->label); });
  derive(results, plan);
  return results;
}

}  // namespace pqtrial::bench
