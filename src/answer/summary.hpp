// All that is read from a bundle to answer its command's question, and to report on it.
#pragma once

#include "answer/answer.hpp"
#include "bench/changes.hpp"
#include "findings/comparison.hpp"
#include "findings/diff.hpp"
#include "findings/usability.hpp"

namespace pqtrial {

// It points into the bundle's plan. The bundle need not have its manifest yet.
struct Summary {
  Summary(const Bundle& bundle, Tally of_bundle);
  Summary(const Summary&) = delete;
  Summary& operator=(const Summary&) = delete;

  const Plan& plan;
  const Tally tally;
  const std::vector<Finding> findings;
  std::optional<bench::Results> timings;  // of `bench`
  std::optional<Comparison> comparison;   // of `compare`
  std::optional<Usability> usability;     // of `replay`

  // `expected` is the list of --expect.
  [[nodiscard]] Answer answer(const std::optional<Expectations>& expected = {}) const;
};

// The answer of `diff`: did it get worse? If the later run is strict, a new LENIENT counts.
[[nodiscard]] Answer answer_diff(const Difference& difference, const Plan& later);
[[nodiscard]] Answer answer_diff(const bench::Changes& changes);

}  // namespace pqtrial
