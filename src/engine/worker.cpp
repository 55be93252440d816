#include "engine/worker.hpp"

#include <fmt/core.h>

#include <deque>

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/same_build.hpp"
#include "model/judge.hpp"

namespace pqtrial {
namespace {

// A kind of request is given up after 24 crashes or 3 hangs, and all kinds after 3 of them, if none was ever answered.
constexpr int kMaxStrikes = 24;
constexpr int kStrikesForHang = 8;
constexpr std::size_t kMaxAbandonedKinds = 3;
constexpr double kHaste = 5;
// For a worker that may well stay on after the end of its input.
constexpr double kHasteToClose = 50;
constexpr int kMaxLostSteps = 10;

void record(const Job& job, const Death& death) { job.step->reply = {.status = death.status, .reason = death.reason}; }

}  // namespace

void Health::answered(std::span<const Job> jobs) {
  const std::lock_guard lock(mutex_);
  for (const Job& job : jobs) answered_.insert(kind_of(job));
}

void Health::died(const Job& job, const Death& death) {
  const std::lock_guard lock(mutex_);
  const Kind kind = kind_of(job);
  const bool hung = death.status == Status::timeout;
  has_hung_ = has_hung_ || hung;
  strikes_[kind] += hung ? kStrikesForHang : 1;
  if (strikes_[kind] >= kMaxStrikes) abandoned_.emplace(kind, death);
}

std::optional<Death> Health::gives_up_on(const Job& job) const {
  const std::lock_guard lock(mutex_);
  const Kind kind = kind_of(job);
  const bool hopeless = answered_.empty() && abandoned_.size() >= kMaxAbandonedKinds;
  const auto cause = hopeless ? abandoned_.begin() : abandoned_.find(kind);
  if (cause == abandoned_.end() || answered_.contains(kind)) return std::nullopt;
  return Death{cause->second.status,
               "not sent, because on every such request so far " + first_line(cause->second.reason)};
}

bool Health::expects_hang(const Job& job) const {
  const std::lock_guard lock(mutex_);
  return has_hung_ && !answered_.contains(kind_of(job));
}

bool Health::is_clean() const {
  const std::lock_guard lock(mutex_);
  return strikes_.empty();
}

void Health::lost_step(const Job& job, const Death& death) {
  const std::lock_guard lock(mutex_);
  if (++lost_steps_ < kMaxLostSteps) return;
  throw TrialError(
      "{}: its adapter does not give one reply to each request, so nothing can be said of the library. That "
      "happened {} times, last on {} {}: {}. Repair the adapter",
      job.step->impl->label, kMaxLostSteps, job.set().name, name_of(job.step->call.op), first_line(death.reason));
}

Worker::Worker(Launch launch, const Limits& limits, std::shared_ptr<Health> health)
    : launch_(std::move(launch)), limits_(limits), health_(std::move(health)) {
  connection_.emplace(launch_, limits_);
}

std::variant<Identity, Death> Worker::connect() {
  for (int tries = 1;; ++tries) {
    if (!connection_) connection_.emplace(launch_, limits_);
    auto hello = connection_->greet();
    const Death* death = std::get_if<Death>(&hello);
    greeted_ = death == nullptr;
    if (death) connection_.reset();
    if (!death || !death->from_outside || tries == kPatience) return hello;
  }
}

Identity Worker::identify() {
  auto hello = connect();
  if (const Death* death = std::get_if<Death>(&hello)) throw TrialError(first_line(death->reason));
  return std::get<Identity>(std::move(hello));
}

std::optional<Death> Worker::make_ready(Impl impl) {
  if (greeted_) return std::nullopt;
  auto hello = connect();
  if (Death* death = std::get_if<Death>(&hello)) {
    require_unchanged_files(*impl, Missing::is_a_change);
    return std::move(*death);
  }
  require_same_build(*impl, std::get<Identity>(std::move(hello)));
  return std::nullopt;
}

void Worker::disconnect() {
  connection_.reset();
  greeted_ = false;
  orphaned_.insert(orphaned_.end(), uncounted_.begin(), uncounted_.end());
  uncounted_.clear();
  sessions_.clear();
}

void Worker::lose_step(const Job& near, const Death& death) {
  disconnect();
  counting_ = true;
  if (death.out_of_step) lost_step_ = {near, death};
  throw LostStep(near.step->impl);
}

Connection::Attempt Worker::attempt(std::span<const Job> jobs) {
  if (counting_) return counted_attempt(jobs);
  if (auto death = make_ready(jobs[0].step->impl)) return {0, 1, std::move(death)};
  const bool hasty = jobs.size() == 1 && health_->expects_hang(jobs[0]);
  Connection::Attempt result = connection_->exchange(jobs, hasty ? kHaste : 1);
  if (result.death && result.death->out_of_step) lose_step(jobs[0], *result.death);
  const auto answered = jobs.first(result.answered);
  health_->answered(answered);
  if (connection_->is_in_step()) {
    uncounted_.clear();
  } else {
    uncounted_.insert(uncounted_.end(), answered.begin(), answered.end());
  }
  if (result.death) {
    disconnect();
    require_unchanged_files(*jobs[0].step->impl, Missing::is_allowed);
  }
  return result;
}

std::optional<Death> Worker::close(const Job& last) {
  const std::optional<Death> death = connection_->close(last, health_->ends_badly ? kHasteToClose : 1);
  disconnect();
  return death && (death->out_of_step || !health_->ends_badly) ? death : std::nullopt;
}

Connection::Attempt Worker::counted_attempt(std::span<const Job> jobs) {
  if (auto death = make_ready(jobs[0].step->impl)) return {0, 1, std::move(death)};
  // With its input still open, a lone request tells a library that exits from an adapter that leaves out the reply.
  Connection::Attempt result = jobs.size() == 1 ? connection_->exchange(jobs) : connection_->exchange_last(jobs);
  if (!result.death) result.death = close(jobs.back());
  disconnect();
  if (!result.death) return result;
  require_unchanged_files(*jobs[0].step->impl, Missing::is_allowed);
  if (result.death->out_of_step) result.answered = 0;
  if (jobs.size() == 1 && result.answered == 1 && !result.death->from_outside) health_->ends_badly = true;
  return result;
}

void Worker::count_replies() {
  if (const std::vector<Job> jobs = std::exchange(uncounted_, {}); !jobs.empty()) {
    if (const auto death = close(jobs.back())) lose_step(jobs[0], *death);
  }
  // The replies of a process that died cannot be counted any more, so another one gets the same requests.
  const std::vector<Job> jobs = std::exchange(orphaned_, {});
  if (jobs.empty()) return;
  std::deque<Step> steps;
  const auto again = mapped(jobs, [&](const Job& job) { return Job{job.owner, &steps.emplace_back(*job.step)}; });
  if (const auto death = counted_attempt(again).death) lose_step(jobs[0], *death);
}

void Worker::forget_replies() {
  uncounted_.clear();
  orphaned_.clear();
}

void Worker::end_group(std::vector<Incident>& incidents) {
  forget_replies();
  counting_ = false;
  if (const auto incident = std::exchange(lost_step_, std::nullopt)) {
    health_->lost_step(incident->first_unanswered, incident->death);
    incidents.push_back(*incident);
  }
}

void Worker::blame(const Job& job, const Death& death) {
  if (death.out_of_step) health_->lost_step(job, death);
  health_->died(job, death);
  record(job, death);
}

bool Worker::answer_alone(const Job& job) {
  for (int tries = 1;; ++tries) {
    if (const auto death = health_->gives_up_on(job)) {
      record(job, *death);
      return true;
    }
    const bool fresh = !greeted_ || connection_->is_fresh();
    const Connection::Attempt result = attempt({&job, 1});
    if (result.answered == 1) return false;
    const Death& death = *result.death;
    // A used worker may die of an earlier request's damage, so a fresh one has to confirm a crash.
    const bool in_doubt = death.from_outside || (!fresh && death.status != Status::timeout);
    if (in_doubt && tries < kPatience) continue;
    if (death.out_of_step) lost_step_.reset();
    blame(job, death);
    return true;
  }
}

bool Worker::answer_counted(std::span<const Job> jobs, std::vector<Incident>& incidents) {
  if (jobs.size() == 1) return answer_alone(jobs[0]);
  const Connection::Attempt result = counted_attempt(jobs);
  if (!result.death) return false;
  const bool in_first_half = answer_counted(jobs.first(jobs.size() / 2), incidents);
  const bool in_second_half = answer_counted(jobs.subspan(jobs.size() / 2), incidents);
  if (in_first_half || in_second_half) return true;
  if (!result.death->out_of_step && result.answered < jobs.size())
    incidents.push_back({jobs[result.answered], *result.death});
  return false;
}

void Worker::answer(std::span<const Job> jobs, std::vector<Incident>& incidents) {
  if (counting_) {
    answer_counted(jobs, incidents);
    return;
  }
  while (!jobs.empty()) {
    if (!health_->is_clean() && (health_->expects_hang(jobs[0]) || health_->gives_up_on(jobs[0]))) {
      answer_alone(jobs[0]);
      jobs = jobs.subspan(1);
      continue;
    }
    const Connection::Attempt result = attempt(jobs);
    bool explained = false;
    for (std::size_t i = result.answered; i < result.sent; ++i) explained = answer_alone(jobs[i]) || explained;
    if (result.death && !explained)
      incidents.push_back({jobs[std::min(result.answered, result.sent - 1)], *result.death});
    jobs = jobs.subspan(result.sent);
  }
}

std::optional<Death> Worker::answer_once(const Job& job) {
  if (const auto death = health_->gives_up_on(job)) {
    record(job, *death);
    return std::nullopt;
  }
  if (auto death = make_ready(job.step->impl)) return death;
  std::optional<Death> death = connection_->exchange({&job, 1}, health_->expects_hang(job) ? kHaste : 1).death;
  // Replies without ids could only be counted by ending the process, and its sessions with it.
  if (!death && !connection_->is_in_step())
    death = {Status::error, "the worker has sessions, but left out a reply's id"};
  if (!death && job.ends_session && job.step->reply.status != Status::ok) {
    death = {Status::error, "the worker did not answer ok"};
  }
  if (death) {
    job.step->reply = {};
    disconnect();
    require_unchanged_files(*job.step->impl, Missing::is_allowed);
    return death;
  }
  health_->answered({&job, 1});
  std::erase_if(sessions_, [&](const Job& open) { return open.step->shares_session_with(*job.step); });
  if (job.step->call.session > 0 && !job.ends_session) sessions_.push_back(job);
  return std::nullopt;
}

std::optional<Incident> Worker::end_sessions() {
  for (const Job& last : std::exchange(sessions_, {})) {
    Step end{last.step->impl, last.step->call};
    if (std::optional<Death> death = answer_once({last.owner, &end, true})) {
      death->reason.insert(0, "at the end of the session, ");
      return Incident{last, *std::move(death)};
    }
  }
  return std::nullopt;
}

}  // namespace pqtrial
