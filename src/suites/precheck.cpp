#include "suites/catalogue.hpp"

#include <fmt/core.h>

namespace pqtrial {
namespace {

constexpr Rule kKemPrecheck{"gate", "pqtrial: only correct calls are timed", "an input of the KEM gate"};
constexpr Rule kSignaturePrecheck{"gate", "pqtrial: only correct calls are timed", "an input of the signature gate"};
constexpr Rule kIssues{"certificate", "RFC 5280", "a request for a self-signed certificate"};

constexpr std::size_t kMessageSize = 32;
// Microseconds. A slower call is made once, and not twice.
constexpr std::uint64_t kRepeatBudget = 10'000;

struct OwnKeys {
  Input pk, secret;
};

class PrecheckBuilder {
 public:
  PrecheckBuilder(const Plan& plan, const ParameterSet& set, Impl impl)
      : plan_(plan), set_(set), impl_(impl), c_(kPrecheckSuite, set, {impl}, "round-trip", rule()) {}

  Case precheck() && {
    const OwnKeys keys = first_keys();
    set_.is_kem() ? timed_kem(keys) : timed_signatures(keys);
    if (can(Feature::keygen_seed) && can(Feature::keygen_random)) {
      const OwnKeys own = make_keys(timed(call::keygen()));
      set_.is_kem() ? exchange(own, false) : sign_and_verify(own, false);
    }
    c_.success = Verdict::pass;
    return std::move(c_);
  }

  Case certificate() && {
    c_ = Case(kCertificateSuite, set_, {impl_}, "self-signed", kIssues);
    // The bench-only sets have no seeds.
    Input key = set_.is_bench_only() ? make_keys(call::keygen()).secret : Input{Field::seed, seed()};
    c_.accept(impl_, {Op::issue, {std::move(key)}}, Verdict::not_applicable, "refuses to issue a certificate");
    return std::move(c_);
  }

 private:
  [[nodiscard]] Rule rule() const { return set_.is_kem() ? kKemPrecheck : kSignaturePrecheck; }
  [[nodiscard]] bool can(Feature feature) const { return impl_->can(set_.family, feature); }
  // The same for every implementation.
  [[nodiscard]] Value input(std::string_view name, std::size_t size) const {
    return generated(plan_.seed, fmt::format("gate/{}/{}", set_.name, name), size);
  }
  [[nodiscard]] Value seed() const { return input("seed", set_.seed_size); }
  [[nodiscard]] Message message(std::optional<Edit> edit = {}) const {
    const Value msg = input("msg", kMessageSize);
    return Message::pure(edit ? edited(msg, *std::move(edit)) : msg, literal({}));
  }

  [[nodiscard]] Call timed(Call call, bool is_timed = true) const {
    if (is_timed) call.repeat.count = affordable(impl_, cost_of(set_, call.op), 2, kRepeatBudget);
    return call;
  }

  OwnKeys make_keys(Call keygen) {
    const bool is_seeded = !keygen.inputs.empty();
    const StepRef made = c_.accept(impl_, std::move(keygen));
    return {{Field::pk, made[Field::pk]},
            private_key(impl_, set_, is_seeded ? seed() : made[Field::seed], made[Field::sk])};
  }

  // From the seed if possible, so that all libraries work on one key.
  OwnKeys first_keys() {
    if (!can(Feature::keygen_seed)) return make_keys(timed(call::keygen()));
    return make_keys(timed(call::keygen(seed()), !can(Feature::keygen_random)));
  }

  StepRef exchange(const OwnKeys& keys, bool is_timed) {
    const auto m = can(Feature::encaps_random) ? std::nullopt : std::optional(input("m", set_.randomness_size));
    const StepRef sent = c_.accept(impl_, timed(call::encaps(keys.pk, m), is_timed));
    const StepRef got = c_.accept(impl_, timed(call::decaps(keys.secret, sent[Field::ct]), is_timed));
    c_.expect_equal(got[Field::ss], sent[Field::ss], Verdict::interop_failure);
    return sent;
  }

  void timed_kem(const OwnKeys& keys) {
    const StepRef sent = exchange(keys, true);
    // RSA and ECDH refuse a changed ciphertext, and the others derive another secret.
    const StepRef other = c_.add(impl_, call::decaps(keys.secret, edited(sent[Field::ct], Edit::flip(1, 0x01))));
    c_.expect_different(other[Field::ss], sent[Field::ss], Verdict::accepted_invalid);
  }

  StepRef sign_and_verify(const OwnKeys& keys, bool is_timed) {
    const Signing signing = repeatable_signing(impl_, set_, input("rnd", set_.randomness_size));
    const StepRef made = c_.accept(impl_, call::sign(keys.secret, message(), signing));
    c_.accept(impl_, timed(call::verify(keys.pk, message(), made[Field::sig]), is_timed));
    return made;
  }

  void timed_signatures(const OwnKeys& keys) {
    const StepRef made = sign_and_verify(keys, true);
    c_.refuse(impl_, call::verify(keys.pk, message(Edit::flip(0, 0x01)), made[Field::sig]));

    // A worker that signed one message again and again would time a single path through the rejection loop.
    Call many = timed(call::sign(keys.secret, message(), {}));
    many.repeat.vary = 0;
    const Bytes last_counter{static_cast<std::uint8_t>(many.repeat.count - 1), 0, 0, 0, 0, 0, 0, 0};
    const StepRef last = c_.accept(impl_, std::move(many));
    c_.accept(impl_, call::verify(keys.pk, message(Edit::set(0, last_counter)), last[Field::sig]));
  }

  const Plan& plan_;
  const ParameterSet& set_;
  Impl impl_;
  Case c_;
};

void add_to_schedule(const Case& c, Schedule& schedule) {
  std::uint64_t cost = 1;
  for (const auto& step : c.steps) cost += cost_on(c.impls, *c.set, step->call.op);
  schedule.add(c.id, {c}, cost);
}

}  // namespace

std::vector<Case> precheck_groups(const Plan& plan, Schedule& schedule) {
  std::vector<Case> prechecks;
  for (const ParameterSet* set : plan.sets) {
    for (const Implementation& impl : plan.implementations) {
      if (!impl.offers(*set)) {
        // Nobody expects a library to have the sets outside the standards.
        if (set->is_standard())
          add_to_schedule(not_applicable(kPrecheckSuite, *set, {&impl}, "all", impl.why_not(*set)), schedule);
        continue;
      }
      add_to_schedule(prechecks.emplace_back(PrecheckBuilder(plan, *set, &impl).precheck()), schedule);
      if (!set->is_kem() && impl.can(set->family, Feature::x509_issue)) {
        add_to_schedule(PrecheckBuilder(plan, *set, &impl).certificate(), schedule);
      }
    }
  }
  return prechecks;
}

}  // namespace pqtrial
