// The cases that --only and --with choose.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/plan.hpp"

namespace pqtrial {

// In Plan::options, this and a number is the key of each id that --with names.
inline constexpr std::string_view kWithOption = "with-";

inline void select_also(Plan& plan, const std::vector<std::string>& ids) {
  for (std::size_t i = 0; i < ids.size(); ++i) plan.options[std::string(kWithOption) + std::to_string(i + 1)] = ids[i];
}

[[nodiscard]] inline bool selects_several(const Plan& plan) {
  return plan.options.contains(std::string(kWithOption) + '1');
}

[[nodiscard]] inline bool is_selected(const Plan& plan, std::string_view id) {
  const auto names_it = [&](const auto& option) {
    return option.first.starts_with(kWithOption) && option.second == id;
  };
  return plan.only.empty() || id == plan.only || std::ranges::any_of(plan.options, names_it);
}

}  // namespace pqtrial
