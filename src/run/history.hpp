// Which workers had which groups, for finding the earlier calls that a failure depends on.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/judge.hpp"

namespace pqtrial {

class History {
 public:
  // In the run's order. `group` is its index in the schedule, and `lane` stands for the workers that ran it.
  void add(std::size_t group, std::size_t lane, const std::vector<Record>& records) {
    groups_.push_back({group, lane});
    for (const auto& [c, judgement] : records) {
      if (judgement.verdict >= Verdict::lenient) failed_in_[key_of(c.id)] = groups_.size() - 1;
      if (judgement.verdict == Verdict::timeout) hung_.insert(key_of(c.id));
    }
  }

  // The group of a case that failed, and then those that the same workers had before it, the latest first. Empty for a
  // case from before --resume.
  [[nodiscard]] std::vector<std::size_t> groups_leading_to(const std::string& id) const {
    std::vector<std::size_t> found;
    const auto own = failed_in_.find(key_of(id));
    for (std::size_t i = own == failed_in_.end() ? 0 : own->second + 1; i-- > 0;)
      if (groups_[i].lane == groups_[own->second].lane) found.push_back(groups_[i].index);
    return found;
  }
  [[nodiscard]] bool has_hung(const std::string& id) const { return hung_.contains(key_of(id)); }

 private:
  // A run may have a million failures, so their ids are not kept.
  static std::size_t key_of(const std::string& id) { return std::hash<std::string>()(id); }

  struct Entry {
    std::size_t index, lane;
  };
  std::vector<Entry> groups_;
  std::map<std::size_t, std::size_t> failed_in_;
  std::set<std::size_t> hung_;
};

}  // namespace pqtrial
