// `acvp check`: a response stands in for a worker, and the reference gives the expected results.
#include <fmt/core.h>

#include <algorithm>

#include "acvp/commands.hpp"
#include "acvp/evidence.hpp"
#include "acvp/pairing.hpp"
#include "base/text.hpp"
#include "formats/acvp/answers.hpp"
#include "formats/vectors/plausible.hpp"
#include "suites/vectors/given.hpp"

namespace pqtrial::acvp {
namespace {

constexpr std::size_t kMaxNamedStrays = 3;

// With no bytes to compare.
Vector only_to_be_accepted(Vector vector) {
  for (const Field field : outputs_of(vector.task)) vector[field] = nullptr;
  vector.validity = Validity::valid;
  // A module that was to make its own key may have given none.
  if (!vector[Field::pk]) vector[Field::pk] = blob(Bytes());
  return vector;
}

Vector expected_for(const GivenAnswer& given) {
  const Vector& vector = given.vector;
  const bool is_computed = !outputs_of(vector.task).empty();
  if (vector.is_randomised || (is_computed && !given.fault.empty())) return only_to_be_accepted(vector);
  // To sign anew would take seconds.
  const bool is_slow_signing = vector.task == Task::sign && vector.set->is_slow();
  return is_slow_signing && reference_agrees(vector) ? vector : solved(vector);
}

// The public key to verify with, or the private key to decapsulate with. Null if the prompt has no sound one.
Blob key_to_check_with(const Vector& v) {
  const ParameterSet& set = *v.set;
  if (v.task == Task::encaps) {
    const bool fits = v[Field::sk] && reference::check_pairwise(set, *v[Field::sk]) &&
                      reference::public_key(set, *v[Field::sk]) == *v[Field::pk];
    return fits ? v[Field::sk] : nullptr;
  }
  if (v[Field::seed]) return blob(reference::keygen(set, *v[Field::seed])->pk);
  if (!v[Field::sk]) return v[Field::pk];
  const bool is_sound = set.is_slow() || reference::check_sk(set, *v[Field::sk]);
  return is_sound ? blob(reference::public_key(set, *v[Field::sk])) : nullptr;
}

// The reference verifies or decapsulates what the module made.
Case with_use(Case c, const Vector& vector, Impl checker) {
  const Blob key = key_to_check_with(vector);
  if (!key) {
    return left_open(std::move(c),
                     "the answer is randomised, and the prompt has no sound private key to check it with");
  }
  const StepRef made{0};
  if (vector.task == Task::encaps) {
    const StepRef got = c.accept(checker, call::decaps({Field::sk, literal(*key)}, made[Field::ct]));
    c.expect_equal(made[Field::ss], got[Field::ss], Verdict::vector_mismatch);
    return c;
  }
  Call verify = c.steps[0]->call;
  verify.op = Op::verify;
  std::erase_if(verify.inputs, [](const Input& input) { return input.field <= Field::sk; });
  verify.inputs.push_back({Field::pk, literal(*key)});
  verify.inputs.push_back({Field::sig, made[Field::sig]});
  c.accept(checker, std::move(verify));
  return c;
}

Case graded_case(const Batch& batch, const GivenAnswer& given, Impl module, Impl checker) {
  const Vector expected = expected_for(given);
  Case c = batch.case_for(expected, module);
  if (expected.validity == Validity::invalid && !outputs_of(expected.task).empty())
    return left_open(std::move(c), "the prompt's key is invalid, so the case has no answer");
  // A library may turn down a weak prehash, or leave a check to its caller. A module has registered for what it is
  // asked, and must answer.
  for (Check& check : c.checks) {
    if (is_failure(check.otherwise)) continue;
    check.otherwise = check.kind == Check::Kind::accepted ? Verdict::rejected_valid : Verdict::accepted_invalid;
    check.why = {};
  }
  if (!given.fault.empty()) {
    c.steps[0]->reply = {.status = Status::unsupported, .reason = given.fault};
    return c;
  }
  c.steps[0]->reply = reply_in(given.vector);
  return expected.is_randomised ? with_use(std::move(c), expected, checker) : c;
}

struct AnsweredSet {
  VectorSet questions;
  std::vector<GivenAnswer> answers;
};

AnsweredSet read_pair(const SetInFile& prompt, const std::optional<SetInFile>& response, Schedule& schedule) {
  Questions questions = read_questions(prompt.json);
  for (const std::string& fault : questions.faults)
    schedule.omit("{} is not graded in full: {}.", prompt.name(), fault);
  GivenAnswers given;
  if (response) {
    given =
        within([&] { return response->file->entry.place; }, [&] { return read_answers(questions, response->json); });
  } else {
    given.answers = mapped(questions.set.vectors, [](const Vector& question) {
      return GivenAnswer{question, "there is no response to this vector set"};
    });
  }
  if (!given.strays.empty()) {
    schedule.omit("{} has {} to no case of the prompt: {}.", response->name(), counted(given.strays.size(), "answer"),
                  joined(abridged(given.strays, kMaxNamedStrays), "; "));
  }
  questions.set.file = valid_utf8((response ? *response : prompt).file->entry.name);
  return {std::move(questions.set), std::move(given.answers)};
}

bool has_randomised(const AnsweredSet& set) {
  return std::ranges::any_of(set.questions.vectors, &Vector::is_randomised);
}

}  // namespace

Exit check_response(CheckOptions options) {
  Plan plan = plan_for(kAcvpCheck, options);
  plan.options = {{"prompt", valid_utf8(options.prompt)}, {"response", valid_utf8(options.response)}};
  const std::deque<JsonFile> prompts = read_prompts(options.prompt);
  const std::deque<JsonFile> responses = read_responses(options.response);
  const Pairing pairing = pair_up(prompts, responses);

  Schedule schedule{.inputs = hashes_of(prompts)};
  const auto sets =
      mapped(pairing.prompts, [&](const auto& pair) { return read_pair(pair.first, pair.second, schedule); });
  for (const SetInFile& set : pairing.unasked)
    schedule.omit("{} is not graded: it has no prompt, or another response answers that.", set.name());
  const std::vector<Batch> batches = batches_of(mapped(sets, [](const AnsweredSet& set) { return &set.questions; }));
  add_sets(plan, batches);

  Implementation& module = plan.implementations.emplace_back(answers_in_a_file("response"));
  module.library = "ACVP response";
  module.files = hashes_of(responses);
  module.sets = {plan.sets.begin(), plan.sets.end()};
  Pool pool(options.limits());
  const Impl checker = std::ranges::any_of(sets, has_randomised) ? start_partner(plan, pool) : nullptr;

  auto set = sets.begin();
  for (const Batch& batch : batches) {
    while (&set->questions != batch.source) ++set;
    const auto build = [&, answers = std::span(set->answers).subspan(batch.first, batch.count)] {
      return mapped(answers, [&](const GivenAnswer& given) { return graded_case(batch, given, &module, checker); });
    };
    const Vector& first = batch.vectors()[0];
    schedule.groups.push_back({batch.id(), batch.count * cost_of(*first.set, op_of(first.task)), build});
  }
  return conclude(plan, execute(plan, pool, std::move(schedule), options), options);
}

}  // namespace pqtrial::acvp
