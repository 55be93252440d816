// What suites share. A suite turns a plan into groups of cases, and knows nothing of processes or of any one library.
#pragma once

#include "model/case.hpp"
#include "model/plan.hpp"

namespace pqtrial {

// What the suites have scheduled. The plan outlives it, so builders may keep a reference to that.
struct Schedule {
  std::vector<Group> groups;
  std::vector<std::string> omissions;
  std::vector<HashedFile> inputs;

  // Says, once, what was left out and by how much. Every report shows it.
  void omit(std::string sentence);
};

// Each is defined in the suite's own file or folder.
void vectors_groups(const Plan& plan, Schedule& schedule);
void interop_groups(const Plan& plan, Schedule& schedule);
void mutation_groups(const Plan& plan, Schedule& schedule);
void edge_groups(const Plan& plan, Schedule& schedule);
void formats_groups(const Plan& plan, Schedule& schedule);
void configuration_groups(const Plan& plan, Schedule& schedule);

// The plan's sets that a standard defines.
[[nodiscard]] std::vector<const ParameterSet*> standard_sets(const Plan& plan);
// The implementations on trial that claim the standards: neither the partner nor a variant.
[[nodiscard]] std::vector<Impl> subjects(const Plan& plan);
// Those of them that offer the set. Each of the others gets one NOT_APPLICABLE record for this suite and set.
[[nodiscard]] std::vector<Impl> subjects_for(const Plan& plan, std::string_view suite, const ParameterSet& set,
                                             Schedule& schedule);
// The subjects and the partner, if they offer the set, with the same records for those that do not.
[[nodiscard]] std::vector<Impl> parties_for(const Plan& plan, std::string_view suite, const ParameterSet& set,
                                            Schedule& schedule);
// A case that has no steps, and says why.
[[nodiscard]] Case not_applicable(std::string_view suite, const ParameterSet& set, std::vector<Impl> impls,
                                  std::string_view name, std::string reason);

// `selected` counts as `standard` here.
template <class T>
[[nodiscard]] T by_profile(const Plan& plan, T quick, T standard, T full) {
  return plan.profile == Profile::quick ? quick : plan.profile == Profile::full ? full : standard;
}

// How many of `count` cases of `cost` each the implementation gets within `budget`: at least one. Costs and budgets are
// in the microseconds of `cost_of`, scaled by the implementation's slowness.
[[nodiscard]] std::size_t affordable(Impl impl, std::uint64_t cost, std::size_t count, std::uint64_t budget);
// Whether `index` is among `kept` of `count` positions, spread evenly from the first to the last.
[[nodiscard]] bool is_sampled(std::size_t index, std::size_t kept, std::size_t count);
// The cost of one such call on each of the implementations.
[[nodiscard]] std::uint64_t cost_on(const std::vector<Impl>& impls, const ParameterSet& set, Op op);

// The private key in a form that the implementation takes, the expanded one by preference.
[[nodiscard]] Input private_key(Impl impl, const ParameterSet& set, const Value& seed, const Value& sk);
// The private key from a seed alone: as it is, or through a keygen step where the library has no such key form.
[[nodiscard]] Input private_key_from_seed(Case& c, Impl impl, const Value& seed);
// The verdict on a call whose purpose is to check keys, if it takes a bad one: a failure, if a standard defines the
// check.
[[nodiscard]] Verdict if_check_accepts(const ParameterSet& set, Field key);
// A step that should refuse a bad ML-KEM or ML-DSA key, or take a good one. Without a call that checks keys, `use` is
// tried, and a library that goes ahead is only LENIENT.
void expect_key_check(Case& c, Impl impl, const Input& key, bool valid, Call use);
// Deterministic if the library can, else with `rnd` if it can, else its default. So records repeat where possible.
[[nodiscard]] Signing repeatable_signing(Impl impl, const ParameterSet& set, const Value& rnd);
// A sign or verify step that must succeed, unless its prehash is weaker than the set: that the library may decline.
StepRef accept_message(Case& c, Impl impl, Call call, Verdict otherwise = Verdict::rejected_valid);

}  // namespace pqtrial
