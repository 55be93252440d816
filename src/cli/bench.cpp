#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "bench/measurements.hpp"
#include "bench/schedule.hpp"
#include "cli/conclusion.hpp"
#include "cli/progress.hpp"
#include "report/estimate/estimate.hpp"
#include "suites/precheck.hpp"

namespace pqtrial::cli {
namespace {

constexpr std::uint64_t kMaxBatches = 10'000;
constexpr double kMaxBatchMs = 1000, kMaxBudget = 86'400;

struct BenchOptions {
  ImplOptions implementations;
  TrialOptions trial;
  bench::Method method;
  std::string profile = "standard", published;
};

void check(const bench::Method& method) {
  if (method.batches < 2 || method.batches > kMaxBatches) throw InputError("--batches is from 2 to 10,000");
  if (method.launches < 1 || method.launches > method.batches) {
    throw InputError(fmt::format("--launches is from 1 to the number of --batches, which is {}", method.batches));
  }
  if (!(method.batch_ms > 0 && method.batch_ms <= kMaxBatchMs)) throw InputError("--batch-ms is above 0, up to 1,000");
  if (!(method.budget > 0 && method.budget <= kMaxBudget)) throw InputError("--budget is above 0, up to 86,400");
}

void narrow_to_profile(Plan& plan, Schedule& schedule) {
  if (plan.profile == Profile::standard) {
    std::erase_if(plan.sets, [](const ParameterSet* set) { return set->family > Family::ml_dsa; });
    schedule.omit(
        "Only ML-KEM and ML-DSA are timed. --profile full, or --set, adds SLH-DSA, Aigis and the context rows.");
  } else if (plan.profile == Profile::selected) {
    std::erase_if(plan.sets, [](const ParameterSet* set) { return set->family == Family::slh_dsa; });
    schedule.omit("SLH-DSA is not timed. --profile full, or --set, adds it.");
  }
}

// The tally also knows of a worker that died near a gate, though none of its steps did.
bool has_passed(const Case& precheck, const Tally& tally) {
  return std::ranges::any_of(tally.cells(), [&](const Cell& cell) {
    return cell.suite == kPrecheckSuite && cell.set == precheck.set && cell.impls == precheck.impls &&
           cell.counts[Verdict::pass] == cell.counts.total();
  });
}

Exit run_bench(BenchOptions& options) {
  const bench::Method& method = options.method;
  check(method);
  const auto published =
      options.published.empty() ? std::vector<bench::Published>{} : bench::read_published(options.published);
  Plan plan = new_plan("bench", options.trial);
  plan.profile = *named<Profile>(options.profile);
  plan.suites = {std::string(kPrecheckSuite), std::string(kCertificateSuite)};
  plan.options = {{"launches", std::to_string(method.launches)},
                  {"batches", std::to_string(method.batches)},
                  {"batch-ms", fmt::format("{}", method.batch_ms)},
                  {"budget", fmt::format("{}", method.budget)}};
  Schedule schedule;
  if (options.trial.sets.empty()) narrow_to_profile(plan, schedule);

  Pool pool(options.implementations.limits());
  start_workers(options.implementations, plan, pool);
  std::vector<Case> prechecks = precheck_groups(plan, schedule);
  RunResult result = execute(plan, pool, std::move(schedule), options.trial);
  std::erase_if(prechecks, [&](const Case& precheck) { return !has_passed(precheck, result.tally); });

  const bench::Results results = [&] {
    Progress progress;
    return bench::time_all(plan, prechecks, method, pool, std::bind_front(&Progress::show, &progress));
  }();
  for (const auto& lines : {bench::observation_lines(results), bench::derived_lines(results)}) {
    for (const std::string& line : lines) result.writer->measure(line);
  }
  const Exit exit = conclude(plan, result, options.trial.out);
  print(format_sections({published_section(published, results)}));
  return exit;
}

const Registered kBench(45, [] {
  auto o = std::make_shared<BenchOptions>();
  bench::Method& method = o->method;
  std::vector<Option> trial = o->trial.describe();
  // Only one call runs at a time, or they would slow each other.
  std::erase_if(trial, [](const Option& option) { return option.name == "--jobs"; });
  return Command{
      "bench", "Time libraries side by side, once they have passed a correctness gate",
      all_options(
          {o->implementations.describe(),
           trial,
           {{"--profile",
             "NAME",
             "Sets to time without --set (default: standard)",
             &o->profile,
             0,
             {"standard", "selected", "full"}},
            {"--launches", "N", "Independent starts of each worker (default: 10)", &method.launches},
            {"--batches", "N", "Timed batches for each row, over all launches (default: 50)", &method.batches},
            {"--batch-ms", "MS", "A batch is doubled to about this time (default: 20)", &method.batch_ms},
            {"--budget", "SECONDS", "A row that would take longer gets a reduced n (default: 5)", &method.budget},
            {"--published", "CSV", "Show others' figures beside ours", &o->published}}}),
      [o] { return run_bench(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
