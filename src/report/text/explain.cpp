#include "report/reports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "findings/diagnosis.hpp"
#include "findings/findings.hpp"
#include "findings/labels.hpp"
#include "findings/retrials.hpp"
#include "report/view.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kShownChecks = 12;

std::string source_of(const Value& value) {
  return value.is_output() ? fmt::format("step {}'s {}", value.step + 1, name_of(value.field)) : "the expected value";
}

std::string content_of(const Case& c, const Value& value) {
  if (c.is_secret(value)) return "withheld";
  if (value.is_join()) return "joined from " + counted(value.parts.size(), "part");
  const Payload* payload = c.payload_of(value);
  if (payload == nullptr) return "never given";
  std::string size = counted(payload->size(), "byte");
  if (payload->size() == 0) return size;
  return size + ": " + (payload->size() > StepValues::kMaxInput ? "not shown" : shortened(payload->bytes()));
}

std::string describe(const Case& c, const Input& input) {
  const Value& value = input.value;
  std::string text = value.is_output() ? source_of(value) : content_of(c, value);
  const Payload* payload = c.is_secret(value) ? nullptr : c.payload_of(value);
  if (payload == nullptr) return text;
  for (const Edit& edit : value.edits) text += ", " + describe_edit(edit, *c.set, input.field, payload->size());
  return text;
}

std::string describe(const Call& call) {
  std::vector<std::string> words{std::string(name_of(call.op))};
  if (call.interface) words.emplace_back(name_of(*call.interface));
  if (call.hash != nullptr) words.emplace_back(call.hash->name);
  if (call.deterministic) words.emplace_back("deterministic");
  if (call.detached) words.emplace_back("detached");
  if (call.no_attributes) words.emplace_back("no signed attributes");
  if (call.form) words.emplace_back(name_of(*call.form));
  if (call.encoding) words.emplace_back(name_of(*call.encoding));
  if (call.repeat.count > 0) words.push_back(counted(call.repeat.count, "call"));
  if (call.repeat.threads > 0) words.push_back("in each of " + counted(call.repeat.threads, "thread"));
  if (call.set != nullptr) words.emplace_back(call.set->name);
  if (call.session > 0) words.push_back(fmt::format("in session {}", call.session));
  return joined(words);
}

std::string steps_of(const Case& c) {
  std::string text;
  for (int i = 0; i < std::ssize(c.steps); ++i) {
    const auto& [impl, call, reply, took_secret, sent] = *c.steps[i];
    text += printable_line("  {}. {}: {} → {}{}{}", i + 1, impl->label, describe(call), name_of(reply.status),
                           reply.route == Route::api ? "" : fmt::format(" (route: {})", name_of(reply.route)),
                           reply.reason.empty() ? "" : ": " + first_line(reply.reason));
    const auto row = [&](std::string_view way, std::string_view name, std::string_view content) {
      text += printable_line("       {:<4}{:<7}{}", way, name, content);
    };
    for (const Input& input : call.inputs) row("in", name_of(input.field), describe(c, input));
    for (const Output& out : reply.outputs) row("out", name_of(out.field), content_of(c, StepRef{i}[out.field]));
    for (const auto& [what, amount] : reply.observations) row("out", name_of(what), with_commas(amount));
    if (!reply.changed.empty()) row("", "", "it changed its input " + reply.changed);
  }
  return text;
}

std::string describe(const Check& check) {
  switch (check.kind) {
    case Check::Kind::equals:
      return source_of(check.actual) + " equals " + source_of(check.expected);
    case Check::Kind::differs:
      return source_of(check.actual) + " differs from " +
             (check.expected.is_output() ? source_of(check.expected) : "the given value");
    case Check::Kind::at_most:
      return fmt::format("step {}'s {} is at most {}", check.step + 1, name_of(check.observation), check.limit);
    default:
      return fmt::format("step {} is {}", check.step + 1, name_of(check.kind));
  }
}

std::string checks_of(const Record& record) {
  const Case& c = record.trial;
  std::string text;
  for (int i = 0; i < std::ssize(c.checks); ++i) {
    const Check& check = c.checks[i];
    const bool failed = i == record.judgement.check;
    if (!failed && c.checks.size() > kShownChecks) continue;
    text +=
        printable_line("  {}{}{}", describe(check), check.otherwise == Verdict::not_applicable ? " (a premise)" : "",
                       failed ? "  ← does not hold" : "");
    const std::string difference = failed ? difference_in(c, check) : "";
    if (!difference.empty()) text += printable_line("    " + difference);
  }
  return c.checks.size() > kShownChecks ? text + printable_line("  of {}", counted(c.checks.size(), "check")) : text;
}

std::string diagnosis_of(const Record& record) {
  if (expects_wrongly(record)) {
    return printable_line("  The reference gives the same answer as the library, so the expected result is wrong.");
  }
  Oracle oracle;
  const Diagnosis d = diagnose(record, oracle);
  if (d.culprit == nullptr) return printable_line("  The reference cannot tell which side is wrong.");
  const Case& c = record.trial;
  const auto step = std::ranges::find(c.steps, d.step, &std::shared_ptr<Step>::get);
  if (step == c.steps.end()) return printable_line("  " + d.detail);
  const auto index = static_cast<int>(step - c.steps.begin());
  std::string text = printable_line("  {}, step {}: {}", d.culprit->label, index + 1, d.detail);
  const StepValues q(c, index);
  if (const auto flaw = flaw_of(q)) text += printable_line("  Its input is invalid: {}.", flaw->about);
  if (d.failure != FailureKind::wrong && oracle.opinion(q).kind == Opinion::wrong) {
    text += printable_line("  The reference answers the same input differently.");
  }
  if (d.proven() != nullptr && d.failure == FailureKind::wrong)
    text += printable_line("  Cause: " + d.proven()->explanation());
  return text;
}

// What follows the first line of a dead worker's reason.
std::string backtrace_of(const Record& record) {
  if (record.judgement.step < 0) return {};
  std::string_view rest = record.trial.steps[record.judgement.step]->reply.reason;
  take_line(rest);
  std::string text = rest.empty() ? "" : "\nThe worker's last words\n";
  while (!rest.empty()) text += "  " + printable_line(take_line(rest));
  return text;
}

std::string how_to_run_again(const Plan& plan, const Record& record, const Finding* finding) {
  const Retrial* retrial = finding != nullptr ? finding->retrial.get() : nullptr;
  const bool was_retried = retrial != nullptr && retrial->case_id == record.trial.id;
  const std::string command = was_retried ? rerun_command(plan, *finding) : rerun_command(plan, record.trial);
  if (command.empty() && (was_retried || record.trial.rule.id == kStaysAlive.id)) {
    return printable_line("No short command is known to reproduce it. Repeat the whole `{}` command.", plan.command);
  }
  if (command.empty()) return printable_line("To run it again, repeat the `{}` command.", plan.command);
  std::string text = "To run it again (the bundle names what this starts, so read it first):\n";
  text += printable_line("  " + command);
  if (retrial == nullptr || retrial->recurs == Retrial::Recurs::alone) return text;
  if (!was_retried) return text + "It may pass by itself, as the finding's smallest case did.\n";
  return retrial->sequence.empty() ? text + "It may take many runs to fail.\n" : text;
}

}  // namespace

std::string explain(const Bundle& bundle, const Record& record, const Finding* finding) {
  const auto& [c, judgement] = record;
  const Verdict verdict = judgement.verdict;
  std::string text = printable_line(c.id);
  text += printable_line("{}{}{}", outcome_of(verdict), is_failure(verdict) ? fmt::format(" {}", name_of(verdict)) : "",
                         judgement.reason.empty() ? "" : ": " + judgement.reason);
  if (!c.rule.about.empty()) text += printable_line("Tests {} ({})", c.rule.about, c.rule.clause);
  const auto notes = mapped(c.notes, [](const Note& note) { return note.key + ' ' + note.text(); });
  if (!notes.empty()) text += printable_line("From " + joined(notes));
  if (!c.steps.empty()) text += "\nSteps\n" + steps_of(c) + "\nChecks\n" + checks_of(record);
  if (verdict >= Verdict::lenient) {
    // The input is no explanation of a failure that it does not bring about alone.
    const bool is_unsteady = finding != nullptr && finding->retrial && finding->retrial->case_id == c.id &&
                             finding->retrial->recurs != Retrial::Recurs::alone;
    text += "\nDiagnosis\n" + (is_unsteady ? printable_line("  " + finding->detail) : diagnosis_of(record)) +
            backtrace_of(record);
  }
  if (finding != nullptr) {
    text += '\n' + printable_line("Finding " + finding->id) +
            printable_line("  {} ({})", finding->title, finding->clause) + printable_line("  " + finding->detail) +
            printable_lines(finding->remarks, "  ") +
            printable_line("  {} · {}", set_names(finding->sets), counted(finding->cases, "case"));
  }
  text += '\n' + how_to_run_again(bundle.plan(), record, finding);
  const std::vector<std::string> debugging = debug_commands(record, bundle.folder().string());
  if (debugging.empty()) return text;
  return text + fmt::format("\nTo run step {} under gdb:\n", judgement.step + 1) + printable_lines(debugging, "  ");
}

std::map<std::string, Value> files_of(const Case& c) {
  std::map<std::string, Value> files;
  const auto add = [&](int step, std::string_view role, Field field, const Value& value) {
    if (c.is_secret(value) || c.payload_of(value) == nullptr) return;
    files.emplace(fmt::format("{}-{}-{}.bin", step + 1, role, name_of(field)), value);
  };
  for (int i = 0; i < std::ssize(c.steps); ++i) {
    for (const Input& input : c.steps[i]->call.inputs) add(i, "in", input.field, input.value);
    for (const Output& output : c.steps[i]->reply.outputs) add(i, "out", output.field, StepRef{i}[output.field]);
  }
  for (const Check& check : c.checks) {
    if (check.kind != Check::Kind::equals || !check.actual.is_output() || !check.actual.edits.empty()) continue;
    add(check.actual.step, "expected", check.actual.field, check.expected);
  }
  return files;
}

}  // namespace pqtrial
