#include "verify/excuses.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/keys/key.hpp"
#include "suites/crafted_keys.hpp"
#include "suites/suite.hpp"

namespace pqtrial {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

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
        return is(Check::Kind::accepted) && is_acceptable_vector();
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

  [[nodiscard]] bool has_other_size(Field field, std::size_t size) const {
    return input(field).value_or(Bytes(size)).size() != size;
  }

  [[nodiscard]] bool is_acceptable_vector() const {
    return c_.suite == "vectors" && std::ranges::any_of(c_.notes, [](const Note& note) {
             return note.key == "result" && note.value == decltype(note.value)("acceptable");
           });
  }

  // Another case is about the step, and fails in its place.
  [[nodiscard]] bool is_premise() const {
    if (step_ + 1 == std::ssize(c_.steps)) return false;
    if (c_.suite == "edge") return c_.rule.id != "fresh-randomness";
    if (c_.suite == "mutation") return step_ == 0 && c_.success == Verdict::expected_reject;
    return is_one_of(c_.rule.id, {"inconsistent-key", "malformed-key", "tampered-certificate", "pem-layout"});
  }

  // Bad input that the standards do not make this call refuse.
  [[nodiscard]] bool may_accept() const {
    if (call_.input(Field::spki) || call_.input(Field::pkcs8) || has_other_size(Field::seed, set_.seed_size))
      return true;
    switch (call_.op) {
      case Op::check:
        return !is_failure(if_check_accepts(set_, call_.input(Field::sk) ? Field::sk : Field::pk));
      case Op::verify:
        return has_other_size(Field::mu, 64) || c_.suite == "replay" ||
               (set_.family == Family::slh_dsa && has_other_size(Field::pk, set_.pk_size));
      case Op::decaps:
        return !has_other_size(Field::ct, set_.output_size);
      case Op::sign:
        return input(Field::ctx).value_or(Bytes()).size() <= 255;
      default:
        return call_.op != Op::verify_cert;
    }
  }

  // Valid input that the standards do not make a library take.
  [[nodiscard]] bool may_refuse() const {
    if (call_.hash && call_.hash->is_weaker_than(set_)) return true;
    const bool has_container = call_.input(Field::spki) || call_.input(Field::pkcs8) || call_.input(Field::cert);
    if (c_.suite == "replay") return has_container;
    if (c_.suite == "formats")
      return step_ + 1 == std::ssize(c_.impls) && c_.rule.id == "pkcs8-import" && set_.family != Family::slh_dsa;
    if (call_.op == Op::issue) return true;
    if (!is_one_of(c_.suite, {"edge", "vectors"}) || call_.op == Op::check) return false;
    // These crafted keys are consistent, so only the case's name tells.
    if (is_one_of(c_.rule.id, {"extreme-key", "extreme-secret", "unreduced-secret"}) ||
        c_.id.find("/zero-secret/") != std::string::npos) {
      return true;
    }
    return std::ranges::any_of(std::array{Field::pk, Field::sk}, [&](Field field) {
      const auto key = input(field);
      return key && is_plainly_crafted(set_, field, *key);
    });
  }

  // Deterministic by default, or with a crafted key's t0 or tr computed anew.
  [[nodiscard]] bool may_sign_so() const {
    if (call_.op != Op::sign) return false;
    if (c_.rule.id == "fresh-randomness") return step_ + 1 == std::ssize(c_.steps) && check_.expected.is_output();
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
  int step_;
  const Call& call_;
};

Verdict failure_of(const Check& check) {
  switch (check.kind) {
    case Check::Kind::accepted:
      return Verdict::rejected_valid;
    case Check::Kind::refused:
      return Verdict::accepted_invalid;
    case Check::Kind::equals:
      return Verdict::vector_mismatch;
    default:
      return Verdict::misbehaved;
  }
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
