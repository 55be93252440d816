// What the general code assumes of each family's descriptor, and of each rule.
#include <gtest/gtest.h>

#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

TEST(Families, LayoutsAddUpToTheSizes) {
  for (const ParameterSet& set : parameter_sets()) {
    if (!set.has_reference()) continue;
    ASSERT_NE(set.family->hints, nullptr) << set.name;
    ASSERT_NE(set.family->layout, nullptr) << set.name;
    for (const Field field : {Field::pk, Field::sk, set.is_kem() ? Field::ct : Field::sig}) {
      std::size_t size = 0;
      for (const Part& part : set.family->layout(set, field)) size += part.bytes;
      EXPECT_EQ(size, size_of(set, field)) << set.name << ' ' << name_of(field);
    }
  }
}

// Else a report from a bundle would differ from that of its run.
TEST(Families, EachCaseCitesAClauseAndItsStoredRuleBehavesAlike) {
  Plan plan = whole_plan(Profile::quick);
  std::erase(plan.suites, "vectors");
  std::erase_if(plan.sets, [](const ParameterSet* set) { return set->index > (set->is_slow() ? 1 : 0); });
  for (const char* label : {"a", "b"}) {
    Implementation& impl = plan.implementations.emplace_back();
    impl.label = label;
    impl.sets.insert(plan.sets.begin(), plan.sets.end());
    for (const Family& family : families()) {
      for (const Feature feature : all_of<Feature>()) {
        if (feature != Feature::mu || family.traits.has_mu) impl.features.emplace(&family, feature);
      }
    }
  }
  Schedule schedule;
  schedule_suites(plan, schedule);
  const auto behaviour = [](const Rule& r) {
    return std::tuple(r.kind, r.severity, r.depends_on, r.detect, r.is_about_framing, r.has_crafted_keys,
                      r.may_be_refused, r.has_premise, r.hands_over);
  };
  std::set<std::string_view> seen;
  for (const Group& group : schedule.groups) {
    for (const Case& c : group.build()) {
      if (c.steps.empty()) continue;
      seen.insert(c.rule.id);
      ASSERT_FALSE(c.rule.clause.empty() || c.rule.about.empty() || c.rule.about.find("{}") != std::string::npos)
          << c.id;
      ASSERT_TRUE(behaviour(c.rule) == behaviour(stored_rule(*c.set->family, c.rule.id, {}, {}))) << c.id;
    }
  }
  EXPECT_GT(seen.size(), 70U);
}

}  // namespace
}  // namespace pqtrial
