// An implementation's worker, kept going: when its process dies, the guilty request is found and the rest are answered.
//
// A reply too many or too few gives each later request another's answer. Where replies repeat their request's id, that
// shows at once. Where they do not, only counting them to the end of the output shows it, which costs the process.
#pragma once

#include <atomic>
#include <mutex>

#include "engine/connection.hpp"

namespace pqtrial {

// What all the workers of one implementation have learnt. It ends the share of one that never answers.
class Health {
 public:
  void answered(std::span<const Job> jobs);
  void died(const Job& job, const Death& death);
  // The death to record in place of sending the job, if no such request has ever been answered and many have killed.
  [[nodiscard]] std::optional<Death> gives_up_on(const Job& job) const;
  // Whether the job is of a kind that has never been answered, on an implementation that has hung before.
  [[nodiscard]] bool expects_hang(const Job& job) const;
  [[nodiscard]] bool is_clean() const;
  // Tracing a reply too many or too few takes many processes. After a few, this throws a TrialError.
  void lost_step(const Job& job, const Death& death);

  // Its workers fail or stay on at the end of their input, so that says nothing about their last request.
  std::atomic<bool> ends_badly = false;

 private:
  using Kind = std::tuple<const ParameterSet*, Op, bool>;  // the last: in a session
  static Kind kind_of(const Job& job) { return {&job.set(), job.step->call.op, job.step->call.session > 0}; }

  mutable std::mutex mutex_;
  std::set<Kind> answered_;
  std::map<Kind, int> strikes_;
  std::map<Kind, Death> abandoned_;
  bool has_hung_ = false;
  int lost_steps_ = 0;
};

// Outside signals are borne this many times in a row. Past that it is likely the kernel's answer to the request itself.
inline constexpr int kPatience = 10;

// A death that no single request, or no case with sessions, reproduced.
struct Incident {
  Job first_unanswered;
  Death death;
};

class Worker {
 public:
  // Starts the process, without waiting for it.
  Worker(Launch launch, const Limits& limits, std::shared_ptr<Health> health);

  // The hello. Throws a TrialError if there is none.
  [[nodiscard]] Identity identify();

  // None of this worker's replies in the group can be trusted. Run the group again: until `end_group`, the worker
  // counts the replies of every batch, and gives an error to each request that it finds guilty.
  struct LostStep : std::exception {
    explicit LostStep(Impl of) : impl(of) {}
    Impl impl;
  };
  // Gives every job its reply, or throws LostStep.
  void answer(std::span<const Job> jobs, std::vector<Incident>& incidents);
  // Counts those of the group's replies that no id vouches for, and throws LostStep if the count is wrong.
  void count_replies();
  // For a group that runs again.
  void forget_replies();
  void end_group(std::vector<Incident>& incidents);

  // Answers a job that is in a session, or that comes while one is open. If the process dies its sessions are lost, so
  // trying again is left to the caller.
  [[nodiscard]] std::optional<Death> answer_once(const Job& job);
  [[nodiscard]] bool has_open_session() const { return !sessions_.empty(); }
  // If the process dies of that, the result names the session's last job.
  std::optional<Incident> end_sessions();
  // Gives up the process, with its sessions. The next request starts another.
  void disconnect();
  // For a death that the caller has confirmed.
  void blame(const Job& job, const Death& death);

 private:
  std::variant<Identity, Death> connect();
  // Empty if it has a process that is ready for requests.
  std::optional<Death> make_ready(Impl impl);
  Connection::Attempt attempt(std::span<const Job> jobs);
  // On a process that ends with these jobs.
  Connection::Attempt counted_attempt(std::span<const Job> jobs);
  // Ends the process. Empty if it was in step. One that fails or stays on may have been a request behind.
  std::optional<Death> close(const Job& last);
  [[noreturn]] void lose_step(const Job& near, const Death& death);
  // True if one of the jobs failed by itself.
  bool answer_counted(std::span<const Job> jobs, std::vector<Incident>& incidents);
  // True if the job killed a worker by itself.
  bool answer_alone(const Job& job);

  Launch launch_;
  Limits limits_;
  std::shared_ptr<Health> health_;
  std::optional<Connection> connection_;
  bool greeted_ = false;
  // The group's jobs whose replies no id vouches for: those of the process that runs, and of those that have died.
  std::vector<Job> uncounted_, orphaned_;
  std::vector<Job> sessions_;  // the latest job of each open one
  bool counting_ = false;
  std::optional<Incident> lost_step_;  // until a single request explains it
};

}  // namespace pqtrial
