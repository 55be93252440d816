#include "bench/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace pqtrial::bench {
namespace {

constexpr double kNormal975 = 1.96;
constexpr std::size_t kResamples = 4000;

// Interpolated between the two nearest ranks, as spreadsheets and NumPy do.
double quantile(const std::vector<double>& sorted, double p) {
  const double rank = p * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - std::floor(rank));
}

struct Total {
  double sum = 0, count = 0;

  void add(const Total& other) {
    sum += other.sum;
    count += other.count;
  }
  [[nodiscard]] double mean() const { return sum / count; }
};

using LaunchNumbers = std::vector<std::uint64_t>;

struct Launches {
  LaunchNumbers numbers;
  std::vector<Total> totals;
  Total all;

  explicit Launches(const std::vector<Batch>& batches) {
    std::map<std::uint64_t, Total> by_number;
    for (const Batch& batch : batches) by_number[batch.launch].add({batch.per_call(), 1});
    for (const auto& [number, total] : by_number) {
      numbers.push_back(number);
      totals.push_back(total);
      all.add(total);
    }
  }
  [[nodiscard]] std::size_t size() const { return totals.size(); }

  // The engine's own output is the same everywhere, which that of the standard distributions is not.
  [[nodiscard]] double resampled_mean(std::mt19937_64& random) const {
    Total drawn;
    for (std::size_t i = 0; i < size(); ++i) drawn.add(totals[random() % size()]);
    return drawn.mean();
  }
};

class ResampledSum {
 public:
  // Rows with the same launches get engines in one state, and so draw the same ones. `seen` numbers those states.
  ResampledSum(const Sum& sum, std::vector<LaunchNumbers>& seen) {
    for (const Addend& addend : sum) {
      Launches launches(*addend.batches);
      auto state = std::ranges::find(seen, launches.numbers);
      if (state == seen.end()) state = seen.insert(state, launches.numbers);
      parts_.push_back({addend.count, std::move(launches), std::mt19937_64(1 + (state - seen.begin()))});
    }
  }

  [[nodiscard]] std::size_t fewest_launches() const {
    std::size_t fewest = parts_.empty() ? 0 : SIZE_MAX;
    for (const Part& part : parts_) fewest = std::min(fewest, part.launches.size());
    return fewest;
  }
  [[nodiscard]] double value() const {
    double total = 0;
    for (const Part& part : parts_) total += part.count * part.launches.all.mean();
    return total;
  }
  double draw() {
    double total = 0;
    for (Part& part : parts_) total += part.count * part.launches.resampled_mean(part.random);
    return total;
  }

 private:
  struct Part {
    double count;
    Launches launches;
    std::mt19937_64 random;
  };
  std::vector<Part> parts_;
};

// The share of the resamples to leave out at each end. With 2.5%, ten launches would give an interval that misses one
// time in ten, so it is narrowed to make the interval as wide as Student's: the expanded percentile interval.
double tail_share(std::size_t launches) {
  const auto n = static_cast<double>(launches);
  // In long double, Boost's set-up before `main` is slow, and throws under Valgrind.
  using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double t = boost::math::quantile(boost::math::students_t_distribution<double, Policy>(n - 1), 0.975);
  return std::erfc(t * std::sqrt(n / (n - 1) / 2)) / 2;
}

template <class Draw>
std::optional<Interval> bootstrap(std::size_t launches, Draw draw) {
  if (launches < kLaunchesForInterval) return std::nullopt;
  std::vector<double> resamples(kResamples);
  std::ranges::generate(resamples, draw);
  std::ranges::sort(resamples);
  const double tail = tail_share(launches);
  return Interval{quantile(resamples, tail), quantile(resamples, 1 - tail)};
}

}  // namespace

Statistics statistics_of(std::vector<double> values) {
  std::ranges::sort(values);
  const auto n = static_cast<double>(values.size());
  Statistics s{.n = values.size(), .median = quantile(values, 0.5), .min = values.front(), .max = values.back()};
  s.mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values) squares += (value - s.mean) * (value - s.mean);
  s.sd = s.n > 1 ? std::sqrt(squares / (n - 1)) : 0;
  s.half_width = kNormal975 * s.sd / std::sqrt(n);
  // A percentile needs one observation's worth of the sample above it.
  if (s.n >= 20) s.p95 = quantile(values, 0.95);
  if (s.n >= 100) s.p99 = quantile(values, 0.99);
  return s;
}

std::optional<Interval> interval_of(const Sum& sum) {
  std::vector<LaunchNumbers> seen;
  ResampledSum total(sum, seen);
  return bootstrap(total.fewest_launches(), [&] { return total.draw(); });
}

Quotient quotient_of(const Sum& sum, const Sum& base, bool same_run) {
  std::vector<LaunchNumbers> seen;
  ResampledSum upper(sum, seen);
  // Another run's launches are others, whatever their numbers.
  if (!same_run) std::ranges::fill(seen, LaunchNumbers{});
  ResampledSum lower(base, seen);
  return {upper.value() / lower.value(), bootstrap(std::min(upper.fewest_launches(), lower.fewest_launches()),
                                                   [&] { return upper.draw() / lower.draw(); })};
}

}  // namespace pqtrial::bench
