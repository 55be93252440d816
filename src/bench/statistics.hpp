// The statistics of timings. docs/benchmarks.md gives the formulas. All times are in nanoseconds.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace pqtrial::bench {

// Some calls under one clock.
struct Batch {
  std::uint64_t launch = 0;  // which process made them, counted from 0
  std::uint64_t turn = 0;    // its place among all the batches of the run
  std::uint64_t calls = 0;
  std::uint64_t ns = 0;
  std::optional<std::uint64_t> lost;  // to other processes, and left out of `ns`

  [[nodiscard]] double per_call() const { return static_cast<double>(ns) / static_cast<double>(calls); }
};

struct Statistics {
  std::uint64_t n = 0;
  double mean = 0, median = 0, sd = 0, min = 0, max = 0;
  double half_width = 0;           // of the mean's 95% interval, which takes the observations as independent
  std::optional<double> p95, p99;  // only from 20 and from 100 observations

  [[nodiscard]] double per_second() const { return 1e9 / mean; }
};

// There must be at least one value.
[[nodiscard]] Statistics statistics_of(std::vector<double> values);

inline constexpr std::size_t kLaunchesForInterval = 5;

struct Interval {
  double low, high;
};

// A row's mean time, taken `count` times.
struct Addend {
  const std::vector<Batch>* batches;
  double count = 1;
};
// Of rows from one run.
using Sum = std::vector<Addend>;

// 95%, from a bootstrap over launches; absent with too few of them.
[[nodiscard]] std::optional<Interval> interval_of(const Sum& sum);

// One mean time divided by another.
struct Quotient {
  double value = 1;
  std::optional<Interval> interval;  // 95%, from a bootstrap over launches; absent with too few of them
  bool has_unlike_clocks = false;    // and only one of them counted a busy machine, so there is no interval

  [[nodiscard]] bool is_faster() const { return interval && interval->high < 1; }
  [[nodiscard]] bool is_slower() const { return interval && interval->low > 1; }
};

// `same_run` says that batches of one launch number were interleaved, and so shared the machine's moods.
[[nodiscard]] Quotient quotient_of(const Sum& sum, const Sum& base, bool same_run);

}  // namespace pqtrial::bench
