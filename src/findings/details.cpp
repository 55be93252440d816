#include "findings/details.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "findings/diagnosis.hpp"
#include "findings/labels.hpp"

namespace pqtrial {
namespace {

std::optional<std::size_t> public_size(const Case& c, const StepValues& q, Field field) {
  if (q.has(field)) return q.in(field).size();
  // Too large to have been copied.
  const Value* value = q.call.input(field);
  const bool is_known = value != nullptr && !c.is_secret(*value) && c.has(*value) && value->edits.empty();
  return is_known ? std::optional{c.size_of(*value)} : std::nullopt;
}

std::string acceptance_in(const Case& c, int step) {
  const StepValues q(c, step);
  std::string flaw = flaw_in_key_file(q);
  for (const auto& [field, value] : q.call.inputs) {
    if (!flaw.empty() || !q.has(field) || value.edits.size() != 1) continue;
    flaw = fmt::format("{} is {}", name_of(field), describe_edit(value.edits[0], q.set, field, c.size_of(value)));
  }
  const std::string_view noun = operation(q.call.op).noun;
  return flaw.empty() ? fmt::format("{} reports no error", noun)
                      : fmt::format("{}, and {} reports no error", flaw, noun);
}

// A case compares one part of two outputs by cutting them off after it.
std::string repetition_in(const Case& c, const Check& check) {
  const Value& value = check.actual;
  const bool is_part = !value.edits.empty() && value.edits[0].kind == Edit::Kind::cut && value.edits[0].at > 0;
  return fmt::format("two calls of {} give the same {}", operation(c.steps[value.step]->call.op).noun,
                     is_part ? part_at(*c.set, value.field, value.edits[0].at - 1) : std::string(name_of(value.field)));
}

std::string excess_in(const Step& step, const Check& check) {
  const std::string_view noun = operation(step.call.op).noun;
  const std::uint64_t amount = step.reply.observed(check.observation).value_or(0);
  if (check.observation == Observation::leaked)
    return fmt::format("{} leaks {} in each call", noun, counted(amount, "byte"));
  if (check.observation != Observation::distinct) return {};
  return fmt::format("the same {} in {} gives {} different results", noun, counted(step.call.repeat.threads, "thread"),
                     amount);
}

std::string words_for(const Record& record, const Check& check) {
  const Case& c = record.trial;
  const int step = record.judgement.step;
  if (check.kind == Check::Kind::equals) return difference_in(c, check);
  if (check.kind == Check::Kind::differs && check.otherwise == Verdict::accepted_invalid)
    return "decapsulation gives the real shared secret, not the one for a rejection";
  if (!check.why.empty()) return {};
  if (check.kind == Check::Kind::accepted) return refusal_in(c, step);
  if (check.kind == Check::Kind::refused) return acceptance_in(c, step);
  if (check.kind == Check::Kind::at_most) return excess_in(*c.steps[step], check);
  return check.actual.is_output() && check.expected.is_output() ? repetition_in(c, check) : "";
}

}  // namespace

std::string message_in(const Case& c, int step) {
  const StepValues q(c, step);
  const auto size = public_size(c, q, Field::msg);
  if (!size) return {};
  std::string words = *size == 0 ? "the empty message" : "a message of " + counted(*size, "byte");
  if (const auto context = public_size(c, q, Field::ctx)) {
    words += *context == 0 ? " with the empty context" : " with a context of " + counted(*context, "byte");
  }
  if (q.call.hash != nullptr) words += fmt::format(", prehashed with {}", q.call.hash->name);
  return q.call.interface == Interface::internal ? words + " in the internal interface" : words;
}

bool lacks_form(const Case& c) {
  const std::string forms = c.note("reads");
  return !forms.empty() && forms.find(c.note("form")) == std::string::npos;
}

std::string key_form_in(const Case& c) {
  const auto form = named<KeyForm>(c.note("form"));
  if (!form) return {};
  const std::string is = form == KeyForm::both ? "has both the seed and the expanded form"
                                               : fmt::format("is in the {} form", name_of(*form));
  if (!lacks_form(c)) return "the key " + is;
  std::vector<std::string> forms;
  for (const auto& [other, words] : {std::pair{KeyForm::seed, "seeds"},
                                     {KeyForm::expanded, "expanded keys"},
                                     {KeyForm::both, "keys that have both forms"}}) {
    if (c.note("reads").find(name_of(other)) != std::string::npos) forms.emplace_back(words);
  }
  return fmt::format("the key {}, and {} reads only {}", is, c.impls.back()->label, in_words(forms));
}

std::string refusal_in(const Case& c, int step) {
  const Step& refused = *c.steps[step];
  const Op op = refused.call.op;
  if (const std::string form = key_form_in(c);
      !form.empty() && refused.impl == c.impls.back() && (refused.took_secret || lacks_form(c))) {
    return fmt::format("{} is refused: {}", operation(op).noun, form);
  }
  std::string what = message_in(c, step);
  if (op == Op::verify) what = what.empty() ? "the signature" : "the signature on " + what;
  if (op == Op::keygen) what = refused.call.inputs.empty() ? "a call with no seed" : "the seed";
  if (op == Op::encaps || op == Op::check) what = "the key";
  if (op == Op::decaps) what = "the ciphertext or the key";
  return fmt::format("{} refuses {}{}{}", operation(op).noun, what.empty() ? "the call" : what,
                     refused.reply.reason.empty() ? "" : ": ", refused.reply.reason);
}

std::string failure_in(const Record& record) {
  const auto& [c, judgement] = record;
  const bool has_check = judgement.check >= 0 && judgement.step >= 0;
  const std::string words = has_check ? words_for(record, c.checks[judgement.check]) : "";
  return words.empty() ? judgement.reason : words;
}

}  // namespace pqtrial
