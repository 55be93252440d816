// The suites by name, and what each profile takes of them.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial {

[[nodiscard]] std::vector<std::string> suite_names();

// Sets the plan's suites and narrows its sets: to what the user named, else to what the profile takes.
void apply_profile(Plan& plan, const std::vector<std::string>& named_suites, bool sets_are_named, Schedule& schedule);
// The suites and sets of a run that names none.
[[nodiscard]] Plan whole_plan(Profile profile);
// Whether any of the plan's suites has one library consume what another made.
[[nodiscard]] bool needs_partner(const Plan& plan);
void schedule_suites(const Plan& plan, Schedule& schedule);

}  // namespace pqtrial
