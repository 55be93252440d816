// For a failure that a fresh worker does not show: the search for the earlier cases that bring it about.
#pragma once

#include "findings/retrials.hpp"
#include "run/fresh_workers.hpp"
#include "run/history.hpp"

namespace pqtrial {

// `schedule` has the run's groups, with their builders.
[[nodiscard]] Retrial search_earlier_calls(const Record& failure, const History& history,
                                           const std::vector<Group>& schedule, FreshWorkers& workers);

}  // namespace pqtrial
