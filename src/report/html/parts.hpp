// The parts of report.html. The script filters elements of class "f" by their text and by these attributes: data-i,
// the numbers of implementations; data-s, those of parameter sets; and data-bad, present if there is a finding in it.
#pragma once

#include "report/html/markup.hpp"
#include "report/view.hpp"

namespace pqtrial {

// What one list may take of the page.
inline constexpr std::size_t kListBytes = 400'000;

[[nodiscard]] std::size_t number_of(const Plan& plan, Impl impl);
[[nodiscard]] inline std::size_t number_of(const ParameterSet* set) { return set - parameter_sets().data(); }

// Row 0 is the head. The first `left_columns` hold text, and the rest figures.
void write_table(Markup& html, const Table& table, std::size_t left_columns);
// Nothing if none is left.
void write_left_out(Markup& html, std::size_t left, std::string_view noun, std::string_view file);

// The heat maps, the suites' tables, and the cases behind their cells.
void write_grids(Markup& html, const View& view);
void write_timings(Markup& html, const Plan& plan, const bench::Results& results);
void write_provenance(Markup& html, const View& view);

}  // namespace pqtrial
