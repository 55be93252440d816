// Runs cases on workers. A Pool knows how to start each implementation; a WorkerSet is one thread's set of its workers.
#pragma once

#include "engine/worker.hpp"
#include "model/judge.hpp"

namespace pqtrial {

class Pool {
 public:
  explicit Pool(const Limits& limits) : limits_(limits) {}

  // Starts the implementation's first worker without waiting, so that several start side by side.
  void start(Implementation& impl, Launch launch, std::shared_ptr<const void> keep_alive = {});
  // Fills in the implementation's identity from that worker's hello, with the hashes of its files. Throws a TrialError
  // if it is unavailable.
  void identify(Implementation& impl);

  // For an implementation that another pool has identified. Nothing starts yet.
  void add(Impl impl, Launch launch) { members_[impl] = {std::move(launch), {}, std::make_shared<Health>()}; }

  [[nodiscard]] const Launch& launch_of(Impl impl) const { return members_.at(impl).launch; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  // The first worker, or a new one. It must end before the thread that took it does.
  [[nodiscard]] std::unique_ptr<Worker> take(Impl impl);

 private:
  struct Member {
    Launch launch;
    std::shared_ptr<const void> keep_alive;
    std::shared_ptr<Health> health;
    std::unique_ptr<Worker> first;
  };
  Limits limits_;
  std::mutex mutex_;
  std::map<Impl, Member> members_;
};

struct Results {
  // One for each case, in order; then one for each death that no request reproduced and no outside signal explains.
  std::vector<Record> records;
  // The others: which implementation, and what happened.
  std::vector<std::pair<Impl, std::string>> interruptions;
};

// Its workers start on first use and end with it.
class WorkerSet {
 public:
  explicit WorkerSet(Pool& pool) : pool_(pool) {}

  [[nodiscard]] Results run(std::vector<Case> cases);
  // One call whose inputs are no step's outputs.
  [[nodiscard]] Reply ask(Impl impl, const ParameterSet& set, Call call);

 private:
  Worker& worker_of(Impl impl);
  // These three throw Worker::LostStep. The first gives the death that lost a session, if there was one.
  std::optional<Incident> try_in_order(const Case& c, std::vector<Incident>& incidents);
  void answer_in_order(const Case& c, std::vector<Incident>& incidents);
  std::vector<Judgement> answer_and_judge(const std::vector<Case>& cases, std::vector<Incident>& incidents);

  Pool& pool_;
  std::map<Impl, std::unique_ptr<Worker>> workers_;
};

}  // namespace pqtrial
