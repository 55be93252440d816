#include "suites/interop/interop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/lazy.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

const Rule kSameKeys =
    declare(every_family, "same-keys", &Clauses::keygen, "{} keys from a seed", {.hands_over = "seeds"});
const Rule kMovedKey = declare(every_family, "moved-key", &Clauses::moved_key, "{} private keys of another library",
                               {.hands_over = "private keys"});
const Rule kPrehashExchange = declare(signature_family, "prehash-exchange", &Clauses::prehash,
                                      "Hash{} signatures of another library", {.hands_over = "prehash signatures"});
const Rule kSameCiphertext{"same-bytes", {}, "{} encapsulation with given randomness", &Clauses::given_randomness};
const Rule kSameSignature = kSameCiphertext.reworded("deterministic {} signing");

// What one implementation may spend on signing, for one set under `standard`, in microseconds.
constexpr std::uint64_t kSigningBudget = 400'000;
constexpr Verdict kDisagree = Verdict::interop_failure;

// Makes one step for each party, and then the cases of each ordered pair from those steps.
class Round {
 public:
  Round(const Plan& plan, const ParameterSet& set, std::vector<Impl> parties, std::string name)
      : plan_(plan), set_(set), parties_(std::move(parties)), name_(std::move(name)) {}

  // The same seed gives the same keys, and each side can use the other's private key.
  std::vector<Case> keys(const std::vector<Impl>& signers) {
    const Value seed = draw("seed", set_.seed_size);
    for (const Impl impl : parties_) own(impl).accept(impl, call::keygen(seed));
    for_each_pair(parties_, [&](Impl producer, Impl consumer) {
      same_outputs(producer, consumer, kSameKeys, {Field::pk, Field::sk});
      if (set_.is_kem() || has(signers, consumer)) move_key(producer, consumer, seed);
    });
    return std::move(cases_);
  }

  std::vector<Case> encapsulation(const Keys& keys) {
    for (const Impl impl : parties_) own(impl).accept(impl, encaps(impl, keys.pk, false));
    for_each_pair(parties_, [&](Impl producer, Impl consumer) {
      same_outputs(producer, consumer, kSameCiphertext, {Field::ct, Field::ss});
      Case& c = start(producer, consumer, "tampered", rules::kChangedCiphertext);
      const Value ct = edited(kFirst[Field::ct], Edit::flip(0, 1));
      const StepRef got = c.accept(consumer, call::decaps(keys.private_input(consumer, set_), ct));
      c.expect_different(got[Field::ss], kFirst[Field::ss], Verdict::accepted_invalid);
      c.success = Verdict::expected_reject;
    });
    return std::move(cases_);
  }

  std::vector<Case> signing(const Keys& keys, const std::vector<Impl>& signers, std::size_t context,
                            const Prehash* hash) {
    const Message message{hash ? Interface::prehash : Interface::pure, draw("msg", 100), draw("ctx", context), hash};
    const Input pk{Field::pk, keys.pk};
    for (const Impl impl : signers)
      accept_message(own(impl), impl, sign(impl, keys.private_input(impl, set_), message));
    for_each_pair(signers, [&](Impl producer, Impl consumer) {
      Case& verified = start(producer, consumer, "verified", hash ? kPrehashExchange : rules::kSignatureExchange);
      accept_message(verified, consumer, call::verify(pk, message, kFirst[Field::sig]), kDisagree);
      start(producer, consumer, "tampered", rules::kChangedInput)
          .refuse(consumer, call::verify(pk, message, edited(kFirst[Field::sig], Edit::flip(0, 1))));
      if (!has(signers, consumer)) return;
      for (const Impl impl : {producer, consumer}) {
        if (impl->can(set_.family, Feature::deterministic)) continue;
        cases_.push_back(not_applicable("interop", set_, {producer, consumer}, name_ + "/same-bytes",
                                        impl->label + ": " + impl->why_not(set_.family, Feature::deterministic)));
        return;
      }
      same_outputs(producer, consumer, kSameSignature, {Field::sig});
    });
    return std::move(cases_);
  }

 private:
  static constexpr StepRef kFirst{0};

  static bool has(const std::vector<Impl>& impls, Impl impl) { return std::ranges::find(impls, impl) != impls.end(); }

  template <class Visit>
  void for_each_pair(const std::vector<Impl>& producers, Visit visit) const {
    for (const Impl producer : producers) {
      for (const Impl consumer : parties_)
        if (consumer != producer) visit(producer, consumer);
    }
  }

  [[nodiscard]] Value draw(std::string_view what, std::size_t size) const {
    return generated(plan_.seed, fmt::format("interop/{}/{}/{}", set_.name, name_, what), size);
  }
  [[nodiscard]] Call encaps(Impl impl, const Value& pk, bool any_way) const {
    const bool random = any_way && !impl->can(set_.family, Feature::encaps_given);
    return call::encaps({Field::pk, pk}, random ? std::nullopt : std::optional{draw("m", set_.randomness_size)});
  }
  [[nodiscard]] Call sign(Impl impl, Input key, const Message& message) const {
    return call::sign(std::move(key), message, repeatable_signing(impl, set_, draw("rnd", set_.randomness_size)));
  }

  Case& own(Impl impl) {
    return own_.try_emplace(impl, "interop", set_, std::vector{impl}, name_, Rule{}).first->second;
  }

  Case& start(Impl producer, Impl consumer, std::string_view what, const Rule& rule) {
    return cases_.emplace_back(own(producer).fork({producer, consumer}, fmt::format("{}/{}", name_, what), rule));
  }

  void same_outputs(Impl producer, Impl consumer, const Rule& rule, std::initializer_list<Field> outputs) {
    Case& c = start(producer, consumer, rule.id, rule);
    const StepRef second = c.share(own(consumer));
    for (const Field output : outputs) c.expect_equal(second[output], kFirst[output], kDisagree);
  }

  void move_key(Impl producer, Impl consumer, const Value& seed) {
    Case& c = start(producer, consumer, kMovedKey.id, kMovedKey);
    const bool expanded =
        producer->can(set_.family, Feature::key_expanded) && consumer->can(set_.family, Feature::key_expanded);
    const Input key = expanded ? Input{Field::sk, kFirst[Field::sk]} : Input{Field::seed, seed};
    if (set_.is_kem()) {
      const StepRef sent = c.accept(producer, encaps(producer, kFirst[Field::pk], true));
      const StepRef got = c.accept(consumer, call::decaps(key, sent[Field::ct]), kDisagree);
      c.expect_equal(got[Field::ss], sent[Field::ss], kDisagree);
    } else {
      const bool contexts =
          producer->can(set_.family, Feature::context) && consumer->can(set_.family, Feature::context);
      const Message message = Message::pure(draw("msg", 32), draw("ctx", contexts ? 5 : 0));
      const StepRef signing = c.accept(consumer, sign(consumer, key, message), kDisagree);
      c.accept(producer, call::verify({Field::pk, kFirst[Field::pk]}, message, signing[Field::sig]), kDisagree);
    }
  }

  const Plan& plan_;
  const ParameterSet& set_;
  std::vector<Impl> parties_;
  std::string name_;
  std::map<Impl, Case> own_;
  std::vector<Case> cases_;
};

}  // namespace

void agreement_groups(const Plan& plan, const ParameterSet& set, const std::vector<Impl>& parties, Schedule& schedule) {
  const std::uint64_t budget = kSigningBudget * by_profile(plan, 1, 4, 400) / 4;
  const auto signers_of = [&](std::size_t signatures) {
    const auto fits = [&](Impl impl) {
      return !set.is_slow() || cost_on({impl}, set, Op::sign) * signatures <= budget;
    };
    const std::vector<Impl> signers = filtered(parties, fits);
    if (signers.size() < parties.size()) {
      schedule.omit(
          "interop: of the contexts, prehashes and moved keys, a signer of {} gets those that fit "
          "an estimated {:.1f} s for each set; on the slow sets that can be none.",
          set.family->name, 1e-6 * static_cast<double>(budget));
    }
    return signers;
  };
  const auto add = [&](const std::string& name, std::uint64_t cost, const auto& make) {
    const auto build = [&plan, &set, parties, name, make] { return make(Round(plan, set, parties, name)); };
    schedule.groups.push_back({fmt::format("interop/{}/{}", set.name, name), cost, build});
  };
  const std::size_t others = parties.size() - 1;
  const Lazy<Keys> keys([&plan, &set] {
    return Keys::from_seed(set, generated(plan.seed, fmt::format("interop/{}/seed", set.name), set.seed_size));
  });

  const std::vector<Impl> movers = signers_of(others);
  add("keys", cost_on(parties, set, Op::keygen) + others * cost_on(movers, set, Op::sign),
      [movers](Round round) { return round.keys(movers); });
  if (set.is_kem()) {
    add("encaps", others * cost_on(parties, set, Op::decaps),
        [keys](Round round) { return round.encapsulation(*keys); });
    return;
  }
  // Each set starts at another prehash, so that even slow signers meet several.
  const std::size_t first_hash = &set - parameter_sets().data();
  for (std::size_t i = 0; i < 2 + prehashes().size(); ++i) {
    const Prehash* hash = i < 2 ? nullptr : &prehashes()[(first_hash + i) % prehashes().size()];
    const std::size_t context = i % 2 == 0 ? 19 : 0;
    const std::vector<Impl> signers = signers_of(i + 1);
    if (signers.empty()) break;
    add(hash          ? fmt::format("prehash-{}", hash->name)
        : context > 0 ? "context"
                      : "no-context",
        cost_on(signers, set, Op::sign) + signers.size() * cost_on(parties, set, Op::verify),
        [=](Round round) { return round.signing(*keys, signers, context, hash); });
  }
}

}  // namespace pqtrial
