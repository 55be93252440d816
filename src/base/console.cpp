#include "base/console.hpp"

#include <fmt/core.h>

#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"

namespace pqtrial {

constexpr const char* kClearLine = "\r\x1b[K";

void write_stdout(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  // A reader such as `head` may leave early.
  if (!written && errno != EPIPE) throw TrialError("cannot write to standard output");
}

void log_to_stderr(std::string_view line) { std::fputs(printable_line(line).c_str(), stderr); }

Progress::~Progress() {
  if (shown_) std::fputs(kClearLine, stderr);
}

void Progress::show(std::uint64_t done, std::uint64_t total, std::string_view doing) {
  if (!on_terminal_ || Clock::now() < next_) return;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  shown_ = true;
  const double percent = 100 * static_cast<double>(done) / static_cast<double>(total);
  fmt::print(stderr, "{}{:3.0f}%  {:.70}", kClearLine, percent, printable(doing));
}

}  // namespace pqtrial
