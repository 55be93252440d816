#include "suites/suite.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace pqtrial {

// The costliest group goes to the shard with the least so far.
std::vector<std::size_t> groups_of_shard(const std::vector<Group>& groups, Shard shard) {
  std::vector<std::size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  if (shard.count == 1) return order;
  std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(~groups[index].cost, index); });

  using Load = std::pair<std::uint64_t, std::uint64_t>;  // the cost so far, and the shard
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::uint64_t index = 1; index <= std::min<std::uint64_t>(shard.count, groups.size()); ++index)
    loads.emplace(0, index);
  std::vector<std::size_t> own;
  for (const std::size_t index : order) {
    const auto [cost, lightest] = loads.top();
    loads.pop();
    loads.emplace(cost + groups[index].cost + 1, lightest);
    if (lightest == shard.index) own.push_back(index);
  }
  std::ranges::sort(own);
  return own;
}

}  // namespace pqtrial
