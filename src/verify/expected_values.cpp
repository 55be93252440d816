// A bundle can agree with itself and still expect the wrong answers. These checks hold it against outside sources.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "evidence/encoding.hpp"
#include "findings/grading.hpp"
#include "model/selection.hpp"
#include "suites/catalogue.hpp"
#include "suites/rules.hpp"
#include "suites/suite.hpp"
#include "verify/audit.hpp"

namespace pqtrial {
namespace {

// Records that are run together, and so share equal steps.
constexpr std::size_t kBatch = 2000;

std::shared_ptr<Step> unanswered(const Step& step, Impl impl) { return std::make_shared<Step>(Step{impl, step.call}); }

// What a case asks and expects, in the evidence's own words, without its replies and names.
std::string question_of(const Case& c) {
  Record bare;
  bare.trial.set = c.set;
  bare.trial.checks = c.checks;
  for (Check& check : bare.trial.checks) check.why = {};
  for (const auto& step : c.steps) bare.trial.steps.push_back(unanswered(*step, step->impl));
  std::string text;
  std::vector<const Payload*> payloads;
  append_record(text, bare, payloads);
  return text;
}

bool suits_reference(const Case& c) {
  const auto is_odd = [](Impl impl) { return !impl->variant.empty() || impl->role == Implementation::Role::recorded; };
  const auto is_special = [](const auto& step) {
    const bool has_unknown_key = step->call.op == Op::sign && step->call.input(Field::pk);
    return step->took_secret || step->call.repeat.count > 0 || has_unknown_key;
  };
  const auto is_withheld = [&](const Check& check) { return c.is_secret(check.actual) || c.is_secret(check.expected); };
  return c.set->has_reference() && std::ranges::none_of(c.impls, is_odd) && std::ranges::none_of(c.steps, is_special) &&
         std::ranges::none_of(c.checks, is_withheld);
}

// Whether the case demands the reference's very bytes of this call.
bool has_exact_answer(const Case& c, const Call& call) {
  const bool is_fixed = call.op == Op::decaps || call.deterministic || call.input(Field::m) || call.input(Field::rnd) ||
                        (call.op == Op::keygen && call.input(Field::seed));
  return is_fixed && (suite_named(c.suite).reads_vectors || suite_named(c.suite).builds_on_ordinary) &&
         std::ranges::none_of(call.inputs, [](const Input& input) { return input.value.last_step() >= 0; });
}

bool has_like_outputs(const Reply& own, const Reply& stored) {
  return std::ranges::all_of(stored.outputs, [&](const Output& output) {
    const Output* other = own.output(output.field);
    return !other || same(other->payload->bytes(), output.payload->bytes());
  });
}

bool has_status_check(const Case& c, int step) {
  return std::ranges::any_of(
      c.checks, [&](const Check& check) { return check.step == step && check.kind != Check::Kind::at_most; });
}

// Whether a check or another step takes one of the step's outputs.
bool is_used(const Case& c, int step) {
  const auto uses = [&](const Value& value) {
    return value.any_source([&](const Value& source) { return source.step == step; });
  };
  const auto compares = [&](const Check& check) { return uses(check.actual) || uses(check.expected); };
  const auto takes = [&](const auto& other) {
    return std::ranges::any_of(other->call.inputs, [&](const Input& input) { return uses(input.value); });
  };
  return std::ranges::any_of(c.checks, compares) || std::ranges::any_of(c.steps, takes);
}

// What the library answered in a record that no check decided.
struct StoredAnswers {
  std::vector<Reply> replies;  // none for any other record, or where a step is no more than a second opinion
  bool all_ran = false;

  explicit StoredAnswers(const Record& record) {
    const auto& [c, judgement] = record;
    if (is_failure(judgement.verdict) || judgement.check >= 0 || c.rule == rules::kFreshRandomness) return;
    for (const auto& step : c.steps) replies.push_back(step->reply);
    all_ran = judgement.step < 0;
  }

  // A check that was taken out, or moved to another step, leaves its step's answer behind.
  [[nodiscard]] std::optional<int> unchecked_difference(const Case& on_reference) const {
    for (int i = 0; i < std::ssize(replies); ++i) {
      const Step& own = *on_reference.steps[i];
      const Reply& stored = replies[i];
      if (stored.status > Status::refused || own.reply.status > Status::refused) continue;
      if (stored.status != own.reply.status && !has_status_check(on_reference, i)) return i;
      // Of a step that only prepares for another, some outputs may go unchecked.
      const bool is_result = all_ran && (i + 1 == std::ssize(replies) || !is_used(on_reference, i));
      if (is_result && has_exact_answer(on_reference, own.call) && !has_like_outputs(own.reply, stored)) return i;
    }
    return std::nullopt;
  }
};

class Retrial {
 public:
  Retrial(Pool& pool, Impl reference, Audit& audit) : workers_(pool), reference_(reference), audit_(audit) {}

  // Thousands of cases may start by making one signature. Steps that are equal so far become one again, up to the
  // first session.
  void add(Record record) {
    answers_.emplace_back(record);
    Case& c = record.trial;
    Case start;
    start.set = c.set;
    // The reference stands for every implementation, so two sessions of one number must get two.
    std::map<std::pair<Impl, std::uint64_t>, std::uint64_t> sessions;
    for (auto& step : c.steps) {
      const Impl impl = step->impl;
      step = start.steps.emplace_back(unanswered(*step, reference_));
      std::uint64_t& session = step->call.session;
      if (session > 0) session = sessions.try_emplace({impl, session}, sessions.size() + 1).first->second;
      if (sessions.empty()) step = steps_.try_emplace(sha256(as_bytes(question_of(start))), step).first->second;
    }
    cases_.push_back(std::move(c));
    if (cases_.size() == kBatch) run();
  }

  void run() {
    steps_.clear();
    const std::vector<StoredAnswers> answers = std::exchange(answers_, {});
    auto stored = answers.begin();
    for (const auto& [c, judgement] : workers_.run(std::exchange(cases_, {})).records) {
      const auto step = stored == answers.end() ? std::nullopt : (stored++)->unchecked_difference(c);
      // The reference may decline a crafted key, but needs no excuse for a wrong value or for taking bad input.
      const auto failed = judgement.check < 0 ? std::nullopt : std::optional{c.checks[judgement.check].kind};
      if (is_failure(judgement.verdict) || failed == Check::Kind::equals || failed == Check::Kind::refused) {
        audit_.add(fmt::format("{} expects another result than the reference's: {}", c.id, judgement.reason));
      } else if (step && !failed) {
        audit_.add(fmt::format("{} has another answer than the reference's in step {}, and no check that says so", c.id,
                               *step + 1));
      }
      if (judgement.verdict == Verdict::not_applicable) continue;
      ++confirmed;
      for (const Impl impl : c.impls) confirmed_labels.insert(impl->label);
    }
  }

  std::uint64_t confirmed = 0;
  std::set<std::string> confirmed_labels;

 private:
  WorkerSet workers_;
  Impl reference_;
  Audit& audit_;
  std::vector<Case> cases_;
  std::vector<StoredAnswers> answers_;  // one for each case
  std::map<Digest, std::shared_ptr<Step>> steps_;
};

// The hash of each case's question, by its id. Of a shard, only its own groups.
std::map<std::string, Digest> questions_of(const Bundle& bundle, const Schedule& schedule) {
  const Plan& plan = bundle.plan();
  std::set<std::string> held;
  bundle.for_each_group([&](const GroupEntry& group) { held.insert(group.id); });
  std::map<std::string, Digest> questions;
  for (const Group& group : schedule.groups) {
    if (plan.shard.count > 1 && !held.contains(group.id)) continue;
    for (const Case& c : group.build()) {
      if (is_selected(plan, c.id)) questions.emplace(c.id, sha256(as_bytes(question_of(c))));
    }
  }
  return questions;
}

}  // namespace

std::string check_against_vectors(const Path& folder, const std::vector<std::string>& paths, Audit& audit) {
  JsonDocument document;
  Plan plan = read_plan(document.parse_padded(Bundle(folder).file(kPlanFile)->text()));
  if (is_of_acvp(plan))
    throw InputError("--vectors: `{}` takes its expected results from the reference. Use --reference", plan.command);
  plan.vector_paths = paths;
  Schedule schedule;
  vectors_groups(plan, schedule);
  const std::uint64_t earlier = audit.problem_count;
  if (plan.inputs.empty() || plan.command == "replay") audit.add("the run read no vector file");
  for (const HashedFile& input : plan.inputs) {
    if (std::ranges::find(schedule.inputs, input.sha256, &HashedFile::sha256) != schedule.inputs.end()) continue;
    audit.add(fmt::format("the run read {}, and no file that --vectors names has its SHA-256", input.path));
  }
  if (audit.problem_count > earlier) return {};

  const Bundle bundle(folder, plan);
  std::map<std::string, Digest> questions = questions_of(bundle, schedule);
  std::uint64_t same = 0;
  bundle.for_each_record([&](const Record& record) {
    const Case& c = record.trial;
    if (!suite_named(c.suite).reads_vectors) return;
    const auto question = questions.extract(c.id);
    if (question && question.mapped() == sha256(as_bytes(question_of(c)))) {
      ++same;
    } else if (question || !c.checks.empty()) {
      audit.add(c.id + " does not have the inputs and expected values of the vector files");
    }
  });
  if (plan.keep_all && !questions.empty()) {
    audit.add(fmt::format("it lacks {} that the vector files give, such as {}", counted(questions.size(), "case"),
                          questions.begin()->first));
  }
  if (audit.problem_count > earlier && plan.tool_sha256 != to_hex(sha256_of_file(program_path()))) {
    audit.add(
        fmt::format("another build of pqtrial ({}) made it, and may word its cases differently: check with that one",
                    plan.tool_version));
  }
  return fmt::format("The vector files have the recorded hashes, and give the inputs and expected values of {}.",
                     counted(same, "record"));
}

std::string check_against_reference(const Bundle& bundle, Pool& pool, Impl reference, Audit& audit) {
  Retrial retrial(pool, reference, audit);
  bundle.for_each_record([&](Record&& record) {
    if (const auto verdict = hidden_verdict(record)) {
      audit.add(fmt::format(
          "{} is recorded as {}, but pqtrial gives no such \"else\" to the check that does not hold: it is {}",
          record.trial.id, name_of(record.judgement.verdict), name_of(*verdict)));
    }
    // The record of a worker's unexplained death has no call to make again.
    const bool is_death = record.trial.rule == kStaysAlive && is_failure(record.judgement.verdict);
    if (!is_death && suits_reference(record.trial)) retrial.add(std::move(record));
  });
  retrial.run();
  std::vector<std::string> unconfirmed;
  bool confirms_any = false;
  for (const Implementation& impl : bundle.plan().implementations) {
    if (impl.role != Implementation::Role::subject) continue;
    const bool is_confirmed = retrial.confirmed_labels.contains(impl.label);
    confirms_any = confirms_any || is_confirmed;
    if (!is_confirmed) unconfirmed.push_back(impl.label);
  }
  if (!confirms_any && audit.problem_count == 0) {
    throw TrialError(
        "--reference shows nothing about {}: the bundle has no record of it that the reference can answer. It does not "
        "run variants, secrets, repeated calls or replayed artifacts. Leave out --reference to check the rest",
        joined(unconfirmed));
  }
  return fmt::format("The reference gives the expected results of {}, and cannot answer the other {}.{}",
                     counted(retrial.confirmed, "record"), with_commas(bundle.manifest().records - retrial.confirmed),
                     unconfirmed.empty() ? "" : fmt::format(" It shows nothing about {}.", joined(unconfirmed)));
}

}  // namespace pqtrial
