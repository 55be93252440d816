#include "scheduling.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <optional>

namespace pqtrial::adapter {
namespace {

// The file has the time on a CPU, the time queued, and the number of turns. All are 0 if the kernel keeps no count.
std::optional<ThreadTimes> read_schedstat(int file) {
  std::array<char, 80> text{};
  if (::pread(file, text.data(), text.size() - 1, 0) <= 0) return std::nullopt;
  char* rest = text.data();
  const auto next = [&] { return std::strtoull(rest, &rest, 10); };
  const ThreadTimes times{next(), next()};
  return next() > 0 ? std::optional(times) : std::nullopt;
}

}  // namespace

Scheduling::Scheduling()
    : file_(::open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC)), is_known_(read_schedstat(file_)) {}

Scheduling::~Scheduling() {
  if (file_ >= 0) ::close(file_);
}

std::uint64_t Scheduling::queued() const { return read_schedstat(file_).value_or(ThreadTimes{}).queued; }

std::uint64_t Scheduling::cpu() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

ThreadTimes Scheduling::helpers() {
  namespace fs = std::filesystem;
  ThreadTimes sum;
  std::error_code error;
  const fs::path own = fs::read_symlink("/proc/thread-self", error).filename();
  for (fs::directory_iterator task("/proc/self/task", error), end; task != end; task.increment(error)) {
    if (task->path().filename() == own) continue;
    const int file = ::open((task->path() / "schedstat").c_str(), O_RDONLY | O_CLOEXEC);
    // The thread has just ended.
    if (file < 0) continue;
    const ThreadTimes times = read_schedstat(file).value_or(ThreadTimes{});
    ::close(file);
    sum.cpu += times.cpu;
    sum.queued += times.queued;
  }
  return sum;
}

}  // namespace pqtrial::adapter
