// How much a failure matters: who can trigger it, what follows, and so its severity. docs/findings.md has the table.
#include <algorithm>

#include "findings/diagnosis.hpp"
#include "suites/catalogue.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

// The case lets the library turn down the step's key, because key generation could not have made it.
bool may_refuse_key(const Diagnosis& d, int step) {
  const Case& c = d.record->trial;
  return step + 1 == std::ssize(c.steps) && suite_named(c.suite).builds_on_ordinary && !d.step->call.hash &&
         std::ranges::any_of(c.checks, [&](const Check& check) {
           return check.kind == Check::Kind::accepted && check.step == step &&
                  check.otherwise == Verdict::not_applicable;
         });
}

// Of input that had to be refused.
Trigger source_of_bad_input(const StepValues& q) {
  const auto is_wrong_size = [&](Field field) { return q.has(field) && !q.has_whole(field); };
  const std::array own{Field::seed, Field::sk, Field::m, Field::rnd, Field::mu, Field::ctx};
  if (std::ranges::any_of(own, is_wrong_size)) return Trigger::caller;
  if (q.call.input(Field::cms) || q.call.input(Field::pk) || q.call.input(Field::spki) || q.call.input(Field::cert))
    return Trigger::attacker;
  const bool has_sound_key = q.has(Field::seed) || reference::check_sk(q.set, q.in(Field::sk));
  return q.call.op == Op::decaps && has_sound_key ? Trigger::attacker : Trigger::crafted_key;
}

Trigger trigger_of(const Diagnosis& d) {
  const Case& c = d.record->trial;
  const bool takes_bad_input = d.failure == FailureKind::accepts || d.failure == FailureKind::lenient;
  const bool is_ordinary = d.is_general || d.rule.kind == Rule::Kind::common_input;
  if (d.rule == rules::kRejection) return Trigger::attacker;
  if (d.step == nullptr || d.proven() != nullptr || d.failure == FailureKind::changes_input ||
      (is_ordinary && !takes_bad_input))
    return Trigger::honest_use;
  if (d.rule.is_hostile) return Trigger::attacker;
  const auto step = static_cast<int>(std::ranges::find(c.steps, d.step, &std::shared_ptr<Step>::get) - c.steps.begin());
  const StepValues q(c, step);
  if (takes_bad_input || c.success == Verdict::expected_reject || flaw_of(q)) return source_of_bad_input(q);
  const bool is_public = q.call.input(Field::pk) != nullptr;
  if (d.rule.has_crafted_keys || may_refuse_key(d, step)) return is_public ? Trigger::attacker : Trigger::crafted_key;
  const bool ends_process = d.failure == FailureKind::crashes || d.failure == FailureKind::hangs;
  return ends_process && (is_public || d.op == Op::decaps || q.call.input(Field::cms)) ? Trigger::attacker
                                                                                       : Trigger::honest_use;
}

Severity severity_of(const Diagnosis& d, Trigger trigger) {
  if (d.failure == FailureKind::lenient) return Severity::low;
  const bool is_rare_refusal =
      d.failure == FailureKind::wrong && d.is_refusal && !d.is_general && d.proven() == nullptr &&
      d.rule.kind != Rule::Kind::common_input &&
      (d.rule.kind == Rule::Kind::rare_input || suite_named(d.record->trial.suite).builds_on_ordinary);
  const bool is_limited = is_rare_refusal || trigger >= Trigger::crafted_key || d.rule.has_crafted_keys ||
                          d.failure == FailureKind::changes_input || d.failure == FailureKind::breaks_adapter;
  return std::min(d.rule.severity, is_limited ? Severity::medium : Severity::high);
}

std::string_view if_accepted_wrongly(const Diagnosis& d, Trigger trigger) {
  if (underlying(d.op) == Op::verify) return "A signature that must be refused is taken as valid.";
  if (trigger != Trigger::attacker) return "The call goes ahead with input that it must refuse.";
  if (d.op == Op::decrypt_cms) return "A message that was changed on its way is decrypted.";
  if (d.op != Op::decaps) return "An invalid public key is taken as sound.";
  return d.rule == rules::kRejection ? "A changed ciphertext gives the real secret, which can help to recover the key."
                                     : "A ciphertext that must be refused is used.";
}

std::string_view if_misbehaving(const Diagnosis& d) {
  const Record& record = *d.record;
  const Check* check = record.judgement.check >= 0 ? &record.trial.checks[record.judgement.check] : nullptr;
  if (check != nullptr && check->kind == Check::Kind::differs) return "Values that must be fresh and secret repeat.";
  if (check != nullptr && check->observation == Observation::leaked)
    return "A long-running process runs out of memory.";
  return "The same call can give different results.";
}

std::string_view consequence_of(const Diagnosis& d, Trigger trigger) {
  constexpr std::string_view kDiffers = "Its results are not the standard's, so other libraries will not agree.";
  if (d.proven() != nullptr) return kDiffers;
  switch (d.failure) {
    case FailureKind::wrong:
      if (d.culprit == nullptr) return "These libraries cannot work with each other.";
      if (d.culprit->role == Implementation::Role::recorded) return "What it stored is of no use to a sound library.";
      if (d.rule.kind == Rule::Kind::encoding) return "A strict reader may refuse or misread the key file.";
      if (!d.is_refusal) return kDiffers;
      if (d.rule == rules::kRejection) return "The sender can learn that a ciphertext was rejected.";
      return d.op == Op::verify || d.op == Op::verify_cms ? "It refuses signatures that other libraries accept."
                                                          : "The call fails on valid input.";
    case FailureKind::accepts:
      return if_accepted_wrongly(d, trigger);
    case FailureKind::lenient:
      return "The caller has to check this input first.";
    case FailureKind::misbehaves:
      return if_misbehaving(d);
    case FailureKind::changes_input:
      return "The caller's buffer is altered, so its next use goes wrong.";
    case FailureKind::crashes:
      return "The process ends, or reaches memory that is not the call's.";
    case FailureKind::hangs:
      return "The caller waits without end.";
    case FailureKind::breaks_adapter:
      return "These cases say nothing about the library until the adapter is mended.";
  }
  return {};
}

Impact impact_of_case(const Diagnosis* d) {
  const Trigger trigger = trigger_of(*d);
  return {severity_of(*d, trigger), trigger, consequence_of(*d, trigger)};
}

}  // namespace

Impact impact_of(const std::vector<const Diagnosis*>& cases) {
  Impact worst = std::ranges::max(mapped(cases, impact_of_case), {}, &Impact::severity);
  const auto takes_forgery = [](const Diagnosis* d) {
    return d->failure == FailureKind::accepts && d->op == Op::verify;
  };
  if (worst.trigger == Trigger::honest_use && std::ranges::any_of(cases, takes_forgery))
    worst.consequence =
        "Other libraries will not agree with it, and it takes signatures that must be refused as valid.";
  return worst;
}

std::string Impact::words() const {
  // In the order of Trigger.
  constexpr auto kWho = spelled("Honest use triggers it.", "An attacker's input triggers it.",
                                "Only a crafted private key triggers it.", "Only a caller's mistake triggers it.");
  return fmt::format("{} {}", kWho[static_cast<std::size_t>(trigger)], consequence);
}

}  // namespace pqtrial
