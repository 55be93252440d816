// A benchmark's answer: for each set, the libraries in the order of their time for one call of each operation.
#pragma once

#include <array>

#include "bench/results.hpp"

namespace pqtrial::bench {

struct Place {
  enum class Standing {
    fastest,     // every other library is shown to be slower
    tied,        // no difference is shown between it and the first
    slower,      // than the first
    unclear,     // there is no interval
    alone,       // no other library has the set
    variant,     // another algorithm, so not ranked
    incomplete,  // an operation has no timing, so not ranked
  };
  Impl impl = nullptr;
  std::array<const Row*, 3> rows{};  // of the set's main operations; null for one with no timing
  Standing standing{};
  std::optional<double> ns;          // the sum of the three means
  std::optional<Quotient> quotient;  // over the first, for the other ranked libraries
};

struct SetRanking {
  const ParameterSet* set;
  std::vector<Place> places;  // at least one; those that are not ranked come last
};

// It points into the results.
[[nodiscard]] std::vector<SetRanking> ranking_of(const Results& results);

}  // namespace pqtrial::bench

namespace pqtrial {
template <>
inline constexpr auto kNames<bench::Place::Standing> =
    spelled("fastest", "tied", "slower", "unclear", "alone", "variant", "incomplete");
}  // namespace pqtrial
