// The deployment checklist: five questions, what the given bundles say to each, and what stays open. It has no score.
#pragma once

#include "bench/results.hpp"
#include "findings/tally.hpp"

namespace pqtrial {

// A bundle of any kind.
struct Exhibit {
  std::string folder;
  const Plan& plan;
  Tally tally;
  bench::Results results;  // empty unless it is a benchmark
};

[[nodiscard]] std::string deployment_checklist(const std::vector<Exhibit>& exhibits, bool has_workload);

}  // namespace pqtrial
