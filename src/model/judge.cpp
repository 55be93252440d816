#include "model/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pqtrial {
namespace {

enum class Truth { holds, fails, moot, withheld };

Truth truth(bool holds) { return holds ? Truth::holds : Truth::fails; }

Truth compare(const Case& c, const Check& check) {
  const auto is_missing = [&](const Value& value) {
    return value.is_output() && !c.steps[value.step]->reply.output(value.field);
  };
  if (check.actual.any_source(is_missing) || check.expected.any_source(is_missing)) return Truth::moot;
  if (!c.has(check.actual) || !c.has(check.expected)) return Truth::withheld;
  Bytes left;
  Bytes right;
  const bool equal = same(c.view_of(check.actual, left), c.view_of(check.expected, right));
  return truth(equal == (check.kind == Check::Kind::equals));
}

Truth evaluate(const Case& c, const Check& check) {
  if (check.kind == Check::Kind::equals || check.kind == Check::Kind::differs) return compare(c, check);
  const Reply& reply = c.steps[check.step]->reply;
  if (reply.status != Status::ok && reply.status != Status::refused) return Truth::moot;
  if (check.kind != Check::Kind::at_most) {
    return truth((reply.status == Status::ok) == (check.kind == Check::Kind::accepted));
  }
  const auto amount = reply.observed(check.observation);
  return amount ? truth(*amount <= check.limit) : Truth::moot;
}

std::string describe(const Value& value) {
  if (value.is_join()) return "the joined value";
  return value.is_output() ? fmt::format("{}.{}", value.step + 1, name_of(value.field)) : "the given value";
}

std::string describe(const Case& c, const Check& check) {
  if (!check.why.empty()) return std::string(check.why);
  if (check.kind == Check::Kind::equals) return describe(check.actual) + " differs from " + describe(check.expected);
  if (check.kind == Check::Kind::differs) return describe(check.actual) + " equals " + describe(check.expected);
  const Step& step = *c.steps[check.step];
  if (check.kind == Check::Kind::at_most) {
    return fmt::format("{} is {}, above {}", name_of(check.observation), *step.reply.observed(check.observation),
                       check.limit);
  }
  return fmt::format("{} {} the input{}{}", name_of(step.call.op),
                     check.kind == Check::Kind::accepted ? "refused" : "accepted",
                     step.reply.reason.empty() ? "" : ": ", step.reply.reason);
}

// What a step did wrong whatever the case asks.
std::optional<Judgement> misconduct(const Reply& reply, int step) {
  if (reply.status == Status::crash) return Judgement{Verdict::crash, step, -1, first_line(reply.reason)};
  if (reply.status == Status::timeout) return Judgement{Verdict::timeout, step, -1, first_line(reply.reason)};
  if (reply.status == Status::error) return Judgement{Verdict::adapter_error, step, -1, first_line(reply.reason)};
  if (!reply.changed.empty()) return Judgement{Verdict::misbehaved, step, -1, "changed its input " + reply.changed};
  return std::nullopt;
}

}  // namespace

Judgement judge(const Case& c) {
  Judgement result{c.success};
  const auto steps = static_cast<int>(c.steps.size());
  for (int i = 0; i < steps; ++i) {
    const Reply& reply = c.steps[i]->reply;
    if (auto fault = misconduct(reply, i)) return *std::move(fault);
    if (reply.status == Status::unsupported && result.step < 0) result = {Verdict::not_applicable, i, -1, reply.reason};
  }

  bool checked = false;
  bool whole = true;
  for (int i = 0; i < static_cast<int>(c.checks.size()) && !is_failure(result.verdict); ++i) {
    const Check& check = c.checks[i];
    const Truth outcome = evaluate(c, check);
    checked = checked || outcome != Truth::moot;
    whole = whole && outcome != Truth::withheld;
    if (outcome == Truth::fails && (result.step < 0 || check.otherwise > result.verdict)) {
      const int step = std::max({check.step, check.actual.last_step(), check.expected.last_step()});
      result = {check.otherwise, step, i, describe(c, check)};
    }
    // Such a check is a premise, or one of several right answers: the later ones would blame the library unjustly.
    if (outcome == Truth::fails && check.otherwise <= Verdict::not_applicable) break;
  }
  if (!checked && result.step < 0) {
    result = {Verdict::not_applicable, -1, -1, c.declined.empty() ? "nothing could be checked" : c.declined};
  }
  result.whole = whole;
  return result;
}

}  // namespace pqtrial
