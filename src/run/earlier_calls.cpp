#include "run/earlier_calls.hpp"

#include <algorithm>
#include <deque>

namespace pqtrial {
namespace {

// A failure that comes by chance, at whatever rate, passes this often and then fails as often once in 65,000 times.
constexpr int kRepeats = 8;
constexpr std::size_t kLongestSequence = 32;
constexpr std::size_t kMostCandidates = 20'000;
// The whole history is run a few times over before it has shrunk.
constexpr std::uint64_t kPassesOfHistory = 6;

class Search {
 public:
  Search(const Record& failure, const History& history, FreshWorkers& workers)
      : failure_(failure), history_(history), workers_(workers) {}

  Retrial run(const std::vector<Group>& schedule) {
    using enum Retrial::Recurs;
    Retrial retrial{failure_.trial.id, not_again};
    for (int i = 1; i < kRepeats && !is_death_; ++i) {
      const auto alone = workers_.run(failure_.trial);
      if (alone && fails_alike(alone->judgement, failure_.judgement)) retrial.recurs = now_and_then;
      if (!passed(alone)) return retrial;
    }
    // How often a race is lost depends on how warm the worker is, which is no state of the library's.
    if (uses_threads(failure_.trial) || !widen_until_it_fails(schedule)) return retrial;
    const bool is_short = shrink(workers_.budget() / 4) && candidates_.size() <= kLongestSequence;
    for (int i = 0; i < kRepeats; ++i) {
      const std::optional<bool> again = fails(candidates_);
      if (again == false) retrial.recurs = now_and_then;
      if (again != true) return retrial;
    }
    // Enough requests end a worker that dies by chance, too.
    if (is_death_ && !is_short) return retrial;
    if (candidates_.size() == 1 && !is_death_) return {retrial.case_id, now_and_then};
    retrial.recurs = after_others;
    if (is_short) {
      for (const auto& [group, c] : candidates_) retrial.sequence.push_back({c->id, std::string(c->suite), c->set});
    }
    return retrial;
  }

 private:
  struct Candidate {
    std::size_t group;
    const Case* c;
  };
  using Candidates = std::vector<Candidate>;

  [[nodiscard]] bool is_the_failure(const Record& record) const {
    const Case& c = record.trial;
    if (is_death_) {
      return c.rule.id == kStaysAlive.id && c.impls == failure_.trial.impls &&
             record.judgement.verdict == failure_.judgement.verdict;
    }
    return c.id == failure_.trial.id && fails_alike(record.judgement, failure_.judgement);
  }

  // Empty if it could not be tried.
  std::optional<bool> fails(const Candidates& candidates) {
    CaseGroups groups;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (i == 0 || candidates[i].group != candidates[i - 1].group) groups.emplace_back();
      groups.back().push_back(candidates[i].c);
    }
    const auto records = workers_.run(groups);
    if (!records) return std::nullopt;
    return std::ranges::any_of(*records, [&](const Record& record) { return is_the_failure(record); });
  }

  void prepend(std::size_t index, const Group& group) {
    Candidates added;
    for (const Case& c : built_.emplace_back(group.build())) {
      const bool shares_a_worker = std::ranges::find_first_of(c.impls, failure_.trial.impls) != c.impls.end();
      if (shares_a_worker && !history_.has_hung(c.id)) added.push_back({index, &c});
    }
    candidates_.insert(candidates_.begin(), added.begin(), added.end());
  }

  // The case's own group first, and then twice as many each time.
  bool widen_until_it_fails(const std::vector<Group>& schedule) {
    const std::vector<std::size_t> groups = history_.groups_leading_to(failure_.trial.id);
    const std::uint64_t affordable = workers_.budget() / kPassesOfHistory;
    std::uint64_t cost = 0;
    for (std::size_t taken = 0; taken < groups.size();) {
      const std::size_t tried = taken;
      for (; taken < std::min(groups.size(), 2 * tried + 1) && candidates_.size() < kMostCandidates; ++taken) {
        const Group& group = schedule.at(groups[taken]);
        if (taken > 0 && cost + group.cost > affordable) break;
        cost += group.cost;
        prepend(groups[taken], group);
      }
      const std::optional<bool> result = taken > tried ? fails(candidates_) : std::nullopt;
      if (result != false) return result.has_value();
    }
    return false;
  }

  // Leaves out halves, then quarters, and so on. True once no single case can be left out; false if the budget has come
  // down to `reserve` first.
  bool shrink(std::uint64_t reserve) {
    for (std::size_t size = (candidates_.size() + 1) / 2;; size = (std::min(size, candidates_.size()) + 1) / 2) {
      const std::size_t before = candidates_.size();
      for (std::size_t start = 0; start < candidates_.size();) {
        Candidates rest;
        for (std::size_t i = 0; i < candidates_.size(); ++i) {
          if (i < start || i >= start + size || candidates_[i].c->id == failure_.trial.id)
            rest.push_back(candidates_[i]);
        }
        const bool is_worth_trying = !rest.empty() && rest.size() < candidates_.size();
        const std::optional<bool> result = is_worth_trying ? fails(rest) : false;
        if (!result || workers_.budget() < reserve) return false;
        if (*result) {
          candidates_ = std::move(rest);
        } else {
          start += size;
        }
      }
      if (size == 1 && candidates_.size() == before) return true;
    }
  }

  const Record& failure_;
  const History& history_;
  FreshWorkers& workers_;
  // The failure is that a worker died, though of no single request.
  const bool is_death_ = failure_.trial.rule.id == kStaysAlive.id;
  std::deque<std::vector<Case>> built_;
  Candidates candidates_;  // in the run's order
};

}  // namespace

Retrial search_earlier_calls(const Record& failure, const History& history, const std::vector<Group>& schedule,
                             FreshWorkers& workers) {
  return Search(failure, history, workers).run(schedule);
}

}  // namespace pqtrial
