#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "base/system.hpp"

namespace pqtrial {
namespace {

using std::chrono::milliseconds;

constexpr int kPipeSize = 1 << 18;

struct Pipe {
  Descriptor read, write;
  Pipe() {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw TrialError("cannot make a pipe: {}", std::strerror(errno));
    read = Descriptor(ends[0]);
    write = Descriptor(ends[1]);
  }
};

std::vector<std::string> environment_for(const Launch& launch) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    if (!launch.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : launch.environment) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = const_cast<char*>(texts[i].c_str());
  return pointers;
}

struct Exec {
  const char* program;
  char* const* arguments;
  char* const* environment;
  const char* folder;
  int streams[3];
  pid_t parent;
};

// vfork, because posix_spawn cannot ask for the signal that ends the child with its parent, and fork would copy the
// driver's page tables for every worker. Sanitizers turn it into fork, so a failure comes back through a pipe.
// NOLINTBEGIN(clang-analyzer-unix.Vfork, bugprone-unsafe-functions)
__attribute__((no_sanitize("address", "thread", "undefined"))) pid_t spawn(const Exec& exec, int failure_pipe) {
  const pid_t pid = ::vfork();
  if (pid != 0) return pid;
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int fd = 0; fd < 3; ++fd) ::dup2(exec.streams[fd], fd);
  if (::getppid() == exec.parent && (!*exec.folder || ::chdir(exec.folder) == 0)) {
    ::execve(exec.program, exec.arguments, exec.environment);
  }
  const int error = errno;
  ::_exit(::write(failure_pipe, &error, sizeof error) < 0 ? 126 : 127);
}
// NOLINTEND(clang-analyzer-unix.Vfork, bugprone-unsafe-functions)

// Children are in groups of their own, which a terminal's interrupt does not reach, so the driver passes it on.
std::array<std::atomic<pid_t>, 4096> live_groups;

void end_with_children(int signal) {
  for (const auto& group : live_groups)
    if (const pid_t pid = group; pid > 0) ::kill(-pid, SIGKILL);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_live_group(pid_t from, pid_t to) {
  static std::once_flag handled;
  std::call_once(handled, [] {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      if (std::signal(signal, end_with_children) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
  });
  for (auto& group : live_groups)
    if (pid_t expected = from; group.compare_exchange_strong(expected, to)) return;
}

// False at the end of the stream.
bool drain(const Descriptor& fd, std::string& into) {
  thread_local Bytes block(kPipeSize);
  const ssize_t size = ::read(fd.get(), block.data(), block.size());
  if (size > 0) into.append(as_text(ByteView(block).first(size)));
  return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

}  // namespace

bool Ending::came_from_outside() const {
  const int cause = signal != 0 ? signal : status - 128;
  return cause == SIGKILL || cause == SIGTERM || cause == SIGINT || cause == SIGHUP;
}

std::string Ending::describe() const {
  const char* name = signal != 0 ? ::sigabbrev_np(signal) : nullptr;
  if (name) return fmt::format("was ended by SIG{}", name);
  return signal != 0 ? fmt::format("was ended by signal {}", signal) : fmt::format("exited with status {}", status);
}

Process::Process(const Launch& launch) {
  const std::string& name = launch.command.at(0);
  const std::optional<Path> program = find_program(name);
  if (!program) throw TrialError("cannot start {}: there is no such program on the PATH", name);
  const std::vector<std::string> environment = environment_for(launch);
  const std::vector<char*> argv = pointers_to(launch.command);
  const std::vector<char*> envp = pointers_to(environment);
  Pipe in;
  Pipe out;
  Pipe errors;
  Pipe failure;
  pid_ = spawn({program->c_str(),
                argv.data(),
                envp.data(),
                launch.folder.c_str(),
                {in.read.get(), out.write.get(), errors.write.get()},
                ::getpid()},
               failure.write.get());
  int error = errno;
  failure.write = Descriptor();
  if (pid_ < 0 || ::read(failure.read.get(), &error, sizeof error) > 0) {
    finish({});
    throw TrialError("cannot start {}: {}", name, std::generic_category().message(error));
  }
  replace_live_group(0, pid_);
  input_ = std::move(in.write);
  output_ = std::move(out.read);
  errors_ = std::move(errors.read);
  for (const Descriptor* fd : {&input_, &output_, &errors_}) ::fcntl(fd->get(), F_SETFL, O_NONBLOCK);
  for (const Descriptor* fd : {&input_, &output_}) ::fcntl(fd->get(), F_SETPIPE_SZ, kPipeSize);
}

Process::~Process() { finish({}); }

bool Process::pump(std::string_view& input, std::string& output, std::string& errors, milliseconds patience) {
  if (!input.empty()) {
    const ssize_t sent = ::write(input_.get(), input.data(), input.size());
    if (sent >= 0) input.remove_prefix(sent);
    // A child that reads no more may still have replies on their way.
    if (sent < 0 && errno != EAGAIN && errno != EINTR) input = {};
  }
  pollfd streams[] = {
      {output_.get(), POLLIN, 0}, {errors_.get(), POLLIN, 0}, {input.empty() ? -1 : input_.get(), POLLOUT, 0}};
  if (::poll(streams, 3, static_cast<int>(patience.count())) == 0) {
    // A grandchild can hold the pipe open after the child has gone.
    siginfo_t ended{};
    ::waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid == 0 || ::poll(streams, 1, 0) > 0;
  }
  if (streams[1].revents != 0 && !drain(errors_, errors)) errors_ = Descriptor();
  if (streams[0].revents == 0 || drain(output_, output)) return true;
  drain(errors_, errors);
  return false;
}

std::uint64_t Process::resident_bytes() const {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> mapped >> resident;
  return resident * ::sysconf(_SC_PAGESIZE);
}

std::optional<Ending> Process::finish(milliseconds patience) {
  if (pid_ <= 0) return std::nullopt;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  siginfo_t ended{};
  // WNOWAIT keeps the group's number reserved until the group has been killed.
  while (::waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);
  replace_live_group(pid_, 0);
  while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  if (ended.si_pid == 0) return std::nullopt;
  return ended.si_code == CLD_EXITED ? Ending{.status = ended.si_status} : Ending{.signal = ended.si_status};
}

Finished run_to_end(const Launch& launch, const std::function<void(std::string_view)>& watch) {
  Process process(launch);
  process.close_input();
  Finished finished;
  std::string_view nothing;
  while (process.pump(nothing, finished.output, finished.errors, milliseconds(1000))) {
    if (watch) watch(finished.output);
  }
  finished.ending = process.finish(std::chrono::hours(1)).value_or(Ending{.signal = SIGKILL});
  return finished;
}

}  // namespace pqtrial
