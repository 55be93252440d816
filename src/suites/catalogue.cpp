#include "suites/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {

namespace {

struct Suite {
  const char* name;
  void (*add_to_schedule)(const Plan&, Schedule&);
  bool in_selected;
  bool in_pairs;
};

constexpr Suite kSuites[] = {{"vectors", vectors_groups, true, false},
                             {"interop", interop_groups, true, true},
                             {"mutation", mutation_groups, true, false},
                             {"edge", edge_groups, false, false},
                             {"formats", formats_groups, false, true}};

bool has(const std::vector<std::string>& names, const Suite& suite) {
  return std::ranges::find(names, suite.name) != names.end();
}

}  // namespace

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const Suite& suite : kSuites) names.emplace_back(suite.name);
  return names;
}

void apply_profile(Plan& plan, const std::vector<std::string>& named_suites, bool sets_are_named, Schedule& schedule) {
  const bool selected = plan.profile == Profile::selected;
  std::vector<std::string> left_out;
  for (const Suite& suite : kSuites) {
    const bool taken = named_suites.empty() ? suite.in_selected || !selected : has(named_suites, suite);
    (taken ? plan.suites : left_out).emplace_back(suite.name);
  }
  if (!left_out.empty()) schedule.omit(fmt::format("Suites not run: {}.", joined(left_out)));

  std::erase_if(plan.sets, [](const ParameterSet* set) { return set->is_bench_only(); });
  if (sets_are_named) {
    schedule.omit(fmt::format("Only the {} that --set names.", counted(plan.sets.size(), "parameter set")));
  } else if (selected) {
    std::erase_if(plan.sets, [](const ParameterSet* set) { return set->family == Family::slh_dsa; });
    schedule.omit("No SLH-DSA.");
  } else if (plan.profile == Profile::quick) {
    std::erase_if(plan.sets, [](const ParameterSet* set) {
      return set->family == Family::slh_dsa && !set->name.ends_with("128f");
    });
    schedule.omit("Of the twelve SLH-DSA sets, only the two 128f ones.");
  }
  if (!plan.only.empty()) schedule.omit(fmt::format("Only the case {}.", plan.only));
  if (plan.shard.count > 1) schedule.omit(std::string(kShardOmission));
  if (!plan.keep_all)
    schedule.omit("Only the records of FAIL and LENIENT are kept; of the others, counts and digests.");
}

Plan whole_plan(Profile profile) {
  Plan plan;
  plan.profile = profile;
  for (const ParameterSet& set : parameter_sets()) plan.sets.push_back(&set);
  Schedule unused;
  apply_profile(plan, {}, false, unused);
  return plan;
}

bool needs_partner(const Plan& plan) {
  return std::ranges::any_of(kSuites, [&](const Suite& suite) { return suite.in_pairs && has(plan.suites, suite); });
}

void schedule_suites(const Plan& plan, Schedule& schedule) {
  for (const Suite& suite : kSuites) {
    if (has(plan.suites, suite)) suite.add_to_schedule(plan, schedule);
  }
  configuration_groups(plan, schedule);
}

}  // namespace pqtrial
