// Finds what an implementation can be registered for. A worker declares a feature if it works in some combination,
// so each combination is tried, at both ends of the lengths that are then claimed for it.
#include <fmt/core.h>

#include <algorithm>

#include "acvp/checker.hpp"
#include "acvp/registration.hpp"
#include "base/console.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "reference/reference.hpp"
#include "suites/suite.hpp"

namespace pqtrial::acvp {
namespace {

constexpr std::size_t kUsualMessage = 32, kUsualContext = 16;

Blob filled(std::size_t size, std::uint8_t byte) { return std::make_shared<const Bytes>(size, byte); }

// The length nearest to `limit` that works, given one that does.
std::size_t farthest(std::size_t good, std::size_t limit, const std::function<bool(std::size_t)>& works) {
  if (good == limit || works(limit)) return limit;
  for (std::size_t bad = limit; std::max(good, bad) - std::min(good, bad) > 1;) {
    const std::size_t middle = (good + bad) / 2;
    (works(middle) ? good : bad) = middle;
  }
  return good;
}

struct Probed {
  Abilities abilities;
  std::set<std::string> faults, notes;
};

class Prober {
 public:
  Prober(Checker& checker, Impl impl, const ParameterSet& set) : checker_(checker), impl_(impl), set_(set) {
    Vector keygen{&set, Task::keygen};
    keygen[Field::seed] = filled(set.seed_size, 1);
    keys_ = solved(keygen);
    offer({&set, Task::keygen}, {keys_});
    if (const auto make = set.family->hints->quick_signer) signer_ = make(set, Bytes(32, 1));
  }

  void probe_kem() {
    Vector sent = question(Task::encaps);
    sent[Field::m] = filled(set_.randomness_size, 2);
    sent = solved(sent);
    offer({&set_, Task::encaps}, {sent});
    for (const bool seeded : key_forms()) {
      Vector received = question(Task::decaps, seeded);
      received[Field::ct] = sent[Field::ct];
      offer({&set_, Task::decaps, {}, false, seeded},
            {solved(received), spoilt(received, Field::ct, Edit::flip(0, 1))});
    }
    for (const Task task : {Task::check_pk, Task::check_sk}) {
      offer({&set_, task}, {solved(question(task)), set_.family->vectors->with_invalid_key(question(task))});
    }
  }

  void probe_signatures(Task task) {
    Reach reach{&set_, task};
    for (const Prehash& hash : prehashes()) reach.hashes.push_back(&hash);
    const bool signs = task == Task::sign;
    for (const Interface interface : all_of<Interface>()) {
      if (!declares(interface)) continue;
      for (const bool hedged : signs ? std::vector{false, true} : std::vector{false}) {
        if (signs && !can(hedged ? Feature::hedged : Feature::deterministic)) continue;
        for (const bool seeded : signs ? key_forms() : std::vector{false}) {
          probe_kind({&set_, task, interface, hedged, seeded}, reach.hashes);
        }
      }
    }
    found.abilities.reaches.push_back(std::move(reach));
  }

  void probe_signing_like(const Abilities& fast) {
    const auto first = std::ranges::find(fast.kinds, Task::sign, &Ability::task);
    if (first == fast.kinds.end()) return;
    Reach reach = *std::ranges::find(fast.reaches, Task::sign, &Reach::task);
    const Prehash* hash = first->interface == Interface::prehash ? reach.hashes.front() : nullptr;
    if (!take(*first, ask(message_question(*first, hash, first->messages.max, first->contexts.max)))) return;
    for (Ability kind : fast.kinds) {
      kind.set = &set_;
      if (kind.task == Task::sign) found.abilities.kinds.push_back(kind);
    }
    reach.set = &set_;
    found.abilities.reaches.push_back(std::move(reach));
    found.notes.insert(std::string(set_.family->name) +
                       " sigGen: each small (s) set signed once, and has the rest from its fast (f) sibling");
  }

  Probed found;

 private:
  [[nodiscard]] bool can(Feature feature) const { return impl_->can(set_.family, feature); }

  [[nodiscard]] bool declares(Interface interface) const {
    return (interface != Interface::mu || set_.family->traits.has_mu) && can(*named<Feature>(name_of(interface)));
  }

  // For each form of private key to try, whether it is a seed.
  [[nodiscard]] std::vector<bool> key_forms() const {
    if (!set_.family->traits.has_seed_keys || !can(Feature::key_seed)) return {false};
    return {true, false};
  }

  [[nodiscard]] Vector question(Task task, bool seeded = false) const {
    Vector vector = keys_;
    vector.task = task;
    if (!seeded) vector[Field::seed] = nullptr;
    return vector;
  }

  // With its answer. What is to be verified is valid.
  [[nodiscard]] Vector message_question(const Ability& kind, const Prehash* hash, std::size_t message,
                                        std::size_t context) const {
    Vector vector = question(Task::sign, kind.seeded);
    vector.interface = kind.interface;
    vector.hash = hash;
    vector[Field::msg] = filled(message, 3);
    vector[Field::ctx] = filled(context, 4);
    vector[Field::mu] = filled(*size_of(set_, Field::mu), 5);
    if (kind.hedged) vector[Field::rnd] = filled(set_.randomness_size, 6);
    if (kind.task == Task::verify && signer_) {
      const Bytes framed = *reference::m_prime({kind.interface, *vector[Field::msg], *vector[Field::ctx], hash});
      vector[Field::pk] = std::make_shared<const Bytes>(signer_->pk);
      vector[Field::sig] = std::make_shared<const Bytes>(signer_->sign(framed));
    } else {
      vector = solved(std::move(vector));
    }
    vector.task = kind.task;
    return vector;
  }

  Grade ask(const Vector& vector) { return checker_.check({&vector, 1}).front(); }

  [[nodiscard]] std::string describe(const Ability& kind) const {
    const bool has_message = kind.task == Task::sign || kind.task == Task::verify;
    return fmt::format("{} {}{}{}", set_.name, acvp_name_of(kind.task), has_message ? " " : "",
                       has_message ? name_of(kind.interface) : "");
  }

  // Whether the answer is right. Its notes or its fault are kept.
  bool take(const Ability& kind, const Grade& grade) {
    if (grade.kind >= Grade::Kind::refused) found.faults.insert(describe(kind) + ": " + grade.reason);
    found.notes.insert(grade.notes.begin(), grade.notes.end());
    return grade.kind == Grade::Kind::right;
  }

  void offer(const Ability& kind, const std::vector<Vector>& vectors) {
    if (std::ranges::all_of(vectors, [&](const Vector& vector) { return take(kind, ask(vector)); })) {
      found.abilities.kinds.push_back(kind);
    }
  }

  // A verifier that reads only the start of an input misses a change to its last byte.
  bool refuses_changes(const Ability& kind, const Vector& valid) {
    const auto refuses = [&](Field field, std::int64_t at) {
      return valid[field]->empty() || take(kind, ask(spoilt(valid, field, Edit::flip(at, 1))));
    };
    return refuses(Field::sig, 0) && refuses(Field::sig, -1) &&
           refuses(kind.interface == Interface::mu ? Field::mu : Field::msg, -1) &&
           (!kind.has_context() || refuses(Field::ctx, -1));
  }

  // A length of context with which a usual message works.
  std::optional<std::size_t> usual_context(const Ability& kind, const Prehash* hash) {
    if (kind.has_context() && can(Feature::context)) {
      const Grade grade = ask(message_question(kind, hash, kUsualMessage, kUsualContext));
      if (take(kind, grade)) return kUsualContext;
      if (grade.kind == Grade::Kind::wrong) return std::nullopt;
    }
    if (take(kind, ask(message_question(kind, hash, kUsualMessage, 0)))) return 0;
    return std::nullopt;
  }

  // `hashes` is narrowed to those that this kind takes too, if it is a kind with a prehash and is registered.
  void probe_kind(Ability kind, std::vector<const Prehash*>& hashes) {
    std::vector<const Prehash*> taken;
    std::optional<std::size_t> context;
    const bool prehashes = kind.interface == Interface::prehash;
    for (const Prehash* hash : prehashes ? hashes : std::vector<const Prehash*>{nullptr}) {
      const auto own = usual_context(kind, hash);
      if (!context) context = own;
      if (own && own == context) taken.push_back(hash);
    }
    if (!context) return;
    const auto is_strict = [&](std::size_t message_size, std::size_t context_size) {
      return kind.task != Task::verify ||
             refuses_changes(kind, message_question(kind, taken.front(), message_size, context_size));
    };
    if (!is_strict(kUsualMessage, *context)) return;
    if (kind.interface != Interface::mu) {
      if (!find_lengths(kind, taken.front(), *context)) return;
      if (!is_strict(kind.messages.min, kind.contexts.min) || !is_strict(kind.messages.max, kind.contexts.max)) return;
    }
    if (prehashes) hashes = std::move(taken);
    found.abilities.kinds.push_back(kind);
  }

  // The longest message is tried with the longest context, and the shortest with the shortest. A refusal narrows the
  // range, but after a wrong answer no range can be trusted, and the result is false.
  bool find_lengths(Ability& kind, const Prehash* hash, std::size_t usual) {
    bool is_wrong = false;
    bool has_refused = false;
    const auto works = [&](std::size_t message, std::size_t context) {
      if (is_wrong) return false;
      const Grade grade = ask(message_question(kind, hash, message, context));
      is_wrong = grade.kind == Grade::Kind::wrong;
      has_refused = has_refused || grade.kind == Grade::Kind::refused;
      return grade.kind != Grade::Kind::refused && take(kind, grade);
    };
    const bool varies = kind.has_context() && can(Feature::context);
    for (const auto end : {&Lengths::min, &Lengths::max}) {
      std::size_t& message = kind.messages.*end = kMessages.*end;
      std::size_t& context = kind.contexts.*end = varies ? kContexts.*end : 0;
      if (works(message, context)) continue;
      context = farthest(usual, context, [&](std::size_t size) { return works(kUsualMessage, size); });
      message = farthest(kUsualMessage, message, [&](std::size_t size) { return works(size, context); });
    }
    if (has_refused && !is_wrong) {
      found.faults.insert(fmt::format(
          "{}: REJECTED_VALID: lengths other than messages of {} to {} bytes{}", describe(kind), kind.messages.min,
          with_commas(kind.messages.max),
          kind.has_context() ? fmt::format(" and contexts of {} to {}", kind.contexts.min, kind.contexts.max) : ""));
    }
    return !is_wrong;
  }

  Checker& checker_;
  Impl impl_;
  const ParameterSet& set_;
  Vector keys_;
  std::optional<QuickSigner> signer_;
};

// Some signatures take seconds. Given `fast`, what the set's fast sibling has, only one is made.
Probed probe(Checker& checker, Impl impl, const ParameterSet& set, const Abilities* fast = nullptr) {
  Prober prober(checker, impl, set);
  if (set.is_kem()) {
    prober.probe_kem();
  } else {
    fast ? prober.probe_signing_like(*fast) : prober.probe_signatures(Task::sign);
    prober.probe_signatures(Task::verify);
  }
  return std::move(prober.found);
}

// Null unless the set has a faster twin among `sets`.
const ParameterSet* fast_sibling(const ParameterSet& set, const std::vector<const ParameterSet*>& sets) {
  const ParameterSet* fast = find_set(set.faster_twin);
  return std::ranges::find(sets, fast) == sets.end() ? nullptr : fast;
}

}  // namespace

Exit print_registration(const ImplOptions& options, const std::vector<std::string>& set_patterns) {
  std::vector<const ParameterSet*> sets = choose_sets(set_patterns);
  Plan plan;
  Pool pool(options.limits());
  const Impl impl = start_candidate(options, plan, pool);
  std::erase_if(sets, [&](const ParameterSet* set) { return set->family->vectors == nullptr || !impl->offers(*set); });
  const auto leaders = filtered(sets, [&](const ParameterSet* set) { return fast_sibling(*set, sets) == nullptr; });

  Probed all;
  const auto take = [&](const Probed& one) {
    std::ranges::copy(one.abilities.kinds, std::back_inserter(all.abilities.kinds));
    std::ranges::copy(one.abilities.reaches, std::back_inserter(all.abilities.reaches));
    all.faults.insert(one.faults.begin(), one.faults.end());
    all.notes.insert(one.notes.begin(), one.notes.end());
  };
  {
    Progress progress;
    run_in_order(leaders.size(), core_count(), [&]() -> Lane {
      return [&, checker = std::make_shared<Checker>(pool, impl)](std::size_t index) -> Product {
        const ParameterSet* leader = leaders[index];
        std::vector found{probe(*checker, impl, *leader)};
        for (const ParameterSet* set : sets) {
          if (fast_sibling(*set, sets) == leader) found.push_back(probe(*checker, impl, *set, &found[0].abilities));
        }
        return {[&, index, leader, found] {
          std::ranges::for_each(found, take);
          progress.show(index + 1, leaders.size(), leader->name);
        }};
      };
    });
  }

  for (const std::string& fault : all.faults) log_to_stderr("FAIL, so left out: " + fault);
  if (all.abilities.kinds.empty()) throw TrialError(impl->label + " answers no ACVP test on those parameter sets");
  log_notes(all.notes);
  write_stdout(registration_of(all.abilities));
  return all.faults.empty() ? Exit::ok : Exit::failed;
}

}  // namespace pqtrial::acvp
