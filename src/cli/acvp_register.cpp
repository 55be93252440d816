#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "cli/acvp_prober.hpp"
#include "cli/progress.hpp"
#include "cli/trial.hpp"

namespace pqtrial::cli {
namespace {

struct AcvpRegisterOptions {
  ImplOptions implementations;
  std::vector<std::string> sets;
};

// Null unless the set is a small SLH-DSA one, and its fast sibling is among `sets`.
const ParameterSet* fast_sibling(const ParameterSet& set, const std::vector<const ParameterSet*>& sets) {
  if (!set.name.ends_with('s')) return nullptr;
  const ParameterSet* fast = find_set(std::string(set.name.substr(0, set.name.size() - 1)) + 'f');
  return std::ranges::find(sets, fast) == sets.end() ? nullptr : fast;
}

Exit write_registration(const AcvpRegisterOptions& options) {
  std::vector<const ParameterSet*> sets = choose_sets(options.sets);
  Plan plan;
  Pool pool(options.implementations.limits());
  const Impl impl = start_candidate(options.implementations, plan, pool);
  std::erase_if(sets, [&](const ParameterSet* set) { return !set->is_standard() || !impl->offers(*set); });
  std::vector<const ParameterSet*> leaders = sets;
  std::erase_if(leaders, [&](const ParameterSet* set) { return fast_sibling(*set, sets) != nullptr; });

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
      return [&, examiner = std::make_shared<Examiner>(pool, impl)](std::size_t index) -> Product {
        const ParameterSet* leader = leaders[index];
        std::vector found{probe(*examiner, impl, *leader)};
        for (const ParameterSet* set : sets) {
          if (fast_sibling(*set, sets) == leader) found.push_back(probe(*examiner, impl, *set, &found[0].abilities));
        }
        return {[&, index, leader, found] {
          std::ranges::for_each(found, take);
          progress.show(static_cast<double>(index + 1) / static_cast<double>(leaders.size()), leader->name);
        }};
      };
    });
  }

  for (const std::string& fault : all.faults) tell("FAIL, so left out: " + fault);
  if (all.abilities.kinds.empty()) throw TrialError(impl->label + " answers no ACVP test on those parameter sets");
  tell_notes(all.notes);
  print(acvp::registration_of(all.abilities));
  return all.faults.empty() ? Exit::ok : Exit::failed;
}

const Registered kRegister(51, [] {
  auto o = std::make_shared<AcvpRegisterOptions>();
  return Command{"acvp",
                 "",
                 {},
                 {},
                 {{"register", "Print the registration for what an implementation can do",
                   all_options({o->implementations.describe(),
                                {{"--set", "NAME|GLOB,...", "Only these parameter sets", &o->sets, kCommaSeparated}}}),
                   [o] { return write_registration(*o); }}}};
});

}  // namespace
}  // namespace pqtrial::cli
