// Child processes. None outlives its object, or the thread that started it.
#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "base/file.hpp"

namespace pqtrial {

struct Launch {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;  // on top of this process's
  Path folder;                                     // empty: this process's
};

struct Ending {
  int status = 0;
  int signal = 0;

  [[nodiscard]] bool succeeded() const { return status == 0 && signal == 0; }
  // By a signal that someone sends, as opposed to one that a fault raises. A JVM, a shell and a container's runtime
  // turn signal n into the status 128 + n, so that counts too.
  [[nodiscard]] bool came_from_outside() const;
  [[nodiscard]] std::string describe() const;
};

// A child with pipes for its three standard streams, in a process group of its own.
class Process {
 public:
  // Throws a TrialError if the program cannot be started.
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Sends what fits of `input`, waits up to `patience` for something to happen, and appends what the child wrote to
  // `output` and `errors`. False once its output has ended.
  bool pump(std::string_view& input, std::string& output, std::string& errors, std::chrono::milliseconds patience);
  void close_input() { input_ = Descriptor(); }
  [[nodiscard]] std::uint64_t resident_bytes() const;
  // Waits up to `patience` for the child to end, then kills its whole group. Empty if it had not ended by itself.
  std::optional<Ending> finish(std::chrono::milliseconds patience);

 private:
  int pid_ = -1;
  Descriptor input_, output_, errors_;
};

struct Finished {
  Ending ending;
  std::string output, errors;
};

// Runs a program to its end, with no input. `watch` sees the output so far as it grows, and at least once a second.
[[nodiscard]] Finished run_to_end(const Launch& launch, const std::function<void(std::string_view)>& watch = {});

}  // namespace pqtrial
