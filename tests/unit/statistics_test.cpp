#include "bench/statistics.hpp"

#include <gtest/gtest.h>

#include <random>

#include "bench/own_time.hpp"
#include "bench/results.hpp"

namespace pqtrial::bench {
namespace {

std::vector<double> squares(int count) {
  std::vector<double> values;
  for (int i = count; i > 0; --i) values.push_back(i * i);
  return values;
}

// The expected values are from Python's `statistics` module.
TEST(Statistics, MatchAnotherImplementation) {
  const Statistics s = statistics_of(squares(100));
  EXPECT_EQ(s.n, 100U);
  EXPECT_DOUBLE_EQ(s.mean, 3383.5);
  EXPECT_DOUBLE_EQ(s.median, 2550.5);
  EXPECT_NEAR(s.sd, 3024.3558543, 1e-6);
  EXPECT_NEAR(s.half_width, 592.7737474, 1e-6);
  EXPECT_NEAR(*s.p95, 9034.55, 1e-6);
  EXPECT_NEAR(*s.p99, 9802.99, 1e-6);
  EXPECT_EQ(s.min, 1);
  EXPECT_EQ(s.max, 10000);
}

TEST(Statistics, GiveNoPercentileThatTheSampleCannotSupport) {
  EXPECT_FALSE(statistics_of(squares(19)).p95);
  EXPECT_TRUE(statistics_of(squares(20)).p95);
  EXPECT_FALSE(statistics_of(squares(99)).p99);
}

// Five batches a launch. Each launch has a speed of its own, as a process does by the luck of its memory layout.
std::vector<Batch> simulate(std::mt19937_64& random, double ns, const std::vector<double>& moods) {
  std::lognormal_distribution<double> noise(0, 0.03);
  std::vector<Batch> batches;
  for (std::uint64_t launch = 0; launch < moods.size(); ++launch) {
    const double speed = ns * moods[launch] * noise(random);
    for (int i = 0; i < 5; ++i) batches.push_back({launch, 0, 10, static_cast<std::uint64_t>(speed * noise(random))});
  }
  return batches;
}

// Of 400 runs, in which the machine's own speed swings by 20% from launch to launch.
int times_called_different(double slowdown) {
  std::mt19937_64 random(7);
  int different = 0;
  for (int run = 0; run < 400; ++run) {
    std::vector<double> moods(10);
    for (double& mood : moods) mood = std::lognormal_distribution<double>(0, 0.2)(random);
    const auto base = simulate(random, 1e7, moods);
    const auto slowed = simulate(random, 1e7 * slowdown, moods);
    const Quotient quotient = quotient_of({{&slowed}}, {{&base}}, true);
    different += quotient.is_faster() || quotient.is_slower() ? 1 : 0;
  }
  return different;
}

TEST(Quotient, IntervalMissesAboutOneTimeInTwenty) {
  const int different = times_called_different(1);
  EXPECT_GE(different, 8);
  EXPECT_LE(different, 32);
}

TEST(Quotient, PairsLaunchesSoThatDriftDoesNotHideASlowdown) { EXPECT_GE(times_called_different(1.1), 390); }

TEST(Quotient, HasNoVerdictFromFewLaunches) {
  std::mt19937_64 random(7);
  const std::vector<double> moods(kLaunchesForInterval - 1, 1);
  const auto base = simulate(random, 1e7, moods);
  const auto slowed = simulate(random, 3e7, moods);
  const Quotient quotient = quotient_of({{&slowed}}, {{&base}}, true);
  EXPECT_NEAR(quotient.value, 3, 0.3);
  EXPECT_FALSE(quotient.is_slower());
}

TEST(Sum, DrawsOneLaunchForAllItsRows) {
  // Each launch that is slow for one row is as quick for the other, so their sum never moves.
  std::vector<Batch> rising;
  std::vector<Batch> falling;
  for (std::uint64_t launch = 0; launch < 10; ++launch) {
    rising.push_back({.launch = launch, .calls = 1, .ns = 100 + launch});
    falling.push_back({.launch = launch, .calls = 1, .ns = 200 - 2 * launch});
  }
  const Interval steady = interval_of({{&rising, 2}, {&falling, 1}}).value_or(Interval{});
  EXPECT_NEAR(steady.low, 400, 1e-9);
  EXPECT_NEAR(steady.high, 400, 1e-9);
  const Interval single = interval_of({{&rising, 2}}).value_or(Interval{});
  EXPECT_GT(single.high - single.low, 4);
}

TEST(OwnTime, NeverFallsBelowTheTimeOnACpu) {
  Reply reply;
  EXPECT_FALSE(time_lost_in(reply, 1000));
  // The thread was switched out between reading its counters and reading the clock.
  reply.observations = {{Observation::cpu_ns, 900}, {Observation::queued_ns, 5000}};
  EXPECT_EQ(time_lost_in(reply, 1000), 100);
}

TEST(Quotient, VerdictNeedsAnIntervalWithoutOneAndADifferenceWorthNaming) {
  EXPECT_EQ(verdict_of({0.8, {{0.7, 0.99}}}), "faster");
  EXPECT_EQ(verdict_of({0.8, {{0.7, 1.01}}}), "no difference shown");
  EXPECT_EQ(verdict_of({1.005, {{1.002, 1.008}}}), "within 1%");
  EXPECT_EQ(verdict_of({1.02, {{1.002, 1.04}}}), "slower");
}

}  // namespace
}  // namespace pqtrial::bench
