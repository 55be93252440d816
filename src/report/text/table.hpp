// Tables and titled sections, their form in a terminal, and those of a benchmark.
#pragma once

#include "bench/results.hpp"

namespace pqtrial {

using Table = std::vector<std::vector<std::string>>;

// The first `left_columns` are aligned left and the rest right. Cells are made printable.
[[nodiscard]] std::string format_table(const Table& table, std::size_t left_columns);

// All of its text is raw: whoever shows it escapes it.
struct Section {
  std::string title;
  std::string evidence;  // whether its figures are measured, derived, estimated or theoretical
  Table table;           // row 0 is the head
  std::size_t left_columns = 1;
  std::vector<std::string> notes;
};

// For each set, the fastest library and the others' ratios. It has only a head if nothing was timed.
[[nodiscard]] Section bench_ranking(const Plan& plan, const bench::Results& results);
// Which libraries the wall clock timed, and whether the machine was busy. Empty if it timed none.
[[nodiscard]] std::vector<std::string> wall_clock_notes(const Plan& plan, const bench::Results& results);
inline constexpr std::string_view kUnlikeWorkNote =
    "* Only one of the two calls parses its key, or draws its own randomness.";

// All but the ranking. Every section has at least one row under its head.
[[nodiscard]] std::vector<Section> bench_sections(const Plan& plan, const bench::Results& results);

// Passes over the sections that have only a head.
[[nodiscard]] std::string format_sections(const std::vector<Section>& sections);

// Nanoseconds as microseconds, with no unit.
[[nodiscard]] std::string microseconds(double ns);
// "12.34 ± 0.05"
[[nodiscard]] std::string mean_with_interval(const bench::Statistics& time);

}  // namespace pqtrial
