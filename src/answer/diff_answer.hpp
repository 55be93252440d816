// The answer of `diff`: did it get worse?
#pragma once

#include "answer/answer.hpp"
#include "bench/changes.hpp"
#include "findings/diff.hpp"

namespace pqtrial {

// With `strict`, to become LENIENT is to get worse.
[[nodiscard]] Answer answer_diff(const Difference& difference, bool strict);
[[nodiscard]] Answer answer_diff(const bench::Changes& changes);

}  // namespace pqtrial
