// The end of a trial: its answer, its reports, the manifest, and the exit status.
#pragma once

#include "answer/answer.hpp"
#include "cli/trial.hpp"

namespace pqtrial::cli {

// Closes the evidence, attaches the reports, writes the manifest, and prints the answer. `expected` changes that and
// the exit status, but never the bundle.
[[nodiscard]] Exit conclude(const Plan& plan, RunResult& result, const std::string& folder,
                            const std::optional<Expectations>& expected = {});

// Like any other status 3, a "cannot say" gives its cause on standard error too.
[[nodiscard]] Exit exit_for(const Answer& answer);

[[nodiscard]] Option expect_option(std::string& path);

}  // namespace pqtrial::cli
