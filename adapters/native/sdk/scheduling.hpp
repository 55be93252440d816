// What Linux's scheduler says of the worker's threads, so that pqtrial can keep other processes out of a timing.
#pragma once

#include <cstdint>

namespace pqtrial::adapter {

// In nanoseconds, since each thread started.
struct ThreadTimes {
  std::uint64_t cpu = 0;
  std::uint64_t queued = 0;  // ready to run, but with no CPU
};

// Of the thread that makes it.
class Scheduling {
 public:
  Scheduling();
  ~Scheduling();
  Scheduling(const Scheduling&) = delete;
  Scheduling& operator=(const Scheduling&) = delete;

  // If not, the other answers mean nothing.
  [[nodiscard]] bool is_known() const { return is_known_; }
  [[nodiscard]] std::uint64_t queued() const;
  // The kernel may switch threads as this returns, so read `queued` nearer to the timed calls.
  [[nodiscard]] static std::uint64_t cpu();
  // The sum over the process's other threads.
  [[nodiscard]] static ThreadTimes helpers();

 private:
  int file_;
  bool is_known_;
};

}  // namespace pqtrial::adapter
