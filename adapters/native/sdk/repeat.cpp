// The protocol's repeated calls: timing, memory, leaks and threads.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <set>
#include <stdexcept>
#include <thread>
#include <utility>

#include "answer.hpp"
#include "memory.hpp"
#include "scheduling.hpp"

namespace pqtrial::adapter {
namespace {

std::uint64_t now_ns() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

struct Loop {
  Request& request;
  Reply& reply;
  Writer& out;
  std::uint64_t count;
  std::optional<std::uint64_t> vary;

  template <class Step>
  Result run(const Step& step) const {
    for (std::uint64_t i = 0; i < count; ++i) {
      if (vary) request.vary(*vary + i);
      if (Result result = step(); result.status != Status::ok) return result;
    }
    return ok();
  }
  Result run_calls(const Call& call) const {
    return run([&] { return call(reply); });
  }
};

Result measure_time(const Loop& loop, const Call& call) {
  const Scheduling scheduling;
  const ThreadTimes helpers = Scheduling::helpers();
  const ThreadTimes own{Scheduling::cpu(), scheduling.queued()};
  const std::uint64_t start = now_ns();
  Result result = loop.run_calls(call);
  loop.out.number("ns", now_ns() - start);
  if (!scheduling.is_known()) return result;

  // A thread that ends takes its count with it.
  const auto report = [&](std::string_view name, std::uint64_t before, std::uint64_t after) {
    loop.out.number(name, std::max(before, after) - before);
  };
  report("queued-ns", own.queued, scheduling.queued());
  report("cpu-ns", own.cpu, Scheduling::cpu());
  const ThreadTimes helpers_after = Scheduling::helpers();
  report("helpers-cpu-ns", helpers.cpu, helpers_after.cpu);
  report("helpers-queued-ns", helpers.queued, helpers_after.queued);
  return result;
}

Result measure_laps(const Loop& loop, const Call& call) {
  if (loop.count > kLargestBody / 32) throw std::runtime_error("so many laps do not fit in a reply");
  std::vector<std::uint8_t> laps(8 * loop.count);
  std::vector<std::uint8_t> queued_laps(laps.size());
  std::size_t filled = 0;
  const Scheduling scheduling;
  std::uint64_t queued = scheduling.queued();
  Result result = loop.run([&] {
    const std::uint64_t start = now_ns();
    Result lap = call(loop.reply);
    store_little_endian({&laps[filled], 8}, now_ns() - start);
    const std::uint64_t before = std::exchange(queued, scheduling.queued());
    store_little_endian({&queued_laps[filled], 8}, queued - before);
    filled += 8;
    return lap;
  });
  loop.out.field("laps", View(laps).first(filled));
  if (scheduling.is_known()) loop.out.field("queued-laps", View(queued_laps).first(filled));
  return result;
}

Result measure_memory(const Loop& loop, const Call& call) {
  // A first call binds symbols and fills caches, which is not the operation's own cost.
  Result result = call(loop.reply);
  if (result.status != Status::ok) return result;
  std::optional<std::int64_t> heap;
  const auto metered_call = [&] {
    const HeapMeter meter;
    Result one = call(loop.reply);
    heap = std::max(heap, meter.peak());
    return one;
  };
  const auto stack = stack_touched_by([&] { result = attempt([&] { return loop.run(metered_call); }); });
  if (heap) loop.out.number("heap", *heap);
  if (stack) loop.out.number("stack", *stack);
  return result;
}

// It goes on through refusals, because an early return is where memory is most often forgotten.
Result measure_leak(const Loop& loop, const Adapter& adapter) {
  Result last;
  const auto prepare_and_call = [&] {
    last = attempt([&] { return adapter.prepare(loop.request)(loop.reply); });
    return last.status == Status::refused ? ok() : last;
  };
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (int round = 0; round <= 3; ++round) {
    const HeapMeter meter;
    if (loop.run(prepare_and_call).status != Status::ok) return last;
    const auto growth = meter.growth();
    if (!growth) return unsupported("the heap cannot be measured with this C library");
    if (round > 0) least = std::min(least, *growth);
  }
  loop.out.number("leaked", std::max<std::int64_t>(least, 0) / loop.count);
  return last;
}

// What one thread saw.
struct Lane {
  std::set<std::string> results;
  Result first_failure;

  void run(const Call& call, std::uint64_t count, Reply& reply) {
    for (std::uint64_t i = 0; i < count; ++i) {
      const Result result = attempt([&] { return call(reply); });
      Writer seen;
      write_result(seen, result);
      if (result.status == Status::ok) reply.write(seen);
      results.insert(std::move(seen.bytes));
      if (first_failure.status == Status::ok) first_failure = result;
    }
  }
};

Result run_threads(const Loop& loop, const Call& call, std::uint64_t count) {
  if (count == 0 || count > 256 || loop.vary) throw std::runtime_error("threads is from 1 to 256, without vary");
  std::vector<Lane> lanes(count);
  std::atomic<bool> started = false;  // Calls are short: without a common start they would hardly overlap.
  std::vector<std::thread> threads;
  const Result launch = attempt([&] {
    for (Lane& lane : lanes) {
      threads.emplace_back([&] {
        Reply own;
        while (!started) std::this_thread::yield();
        lane.run(call, loop.count, &lane == lanes.data() ? loop.reply : own);
      });
    }
    return ok();
  });
  started = true;
  for (std::thread& thread : threads) thread.join();

  Result result = launch;
  std::set<std::string> results;
  for (Lane& lane : lanes) {
    results.merge(lane.results);
    if (result.status == Status::ok) result = lane.first_failure;
  }
  loop.out.number("distinct", results.size());
  return result;
}

}  // namespace

Result repeat(const Adapter& adapter, Request& request, Reply& reply, Writer& out) {
  const Loop loop{request, reply, out, *request.number("repeat"), request.number("vary")};
  if (loop.count == 0) throw std::runtime_error("repeat must be 1 or more");
  const std::string_view measure = request.text("measure");
  if (measure == "leak") return measure_leak(loop, adapter);

  const Call call = adapter.prepare(request);
  if (const auto threads = request.number("threads")) {
    if (!adapter.identity.threads) return unsupported("the library does not promise that threads may share a key");
    return run_threads(loop, call, *threads);
  }
  if (measure == "time") return measure_time(loop, call);
  if (measure == "laps") return measure_laps(loop, call);
  if (measure == "memory") return measure_memory(loop, call);
  return loop.run_calls(call);
}

}  // namespace pqtrial::adapter
