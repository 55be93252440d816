// The answer of `diff`: did it get worse?
#pragma once

#include "answer/answer.hpp"
#include "bench/changes.hpp"
#include "findings/diff.hpp"

namespace pqtrial {

// If the later run is strict, to become LENIENT is to get worse.
[[nodiscard]] Answer answer_diff(const Difference& difference, const Plan& later);
[[nodiscard]] Answer answer_diff(const bench::Changes& changes);

}  // namespace pqtrial
