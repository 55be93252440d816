// report.html: one page that needs no network, and reads well with no script.
#pragma once

#include "report/view.hpp"

namespace pqtrial {

// Under 10 MB whatever the number of records. It says what it leaves to the bundle.
[[nodiscard]] std::string html_report(const View& view);

}  // namespace pqtrial
