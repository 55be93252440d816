// Sets that an implementation offers but that have no counterpart to be held against. Each gets one record to say so.
#include <fmt/core.h>

#include "suites/suite.hpp"

namespace pqtrial {

void configuration_groups(const Plan& plan, Schedule& schedule) {
  std::vector<Case> cases;
  for (const ParameterSet* set : plan.sets) {
    for (const Implementation& impl : plan.implementations) {
      if (!impl.offers(*set) || set->is_bench_only() || (set->has_reference() && impl.variant.empty())) continue;
      cases.push_back(not_applicable(
          "configuration", *set, {&impl}, "separate",
          set->has_reference()
              ? fmt::format("a separate configuration: its {} variant is not the standard's algorithm", impl.variant)
              : "a separate configuration: no standard defines it, and it has no second implementation"));
      // Such a set counts once, however many builds offer it.
      if (!set->has_reference()) break;
    }
  }
  if (!cases.empty()) schedule.add("configuration", std::move(cases));
}

}  // namespace pqtrial
