#include "suites/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/selection.hpp"

namespace pqtrial {

namespace {

constexpr Suite kSuites[] = {{.name = "vectors",
                              .heading = "Conformance",
                              .summary = "Known answers from ACVP, Wycheproof and .rsp files.",
                              .add_groups = vectors_groups,
                              .is_essential = true,
                              .reads_vectors = true},
                             {.name = "interop",
                              .summary = "Each library uses what each other one made.",
                              .add_groups = interop_groups,
                              .is_essential = true,
                              .is_matrix = true,
                              .in_pairs = true},
                             {.name = "mutation",
                              .heading = "Mutation",
                              .summary = "Valid signatures, keys and ciphertexts, changed.",
                              .add_groups = mutation_groups,
                              .sweeps_changes = true},
                             {.name = "edge",
                              .heading = "Corner cases",
                              .summary = "Constructed by the reference, with exact expected results.",
                              .add_groups = edge_groups,
                              .is_constructed = true,
                              .builds_on_ordinary = true},
                             {.name = "formats",
                              .heading = "Formats",
                              .summary = "Key encodings, certificates and CMS.",
                              .add_groups = formats_groups,
                              .in_pairs = true,
                              .is_constructed = true,
                              .uses_containers = true},
                             {.name = "replay", .is_essential = true, .replays = true},
                             {"configuration", "Not compared", "Variants, and sets of no standard."},
                             {"gate", "Gate", "What must hold before a call is timed."}};

bool has(const auto& names, const Suite& suite) { return std::ranges::count(names, suite.name) > 0; }

}  // namespace

void narrow_sets(Plan& plan, Schedule& schedule) {
  using enum ProfileTraits::SlowSets;
  const ProfileTraits& profile = traits_of(plan.profile);
  for (const Family& family : families()) {
    const bool is_out = family.standing == Family::Standing::draft ? !profile.takes_drafts
                                                                   : family.traits.is_slow && profile.slow_sets == none;
    const std::size_t dropped = std::erase_if(plan.sets, [&](const ParameterSet* set) {
      return set->family == &family && (is_out || (profile.slow_sets == quick_ones && !set->in_quick));
    });
    const auto all = std::ranges::count(parameter_sets(), &family, &ParameterSet::family);
    if (dropped > 0)
      schedule.omit(is_out ? fmt::format("No {}.", family.name)
                           : fmt::format("{} of the {} {} sets.", dropped, all, family.name));
  }
}

std::span<const Suite> all_suites() { return kSuites; }

const Suite& suite_named(std::string_view name) {
  static constexpr Suite kUnknown;
  const Suite* suite = std::ranges::find(kSuites, name, &Suite::name);
  return suite == std::end(kSuites) ? kUnknown : *suite;
}

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const Suite& suite : kSuites)
    if (suite.add_groups != nullptr) names.emplace_back(suite.name);
  return names;
}

void apply_profile(Plan& plan, const std::vector<std::string>& named_suites, bool sets_are_named, Schedule& schedule) {
  const auto& usual = traits_of(plan.profile).suites;
  std::vector<std::string> left_out;
  for (const std::string& name : suite_names()) {
    const Suite& suite = suite_named(name);
    const bool taken = named_suites.empty() ? usual.empty() || has(usual, suite) : has(named_suites, suite);
    (taken ? plan.suites : left_out).emplace_back(suite.name);
  }
  if (!left_out.empty()) schedule.omit("Suites not run: {}.", joined(left_out));

  std::erase_if(plan.sets, [](const ParameterSet* set) { return set->is_bench_only(); });
  if (sets_are_named) {
    schedule.omit("Only the {} that --set names.", counted(plan.sets.size(), "parameter set"));
  } else {
    narrow_sets(plan, schedule);
  }
  if (!plan.only.empty())
    schedule.omit("Only the case {}{}.", plan.only, selects_several(plan) ? ", and those that --with names" : "");
  if (plan.shard.count > 1) schedule.omit(std::string(kShardOmission));
  if (!plan.keep_all)
    schedule.omit("Only the records of FAIL and LENIENT are kept; of the others, counts and digests.");
}

Plan whole_plan(Profile profile) {
  Plan plan;
  plan.profile = profile;
  plan.sets = mapped(parameter_sets(), [](const ParameterSet& set) { return &set; });
  Schedule unused;
  apply_profile(plan, {}, false, unused);
  return plan;
}

bool needs_partner(const Plan& plan) {
  return std::ranges::any_of(kSuites, [&](const Suite& suite) { return suite.in_pairs && has(plan.suites, suite); });
}

void schedule_suites(const Plan& plan, Schedule& schedule) {
  for (const Suite& suite : kSuites) {
    if (suite.add_groups != nullptr && has(plan.suites, suite)) suite.add_groups(plan, schedule);
  }
  configuration_groups(plan, schedule);
}

}  // namespace pqtrial
