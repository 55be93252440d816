// `debug`: a worker under gdb, with its requests from a file.
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/system.hpp"
#include "base/text.hpp"
#include "run/commands.hpp"

namespace pqtrial {
namespace {

// It keeps this process's terminal, which no child of base/process.hpp does.
Exit run_on_terminal(const Path& program, std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t pid = 0;
  if (const int error = ::posix_spawn(&pid, program.c_str(), nullptr, nullptr, arguments.data(), environ))
    throw TrialError("cannot start {}: {}", program.string(), std::strerror(error));
  // Ctrl-C is for the debugger.
  std::signal(SIGINT, SIG_IGN);
  int status = 0;
  return ::waitpid(pid, &status, 0) == pid && status == 0 ? Exit::ok : Exit::cannot_say;
}

}  // namespace

Exit debug_worker(const ImplOptions& options, const std::string& requests) {
  if (!std::filesystem::is_regular_file(requests))
    throw InputError("{} is not a file. `pqtrial explain BUNDLE ID --out DIR` writes one for a crash or a hang",
                     requests);
  if (options.specs.size() != 1) throw InputError("name one library with --impl");
  const std::optional<Path> gdb = find_program("gdb");
  if (!gdb) throw TrialError("gdb is not on the PATH. Install it");
  const Resolved resolved = std::move(resolve_all(options).front());

  // The variables are for the worker alone, and their values stay out of gdb's command line.
  std::string wrapper = "set exec-wrapper env";
  int number = 0;
  for (const auto& [name, value] : resolved.launch.environment) {
    const std::string carrier = fmt::format("PQTRIAL_VALUE_{}", ++number);
    ::setenv(carrier.c_str(), value.c_str(), 1);
    wrapper += fmt::format(" {}=\"${}\"", shell_quoted(name), carrier);
  }
  // gdb gives both lines to $SHELL, which need not be a POSIX shell.
  ::setenv("SHELL", "/bin/sh", 1);
  const std::vector<std::string>& command = resolved.launch.command;
  const std::string run =
      fmt::format("run {} < {} > /dev/null", joined(mapped(std::span(command).subspan(1), shell_quoted), " "),
                  shell_quoted(requests));
  return run_on_terminal(*gdb, {"gdb", "-q", "-ex", wrapper, "-ex", run, "-ex", "backtrace", "--args", command[0]});
}

}  // namespace pqtrial
