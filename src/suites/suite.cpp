#include "suites/suite.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pqtrial {
namespace {

std::vector<Impl> offering(std::vector<Impl> impls, std::string_view suite, const ParameterSet& set,
                           Schedule& schedule) {
  const auto lacks = [&](Impl impl) { return !impl->offers(set); };
  std::vector<Impl> absent;
  std::ranges::copy_if(impls, std::back_inserter(absent), lacks);
  if (!absent.empty()) {
    const auto build = [suite, &set, absent] {
      std::vector<Case> cases;
      cases.reserve(absent.size());
      for (const Impl impl : absent) cases.push_back(not_applicable(suite, set, {impl}, "all", impl->why_not(set)));
      return cases;
    };
    schedule.groups.push_back({fmt::format("{}/{}/not-offered", suite, set.name), 1, build});
  }
  std::erase_if(impls, lacks);
  return impls;
}

}  // namespace

void Schedule::omit(std::string sentence) {
  if (std::ranges::find(omissions, sentence) == omissions.end()) omissions.push_back(std::move(sentence));
}

std::vector<const ParameterSet*> standard_sets(const Plan& plan) {
  std::vector<const ParameterSet*> sets = plan.sets;
  std::erase_if(sets, [](const ParameterSet* set) { return !set->is_standard(); });
  return sets;
}

std::vector<Impl> subjects(const Plan& plan) {
  std::vector<Impl> impls;
  for (const Implementation& impl : plan.implementations) {
    if (impl.role == Implementation::Role::subject && impl.variant.empty()) impls.push_back(&impl);
  }
  return impls;
}

std::vector<Impl> subjects_for(const Plan& plan, std::string_view suite, const ParameterSet& set, Schedule& schedule) {
  return offering(subjects(plan), suite, set, schedule);
}

std::vector<Impl> parties_for(const Plan& plan, std::string_view suite, const ParameterSet& set, Schedule& schedule) {
  std::vector<Impl> impls = subjects_for(plan, suite, set, schedule);
  for (const Implementation& impl : plan.implementations) {
    if (impl.role == Implementation::Role::partner && !impls.empty()) impls.push_back(&impl);
  }
  return impls;
}

Case not_applicable(std::string_view suite, const ParameterSet& set, std::vector<Impl> impls, std::string_view name,
                    std::string reason) {
  Case c(suite, set, std::move(impls), name, {});
  c.declined = std::move(reason);
  return c;
}

std::size_t affordable(Impl impl, std::uint64_t cost, std::size_t count, std::uint64_t budget) {
  return std::min<std::uint64_t>(count, std::max<std::uint64_t>(1, budget / (cost * impl->slowness + 1)));
}

bool is_sampled(std::size_t index, std::size_t kept, std::size_t count) {
  if (index == 0 || kept >= count) return kept > 0;
  return kept > 1 && index * (kept - 1) / (count - 1) != (index - 1) * (kept - 1) / (count - 1);
}

std::uint64_t cost_on(const std::vector<Impl>& impls, const ParameterSet& set, Op op) {
  std::uint64_t total = 0;
  for (const Impl impl : impls) total += impl->slowness * cost_of(set, op);
  return total;
}

Input private_key(Impl impl, const ParameterSet& set, const Value& seed, const Value& sk) {
  return impl->can(set.family, Feature::key_expanded) ? Input{Field::sk, sk} : Input{Field::seed, seed};
}

Input private_key_from_seed(Case& c, Impl impl, const Value& seed) {
  if (impl->can(c.set->family, Feature::key_seed)) return {Field::seed, seed};
  return {Field::sk, c.accept(impl, call::keygen(seed))[Field::sk]};
}

Verdict if_check_accepts(const ParameterSet& set, Field key) {
  return set.family == Family::ml_dsa && key == Field::sk ? Verdict::lenient : Verdict::accepted_invalid;
}

void expect_key_check(Case& c, Impl impl, const Input& key, bool valid, Call use) {
  const bool has_check = impl->can(c.set->family, key.field == Field::pk ? Feature::check_pk : Feature::check_sk);
  Call call = has_check ? call::check(key) : std::move(use);
  if (valid) {
    c.accept(impl, std::move(call));
  } else {
    c.refuse(impl, std::move(call), has_check ? if_check_accepts(*c.set, key.field) : Verdict::lenient);
  }
}

Signing repeatable_signing(Impl impl, const ParameterSet& set, const Value& rnd) {
  if (impl->can(set.family, Feature::deterministic)) return {.deterministic = true};
  return impl->can(set.family, Feature::hedged) ? Signing{.rnd = rnd} : Signing{};
}

StepRef accept_message(Case& c, Impl impl, Call call, Verdict otherwise) {
  if (call.hash && call.hash->is_weaker_than(*c.set)) {
    return c.accept(impl, std::move(call), Verdict::not_applicable, "refuses a prehash weaker than the parameter set");
  }
  return c.accept(impl, std::move(call), otherwise);
}

}  // namespace pqtrial
