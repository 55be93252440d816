#include "suites/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "suites/suite.hpp"

namespace pqtrial {
namespace {

constexpr Verdict kWrong = Verdict::vector_mismatch;
// The most that a set's signature may cost, in microseconds, for the set to be tried. The adapter's code is the same
// for the slower ones.
constexpr std::uint64_t kCheapSignature = 30'000;

class AdapterCheck {
 public:
  AdapterCheck(Impl impl, const ParameterSet& set) : impl_(impl), set_(set) {}

  std::vector<Case> cases() && {
    keys();
    timing();
    if (set_.is_kem()) {
      encapsulation();
    } else {
      signatures();
    }
    return std::move(cases_);
  }

 private:
  static Value draw(const char* label, std::size_t size) { return generated("doctor", label, size); }
  [[nodiscard]] bool can(Feature feature) const { return impl_->can(set_.family, feature); }

  Case& start(std::string_view feature, std::string_view advice) {
    return cases_.emplace_back("doctor", set_, std::vector{impl_}, feature, Rule{feature, "docs/protocol.md", advice});
  }

  void keys() {
    Case& seeded = start("keygen-seed", "Pass the seed to the library whole, and return the standard's raw encodings.");
    const StepRef made = seeded.accept(impl_, call::keygen(keys_.seed));
    seeded.expect_equal(made[Field::pk], pk_.value, kWrong);
    seeded.expect_equal(made[Field::sk], keys_.sk, kWrong);

    Case& random = start("keygen-random", "With no seed, use the library's own randomness.");
    const StepRef first = random.accept(impl_, call::keygen());
    random.expect_different(random.accept(impl_, call::keygen())[Field::pk], first[Field::pk], Verdict::misbehaved);

    start("check-pk", "A good key is `ok`.").accept(impl_, call::check(pk_));
    start("check-sk", "A good key is `ok`.").accept(impl_, call::check({Field::sk, keys_.sk}));
  }

  void encapsulation() {
    const Value m = draw("m", set_.randomness_size);
    const auto [ct, ss] = reference_encapsulation(set_, keys_.pk, m);
    Case& given = start("encaps-given", "Use `m` as the randomness, and check that ct and ss are not swapped.");
    const StepRef encaps = given.accept(impl_, call::encaps(pk_, m));
    given.expect_equal(encaps[Field::ct], ct, kWrong);
    given.expect_equal(encaps[Field::ss], ss, kWrong);

    Case& random = start("encaps-random", "With no `m`, use the library's own randomness.");
    const StepRef own = random.accept(impl_, call::encaps(pk_));
    random.expect_equal(random.accept(impl_, call::decaps(key_, own[Field::ct]))[Field::ss], own[Field::ss], kWrong);

    for (const auto& [feature, key] : key_forms()) {
      Case& c =
          start(name_of(feature), "`sk` is the standard's encoding of the private key, and `seed` is all of the seed.");
      c.expect_equal(c.accept(impl_, call::decaps(key, ct))[Field::ss], ss, kWrong);
    }
    wrong_length(call::decaps(key_, edited(ct, Edit::cut(-1))));
  }

  // Verifies the reference's signature, and makes one: the very same, if it can sign deterministically.
  void sign_and_verify(std::string_view feature, const Message& message, const Input& key, std::string_view advice) {
    const Value expected = reference_signature(set_, keys_, message);
    start(feature, advice).accept(impl_, call::verify(pk_, message, expected));
    Case& c = start(feature, advice);
    const StepRef signing = c.accept(impl_, call::sign(key, message, {.deterministic = can(Feature::deterministic)}));
    if (can(Feature::deterministic)) c.expect_equal(signing[Field::sig], expected, kWrong);
    c.accept(impl_, call::verify(pk_, message, signing[Field::sig]));
  }

  void signatures() {
    const Value msg = draw("msg", 64);
    const Value no_context = draw("ctx", 0);
    const Message plain = Message::pure(msg, no_context);
    for (const auto& [feature, key] : key_forms()) {
      if (can(feature)) {
        sign_and_verify(
            "pure", plain, key,
            "Call the library's public signer and verifier with the bare message, and return only the signature.");
      }
    }
    sign_and_verify("context", Message::pure(msg, draw("ctx", 9)), key_, "Pass `ctx` on to the library.");
    sign_and_verify("prehash", Message::prehash(msg, no_context, *find_prehash("SHA2-512")), key_,
                    "Give the library `msg` if it hashes by itself, and `digest` if it does not.");
    sign_and_verify("internal", Message::internal(msg), key_, "`msg` is M' already: add no prefix.");
    if (set_.family->traits.has_mu) sign_and_verify("mu", Message::mu(msg), key_, "`mu` must not be hashed again.");

    const Value rnd = draw("rnd", set_.randomness_size);
    Case& hedged = start("hedged", "Use `rnd` as the signer's randomness.");
    hedged.expect_equal(hedged.accept(impl_, call::sign(key_, plain, {.rnd = rnd}))[Field::sig],
                        reference_signature(set_, keys_, plain, rnd), kWrong);

    const Value valid = reference_signature(set_, keys_, plain);
    start("refusal", "Answer `refused` when the verifier says no, whether by a result or by an exception.")
        .refuse(impl_, call::verify(pk_, plain, edited(valid, Edit::flip(0, 1))));
    wrong_length(call::verify(pk_, plain, edited(valid, Edit::cut(-1))));
  }

  [[nodiscard]] std::vector<std::pair<Feature, Input>> key_forms() const {
    return {{Feature::key_expanded, {Field::sk, keys_.sk}}, {Feature::key_seed, {Field::seed, *keys_.seed}}};
  }

  void wrong_length(Call call) {
    start("wrong-length", "Answer `refused` if the library says no, and `unsupported` if its API takes no length.")
        .refuse(impl_, std::move(call));
  }

  void timing() {
    Call call = can(Feature::keygen_seed) ? call::keygen(keys_.seed) : call::keygen();
    call.repeat = {2, Measure::time};
    start("repeat", "With `repeat` and `measure`, make the call that often and reply with `ns`.")
        .accept(impl_, std::move(call));
  }

  Impl impl_;
  const ParameterSet& set_;
  Keys keys_ = Keys::from_seed(set_, draw("seed", set_.seed_size));
  Input pk_{Field::pk, keys_.pk}, key_ = keys_.private_input(impl_, set_);
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> adapter_check_cases(Impl impl, const ParameterSet& set) {
  const bool has_cheaper_twin = std::ranges::any_of(impl->sets, [&](const ParameterSet* other) {
    return other->family == set.family && cost_of(*other, Op::sign) < cost_of(set, Op::sign);
  });
  return has_cheaper_twin && cost_of(set, Op::sign) > kCheapSignature ? std::vector<Case>{}
                                                                      : AdapterCheck(impl, set).cases();
}

std::vector<std::string> hello_faults(const Implementation& impl) {
  std::vector<std::string> faults;
  if (impl.sets.empty()) faults.emplace_back("it offers no parameter set. Send a `set` for each");
  if (impl.version.empty()) faults.emplace_back("it has no `version`");
  for (const Family& family : families()) {
    const bool offered =
        family.reference != nullptr && std::ranges::count(impl.sets, &family, &ParameterSet::family) > 0;
    if (offered &&
        std::ranges::none_of(all_of<Feature>(), [&](Feature feature) { return impl.can(&family, feature); })) {
      faults.push_back(fmt::format("it offers {0}, but declares no feature of it. Send `can` = `{0} FEATURE` for each",
                                   family.name));
    }
  }
  return faults;
}

}  // namespace pqtrial
