// The suites by name, what each profile takes of them, and the cases of `doctor` and `bench`.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial {

// What findings and reports need to know of a suite.
struct Suite {
  std::string_view name, heading, summary;
  void (*add_groups)(const Plan&, Schedule&) = nullptr;  // null if `run` does not offer it
  bool is_essential = false;                             // before a library is deployed
  bool is_matrix = false;                                // every case has two libraries
  bool in_pairs = false;                                 // some have
  bool reads_vectors = false;                            // its expected results come from files
  bool replays = false;                                  // its inputs are stored artifacts
  bool is_constructed = false;                           // each case knows its rule; else the inputs have to tell
  bool builds_on_ordinary = false;                       // each corner starts with its operation's ordinary case
  bool uses_containers = false;                          // it sees keys only through the operations that use them
  bool sweeps_changes = false;                           // as many as the run's fastest library can take
};

[[nodiscard]] std::span<const Suite> all_suites();
// One with no traits, if this release does not know the name.
[[nodiscard]] const Suite& suite_named(std::string_view name);
// Those that `run` offers.
[[nodiscard]] std::vector<std::string> suite_names();

// Sets the plan's suites and narrows its sets: to what the user named, else to what the profile takes.
void apply_profile(Plan& plan, const std::vector<std::string>& named_suites, bool sets_are_named, Schedule& schedule);
// To those that the profile takes.
void narrow_sets(Plan& plan, Schedule& schedule);
// The suites and sets of a run that names none.
[[nodiscard]] Plan whole_plan(Profile profile);
// Whether any of the plan's suites has one library consume what another made.
[[nodiscard]] bool needs_partner(const Plan& plan);
void schedule_suites(const Plan& plan, Schedule& schedule);

// The cases behind `pqtrial doctor`: one known answer for each thing that a worker declares.
// Each case's rule names the feature, and says what a failure most likely means for the adapter.
[[nodiscard]] std::vector<Case> adapter_check_cases(Impl impl, const ParameterSet& set);
// What is amiss in the hello itself, a sentence each.
[[nodiscard]] std::vector<std::string> hello_faults(const Implementation& impl);

// The precheck of a benchmark: one case for each implementation and set. Its repeated steps are the very calls
// that get timed, so that no error path and no call that skips its work is mistaken for a quick one.
inline constexpr std::string_view kPrecheckSuite = "gate";
inline constexpr std::string_view kCertificateSuite = "certificate";

// Schedules the prechecks, and a certificate for each signer that can issue one. The cases returned share their steps
// with those that run, so afterwards they hold the replies.
[[nodiscard]] std::vector<Case> precheck_groups(const Plan& plan, Schedule& schedule);

}  // namespace pqtrial
