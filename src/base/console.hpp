// Standard output, which has a command's result, and standard error, which has everything else.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string_view>

#include "base/system.hpp"

namespace pqtrial {

// The text as it is. Whoever writes users' or libraries' text passes it through `printable` first.
void write_stdout(std::string_view text);
// One line, made printable.
void log_to_stderr(std::string_view line);
template <class First, class... Rest>
void log_to_stderr(fmt::format_string<const First&, const Rest&...> format, const First& first, const Rest&... rest) {
  log_to_stderr(fmt::format(format, first, rest...));
}

// One line of progress on standard error. It shows only on a terminal, and only once the work has taken a while.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t done, std::uint64_t total, std::string_view doing);

 private:
  using Clock = std::chrono::steady_clock;
  bool on_terminal_ = errors_go_to_terminal();
  bool shown_ = false;
  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(300);
};

}  // namespace pqtrial
