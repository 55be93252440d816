// The cases behind `pqtrial doctor`: one known answer for each thing that a worker declares.
#pragma once

#include "model/case.hpp"

namespace pqtrial {

// Each case's rule names the feature, and says what a failure most likely means for the adapter.
[[nodiscard]] std::vector<Case> adapter_check_cases(Impl impl, const ParameterSet& set);
// What is amiss in the hello itself, a sentence each.
[[nodiscard]] std::vector<std::string> hello_faults(const Implementation& impl);

}  // namespace pqtrial
