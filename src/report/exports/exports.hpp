// Reports for other programs to read. docs/reports.md describes each.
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

}  // namespace pqtrial
