// The checks of a bundle beyond its agreement with itself.
#pragma once

#include "engine/worker_set.hpp"
#include "verify/consistency.hpp"

namespace pqtrial {

// Every check that needs nothing but the bundle: its consistency, and then a benchmark's statistics.
[[nodiscard]] Audit full_audit(const Path& folder);

// Each of these takes a consistent bundle, adds its problems to `audit`, and returns a sentence on what it showed.

// Builds the vectors suite again from these files. Each record must have the same inputs and checks.
std::string check_against_vectors(const Path& folder, const std::vector<std::string>& paths, Audit& audit);
// Runs each record's steps on the reference, whose answers must pass that record's checks. Where the
// library's own do not, the record must fail, or have an excuse that pqtrial gives. Throws a TrialError if it
// finds no problem, but could run no record of any implementation on trial.
std::string check_against_reference(const Bundle& bundle, Pool& pool, Impl reference, Audit& audit);
// `named` is [LABEL=]PATH: one of an implementation's files, or a folder that holds them all.
std::string check_against_binary(const Plan& plan, const std::string& named, Audit& audit);

}  // namespace pqtrial
