// The life of a trial: its plan, its workers, the run loop, and the sealed bundle with its answer.
#pragma once

#include "answer/answer.hpp"
#include "base/error.hpp"
#include "engine/worker_set.hpp"
#include "evidence/bundle_writer.hpp"
#include "peers/spec.hpp"
#include "run/history.hpp"
#include "suites/suite.hpp"

namespace pqtrial {

// The options that name implementations, for every command that starts workers.
struct ImplOptions {
  std::vector<std::string> specs, launchers, environment, wraps, slowness;
  double timeout = Limits{}.timeout;
  std::uint64_t memory_mib = Limits{}.memory >> 20;

  [[nodiscard]] Limits limits() const;
};

// What `run`, `compare`, `replay` and `bench` share.
struct TrialOptions : ImplOptions {
  std::vector<std::string> sets;
  std::string seed = "pqtrial", profile = "standard";
  std::uint64_t jobs = 0;  // 0: one for each core
  std::string out;
  bool strict = false, resume = false, verbose = false;
  bool is_silent = false;  // the command prints a result of its own
};

// The sets that the names or globs match, in the table's order; all of them if there is no pattern.
[[nodiscard]] std::vector<const ParameterSet*> choose_sets(const std::vector<std::string>& patterns);
// Checks --out, so that a taken folder costs no work, and names a new one under pqtrial-out if it was not given.
[[nodiscard]] Plan new_plan(std::string command, TrialOptions& options);

// How each named implementation is started, with its launcher and variables.
[[nodiscard]] std::vector<Resolved> resolve_all(const ImplOptions& options);
// Adds the named implementations to the plan, starts a worker for each, and waits for their hellos.
void start_workers(const ImplOptions& options, Plan& plan, Pool& pool);
// Adds the reference as the partner, and starts it.
Impl start_partner(Plan& plan, Pool& pool);

// It has all its records, but no reports and no manifest yet.
struct UnsealedBundle {
  std::unique_ptr<BundleWriter> writer;
  Tally tally;
  History history;
  std::optional<std::vector<Finding>> findings;  // of the tally, once they have been needed
};

// Completes the plan from the schedule, runs its shard of the groups, and writes their evidence.
[[nodiscard]] UnsealedBundle execute(Plan& plan, Pool& pool, Schedule schedule, const TrialOptions& options);
// Closes the evidence, attaches the reports, writes the manifest, and prints the answer. `expected` changes that and
// the exit status, but never the bundle.
[[nodiscard]] Exit conclude(const Plan& plan, UnsealedBundle unsealed, const TrialOptions& options,
                            const std::optional<Expectations>& expected = {});
// Like any other status 3, a "cannot say" gives its cause on standard error too.
[[nodiscard]] Exit exit_for(const Answer& answer);

}  // namespace pqtrial
