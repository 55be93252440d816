// Views of a comparison.
#pragma once

#include "answer/answer.hpp"
#include "findings/comparison.hpp"

namespace pqtrial {

// Its first line is the answer.
[[nodiscard]] std::string comparison_text(const Comparison& comparison, const Answer& answer);
[[nodiscard]] std::string comparison_json(const Comparison& comparison, const Answer& answer);

}  // namespace pqtrial
