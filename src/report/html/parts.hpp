// The parts of report.html. The script filters elements of class "f" by their text and by these attributes: data-i,
// the numbers of implementations; data-s, those of parameter sets; and data-bad, present if there is a finding in it.
// Such numbers stay inside the page. An address is made of names, so that it fits the next run's page too.
#pragma once

#include "report/html/markup.hpp"
#include "report/reports.hpp"

namespace pqtrial {

// What one list may take of the page, and what one near its top may.
inline constexpr std::size_t kListBytes = 400'000;
inline constexpr std::size_t kShortListBytes = kListBytes / 4;
// A longer list starts folded.
inline constexpr std::size_t kMostUnfolded = 12;
inline constexpr std::string_view kJsonReport = "`pqtrial report --format json`";

[[nodiscard]] std::size_t number_of(const Plan& plan, Impl impl);
[[nodiscard]] inline std::size_t number_of(const ParameterSet* set) { return set - parameter_sets().data(); }
// For data-s.
[[nodiscard]] std::string numbers_of(const Sets& sets);

// A name as part of an address. `encode` in page.js gives the same.
[[nodiscard]] std::string in_address(std::string_view name);
// "finding/liboqs/ML-DSA/z-bound"
[[nodiscard]] std::string address_of(const Finding& finding);

// Row 0 is the head. The first `left_columns` hold text, and the rest figures.
void write_table(Markup& html, const Table& table, std::size_t left_columns);
// Nothing if none is left.
void write_left_out(Markup& html, std::size_t left, std::string_view noun, std::string_view file);
// The finding's severity, and `text` as a link to it.
void write_finding_link(Markup& html, const Finding& finding, std::string_view text);
// Text that the script gives a button to copy it.
void write_copyable(Markup& html, std::string_view text);

// In the order of the page.
void write_header(Markup& html, const View& view, const Signers& signers);
void write_verdicts(Markup& html, const View& view);
// What `compare`, `replay` and --expect ask beside the findings.
void write_questions(Markup& html, const View& view);
void write_ranking(Markup& html, const Plan& plan, const bench::Results& results);
void write_findings(Markup& html, const View& view);
void write_timings(Markup& html, const Plan& plan, const bench::Results& results);
// The heat maps, the suites' tables, and the cases behind their cells.
void write_grids(Markup& html, const View& view);
void write_gaps(Markup& html, const View& view);
void write_terms(Markup& html);
void write_provenance(Markup& html, const View& view, const Signers& signers);

}  // namespace pqtrial
