// The part of the interop suite in which every implementation gets the same inputs: each must give the same bytes as
// each other one, take its outputs and private keys, and refuse them once they are tampered with.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial {

void agreement_groups(const Plan& plan, const ParameterSet& set, const std::vector<Impl>& parties, Schedule& schedule);

}  // namespace pqtrial
