// What became of each row of one benchmark in another. Rows pair by label, set and operation.
#pragma once

#include "bench/results.hpp"

namespace pqtrial::bench {

struct RowChange {
  // From `regression` on, the row got worse. An undecided one is past the threshold, but its interval includes no
  // change. An incomparable one has unlike clocks, of which one counted a busy machine.
  enum class Kind { steady, undecided, incomparable, regression, failed, lost };
  Kind kind;
  const Row* before;
  const Row* after;  // null if it failed or is lost
  Quotient quotient;
};

// It points into the two results.
struct Changes {
  double threshold_percent;
  std::vector<RowChange> rows;
  bool overlaps = false;  // the later benchmark set out to time one of the earlier one's libraries and sets

  [[nodiscard]] std::size_t count(RowChange::Kind kind) const;
  [[nodiscard]] std::size_t paired() const;
};

// `bundle` is the one that `after` was read from.
[[nodiscard]] Changes changes_of(const Results& before, const Results& after, const Bundle& bundle,
                                 double threshold_percent);

}  // namespace pqtrial::bench
