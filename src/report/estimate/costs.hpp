// What a workload costs on each library that was timed, beside what is known to be wrong with that library.
#pragma once

#include <map>

#include "report/estimate/estimate.hpp"

namespace pqtrial {

struct HighFinding {
  std::string id, title, folder;
  Sets sets;
};

struct Cost {
  const GivenBundle* source;
  bench::Workload workload;                     // its bytes include the protocol's
  std::map<std::string, HighFinding> findings;  // of this build, from any bundle; by family and cause
  Sets untested;                                // of the workload: no trial has cases of this build in them

  // Whether its time holds much that other processes took.
  [[nodiscard]] bool is_inflated() const { return source->results.was_busy && workload.clock == bench::Clock::wall; }
};

struct Costs {
  bool is_rate = false, implies_bytes = false;
  std::uint64_t protocol_bytes = 0;
  std::vector<Cost> rows;  // the cheapest first; each is from one bundle's timings
};

// It points into `given`.
[[nodiscard]] Costs costs_of(const std::vector<bench::Term>& mix, std::uint64_t protocol_bytes,
                             const std::vector<GivenBundle>& given);

[[nodiscard]] Section costs_section(const Costs& costs);
// schemas/estimate.schema.json describes it.
[[nodiscard]] std::string costs_json(const Costs& costs);

}  // namespace pqtrial
