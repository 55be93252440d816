// The order of a benchmark's calls. Each launch has new processes and takes the operations in a new order, and within
// an operation the libraries take turns, batch by batch, so that the machine's drift falls on all of them alike.
#pragma once

#include "bench/stopwatch.hpp"

namespace pqtrial::bench {

// Times the repeated steps of the prechecks, which have passed. The results have no sizes.
[[nodiscard]] Results time_all(const Plan& plan, const std::vector<Case>& prechecks, const Method& method, Pool& pool);

}  // namespace pqtrial::bench
