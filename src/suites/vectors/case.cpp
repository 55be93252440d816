#include "reference/reference.hpp"
#include "suites/vectors/vectors.hpp"

namespace pqtrial {
namespace {

// One rule covers all the invalid vectors of an operation, but its clause is not about every flaw.
Rule rule_of(const Vector& v) {
  Rule rule = v.set->family->vectors->rule(v);
  if (v.validity != Validity::invalid) return rule;
  if (!has_right_size(v, Field::seed)) {
    rule.cites = &Clauses::keygen;
  } else if (v.task == Task::verify && !has_right_size(v, Field::pk)) {
    rule.cites = &Clauses::pk_length;
  } else if (v.task == Task::verify && !has_right_size(v, Field::sig)) {
    rule.cites = &Clauses::output_length;
  } else if (v.task == Task::sign && has_right_size(v, Field::ctx)) {
    rule.cites = &Clauses::sk_consistency;
  }
  return rule;
}

class Builder {
 public:
  Builder(const VectorSet& source, const Vector& vector) : source_(source), v_(vector), set_(*vector.set) {}

  Case build(Impl impl, std::string_view name) {
    Case c("vectors", set_, {impl}, name, rule_of(v_));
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
    if (v_.is_randomised) return {};
    if (v_[Field::rnd]) return {.rnd = value(Field::rnd)};
    if (impl->can(set_.family, Feature::deterministic) || !impl->can(set_.family, Feature::hedged)) {
      return {.deterministic = true};
    }
    Bytes rnd = set_.family->traits.signs_with_pk_seed ? *reference::public_key(set_, *v_[Field::sk]) : Bytes();
    rnd.resize(set_.randomness_size);
    return {.rnd = literal(std::move(rnd))};
  }

  Input private_key(Case& c, Impl impl) {
    // Of a key that the signer made for itself, only the public half is known.
    if (!v_[Field::seed]) return input(v_[Field::sk] ? Field::sk : Field::pk);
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
    if (v_.task == Task::encaps && v_.is_randomised) return call::encaps(input(Field::pk));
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
    const auto m = if_taken(impl, set_, Feature::encaps_given, literal(Bytes(set_.randomness_size)));
    expect_key_check(
        c, impl, key, valid,
        key.field == Field::sk ? call::decaps(key, literal(Bytes(set_.output_size))) : call::encaps(key, m));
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
  return mapped(impls, [&](Impl impl) { return builder.build(impl, name); });
}

}  // namespace pqtrial
