// Known answers from ACVP, Wycheproof and .rsp files: which of them run, on which implementations, in which groups.
#include "suites/vectors/vectors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/vectors/cache.hpp"
#include "formats/vectors/files.hpp"

namespace pqtrial {
namespace {

// Small enough to spread over cores, and large enough to hide the round trip to a worker.
constexpr std::size_t kGroupVectors = 25;
constexpr std::uint64_t kVectorGroupCost = 20'000;

struct Pick {
  const Vector* vector;
  std::vector<Impl> impls;
};

// The paper's selection.
bool is_selected(const VectorSet& source, const Vector& v) {
  if (source.wycheproof || v.set->is_slow() || op_of(v.task) == Op::check) return false;
  return v.interface == Interface::pure && !v[Field::rnd];
}

constexpr std::size_t kMaxNamedFiles = 10;

// How many the implementation gets of `count` vectors like this one.
std::size_t allowance(const Plan& plan, Impl impl, const Vector& v, std::size_t count) {
  const std::uint64_t cost = cost_of(*v.set, op_of(v.task));
  if (plan.profile == Profile::quick) return affordable(impl, cost, std::min<std::size_t>(count, 8), 50'000);
  if (plan.profile != Profile::standard) return count;
  return affordable(impl, cost, count, v.set->is_slow() ? 500'000 : 2'000'000);
}

class Scheduler {
 public:
  Scheduler(const Plan& plan, Schedule& schedule, std::shared_ptr<const VectorFiles> files)
      : plan_(plan), schedule_(schedule), files_(std::move(files)) {}

  void add_to_schedule() {
    for (const VectorSet& source : files_->sets) add_groups(source, sample(wanted(source)));
    if (other_sets_ > 0) schedule_.omit("vectors: the choice of sets leaves out {}.", counted(other_sets_, "vector"));
    if (unselected_ > 0)
      schedule_.omit("vectors: the paper's selection leaves out {}.", counted(unselected_, "vector"));
    for (const Impl impl : subjects(plan_)) omit_unsampled(impl);
    for (const std::string& omission : files_->omissions) schedule_.omit("vectors: " + omission);
    if (!files_->foreign.empty()) {
      schedule_.omit("vectors: passed over vectors for other algorithms in {}, such as {}.",
                     counted(files_->foreign.size(), "file"), files_->foreign.front());
    }
    if (const std::span unused = files_->unused; !unused.empty()) {
      const auto named = unused.first(std::min(unused.size(), kMaxNamedFiles));
      schedule_.omit("vectors: passed over {} that {} hidden, a module's response, or in no format of vectors: {}{}.",
                     counted(unused.size(), "file"), unused.size() == 1 ? "is" : "are", valid_utf8(joined(named)),
                     named.size() < unused.size() ? " and others" : "");
    }
  }

 private:
  struct Tally {
    std::size_t kept = 0, all = 0;
  };

  void omit_unsampled(Impl impl) {
    std::vector<std::string> parts;
    for (const auto& [kind, tally] : tallies_[impl]) {
      if (tally.kept == tally.all) continue;
      parts.push_back(fmt::format("{} of {} for {} {}", with_commas(tally.kept), with_commas(tally.all),
                                  kind.first->name, name_of(kind.second)));
    }
    if (!parts.empty())
      schedule_.omit("vectors: {} gets a sample: {}. --profile full runs all.", impl->label, joined(parts));
  }

  std::vector<const Vector*> wanted(const VectorSet& source) {
    std::vector<const Vector*> vectors;
    for (const Vector& v : source.vectors) {
      if (std::ranges::find(plan_.sets, v.set) == plan_.sets.end()) {
        ++other_sets_;
      } else if (!traits_of(plan_.profile).takes_all_vectors && !is_selected(source, v)) {
        ++unselected_;
      } else {
        vectors.push_back(&v);
      }
    }
    return vectors;
  }

  const std::vector<Impl>& offering(const ParameterSet& set) {
    const auto [found, is_new] = offering_.try_emplace(&set);
    if (is_new) found->second = subjects_for(plan_, "vectors", set, schedule_);
    return found->second;
  }

  // Each kind is sampled by itself, so that no sample lacks an interface, or has only invalid signatures. The slowest
  // operations are the exception: one of each interface would take too long.
  std::vector<Pick> sample(const std::vector<const Vector*>& vectors) {
    const auto kind_of = [](const Vector* v) {
      const bool slow = v->set->is_slow() && v->task == Task::sign;
      return std::tuple(v->set, v->task, v->validity, slow ? Interface::pure : v->interface);
    };
    std::map<decltype(kind_of(nullptr)), std::pair<std::size_t, std::size_t>> kinds;  // the next index, and the count
    for (const Vector* v : vectors) ++kinds[kind_of(v)].second;

    std::vector<Pick> picks;
    for (const Vector* v : vectors) {
      auto& [index, count] = kinds[kind_of(v)];
      Pick pick{v};
      for (const Impl impl : offering(*v->set)) {
        Tally& tally = tallies_[impl][{v->set->family, op_of(v->task)}];
        ++tally.all;
        if (!is_sampled(index, allowance(plan_, impl, *v, count), count)) continue;
        ++tally.kept;
        pick.impls.push_back(impl);
      }
      ++index;
      if (!pick.impls.empty()) picks.push_back(std::move(pick));
    }
    return picks;
  }

  void add_groups(const VectorSet& source, const std::vector<Pick>& picks) {
    const auto name = names_.next(source);
    for (auto next = picks.begin(); next != picks.end();) {
      const Vector& first = *next->vector;
      std::vector<Pick> batch;
      std::uint64_t cost = 0;
      for (; next != picks.end() && next->vector->set == first.set && batch.size() < kGroupVectors &&
             cost < kVectorGroupCost;
           ++next) {
        cost += cost_on(next->impls, *first.set, op_of(next->vector->task));
        batch.push_back(*next);
      }
      auto build = [files = files_, &source, name, batch = std::move(batch)] {
        std::vector<Case> cases;
        for (const auto& [vector, impls] : batch) {
          std::ranges::move(vector_cases(source, *vector, name(*vector), impls), std::back_inserter(cases));
        }
        return cases;
      };
      schedule_.groups.push_back({fmt::format("vectors/{}/{}", first.set->name, name(first)), cost, std::move(build)});
    }
  }

  const Plan& plan_;
  Schedule& schedule_;
  std::shared_ptr<const VectorFiles> files_;
  std::map<const ParameterSet*, std::vector<Impl>> offering_;
  VectorNames names_;
  std::map<Impl, std::map<std::pair<const Family*, Op>, Tally>> tallies_;
  std::size_t other_sets_ = 0, unselected_ = 0;
};

}  // namespace

// From the content and not the file's name, so that ids survive renaming and packing.
std::function<std::string(const Vector&)> VectorNames::next(const VectorSet& source) {
  std::string label = (source.wycheproof ? "wycheproof-" : "") + source.mode;
  if (source.revision.ends_with("-tr1")) label += "-tr1";
  if (const int uses = ++uses_[source.algorithm + label]; uses > 1) label += fmt::format(".{}", uses);
  return [label](const Vector& v) { return fmt::format("{}/{}/{}", label, v.group, v.id); };
}

void vectors_groups(const Plan& plan, Schedule& schedule) {
  auto files = std::make_shared<const VectorFiles>(plan.vector_paths.empty()
                                                       ? load_cached_vectors(traits_of(plan.profile).vector_release)
                                                       : load_vectors(plan.vector_paths));
  if (std::ranges::none_of(plan.sets, [](const ParameterSet* set) { return set->family->vectors; })) {
    schedule.omit("vectors: vector files are read only for {}.", families_with_vectors());
  } else if (files->sets.empty()) {
    schedule.omit(
        "vectors: there are no vector files. Run `pqtrial vectors fetch`, or name yours with --vectors PATH.");
  } else if (!files->lacking.empty()) {
    schedule.omit("vectors: the cache lacks {}. Run `pqtrial vectors fetch`.", joined(files->lacking));
  }
  schedule.inputs.insert(schedule.inputs.end(), files->files.begin(), files->files.end());
  Scheduler(plan, schedule, std::move(files)).add_to_schedule();
}

}  // namespace pqtrial
