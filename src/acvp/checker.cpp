#include "acvp/checker.hpp"

#include <fmt/core.h>

#include "base/console.hpp"
#include "formats/acvp/acvp.hpp"
#include "suites/vectors/vectors.hpp"

namespace pqtrial::acvp {
namespace {

constexpr const char* kNoKeyCheck = "has no call that checks such a key, and does not check it in use";

// To test a library, pqtrial and its adapters make up for what it lacks. A lab must not credit it with that.
std::optional<std::string> our_share(const Case& c, const Vector& vector) {
  const Step& step = *c.steps.back();
  if (step.reply.route == Route::framed) return "has no call for this interface: the adapter built M′ for it";
  if (c.steps.size() > 1) return "takes no seed as a private key";
  if (step.call.input(Field::rnd) && !vector[Field::rnd]) return "has no deterministic signing";
  return std::nullopt;
}

}  // namespace

Impl start_candidate(const ImplOptions& options, Plan& plan, Pool& pool) {
  if (options.specs.size() != 1) throw InputError("name exactly one implementation, with --impl SPEC");
  start_workers(options, plan, pool);
  const Implementation& impl = plan.implementations.front();
  if (!impl.variant.empty()) {
    throw TrialError("{} is the variant {}, which ACVP does not test", impl.label, impl.variant);
  }
  return &impl;
}

Case Checker::case_for(const Vector& vector) const { return std::move(vector_cases({}, vector, "", {impl_}).front()); }

bool Checker::passes(Case c) { return workers_.run({std::move(c)}).records.front().judgement.verdict == Verdict::pass; }

// Using a valid key counts as checking it only if a key that is wrong in just the checked respect is refused.
bool Checker::refuses_spoilt_key(const Vector& valid) {
  const auto [known, is_new] = refuses_spoilt_key_.try_emplace({valid.set, valid.task});
  if (!is_new) return known->second;
  return known->second = passes(case_for(valid.set->family->vectors->with_invalid_key(valid)));
}

// A request has both the message and its digest. A module that hashes for itself does not miss the digest.
bool Checker::needs_digest(const Vector& valid) {
  const auto [known, is_new] = needs_digest_.try_emplace({valid.set->family, valid.task, valid.hash});
  if (!is_new) return known->second;
  Case c = case_for(valid);
  c.steps.back()->call.zero_digest = true;
  return known->second = !passes(std::move(c));
}

Grade Checker::grade(const Record& record, const Vector& vector) {
  const auto& [c, judgement] = record;
  const Verdict verdict = judgement.verdict;
  if (auto share = our_share(c, vector); share && verdict < Verdict::crash)
    return {Grade::Kind::none, *std::move(share)};
  if (is_failure(verdict)) {
    return {verdict == Verdict::rejected_valid ? Grade::Kind::refused : Grade::Kind::wrong,
            fmt::format("{}: {}", name_of(verdict), judgement.reason)};
  }
  if (verdict == Verdict::lenient) return {Grade::Kind::none, kNoKeyCheck};
  if (verdict != Verdict::pass) return {Grade::Kind::none, judgement.reason};
  const Step& step = *c.steps.back();
  for (const Field field : outputs_of(vector.task)) {
    if (step.reply.output(field)) continue;
    return {Grade::Kind::none, fmt::format("gives no \"{}\"", field_name(vector.set->family, field))};
  }
  const bool is_valid = vector.validity == Validity::valid;
  const bool checks_in_use = step.call.op != op_of(vector.task);
  if (checks_in_use && is_valid && !refuses_spoilt_key(vector)) return {Grade::Kind::none, kNoKeyCheck};

  Grade right{Grade::Kind::right};
  const auto note = [&](bool applies, std::string_view what) {
    if (applies)
      right.notes.insert(fmt::format("{} {}: {}", vector.set->family->name, acvp_name_of(vector.task), what));
  };
  note(checks_in_use, "the module has no call for this check, and makes it when it uses the key");
  note(!checks_in_use && step.reply.route == Route::rng,
       "the module's random source was replaced, to give it the test's values");
  note(step.reply.route == Route::internal, "the adapter called an entry point that is not meant for users");
  note(vector.hash && is_valid && needs_digest(vector),
       "the module takes a prehash's digest, so pqtrial hashed the message");
  return right;
}

std::vector<Grade> Checker::check(std::span<const Vector> vectors) {
  auto cases = mapped(vectors, [&](const Vector& vector) { return case_for(vector); });
  return check(vectors, cases);
}

std::vector<Grade> Checker::check(std::span<const Vector> vectors, std::vector<Case>& cases) {
  const Results results = workers_.run(std::move(cases));
  cases = mapped(results.records, &Record::trial);
  auto grades = mapped(vectors, [&](const Vector& one) { return grade(results.records[&one - vectors.data()], one); });
  // A further record is of a worker that died, though no single request does that.
  if (results.records.size() > grades.size()) {
    const Judgement& death = results.records.back().judgement;
    grades.front() = {Grade::Kind::wrong, fmt::format("{}: {}", name_of(death.verdict), death.reason)};
  }
  return grades;
}

std::string_view acvp_name_of(Task task) { return function_of(task).empty() ? mode_of(task) : function_of(task); }

void log_notes(const std::set<std::string>& notes) {
  for (const std::string& note : notes) log_to_stderr("note: " + note);
}

}  // namespace pqtrial::acvp
