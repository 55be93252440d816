// Valid artifacts from the reference, with one bit flipped, cut short or extended. None may be taken for the real one.
#include <fmt/core.h>

#include <algorithm>

#include "base/lazy.hpp"
#include "suites/rules.hpp"
#include "suites/suite.hpp"

namespace pqtrial {
namespace {

const Rule kValidCiphertext{"valid", {}, "ordinary valid {} ciphertexts", &Clauses::valid_output};
const Rule kValidSignature = kValidCiphertext.reworded("ordinary valid {} signatures");
constexpr std::string_view kNoControl = "does not take the unchanged sample, so refusing a changed one shows nothing";

constexpr std::size_t kSampleMessageSize = 64;
constexpr std::size_t kContextSize = 16;
constexpr std::size_t kGroupCases = 256;

struct Sample {
  Keys keys;
  Value ss;
  std::map<Field, Value> parts;  // what can be mutated
};

Sample make_sample(const Plan& plan, const ParameterSet& set, std::size_t context_size) {
  const auto draw = [&](std::string_view what, std::size_t size) {
    return generated(plan.seed, fmt::format("mutation/{}/{}", set.name, what), size);
  };
  const Keys keys = Keys::from_seed(set, draw("seed", set.seed_size));
  if (set.is_kem()) {
    const auto [ct, ss] = reference_encapsulation(set, keys.pk, draw("m", set.randomness_size));
    return {keys, ss, {{Field::ct, ct}}};
  }
  const Value msg = draw("msg", kSampleMessageSize);
  const Value ctx = draw("ctx", context_size);
  const Value sig = reference_signature(set, keys, Message::pure(msg, ctx));
  return {keys, {}, {{Field::pk, keys.pk}, {Field::msg, msg}, {Field::ctx, ctx}, {Field::sig, sig}}};
}

// One part of one set's sample.
struct Target {
  const ParameterSet* set;
  Field field;
  std::size_t size;
  Lazy<Sample> with_context, without_context;
  std::vector<Impl> impls;

  [[nodiscard]] const Sample& sample_for(Impl impl) const {
    return impl->can(set->family, Feature::context) || field == Field::ctx ? *with_context : *without_context;
  }

  [[nodiscard]] Op op() const { return set->is_kem() ? Op::decaps : Op::verify; }

  [[nodiscard]] Call use(Impl impl, const std::optional<Edit>& edit) const {
    const Sample* sample = &sample_for(impl);
    const auto part = [&](Field name) {
      return name == field && edit ? edited(sample->parts.at(name), *edit) : sample->parts.at(name);
    };
    if (set->is_kem()) return call::decaps(sample->keys.private_input(impl, *set), part(Field::ct));
    return call::verify({Field::pk, part(Field::pk)}, Message::pure(part(Field::msg), part(Field::ctx)),
                        part(Field::sig));
  }

  [[nodiscard]] Case start(Impl impl, std::string_view name, const Rule& rule) const {
    return {"mutation", *set, {impl}, fmt::format("{}/{}", name_of(field), name), rule};
  }

  void expect_taken(Case& c, Impl impl, Verdict if_refused, Verdict if_wrong, std::string_view why = {}) const {
    const StepRef whole = c.accept(impl, use(impl, {}), if_refused, why);
    if (set->is_kem()) c.expect_equal(whole[Field::ss], sample_for(impl).ss, if_wrong, why);
  }

  [[nodiscard]] Case unchanged(Impl impl) const {
    Case c = start(impl, "unchanged", set->is_kem() ? kValidCiphertext : kValidSignature);
    expect_taken(c, impl, Verdict::rejected_valid, Verdict::vector_mismatch);
    return c;
  }

  // With `control`, the case first shows that the library takes the sample as it is.
  [[nodiscard]] Case changed(Impl impl, std::string_view name, const Edit& edit, bool control) const {
    Case c = start(impl, name, set->is_kem() ? rules::kChangedCiphertext : rules::kChangedInput);
    if (control) expect_taken(c, impl, Verdict::not_applicable, Verdict::not_applicable, kNoControl);
    if (!set->is_kem()) {
      c.refuse(impl, use(impl, edit));
      return c;
    }
    const StepRef first = c.accept(impl, use(impl, edit));
    const StepRef second = c.accept(impl, use(impl, edit));
    c.expect_different(first[Field::ss], sample_for(impl).ss, Verdict::accepted_invalid);
    c.expect_equal(second[Field::ss], first[Field::ss], Verdict::misbehaved);
    c.success = Verdict::expected_reject;
    return c;
  }

  [[nodiscard]] Case resized(Impl impl, std::string_view name, const Edit& edit) const {
    if (field == Field::msg || field == Field::ctx) return changed(impl, name, edit, false);
    Case c = start(impl, name,
                   field == Field::pk ? rules::kPkLength
                   : set->is_kem()    ? rules::kCtLength
                                      : rules::kSigLength);
    c.refuse(impl, use(impl, edit), if_accepted(*set, op(), field));
    return c;
  }

  [[nodiscard]] std::vector<Case> ends(bool with_lengths) const {
    const std::pair<const char*, std::size_t> places[] = {{"first", 0}, {"middle", size / 2}, {"last", size - 1}};
    const std::pair<const char*, Edit> lengths[] = {{"cut-all", Edit::cut(0)},
                                                    {"cut-half", Edit::cut(static_cast<std::int64_t>(size / 2))},
                                                    {"cut-1", Edit::cut(-1)},
                                                    {"extended-1", Edit::append({0})},
                                                    {"extended-32", Edit::append(Bytes(32, 0xa5))}};
    std::vector<Case> cases;
    for (const Impl impl : impls) {
      if (with_lengths && (field == Field::ct || field == Field::sig)) cases.push_back(unchanged(impl));
      for (const auto& [name, offset] : places) cases.push_back(changed(impl, name, Edit::flip(offset, 0x01), true));
      for (const auto& [name, edit] : lengths)
        if (with_lengths) cases.push_back(resized(impl, name, edit));
    }
    return cases;
  }
};

// Every byte, or under `full` every bit, as far as each implementation's budget goes.
void plan_sweep(const Plan& plan, const Target& target, Schedule& schedule) {
  const ParameterSet& set = *target.set;
  const bool bits = plan.profile == Profile::full;
  const std::size_t places = bits ? 8 * target.size : target.size;
  const std::uint64_t budget =
      set.is_slow() ? by_profile(plan, 20'000, 200'000, 20'000'000) : by_profile(plan, 10'000, 1'100'000, 100'000'000);
  std::vector<std::size_t> shares;
  std::uint64_t cost = 0;
  for (const Impl impl : target.impls) {
    shares.push_back(affordable(impl, cost_of(set, target.op()), places, budget));
    cost += shares.back() * cost_on({impl}, set, target.op());
    if (shares.back() < places) {
      schedule.omit(
          "mutation: {} gets evenly spread {} of {} in place of all, as many as fit an estimated {:.2g} s "
          "for each set and part.",
          impl->label, bits ? "bits" : "bytes", set.family->name, 1e-6 * static_cast<double>(budget));
    }
  }
  const std::size_t count = std::ranges::max(shares);
  const std::size_t stride = std::max<std::size_t>(kGroupCases / shares.size(), 1);
  for (std::size_t first = 0; first < count; first += stride) {
    const std::size_t end = std::min(first + stride, count);
    const auto build = [=] {
      std::vector<Case> cases;
      for (std::size_t i = first; i < end; ++i) {
        const std::size_t place = count > 1 ? i * (places - 1) / (count - 1) : places / 3;
        const std::size_t offset = bits ? place / 8 : place;
        const std::string name = fmt::format("{}.{}", offset, place % 8);
        for (std::size_t j = 0; j < shares.size(); ++j) {
          if (is_sampled(i, shares[j], count))
            cases.push_back(target.changed(target.impls[j], name, Edit::flip(offset, 1 << place % 8), false));
        }
      }
      return cases;
    };
    schedule.groups.push_back({fmt::format("mutation/{}/{}/{}", set.name, name_of(target.field), first),
                               cost * (end - first) / count, build});
  }
}

std::vector<Target> targets_of(const Plan& plan, const ParameterSet& set, Schedule& schedule) {
  const std::vector<Impl> impls = subjects_for(plan, "mutation", set, schedule);
  if (impls.empty()) return {};
  const Lazy<Sample> with([&plan, &set] { return make_sample(plan, set, kContextSize); });
  const Lazy<Sample> without([&plan, &set] { return make_sample(plan, set, 0); });
  const auto target = [&](Field field, std::size_t size) { return Target{&set, field, size, with, without, impls}; };
  if (set.is_kem()) return {target(Field::ct, set.output_size)};
  return {target(Field::sig, set.output_size), target(Field::msg, kSampleMessageSize), target(Field::pk, set.pk_size),
          target(Field::ctx, kContextSize)};
}

}  // namespace

void mutation_groups(const Plan& plan, Schedule& schedule) {
  const bool sweeps = traits_of(plan.profile).sweeps_mutations;
  std::vector<Target> all;
  // Each set's ends are one group, and come first, so that the samples are made side by side.
  for (const ParameterSet* set : testable_sets(plan)) {
    const std::vector<Target> targets = targets_of(plan, *set, schedule);
    if (targets.empty()) continue;
    const auto build = [targets, sweeps] {
      std::vector<Case> cases;
      for (const Target& target : targets) std::ranges::move(target.ends(sweeps), std::back_inserter(cases));
      return cases;
    };
    const std::uint64_t cost =
        cost_of(*set, Op::sign) + 10 * targets.size() * cost_on(targets[0].impls, *set, targets[0].op());
    schedule.groups.push_back({fmt::format("mutation/{}/ends", set->name), cost, build});
    all.insert(all.end(), targets.begin(), targets.end());
  }
  if (!sweeps)
    return schedule.omit("mutation: only the first, middle and last byte of each part, and no cuts or extensions.");
  if (plan.profile != Profile::full) schedule.omit("mutation: one bit of each byte, not all eight.");
  for (const Target& target : all) plan_sweep(plan, target, schedule);
}

}  // namespace pqtrial
