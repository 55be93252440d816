// The heap may be what is broken, so nothing here allocates.
#include "crash.hpp"

#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>

#include "guarded.hpp"
#include "symbols.hpp"

namespace pqtrial::adapter {
namespace {

constexpr std::array kFatalSignals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
constexpr int kMostFrames = 24;
constexpr std::uintptr_t kNearby = 64 << 10;

std::array<struct sigaction, NSIG> earlier_actions;
std::uintptr_t outermost_frame = 0;
pid_t worker_pid = 0;  // a child that probes the library may crash, and that is no news

class ReportLine {
 public:
  explicit ReportLine(std::string_view kind) { add("pqtrial-crash: ").add(kind); }

  ReportLine& add(std::string_view text) {
    size_ += text.copy(text_.data() + size_, text_.size() - 1 - size_);
    return *this;
  }
  ReportLine& add(std::uintptr_t number, int base) {
    std::array<char, 24> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size() - 1, number, base);
    return add(digits.data());
  }
  void send() {
    text_[size_] = '\n';
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text_.data(), size_ + 1);
  }

 private:
  std::array<char, 512> text_{};
  std::size_t size_ = 0;
};

std::string_view kind_of_access([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  // The page fault's error code.
  constexpr greg_t kWasWrite = 2;
  return (context.uc_mcontext.gregs[REG_ERR] & kWasWrite) != 0 ? "write" : "read";
#else
  return "access";
#endif
}

_Unwind_Reason_Code report_frame(_Unwind_Context* context, void* frames) {
  int& count = *static_cast<int*>(frames);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  // The handler's own frames come before the interrupted one.
  if (count == 0 && was_interrupted == 0) return _URC_NO_REASON;
  if (address == 0 || (count > 0 && _Unwind_GetCFA(context) - outermost_frame < kNearby)) return _URC_END_OF_STACK;
  // A return address may be in the next line, or even the next function.
  const CodePlace place = place_of(was_interrupted != 0 ? address : address - 1);
  ReportLine line("frame ");
  if (!place.function.empty()) line.add(place.function.substr(0, 300)).add(" ");
  (place.file.empty() ? line.add("(unknown)") : line.add("(").add(place.file).add("+0x").add(place.offset, 16).add(")"))
      .send();
  return ++count < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void report(int signal, const siginfo_t& info, const ucontext_t& context) {
  // The library may have left a line open.
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, "\n", 1);
  if (signal == SIGSEGV && info.si_code > 0 && info.si_code != SI_KERNEL) {
    if (const auto overrun = GuardedBuffer::overrun_at(info.si_addr); !overrun.name.empty()) {
      ReportLine line("overrun ");
      line.add(kind_of_access(context)).add(" ").add(overrun.name).add(" ");
      line.add(overrun.size, 10).add(" ").add(overrun.bytes_past, 10).send();
    } else if (reinterpret_cast<std::uintptr_t>(info.si_addr) < 4096) {
      ReportLine("null").send();
    }
  }
  int frames = 0;
  _Unwind_Backtrace(report_frame, &frames);
}

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  // Of several threads that fault at once, one reports. The others wait for the end, but not for ever.
  static std::atomic<pthread_t> reporter;
  if (pthread_t first{}; !reporter.compare_exchange_strong(first, pthread_self())) {
    if (first != pthread_self()) sleep(1);
  } else if (getpid() == worker_pid) {
    // A smashed stack can make the unwinder fault too. Every fatal signal is blocked here, so that ends the process.
    report(signal, *info, *static_cast<const ucontext_t*>(context));
  }
  sigaction(signal, &earlier_actions[signal], nullptr);
  // A fault comes again by itself, with its address, which a sanitizer's handler needs.
  if (info->si_code <= 0 || signal == SIGTRAP) raise(signal);
}

// Without one, a handler cannot run once the stack has overflowed.
void provide_signal_stack() {
  static std::array<char, 128 << 10> memory;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {.ss_sp = memory.data(), .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
}

}  // namespace

[[gnu::noinline]] void report_crashes() {
  outermost_frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  worker_pid = getpid();
  provide_signal_stack();
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigemptyset(&action.sa_mask);
  for (const int signal : kFatalSignals) sigaddset(&action.sa_mask, signal);
  for (const int signal : kFatalSignals) sigaction(signal, &action, &earlier_actions[signal]);
}

}  // namespace pqtrial::adapter
