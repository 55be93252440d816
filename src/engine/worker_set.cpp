#include "engine/worker_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/same_build.hpp"

namespace pqtrial {
namespace {

// A worker's words, and a breach of the protocol that quotes them, could hold the secret that a step took.
void withhold_words(Reply& reply) {
  const bool from_worker = reply.status <= Status::error && !reply.reason.empty();
  if (from_worker) reply.reason = "its words are withheld, because the step took a secret";
  if (!reply.changed.empty() && !named<Field>(reply.changed)) reply.changed = "buffer";
}

// A reply without its outputs would leave checks with nothing to fail on.
void inspect(const Job& job) {
  const Step& step = *job.step;
  Reply& reply = job.step->reply;
  if (step.took_secret) withhold_words(reply);
  if (reply.status != Status::ok) {
    // A refusal gives no result. In a session the library may still have written something, such as an alert.
    const bool may_write = reply.status == Status::refused && step.call.session > 0;
    std::erase_if(reply.outputs, [&](const Output& output) { return !may_write || output.field != Field::data; });
    return;
  }
  for (Field field : operation(step.call.op).outputs) {
    // A library without expanded keys gives the seed in their place, unless that was the input.
    if (field == Field::sk && !step.impl->can(job.set().family, Feature::key_expanded)) field = Field::seed;
    if (!reply.output(field) && !(field == Field::seed && step.call.input(field))) {
      reply = {.status = Status::error,
               .reason = fmt::format("the worker answered ok, but sent no {}", name_of(field))};
      return;
    }
  }
}

// The reply of a step that no worker will get for want of this input.
std::optional<Reply> for_want_of(const Case& c, const Value& value) {
  for (const Value& part : value.parts)
    if (auto reply = for_want_of(c, part)) return reply;
  if (!value.is_output() || c.payload_of(value)) return std::nullopt;
  const Step& source = *c.steps[value.step];
  if (source.reply.status == Status::ok) {
    return Reply{Status::unsupported, {}, fmt::format("{} gives no {}", source.impl->label, name_of(value.field))};
  }
  return source.reply.status == Status::pending ? std::nullopt : std::optional{Reply{Status::skipped}};
}

// The reply of a step that no worker will get.
std::optional<Reply> settled(const Case& c, const Step& step) {
  if (auto reason = step.impl->declines(c.set_of(step.call), step.call)) {
    return Reply{Status::unsupported, {}, *std::move(reason)};
  }
  for (const Input& input : step.call.inputs)
    if (auto reply = for_want_of(c, input.value)) return reply;
  // After a step that the library did not answer, a session is not in the state that the case assumes.
  for (const auto& earlier : c.ordered_steps()) {
    if (earlier.get() == &step) break;
    if (earlier->shares_session_with(step) && earlier->reply.status > Status::refused) return Reply{Status::skipped};
  }
  return std::nullopt;
}

// Sorts the steps that can run now into a batch for each implementation, and settles those that never will.
std::map<Impl, std::vector<Job>> next_round(const std::vector<Case>& cases) {
  std::map<Impl, std::vector<Job>> batches;
  for (const Case& c : cases) {
    for (const auto& step : std::span(c.steps).first(c.steps.size() - c.ordered_steps().size())) {
      if (step->reply.status != Status::pending) continue;
      if (auto reply = settled(c, *step)) {
        step->reply = *std::move(reply);
      } else if (std::ranges::all_of(step->call.inputs, [&](const Input& in) { return c.has(in.value); }) &&
                 !std::exchange(step->sent, true)) {
        batches[step->impl].push_back({&c, step.get()});
      }
    }
  }
  return batches;
}

void add_pending(std::vector<Step*>& pending, std::span<const std::shared_ptr<Step>> steps) {
  for (const auto& step : steps)
    if (step->reply.status == Status::pending) pending.push_back(step.get());
}

void start_over(const std::vector<Step*>& steps) {
  for (Step* step : steps) {
    step->reply = {};
    step->sent = false;
  }
}

Impl victim_of(const Incident& incident) { return incident.first_unanswered.step->impl; }

Case unexplained_death(const Incident& incident, bool run_has_secrets) {
  const Job& job = incident.first_unanswered;
  Case c(job.owner->suite, *job.owner->set, {job.step->impl}, "worker-died-near/" + job.owner->id, kStaysAlive);
  c.add(job.step->impl, {.op = job.step->call.op, .set = job.step->call.set});
  c.steps[0]->reply = {.status = incident.death.status, .reason = incident.death.reason};
  // Any earlier request to that worker may have been the one with a secret.
  if (run_has_secrets) withhold_words(c.steps[0]->reply);
  return c;
}

}  // namespace

void Pool::start(Implementation& impl, Launch launch, std::shared_ptr<const void> keep_alive) {
  Member& member = members_[&impl] = {std::move(launch), std::move(keep_alive), std::make_shared<Health>()};
  try {
    member.first = std::make_unique<Worker>(member.launch, limits_, member.health);
  } catch (const TrialError& error) {
    throw TrialError("{}: {}", impl.label, error.what());
  }
}

void Pool::identify(Implementation& impl) {
  try {
    static_cast<Identity&>(impl) = members_.at(&impl).first->identify();
    hash_build(impl);
  } catch (const std::runtime_error& error) {
    throw TrialError("{}: {}", impl.label, error.what());
  }
}

std::unique_ptr<Worker> Pool::take(Impl impl) {
  Member& member = members_.at(impl);
  if (const std::lock_guard lock(mutex_); member.first) return std::move(member.first);
  return std::make_unique<Worker>(member.launch, limits_, member.health);
}

Worker& WorkerSet::worker_of(Impl impl) {
  std::unique_ptr<Worker>& worker = workers_[impl];
  if (!worker) worker = pool_.take(impl);
  return *worker;
}

std::optional<Incident> WorkerSet::try_in_order(const Case& c, std::vector<Incident>& incidents) {
  std::optional<Incident> lost;
  for (const auto& step : c.ordered_steps()) {
    if (step->reply.status != Status::pending) continue;
    if (auto reply = lost ? Reply{Status::skipped} : settled(c, *step)) {
      step->reply = *std::move(reply);
      continue;
    }
    const Job job{&c, step.get()};
    Worker& worker = worker_of(step->impl);
    if (step->call.session == 0 && !worker.has_open_session()) {
      worker.answer({&job, 1}, incidents);
    } else if (auto death = worker.answer_once(job)) {
      lost = {job, *std::move(death)};
    }
    inspect(job);
  }
  for (const auto& [impl, worker] : workers_) {
    if (auto incident = worker->end_sessions(); !lost) lost = std::move(incident);
  }
  return lost;
}

// Only one case has sessions open at a time, so a death loses no other's. All of this one's start again: a session with
// randomness of its own answers anew, and what the others made of its old answers would not fit.
void WorkerSet::answer_in_order(const Case& c, std::vector<Incident>& incidents) {
  std::vector<Step*> steps;
  add_pending(steps, c.ordered_steps());
  if (steps.empty()) return;
  std::vector<Incident> deaths;
  while (const std::optional<Incident> lost = try_in_order(c, incidents)) {
    const auto is_same_worker = [&](const Incident& other) { return victim_of(other) == victim_of(*lost); };
    // A used worker may die of another case's damage, so a fresh one has to confirm it.
    const bool is_confirmed = !lost->death.from_outside && std::ranges::any_of(deaths, is_same_worker);
    if (is_confirmed || std::ssize(deaths) + 1 == kPatience) {
      Step& step = *lost->first_unanswered.step;
      // The last step of a session that fails to end has given its outputs, and later steps may have taken them.
      std::vector<Output> outputs = std::move(step.reply.outputs);
      worker_of(step.impl).blame(lost->first_unanswered, lost->death);
      step.reply.outputs = std::move(outputs);
      if (step.took_secret) withhold_words(step.reply);
      std::erase_if(deaths, is_same_worker);
      break;
    }
    deaths.push_back(*lost);
    // Counting replies may send their requests again, so it must come before their inputs are gone.
    for (const auto& [impl, worker] : workers_) worker->count_replies();
    for (const Incident& death : deaths) worker_of(victim_of(death)).disconnect();
    start_over(steps);
  }
  incidents.insert(incidents.end(), deaths.begin(), deaths.end());
}

std::vector<Judgement> WorkerSet::answer_and_judge(const std::vector<Case>& cases, std::vector<Incident>& incidents) {
  for (auto batches = next_round(cases); !batches.empty(); batches = next_round(cases)) {
    for (const auto& [impl, jobs] : batches) {
      worker_of(impl).answer(jobs, incidents);
      std::ranges::for_each(jobs, inspect);
    }
  }
  for (const Case& c : cases) answer_in_order(c, incidents);

  std::vector<Judgement> judgements = mapped(cases, judge);
  const auto blames = [](const Judgement& judgement) { return judgement.verdict >= Verdict::lenient; };
  // Before a library is blamed: one worker's misplaced output can fail another's step, so all are looked at.
  if (!incidents.empty() || std::ranges::any_of(judgements, blames)) {
    for (const auto& [impl, worker] : workers_) worker->count_replies();
  }
  return judgements;
}

Results WorkerSet::run(std::vector<Case> cases) {
  std::vector<Step*> steps;
  for (const Case& c : cases) add_pending(steps, c.steps);
  std::vector<Incident> incidents;
  std::vector<Judgement> judgements;
  while (true) {
    try {
      judgements = answer_and_judge(cases, incidents);
      break;
    } catch (const Worker::LostStep& lost) {
      std::erase_if(incidents, [&](const Incident& one) { return victim_of(one) == lost.impl; });
      for (const auto& [impl, worker] : workers_) {
        worker->end_sessions();
        worker->forget_replies();
      }
      start_over(steps);
    }
  }
  for (const auto& [impl, worker] : workers_) {
    require_unchanged_library(*impl);
    worker->end_group(incidents);
  }

  Results results;
  std::vector<Case> deaths;
  for (const Incident& incident : incidents) {
    if (incident.death.from_outside) {
      results.interruptions.emplace_back(victim_of(incident), first_line(incident.death.reason));
    } else {
      deaths.push_back(unexplained_death(incident, !pool_.limits().keep_errors));
    }
  }
  results.records.reserve(cases.size() + deaths.size());
  for (std::size_t i = 0; i < cases.size(); ++i)
    results.records.push_back({std::move(cases[i]), std::move(judgements[i])});
  for (Case& c : deaths) {
    Judgement judgement = judge(c);
    results.records.push_back({std::move(c), std::move(judgement)});
  }
  return results;
}

Reply WorkerSet::ask(Impl impl, const ParameterSet& set, Call call) {
  Case c("ask", set, {impl}, "", {});
  c.add(impl, std::move(call));
  // The last record is this case's, or that of a death on the way to its answer.
  return run({std::move(c)}).records.back().trial.steps[0]->reply;
}

}  // namespace pqtrial
