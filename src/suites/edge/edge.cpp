// The edge suite: cases that the reference constructs, each with its exact result and the clause that requires it.
#include <algorithm>

#include "suites/edge/generators.hpp"

namespace pqtrial {
namespace {

using namespace edge;

std::multimap<std::pair<int, std::string_view>, CaseGenerator>& all_generators() {
  static std::multimap<std::pair<int, std::string_view>, CaseGenerator> generators;
  return generators;
}

// By group.
std::vector<std::vector<CaseGenerator>> generators_for(const Family& family) {
  std::vector<std::vector<CaseGenerator>> groups;
  for (const auto& [rank, generator] : all_generators()) {
    if (!generator.families(family)) continue;
    const auto found = std::ranges::find(groups, generator.group, [](const auto& group) { return group[0].group; });
    (found == groups.end() ? groups.emplace_back() : *found).push_back(generator);
  }
  return groups;
}

std::uint64_t cost(const Plan& plan, const std::vector<CaseGenerator>& group, const ParameterSet& set) {
  std::uint64_t total = 0;
  for (const CaseGenerator& generator : group) total += generator.weight * cost_of(set, Op::verify);
  // A slow family gets far fewer cases, but its ordinary case holds a whole signing.
  if (set.is_slow()) total /= 20;
  if (set.is_slow() && group[0].write == ordinary_cases && plan.profile != Profile::quick)
    total += cost_of(set, Op::sign);
  return by_profile(plan, total / 20, total, total * 8);
}

void add_to_schedule(const Plan& plan, Schedule& schedule, const ParameterSet& set, bool only_ordinary) {
  const std::vector<Impl> impls = subjects_for(plan, "edge", set, schedule);
  if (impls.empty()) return;
  const Ordinary ordinary(plan, set);
  for (const std::vector<CaseGenerator>& group : generators_for(*set.family)) {
    const CaseGenerator& first = group[0];
    if (only_ordinary && first.write != ordinary_cases) continue;
    const std::uint64_t once = cost(plan, group, set);
    std::uint64_t total = once;
    for (const Impl impl : impls) {
      total += std::min(once * impl->slowness, std::max(once, CaseBuilder::budget(plan)));
      if (impl->slowness == 1 || 2 * once * impl->slowness <= CaseBuilder::budget(plan)) continue;
      schedule.omit("edge: {} is about {} times slower than C, so in each group it gets a sample worth {} s",
                    impl->label, impl->slowness, static_cast<double>(CaseBuilder::budget(plan)) / 1e6);
    }
    for (int part = 0; part < (first.parts != nullptr ? first.parts(set) : 1); ++part) {
      std::string id = fmt::format("edge/{}/{}", set.name, first.group);
      if (first.parts != nullptr) id += fmt::format("-{}", part);
      const auto build = [&plan, &set, group, impls, ordinary, id, part] {
        CaseBuilder builder(plan, set, impls, ordinary, id, part);
        for (const CaseGenerator& generator : group) generator.write(builder);
        return builder.finish();
      };
      schedule.groups.push_back({id, total, build});
    }
  }
  if (set.is_slow()) {
    constexpr const char* kOnlyOne =
        "edge: one {} set gets the corner cases and the others one valid signature; only the fastest set is asked to "
        "sign";
    const char* sentence = by_profile(plan, kOnlyOne,
                                      "edge: {} signing is sampled: one signature for each of the slowest sets, and up "
                                      "to 0.35 s of signing in each group for the others",
                                      "edge: {} signing is sampled: up to 8 s of it in each group");
    schedule.omit(fmt::runtime(sentence), set.family->name);
  }
  if (plan.profile != Profile::full) {
    schedule.omit(
        plan.profile == Profile::quick
            ? "edge: each rule is tried at its first and last positions only"
            : "edge: most bounds are tried in each polynomial and vector lane, not at each position with each sign");
  }
}

}  // namespace

edge::Generators::Generators(std::initializer_list<CaseGenerator> generators) {
  for (const CaseGenerator& generator : generators)
    all_generators().emplace(std::pair(generator.rank, generator.group), generator);
}

void edge_groups(const Plan& plan, Schedule& schedule) {
  const std::vector<const ParameterSet*> sets = testable_sets(plan);
  for (const ParameterSet* set : sets) {
    const auto* fastest = std::ranges::min(sets, {}, [&](const ParameterSet* other) {
      return std::pair(other->family != set->family, cost_of(*other, Op::sign));
    });
    add_to_schedule(plan, schedule, *set, set->is_slow() && set != fastest && plan.profile == Profile::quick);
  }
}

}  // namespace pqtrial
