// One case of a bundle, in full, for a terminal.
#pragma once

#include "findings/findings.hpp"

namespace pqtrial {

// `finding` is the one that the case belongs to, if any.
[[nodiscard]] std::string explain(const Plan& plan, const Record& record, const Finding* finding);

// The command that runs this one case again, for a POSIX shell. Empty if `run` cannot.
[[nodiscard]] std::string rerun_command(const Plan& plan, const Case& c);

// File names with their contents: each step's inputs, its outputs and what was expected of them. No secrets.
[[nodiscard]] std::map<std::string, Value> files_of(const Case& c);

}  // namespace pqtrial
