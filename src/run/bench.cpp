// `bench`: the prechecks, and then the timings of what passed them.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "bench/results.hpp"
#include "run/commands.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxBatches = 10'000;
constexpr double kMaxBatchMs = 1000, kMaxBudget = 86'400;

void check_method(const bench::Method& method) {
  if (method.batches < 2 || method.batches > kMaxBatches) throw InputError("--batches is from 2 to 10,000");
  if (method.launches < 1 || method.launches > method.batches) {
    throw InputError("--launches is from 1 to the number of --batches, which is {}", method.batches);
  }
  if (!(method.batch_ms > 0 && method.batch_ms <= kMaxBatchMs)) throw InputError("--batch-ms is above 0, up to 1,000");
  if (!(method.budget > 0 && method.budget <= kMaxBudget)) throw InputError("--budget is above 0, up to 86,400");
}

void narrow_to_profile(Plan& plan, Schedule& schedule) {
  if (plan.profile == Profile::standard) {
    constexpr auto is_timed = [](const Family& family) {
      return family.standing == Family::Standing::standard && !family.traits.is_slow;
    };
    std::erase_if(plan.sets, [&](const ParameterSet* set) { return !is_timed(*set->family); });
    schedule.omit("Only {} are timed. --profile full, or --set, adds the others.", family_names(is_timed, "and"));
  } else {
    narrow_sets(plan, schedule);
  }
}

// The tally also knows of a worker that died near a precheck, though none of its steps did.
bool has_passed(const Case& precheck, const Tally& tally) {
  return std::ranges::any_of(tally.cells(), [&](const Cell& cell) {
    return cell.suite == kPrecheckSuite && cell.set == precheck.set && cell.impls == precheck.impls &&
           cell.counts[Verdict::pass] == cell.counts.total();
  });
}

}  // namespace

Exit run_bench(BenchOptions options) {
  options.method.clock = named<bench::Clock>(options.clock).value();
  const bench::Method& method = options.method;
  check_method(method);
  const auto published = bench::read_published(options.published);
  Plan plan = new_plan("bench", options);
  plan.suites = {std::string(kPrecheckSuite), std::string(kCertificateSuite)};
  plan.options = {{"launches", std::to_string(method.launches)},
                  {"batches", std::to_string(method.batches)},
                  {"batch-ms", fmt::format("{}", method.batch_ms)},
                  {"budget", fmt::format("{}", method.budget)},
                  {"clock", options.clock}};
  Schedule schedule;
  if (options.sets.empty()) narrow_to_profile(plan, schedule);

  Pool pool(options.limits());
  start_workers(options, plan, pool);
  std::vector<Case> prechecks = precheck_groups(plan, schedule);
  UnsealedBundle result = execute(plan, pool, std::move(schedule), options);
  std::erase_if(prechecks, [&](const Case& precheck) { return !has_passed(precheck, result.tally); });

  const bench::Results results = bench::time_all(plan, prechecks, method, pool);
  for (const auto& lines : {bench::observation_lines(results), bench::derived_lines(results)}) {
    for (const std::string& line : lines) result.writer->measure(line);
  }
  const Exit exit = conclude(plan, std::move(result), options);
  write_stdout(format_sections({published_section(published, results)}));
  return exit;
}

}  // namespace pqtrial
