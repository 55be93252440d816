// The reports on a finished bundle. docs/reports.md describes each.
#pragma once

#include "report/view.hpp"

namespace pqtrial {

[[nodiscard]] std::string junit_report(const View& view);
[[nodiscard]] std::string markdown_report(const View& view);
[[nodiscard]] std::string json_report(const View& view);
// The libraries and the algorithms that were tried, in CycloneDX 1.6.
[[nodiscard]] std::string cyclonedx_report(const View& view);
// A row for each stored record, or in a benchmark for each timing. It comes in pieces, so its size is no matter.
void csv_report(const Bundle& bundle, const bench::Results* timings, const std::function<void(std::string_view)>& emit);
// One page that needs no network, and reads well with no script. It is under 10 MB whatever the number of records, and
// says what it leaves to the bundle.
[[nodiscard]] std::string html_report(const View& view);
[[nodiscard]] std::string terminal_report(const View& view);

// Its first line is the answer.
[[nodiscard]] std::string comparison_text(const Comparison& comparison, const Answer& answer);
[[nodiscard]] std::string comparison_json(const Comparison& comparison, const Answer& answer);

}  // namespace pqtrial
