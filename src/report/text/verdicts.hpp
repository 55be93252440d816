// The verdicts and the findings, for a terminal.
#pragma once

#include "report/text/style.hpp"
#include "report/view.hpp"

namespace pqtrial {

// A line for each library, the worst first, and one for what was left out for all.
[[nodiscard]] std::string verdict_lines(const Answer& answer, const TextStyle& style);
// By library, in about `room` lines.
[[nodiscard]] std::string finding_lines(const View& view, const TextStyle& style, std::size_t room);

}  // namespace pqtrial
