// One worker process, from its hello to its end: pipelines requests, and watches the limits.
#pragma once

#include "base/process.hpp"
#include "engine/wire.hpp"

namespace pqtrial {

struct Limits {
  double timeout = 10;              // seconds for one request, on top of a multiple of its expected cost
  std::uint64_t memory = 4L << 30;  // resident bytes
  bool keep_errors = true;          // false where a worker's error output could hold a user's secret
};

// A step whose inputs are all at hand.
struct Job {
  const Case* owner;
  Step* step;
  bool ends_session = false;  // the request is not the step's call, but the end of its session

  [[nodiscard]] const ParameterSet& set() const { return owner->set_of(step->call); }
};

[[nodiscard]] std::uint64_t expected_micros(const Job& job);

struct Death {
  Status status;       // crash, timeout, or error for a breach of the protocol
  std::string reason;  // one line, and then any backtrace
  bool from_outside = false;
  bool out_of_step = false;  // it wrote a reply too many or too few
};

class Connection {
 public:
  Connection(const Launch& launch, const Limits& limits)
      : process_(launch), limits_(limits), mask_(launch.environment) {}

  // Waits for the hello.
  [[nodiscard]] std::variant<Identity, Death> greet();

  struct Attempt {
    std::size_t answered = 0;  // these have their replies
    std::size_t sent = 0;
    std::optional<Death> death;  // after which the connection is of no use
  };
  // `haste` divides the time limit.
  [[nodiscard]] Attempt exchange(std::span<const Job> jobs, double haste = 1);
  // The same, but the input ends after these requests, so a missing reply shows with no wait for the time limit.
  [[nodiscard]] Attempt exchange_last(std::span<const Job> jobs);
  // Ends the input, and reads to the end of the output. Empty if no reply was left over and the worker exited with
  // status 0. `last` is the latest request, on which a worker that is out of step may still be at work.
  [[nodiscard]] std::optional<Death> close(const Job& last, double haste);

  [[nodiscard]] bool is_fresh() const { return sent_ == 0; }
  // Whether the latest reply had its request's id, which shows that none before it was added or left out.
  [[nodiscard]] bool is_in_step() const { return in_step_; }

 private:
  // One round of input and output. `waited` is the time since the last reply.
  std::optional<Death> pump(std::string_view& unsent, double& waited, double allowed);
  Death died(Status status, const std::string& what, bool from_outside = false) const;
  Death out_of_step(const std::string& what) const;
  Attempt exchange(std::span<const Job> jobs, double haste, bool ends_input);
  void receive(std::span<const Job> jobs, Attempt& attempt);
  bool was_waiting_for_input();

  Process process_;
  Limits limits_;
  Mask mask_;
  std::string requests_, replies_, errors_;
  std::vector<wire::Pair> fields_;
  std::uint64_t errors_since_reply_ = 0, errors_in_exchange_ = 0;
  std::chrono::steady_clock::time_point weighed_ = std::chrono::steady_clock::now();
  std::uint64_t sent_ = 0, received_ = 0;  // a request's id is its number, from 1
  bool in_step_ = true;
  bool ended_well_ = false;  // it has exited with status 0
};

}  // namespace pqtrial
