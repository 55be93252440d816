// Finds what an implementation can be registered for on one parameter set. A worker declares a feature if it works in
// some combination, so each combination is tried, at both ends of the lengths that are then claimed for it.
#pragma once

#include "cli/acvp_check.hpp"
#include "formats/acvp/registration.hpp"

namespace pqtrial::cli {

struct Probed {
  acvp::Abilities abilities;
  std::set<std::string> faults, notes;
};

// A small SLH-DSA signature takes seconds. Given `fast`, what the set's fast sibling has, only one is made.
[[nodiscard]] Probed probe(Examiner& examiner, Impl impl, const ParameterSet& set,
                           const acvp::Abilities* fast = nullptr);

}  // namespace pqtrial::cli
