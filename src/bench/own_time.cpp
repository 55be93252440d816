#include "bench/own_time.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>

namespace pqtrial::bench {
namespace {

// Several of the scheduler's time slices.
constexpr std::chrono::milliseconds kProbeTime{20};

std::uint64_t less_or_zero(std::uint64_t whole, std::uint64_t part) { return whole - std::min(whole, part); }

std::chrono::duration<double> thread_cpu_time() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

std::optional<std::uint64_t> time_lost_in(const Reply& reply, std::uint64_t ns) {
  const auto queued = reply.observed(Observation::queued_ns);
  if (!queued) return std::nullopt;
  const auto amount = [&](Observation what) { return reply.observed(what).value_or(0); };
  // The counters are read just outside the clock, so `queued` may hold a wait that `ns` does not.
  const std::uint64_t off_cpu = less_or_zero(ns, amount(Observation::cpu_ns));
  const std::uint64_t asleep = less_or_zero(off_cpu, *queued);
  // A caller that sleeps until a collector or a thread pool is done also waits while those threads are queued. They
  // may as well have been queued while it ran, so the time that they worked is never taken off.
  const std::uint64_t for_helpers =
      std::min(amount(Observation::helpers_queued_ns), less_or_zero(asleep, amount(Observation::helpers_cpu_ns)));
  return off_cpu - asleep + for_helpers;
}

double probe_contention() {
  const auto start = std::chrono::steady_clock::now();
  const auto cpu_at_start = thread_cpu_time();
  auto now = start;
  while (now - start < kProbeTime) now = std::chrono::steady_clock::now();
  return std::max(0.0, 1 - (thread_cpu_time() - cpu_at_start) / (now - start));
}

}  // namespace pqtrial::bench
