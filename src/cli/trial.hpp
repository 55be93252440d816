// Holding a trial: what `run`, `replay` and `compare` do once they have a plan and its groups.
#pragma once

#include "cli/implementations.hpp"
#include "evidence/bundle_writer.hpp"
#include "findings/tally.hpp"
#include "suites/suite.hpp"

namespace pqtrial::cli {

struct TrialOptions {
  std::vector<std::string> sets;
  std::string seed = "pqtrial";
  std::uint64_t jobs = 0;  // 0: one for each core
  std::string out;
  bool resume = false;  // only `run` offers it

  [[nodiscard]] std::vector<Option> describe();
};

// The sets that the names or globs match, in the table's order; all of them if there is no pattern.
[[nodiscard]] std::vector<const ParameterSet*> choose_sets(const std::vector<std::string>& patterns);

// Checks --out, so that a taken folder costs no work, and names a new one under pqtrial-out if it was not given.
[[nodiscard]] Plan new_plan(std::string command, TrialOptions& options);

struct RunResult {
  std::unique_ptr<BundleWriter> writer;  // for `conclude` to close
  Tally tally;
};

// Completes the plan from the agenda, runs its shard of the groups, and writes their evidence.
[[nodiscard]] RunResult execute(Plan& plan, Pool& pool, Schedule schedule, const TrialOptions& options);

}  // namespace pqtrial::cli
