#include "suites/crafted_keys.hpp"
#include "suites/rules.hpp"
#include "suites/vectors/vectors.hpp"

namespace pqtrial {
namespace {

Rule kem_rule(Task task, bool valid) {
  switch (task) {
    case Task::keygen:
      return {"kat-keygen", "FIPS 203, Algorithm 16", "ML-KEM key generation vectors"};
    case Task::encaps:
      return valid ? Rule{"kat-encaps", "FIPS 203, Algorithm 17", "ML-KEM encapsulation vectors"}
                   : Rule{"kat-encaps-invalid", "FIPS 203, section 7.2",
                          "ML-KEM encapsulation vectors with invalid keys"};
    case Task::decaps:
      return valid ? Rule{"kat-decaps", "FIPS 203, Algorithm 18", "ML-KEM decapsulation vectors"}
                   : Rule{"kat-decaps-invalid", "FIPS 203, section 7.3", "invalid ML-KEM decapsulation vectors"};
    case Task::check_pk:
      return valid ? Rule{"kat-ek-valid", "FIPS 203, section 7.2", "the vectors' valid ML-KEM encapsulation keys"}
                   : Rule{"kat-ek-invalid", "FIPS 203, section 7.2", "the vectors' invalid ML-KEM encapsulation keys"};
    default:
      return valid ? Rule{"kat-dk-valid", "FIPS 203, section 7.3", "the vectors' valid ML-KEM decapsulation keys"}
                   : Rule{"kat-dk-invalid", "FIPS 203, section 7.3", "the vectors' invalid ML-KEM decapsulation keys"};
  }
}

// In the order of Interface.
constexpr std::array<Rule, 4> kDsaSign{{
    {"kat-sign-pure", "FIPS 204, Algorithm 2", "ML-DSA signing vectors"},
    {"kat-sign-prehash", "FIPS 204, Algorithm 4", "HashML-DSA signing vectors"},
    {"kat-sign-internal", "FIPS 204, Algorithm 7", "ML-DSA signing vectors for the internal interface"},
    {"kat-sign-mu", "FIPS 204, Algorithm 7", "ML-DSA signing vectors with an external mu"},
}};
constexpr std::array<Rule, 4> kDsaVerify{{
    {"kat-verify-pure", "FIPS 204, Algorithm 3", "ML-DSA verification vectors"},
    {"kat-verify-prehash", "FIPS 204, Algorithm 5", "HashML-DSA verification vectors"},
    {"kat-verify-internal", "FIPS 204, Algorithm 8", "ML-DSA verification vectors for the internal interface"},
    {"kat-verify-mu", "FIPS 204, Algorithm 8", "ML-DSA verification vectors with an external mu"},
}};
constexpr std::array<Rule, 3> kSlhSign{{
    {"kat-slh-sign-pure", "FIPS 205, Algorithm 22", "SLH-DSA signing vectors"},
    {"kat-slh-sign-prehash", "FIPS 205, Algorithm 23", "HashSLH-DSA signing vectors"},
    {"kat-slh-sign-internal", "FIPS 205, Algorithm 19", "SLH-DSA signing vectors for the internal interface"},
}};
constexpr std::array<Rule, 3> kSlhVerify{{
    {"kat-slh-verify-pure", "FIPS 205, Algorithm 24", "SLH-DSA verification vectors"},
    {"kat-slh-verify-prehash", "FIPS 205, Algorithm 25", "HashSLH-DSA verification vectors"},
    {"kat-slh-verify-internal", "FIPS 205, Algorithm 20", "SLH-DSA verification vectors for the internal interface"},
}};

Rule rule_of(const Vector& v) {
  const bool invalid = v.validity == Validity::invalid;
  if (v.set->is_kem()) return kem_rule(v.task, !invalid);
  const auto interface = static_cast<std::size_t>(v.interface);
  if (v.set->family == Family::slh_dsa) {
    if (v.task == Task::keygen) return {"kat-slh-keygen", "FIPS 205, Algorithm 18", "SLH-DSA key generation vectors"};
    if (invalid) return {"kat-slh-forged", "FIPS 205, Algorithm 20", "the vectors' invalid SLH-DSA signatures"};
    return (v.task == Task::sign ? kSlhSign : kSlhVerify).at(interface);
  }
  if (v.task == Task::keygen) return {"kat-dsa-keygen", "FIPS 204, Algorithm 6", "ML-DSA key generation vectors"};
  if (!invalid) return (v.task == Task::sign ? kDsaSign : kDsaVerify).at(interface);
  return v.task == Task::sign
             ? Rule{"kat-sign-invalid", "FIPS 204, Algorithm 2", "invalid ML-DSA signing vectors"}
             : Rule{"kat-forged", "FIPS 204, Algorithms 3 and 8", "the vectors' invalid ML-DSA signatures"};
}

// One rule covers all the invalid vectors of an operation, but its clause is not about every flaw.
Rule with_clause_of_flaw(Rule rule, const Vector& v) {
  if (v.validity != Validity::invalid) return rule;
  if (!has_right_size(v, Field::seed)) {
    rule.clause = rule_of({v.set, Task::keygen}).clause;
  } else if (v.task == Task::verify && !has_right_size(v, Field::pk)) {
    rule.clause = length_rule_of_pk(*v.set).clause;
  } else if (v.task == Task::verify && !has_right_size(v, Field::sig)) {
    rule.clause = length_rule_of_output(*v.set).clause;
  } else if (v.task == Task::sign && has_right_size(v, Field::ctx)) {
    rule.clause = kNoDsaKeyCheck;
  }
  return rule;
}

class Builder {
 public:
  Builder(const VectorSet& source, const Vector& vector) : source_(source), v_(vector), set_(*vector.set) {}

  Case build(Impl impl, std::string_view name) {
    Case c("vectors", set_, {impl}, name, with_clause_of_flaw(rule_of(v_), v_));
    c.notes = {{"file", source_.file}, {"tgId", v_.group}, {"tcId", v_.id}};
    if (source_.wycheproof) c.notes.push_back({"result", std::string(name_of(*v_.validity))});
    if (!v_.flags.empty()) c.notes.push_back({"flags", v_.flags});
    if (!v_.comment.empty()) c.notes.push_back({"comment", v_.comment});

    if (v_.task == Task::check_pk || v_.task == Task::check_sk) {
      check_key(c, impl);
    } else if (v_.validity == Validity::invalid) {
      c.refuse(impl, request(c, impl), must_be_refused() ? Verdict::accepted_invalid : Verdict::lenient);
    } else {
      expect_answer(c, impl);
    }
    // For ACVP, a correct "no" is an answer like any other.
    if (!source_.wycheproof) c.success = Verdict::pass;
    return c;
  }

 private:
  // Hashed on first use, once for all implementations.
  const Value& value(Field field) {
    Value& value = values_.at(static_cast<std::size_t>(field));
    if (const Blob& blob = v_[field]; !value.payload) {
      value.payload = std::make_shared<const Payload>(*blob, sha256(*blob), blob);
    }
    return value;
  }

  Input input(Field field) { return {field, value(field)}; }

  Message message() {
    if (v_.interface == Interface::mu) return Message::mu(value(Field::mu));
    if (v_.interface == Interface::internal) return Message::internal(value(Field::msg));
    return {v_.interface, value(Field::msg), value(Field::ctx), v_.hash};
  }

  // The deterministic variants are the hedged ones with zeros (FIPS 204, Algorithm 2) or PK.seed (FIPS 205, Algorithm
  // 19) for randomness, so a library that has only the latter can still answer.
  Signing signing(Impl impl) {
    if (v_[Field::rnd]) return {.rnd = value(Field::rnd)};
    if (impl->can(set_.family, Feature::deterministic) || !impl->can(set_.family, Feature::hedged)) {
      return {.deterministic = true};
    }
    const std::size_t n = set_.randomness_size();
    return {.rnd = literal(set_.family == Family::ml_dsa ? Bytes(n)
                                                         : to_bytes(ByteView(*v_[Field::sk]).subspan(2 * n, n)))};
  }

  Input private_key(Case& c, Impl impl) {
    if (!v_[Field::seed]) return input(Field::sk);
    // Wycheproof also gives the public key that the seed must yield.
    const bool compares = source_.wycheproof && v_[Field::pk] && v_.validity == Validity::valid;
    if (!compares || !impl->can(set_.family, Feature::keygen_seed)) {
      return private_key_from_seed(c, impl, value(Field::seed));
    }
    const StepRef keys = c.accept(impl, call::keygen(value(Field::seed)));
    c.expect_equal(keys[Field::pk], value(Field::pk), Verdict::vector_mismatch);
    return impl->can(set_.family, Feature::key_seed) ? input(Field::seed) : Input{Field::sk, keys[Field::sk]};
  }

  Call request(Case& c, Impl impl) {
    // A library with no seed keys meets a bad seed in key generation.
    const bool stops_early = !has_right_size(v_, Field::seed) && !impl->can(set_.family, Feature::key_seed);
    if (v_.task == Task::keygen || stops_early) return call::keygen(value(Field::seed));
    if (v_.task == Task::encaps) return call::encaps(input(Field::pk), value(Field::m));
    if (v_.task == Task::verify) return call::verify(input(Field::pk), message(), value(Field::sig));
    Input key = private_key(c, impl);
    if (v_.task == Task::decaps) return call::decaps(std::move(key), value(Field::ct));
    return call::sign(std::move(key), message(), signing(impl));
  }

  // For the rest, the standards let the check happen elsewhere, or do not demand it.
  [[nodiscard]] bool must_be_refused() const {
    if (v_.task == Task::verify) return true;
    if (!has_right_size(v_, Field::seed)) return false;
    if (v_.task == Task::decaps) return !has_right_size(v_, Field::ct);
    return v_.task == Task::sign && v_.interface != Interface::mu && !has_right_size(v_, Field::ctx);
  }

  // NIST's keys all come from key generation; some of Wycheproof's are constructed.
  [[nodiscard]] bool has_contrived_key() const {
    if (!source_.wycheproof || v_.task == Task::keygen) return false;
    const Field key = v_.task == Task::verify ? Field::pk : Field::sk;
    return v_[key] && is_plainly_crafted(set_, key, *v_[key]);
  }

  StepRef accept(Case& c, Impl impl, Call call) const {
    if (v_.validity == Validity::acceptable) return c.accept(impl, std::move(call), Verdict::expected_reject);
    if (!has_contrived_key()) return accept_message(c, impl, std::move(call));
    return c.accept(impl, std::move(call), Verdict::not_applicable,
                    "refuses a key that key generation could not have produced");
  }

  void expect_answer(Case& c, Impl impl) {
    const StepRef step = accept(c, impl, request(c, impl));
    for (const Field output : outputs_of(v_.task)) {
      if (v_[output] && !v_[output]->empty()) c.expect_equal(step[output], value(output), Verdict::vector_mismatch);
    }
    const bool is_compared = c.checks.back().kind == Check::Kind::equals;
    if (v_.task == Task::sign && is_compared && has_contrived_key())
      allow_repaired(c, repaired_signatures(set_, c.steps.back()->call));
  }

  void check_key(Case& c, Impl impl) {
    const bool valid = v_.validity == Validity::valid;
    const Input key = input(v_.task == Task::check_pk ? Field::pk : Field::sk);
    if (key.field == Field::sk) {
      expect_key_check(c, impl, key, valid, call::decaps(key, literal(Bytes(set_.output_size))));
    } else if (impl->can(set_.family, Feature::encaps_given)) {
      expect_key_check(c, impl, key, valid, call::encaps(key, literal(Bytes(set_.randomness_size()))));
    } else {
      expect_key_check(c, impl, key, valid, call::encaps(key));
    }
  }

  const VectorSet& source_;
  const Vector& v_;
  const ParameterSet& set_;
  std::array<Value, std::tuple_size_v<decltype(Vector::values)>> values_;
};

}  // namespace

std::vector<Case> vector_cases(const VectorSet& source, const Vector& vector, std::string_view name,
                               const std::vector<Impl>& impls) {
  Builder builder(source, vector);
  std::vector<Case> cases;
  cases.reserve(impls.size());
  for (const Impl impl : impls) cases.push_back(builder.build(impl, name));
  return cases;
}

}  // namespace pqtrial
