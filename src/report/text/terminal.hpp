// The result of a run, as plain text.
#pragma once

#include "report/view.hpp"

namespace pqtrial {

[[nodiscard]] std::string terminal_report(const View& view);

}  // namespace pqtrial
