#include "findings/diagnosis.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "findings/labels.hpp"

namespace pqtrial {
namespace {

const Check* failed_check(const Record& record) {
  return record.judgement.check >= 0 ? &record.trial.checks[record.judgement.check] : nullptr;
}

std::string misbehaviour(const Diagnosis& d, const std::string& where) {
  const Check* check = failed_check(*d.record);
  if (check != nullptr && check->kind == Check::Kind::differs) return "repeats its randomness in " + where;
  if (check != nullptr && check->kind == Check::Kind::equals) return "answers the same call differently in " + where;
  if (check != nullptr && check->observation == Observation::leaked) return "leaks memory in " + where;
  if (check != nullptr && check->observation == Observation::distinct && check->kind == Check::Kind::at_most)
    return "gives different results when threads share a key in " + where;
  return fmt::format("misbehaves on {}", d.rule.about);
}

std::string wrongness(const Diagnosis& d, const Extent& extent, const std::string& where) {
  const Family* family = d.set->family;
  if (!d.predicate.empty()) return d.predicate;
  const bool refuses = d.step != nullptr && d.step->reply.status == Status::refused;
  if (d.culprit->role == Implementation::Role::recorded && d.step != nullptr && d.step->impl != d.culprit) {
    return fmt::format("made {}", d.rule.about);
  }
  if (refuses && d.op == Op::keygen && d.step->call.inputs.empty()) {
    return fmt::format("refuses to generate {} keys without a seed", family->name);
  }
  if (!d.is_general) {
    return fmt::format("{} {}{}", refuses ? "refuses" : "gives a wrong result for", extent.is_partial ? "some " : "",
                       d.rule.about);
  }
  if (!d.wrong_part.empty() && extent.ops.size() == 1)
    return fmt::format("gives a wrong {} in {}", d.wrong_part, where);
  if (!refuses) return "gives wrong results in " + where;
  return d.op == Op::verify ? fmt::format("refuses valid {} signatures", family->name)
                            : "refuses valid input in " + where;
}

std::string predicate(const Diagnosis& d, const Extent& extent) {
  const Family* family = d.set->family;
  if (const Deviation* deviation = d.proven())
    return fmt::format(fmt::runtime(deviation->cause->title), family->name).append(extent.condition);
  const std::string where = fmt::format("{} {}", family->name, operation_names(extent.ops));
  const std::string place = d.is_general ? "in " + where : fmt::format("on {}", d.rule.about);
  switch (d.failure) {
    case FailureKind::wrong:
      return wrongness(d, extent, where);
    case FailureKind::accepts:
    case FailureKind::lenient:
      return d.is_general ? fmt::format("accepts invalid {} signatures", family->name)
                          : fmt::format("accepts {}", d.rule.about);
    case FailureKind::misbehaves:
      return misbehaviour(d, where);
    case FailureKind::changes_input:
      return fmt::format("changes the caller's {} in {}", d.step->reply.changed, where);
    case FailureKind::crashes:
      return "crashes " + place;
    case FailureKind::hangs:
      return "hangs " + place;
    default:
      return "has an adapter that breaks " + place;
  }
}

}  // namespace

std::string display_name(const Implementation& impl) {
  const std::string_view name = std::string_view(impl.spec).substr(0, impl.spec.find(':'));
  if (impl.label != name || name == "exec" || name == "modulewrapper") return impl.label;
  const std::size_t at = name.find('@');
  if (at != std::string_view::npos) return fmt::format("{} {}", name.substr(0, at), name.substr(at + 1));
  // A library's own version may list all its packages. It is the better one only where it adds to the release's.
  const auto release = impl.build.find("release");
  const bool is_own = release == impl.build.end() || impl.version.starts_with(release->second + '.');
  return std::string(trimmed(fmt::format("{} {}", name, is_own ? impl.version : release->second)));
}

std::string predicate_of(const Diagnosis& d, const Extent& extent) {
  return d.culprit == nullptr ? fmt::format("Libraries disagree on {}", d.rule.about) : predicate(d, extent);
}

std::string clause_of(const Diagnosis& d) {
  if (d.failure == FailureKind::changes_input) return "pqtrial's rule: a call leaves its inputs as they are";
  if (d.failure == FailureKind::crashes) return "pqtrial's rule: no crash, and no access past a buffer";
  if (d.failure == FailureKind::hangs) return "pqtrial's rule: no hang";
  return std::string(d.failure == FailureKind::breaks_adapter ? "pqtrial's worker protocol" : d.rule.clause);
}

}  // namespace pqtrial
