// What the files of the interop suite share. The floor in benchmarks/ uses the lengths of its exchanges too.
#pragma once

#include "suites/suite.hpp"

namespace pqtrial {

// Every third length lies at the edge of a hash block or of a length byte.
[[nodiscard]] inline std::size_t exchange_message_size(std::size_t index) {
  constexpr std::size_t kEdges[] = {32, 0, 1, 70, 71, 72, 135, 136, 137, 255, 256, 1000};
  return index % 3 == 0 ? kEdges[index / 3 % std::size(kEdges)] : index * 37 % 300;
}

[[nodiscard]] inline std::size_t exchange_context_size(std::size_t index) {
  return index % 2 == 0 ? 0 : index % 8 == 1 ? 255 : index * 7 % 64;
}

// The part of the interop suite in which every implementation gets the same inputs: each must give the same bytes as
// each other one, take its outputs and private keys, and refuse them once they are tampered with.
void agreement_groups(const Plan& plan, const ParameterSet& set, const std::vector<Impl>& parties, Schedule& schedule);

}  // namespace pqtrial
