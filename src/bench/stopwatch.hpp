// Taking a benchmark's times. A stopwatch finds its row's batch size, warms each new process up, and observes it.
#pragma once

#include "bench/results.hpp"
#include "engine/worker_set.hpp"

namespace pqtrial::bench {

struct Method {
  std::uint64_t launches = 10;
  std::uint64_t batches = 50;  // for each row, over all the launches
  double batch_ms = 20;
  double budget = 5;         // seconds for one row's batches and single calls; a slower row gets fewer
  Clock clock = Clock::own;  // a row falls back on the wall clock if its worker cannot report more
};

// Code that may be compiled while it runs needs a longer warm-up.
enum class Compilation { ahead_of_time, just_in_time };

// A call that goes wrong stops the watch for good, and the row then has no timing.
class Stopwatch {
 public:
  // `step` is a repeated step of `precheck`, which has passed.
  Stopwatch(const Case& precheck, const Step& step, const Method& method);

  [[nodiscard]] const Row& row() const { return row_; }
  [[nodiscard]] const std::optional<Untimed>& stopped() const { return stopped_; }

  // Asks the worker. A hello does not say, but the protocol has a worker under a garbage collector decline to measure
  // leaks, and every runtime with a JIT compiler has one.
  [[nodiscard]] Compilation detect_compilation(WorkerSet& workers) const;
  // The first launch also settles the size and the number of the batches.
  void warm_up(WorkerSet& workers, std::uint64_t launch, Compilation compilation);
  // Takes the launch's batch of that round, and says whether there was one.
  bool take_batch(WorkerSet& workers, std::uint64_t launch, std::uint64_t round, std::uint64_t turn);
  // Takes the launch's single calls, and after the row's last launch its memory.
  void finish_launch(WorkerSet& workers, std::uint64_t launch);

 private:
  [[nodiscard]] Call repeated(Measure measure, std::uint64_t count, std::uint64_t first_message) const;
  std::optional<Reply> ask(WorkerSet& workers, Call call);
  void stop(bool failed, std::string reason);
  // Its `ns` is 0 once the watch has stopped.
  Batch time(WorkerSet& workers, std::uint64_t count, std::uint64_t first_message);
  double rehearse(WorkerSet& workers, std::uint64_t count);
  void calibrate(WorkerSet& workers);
  void await_steady_speed(WorkerSet& workers);
  void take_laps(WorkerSet& workers, std::uint64_t launch);
  [[nodiscard]] std::uint64_t share(std::uint64_t total, std::uint64_t launch) const;

  Method method_;
  Row row_;
  Call call_;
  PayloadRef secret_;  // what decapsulation must give
  std::optional<Untimed> stopped_;
  double call_ns_ = 0;  // roughly
  std::uint64_t batch_calls_ = 1, batches_ = 0, laps_ = 0;
  std::uint64_t rehearsed_ = 0;  // calls in this launch
};

// Times the repeated steps of the prechecks, which have passed. The results have no sizes.
[[nodiscard]] Results time_all(const Plan& plan, const std::vector<Case>& prechecks, const Method& method, Pool& pool);

}  // namespace pqtrial::bench
