#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/conclusion.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial::cli {
namespace {

constexpr std::uint64_t kMaxCases = 1'000'000;

struct RunOptions {
  ImplOptions implementations;
  TrialOptions trial;
  std::vector<std::string> suites, vectors;
  std::string profile = "standard", keep = "all", shard = "1/1", only, expect;
  std::uint64_t cases = 0;
  bool strict = false;
};

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Shard shard{parse_count(text.substr(0, slash)).value_or(0), parse_count(text.substr(slash + 1)).value_or(0)};
  if (slash == std::string_view::npos || shard.index < 1 || shard.index > shard.count) {
    throw InputError(fmt::format("--shard is \"{}\", but must be I/N, with I from 1 to N", text));
  }
  return shard;
}

Exit run(RunOptions& options) {
  if (options.cases > kMaxCases)
    throw InputError("--cases is at most 1,000,000. For more, run again with another --seed");
  const auto expected = read_expectations(options.expect);
  Plan plan = new_plan("run", options.trial);
  plan.profile = *named<Profile>(options.profile);
  plan.cases = options.cases;
  plan.only = options.only;
  plan.strict = options.strict;
  plan.keep_all = options.keep == "all";
  plan.shard = parse_shard(options.shard);
  plan.vector_paths = options.vectors;
  Schedule schedule;
  apply_profile(plan, options.suites, !options.trial.sets.empty(), schedule);

  Pool pool(options.implementations.limits());
  start_workers(options.implementations, plan, pool);
  if (needs_partner(plan)) start_partner(plan, pool);
  schedule_suites(plan, schedule);
  RunResult result = execute(plan, pool, std::move(schedule), options.trial);
  return conclude(plan, result, options.trial.out, expected);
}

const Registered kRun(10, [] {
  auto o = std::make_shared<RunOptions>();
  const std::vector<std::string> profiles(kNames<Profile>.begin(), kNames<Profile>.end());
  return Command{
      "run", "Put libraries on trial, and write the evidence",
      all_options({o->implementations.describe(),
                   o->trial.describe(),
                   {{"--suite", "NAME,...", "Only these suites", &o->suites, kCommaSeparated, suite_names()},
                    {"--profile", "NAME", "How much to try (default: standard)", &o->profile, 0, profiles},
                    {"--vectors", "PATH", "A vector file, folder or archive; may be repeated", &o->vectors},
                    {"--cases", "N", "Exchanges for each set and ordered pair", &o->cases},
                    {"--only", "ID", "Just the case with this id", &o->only},
                    {"--shard", "I/N", "Only the Ith of N equal parts", &o->shard},
                    {"--strict", "", "LENIENT fails the run too", &o->strict},
                    expect_option(o->expect),
                    {"--keep", "WHAT", "Which records to store (default: all)", &o->keep, 0, {"all", "findings"}},
                    {"--resume", "", "Go on with the unfinished run in --out", &o->trial.resume}}}),
      [o] { return run(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
