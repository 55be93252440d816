// A record says itself what follows when one of its checks does not hold, so an edit to `else` can excuse any failure.
// These are the excuses that pqtrial's suites give. Bundles keep theirs for ever, so none is ever taken off the list.
#include "verify/audit.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/keys/key.hpp"
#include "formats/vectors/vector.hpp"
#include "suites/catalogue.hpp"
#include "suites/formats/formats.hpp"
#include "suites/rules.hpp"
#include "suites/suite.hpp"

namespace pqtrial {
namespace {

// One check, and the step whose answer it is about.
class CheckInCase {
 public:
  CheckInCase(const Case& c, const Check& check)
      : c_(c),
        check_(check),
        set_(*c.set),
        step_(std::max({check.step, check.actual.step, check.expected.step})),
        call_(c.steps[step_]->call) {}

  [[nodiscard]] bool is_excused() const {
    switch (check_.otherwise) {
      case Verdict::lenient:
        return is(Check::Kind::refused) && may_accept();
      case Verdict::not_applicable:
        return !check_.why.empty() && (is_premise() || (is(Check::Kind::accepted) && may_refuse()) ||
                                       (is(Check::Kind::differs) && may_sign_so()));
      case Verdict::expected_reject:
        return is(Check::Kind::accepted) &&
               (c_.rule.may_be_refused || (suite_.reads_vectors && c_.note("result") == name_of(Validity::acceptable)));
      default:
        return is(Check::Kind::differs) && is_standard_export();
    }
  }

 private:
  [[nodiscard]] bool is(Check::Kind kind) const { return check_.kind == kind; }

  [[nodiscard]] std::optional<Bytes> input(Field field) const {
    const Value* value = call_.input(field);
    return value ? c_.bytes_of(*value) : std::nullopt;
  }

  [[nodiscard]] bool has_other_size(Field field) const {
    const auto bytes = input(field);
    return bytes && !is_right_size(set_, field, bytes->size());
  }

  // Another case is about the step, and fails in its place.
  [[nodiscard]] bool is_premise() const {
    if (step_ + 1 == std::ssize(c_.steps)) return false;
    if (suite_.builds_on_ordinary) return c_.rule != rules::kFreshRandomness;
    if (suite_.sweeps_changes) return step_ == 0 && c_.success == Verdict::expected_reject;
    return c_.rule.has_premise;
  }

  // Bad input that the standards do not make this call refuse.
  [[nodiscard]] bool may_accept() const {
    if (call_.input(Field::cms)) return false;
    if (call_.input(Field::spki) || call_.input(Field::pkcs8) || has_other_size(Field::seed)) return true;
    if (call_.op == Op::verify && (has_other_size(Field::mu) || suite_.replays)) return true;
    const auto must_refuse = [&](const Input& in) {
      return has_other_size(in.field) && is_failure(if_accepted(set_, call_.op, in.field));
    };
    if (call_.op == Op::verify_cert || std::ranges::any_of(call_.inputs, must_refuse)) return false;
    if (call_.op == Op::verify) return has_other_size(Field::pk);
    const Field key = call_.input(Field::pk) ? Field::pk : Field::sk;
    return has_other_size(key) || has_other_size(Field::m) || !is_failure(if_accepted(set_, call_.op, key, true));
  }

  // Valid input that the standards do not make a library take.
  [[nodiscard]] bool may_refuse() const {
    if (call_.hash && set_.is_stronger_than(*call_.hash)) return true;
    const bool has_container = call_.input(Field::spki) || call_.input(Field::pkcs8) || call_.input(Field::cert);
    if (suite_.replays) return has_container;
    if (suite_.uses_containers)
      return step_ + 1 == std::ssize(c_.impls) && c_.rule == formats::kPkcs8Import && set_.family->traits.has_seed_keys;
    if (call_.op == Op::issue) return true;
    if (!(suite_.builds_on_ordinary || suite_.reads_vectors) || !set_.has_reference() || call_.op == Op::check)
      return false;
    if (c_.rule.has_crafted_keys) return true;
    return std::ranges::any_of(std::array{Field::pk, Field::sk}, [&](Field field) {
      const auto key = input(field);
      return key && is_plainly_crafted(set_, field, *key);
    });
  }

  // Deterministic by default, or under a crafted key that it repairs.
  [[nodiscard]] bool may_sign_so() const {
    if (call_.op != Op::sign || !set_.has_reference()) return false;
    if (c_.rule == rules::kFreshRandomness) return step_ + 1 == std::ssize(c_.steps) && check_.expected.is_output();
    const auto allowed = c_.bytes_of(check_.expected);
    return std::ranges::any_of(repaired_signatures(set_, call_),
                               [&](const Value& signature) { return signature.bytes() == allowed; });
  }

  // One of several right ways to write the key.
  [[nodiscard]] bool is_standard_export() const {
    const auto allowed = c_.bytes_of(check_.expected);
    if (call_.op != Op::export_key || !allowed) return false;
    if (call_.encoding == Encoding::pem) {
      const auto without_line_ends = [](std::optional<Bytes> text) {
        if (text) std::erase(*text, '\r');
        return text ? std::string(trimmed(as_text(*text))) : "";
      };
      return without_line_ends(allowed) == without_line_ends(c_.bytes_of(c_.checks.back().expected));
    }
    const auto key = read_pkcs8(*allowed);
    const auto keys = reference::keygen(set_, input(Field::seed).value_or(Bytes()));
    if (!key || !keys || key->algorithm.set != &set_ || !key->flaw.empty()) return false;
    const OpenedKey opened = open_key(*key);
    return opened.inconsistency.empty() && opened.keys.sk == keys->sk;
  }

  const Case& c_;
  const Check& check_;
  const ParameterSet& set_;
  const Suite& suite_ = suite_named(c_.suite);
  int step_;
  const Call& call_;
};

Verdict failure_of(const Check& check) {
  // In the order of Check::Kind.
  constexpr std::array kFailures{Verdict::rejected_valid, Verdict::accepted_invalid, Verdict::vector_mismatch,
                                 Verdict::misbehaved, Verdict::misbehaved};
  static_assert(kFailures.size() == kNames<Check::Kind>.size());
  return kFailures[static_cast<std::size_t>(check.kind)];
}

}  // namespace

std::optional<Verdict> hidden_verdict(const Record& record) {
  const auto& [c, stored] = record;
  if (is_failure(stored.verdict) || (stored.step < 0 && stored.check < 0)) return std::nullopt;
  // Each check is judged alone: another's excuse, or an unsupported step, would keep the judge from naming it.
  Case alone = c;
  for (const Check& check : c.checks) {
    alone.checks = {check};
    alone.checks[0].otherwise = failure_of(check);
    if (!is_failure(judge(alone).verdict) && &check - c.checks.data() != stored.check) continue;
    const bool is_about_a_step = check.step >= 0 || check.actual.is_output() || check.expected.is_output();
    if (!is_about_a_step || !CheckInCase(c, check).is_excused()) return failure_of(check);
    if (check.otherwise <= Verdict::not_applicable) break;
  }
  return std::nullopt;
}

}  // namespace pqtrial
