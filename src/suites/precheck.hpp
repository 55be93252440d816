// The correctness gate of a benchmark: one case for each implementation and set. Its repeated steps are the very calls
// that get timed, so that no error path and no call that skips its work is mistaken for a quick one.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial {

inline constexpr std::string_view kPrecheckSuite = "gate";
inline constexpr std::string_view kCertificateSuite = "certificate";

// Schedules the gates, and a certificate for each signer that can issue one. The cases returned share their steps with
// those that run, so afterwards they hold the replies.
[[nodiscard]] std::vector<Case> precheck_groups(const Plan& plan, Schedule& schedule);

}  // namespace pqtrial
