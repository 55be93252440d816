#include <fmt/core.h>

#include "base/error.hpp"
#include "cli/conclusion.hpp"
#include "peers/spec.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial::cli {
namespace {

struct CompareOptions {
  ImplOptions implementations;
  TrialOptions trial;
  std::string before, after;
  std::string profile = "standard";
};

// Two builds of one library are the usual case, so they need no labels of their own.
std::vector<std::string> specs_of(const CompareOptions& options) {
  const Spec before = parse_spec(options.before);
  const Spec after = parse_spec(options.after);
  if (before.label != after.label) return {options.before, options.after};
  return {"old=" + before.without_label(), "new=" + after.without_label()};
}

Exit run_comparison(CompareOptions& options) {
  Plan plan = new_plan("compare", options.trial);
  plan.profile = *named<Profile>(options.profile);
  Schedule schedule;
  apply_profile(plan, {"interop", "mutation", "edge", "formats"}, !options.trial.sets.empty(), schedule);
  options.implementations.specs = specs_of(options);
  Pool pool(options.implementations.limits());
  start_workers(options.implementations, plan, pool);
  for (const Implementation& impl : plan.implementations) {
    if (impl.variant.empty()) continue;
    throw TrialError(fmt::format("{} is a {} variant. Its algorithms are not the standard's, so it cannot be compared",
                                 impl.label, impl.variant));
  }
  schedule_suites(plan, schedule);
  RunResult result = execute(plan, pool, std::move(schedule), options.trial);
  return conclude(plan, result, options.trial.out);
}

const Registered kCompare(31, [] {
  auto o = std::make_shared<CompareOptions>();
  return Command{"compare", "Say whether one library or version can replace another",
                 all_options({{{"OLD", "SPEC", "The library in use", &o->before, kRequired},
                               {"NEW", "SPEC", "The one to replace it", &o->after, kRequired},
                               {"--profile",
                                "NAME",
                                "How much to try (default: standard)",
                                &o->profile,
                                0,
                                {"quick", "standard", "full"}}},
                              o->implementations.describe(false),
                              o->trial.describe()}),
                 [o] { return run_comparison(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
