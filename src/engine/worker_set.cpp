#include "engine/worker_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "engine/same_build.hpp"

namespace pqtrial {
namespace {

constexpr Rule kStaysAlive{kStaysAliveId, "pqtrial: no crash or hang", "a run of requests, though none of them alone"};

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
  if (reply.status != Status::ok) return;
  for (Field field : operation(step.call.op).outputs) {
    // A library without expanded keys gives the seed in their place, unless that was the input.
    if (field == Field::sk && !step.impl->can(job.owner->set->family, Feature::key_expanded)) field = Field::seed;
    if (!reply.output(field) && !(field == Field::seed && step.call.input(field))) {
      reply = {.status = Status::error,
               .reason = fmt::format("the worker answered ok, but sent no {}", name_of(field))};
      return;
    }
  }
}

// The reply of a step that no worker will get.
std::optional<Reply> settled(const Case& c, const Step& step) {
  if (auto reason = step.impl->declines(*c.set, step.call)) return Reply{Status::unsupported, {}, *std::move(reason)};
  for (const auto& [field, value] : step.call.inputs) {
    if (!value.is_output() || c.payload_of(value)) continue;
    const Step& source = *c.steps[value.step];
    if (source.reply.status == Status::ok) {
      return Reply{Status::unsupported, {}, fmt::format("{} gives no {}", source.impl->label, name_of(value.field))};
    }
    if (source.reply.status != Status::pending) return Reply{Status::skipped};
  }
  return std::nullopt;
}

// Sorts the steps that can run now into a batch for each implementation, and settles those that never will.
std::map<Impl, std::vector<Job>> next_round(const std::vector<Case>& cases) {
  std::map<Impl, std::vector<Job>> batches;
  for (const Case& c : cases) {
    for (const auto& step : c.steps) {
      if (step->reply.status != Status::pending) continue;
      if (auto reply = settled(c, *step)) {
        step->reply = *std::move(reply);
      } else if (std::ranges::all_of(step->call.inputs, [&](const Input& in) { return c.payload_of(in.value); }) &&
                 !std::exchange(step->sent, true)) {
        batches[step->impl].push_back({&c, step.get()});
      }
    }
  }
  return batches;
}

std::vector<Step*> pending_steps(const std::vector<Case>& cases) {
  std::vector<Step*> steps;
  for (const Case& c : cases) {
    for (const auto& step : c.steps) {
      if (step->reply.status == Status::pending) steps.push_back(step.get());
    }
  }
  return steps;
}

Case unexplained_death(const Incident& incident, bool run_has_secrets) {
  const auto& [owner, step] = incident.first_unanswered;
  Case c(owner->suite, *owner->set, {step->impl}, "worker-died-near/" + owner->id, kStaysAlive);
  c.add(step->impl, {step->call.op});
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
    throw TrialError(fmt::format("{}: {}", impl.label, error.what()));
  }
}

void Pool::identify(Implementation& impl) {
  try {
    static_cast<Identity&>(impl) = members_.at(&impl).first->identify();
    hash_build(impl);
  } catch (const std::runtime_error& error) {
    throw TrialError(fmt::format("{}: {}", impl.label, error.what()));
  }
}

std::unique_ptr<Worker> Pool::take(Impl impl) {
  Member& member = members_.at(impl);
  if (const std::lock_guard lock(mutex_); member.first) return std::move(member.first);
  return std::make_unique<Worker>(member.launch, limits_, member.health);
}

std::vector<Judgement> WorkerSet::answer_and_judge(const std::vector<Case>& cases, std::vector<Incident>& incidents) {
  for (auto batches = next_round(cases); !batches.empty(); batches = next_round(cases)) {
    for (const auto& [impl, jobs] : batches) {
      std::unique_ptr<Worker>& worker = workers_[impl];
      if (!worker) worker = pool_.take(impl);
      worker->answer(jobs, incidents);
      std::ranges::for_each(jobs, inspect);
    }
  }

  std::vector<Judgement> judgements;
  judgements.reserve(cases.size());
  bool in_doubt = !incidents.empty();
  for (const Case& c : cases) {
    judgements.push_back(judge(c));
    in_doubt = in_doubt || judgements.back().verdict >= Verdict::lenient;
  }
  // Before a library is blamed: one worker's misplaced output can fail another's step, so all are looked at.
  if (in_doubt) {
    for (const auto& [impl, worker] : workers_) worker->count_replies();
  }
  return judgements;
}

Results WorkerSet::run(std::vector<Case> cases) {
  const std::vector<Step*> steps = pending_steps(cases);
  std::vector<Incident> incidents;
  std::vector<Judgement> judgements;
  while (true) {
    try {
      judgements = answer_and_judge(cases, incidents);
      break;
    } catch (const Worker::LostStep& lost) {
      std::erase_if(incidents, [&](const Incident& one) { return one.first_unanswered.step->impl == lost.impl; });
      for (const auto& [impl, worker] : workers_) worker->forget_replies();
      for (Step* step : steps) {
        step->reply = {};
        step->sent = false;
      }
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
      results.interruptions.emplace_back(incident.first_unanswered.step->impl, incident.death.reason);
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
