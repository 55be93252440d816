// After a run: further trials of each finding's smallest case, in fresh workers. docs/findings.md describes them.
#pragma once

#include "run/trial.hpp"

namespace pqtrial {

// Adds what they show to the bundle's measurements. It costs nothing if there is no finding.
void retry_findings(const Plan& plan, const Pool& pool, UnsealedBundle& unsealed, const TrialOptions& options);

}  // namespace pqtrial
