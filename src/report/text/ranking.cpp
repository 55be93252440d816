// The table that a benchmark leads with.
#include "bench/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "findings/labels.hpp"
#include "report/text/table.hpp"

namespace pqtrial {
namespace {

using bench::Place;

bool is_unlike_first(const Place& place, const Place& first) {
  return place.quotient && !std::ranges::equal(place.rows, first.rows, [](const bench::Row* a, const bench::Row* b) {
           return bench::do_the_same_work(*a, *b);
         });
}

std::vector<std::string> ranking_cells(const ParameterSet& set, const Place& place, bool is_unlike) {
  std::vector<std::string> cells{std::string(set.name), place.impl->label,
                                 fmt::format("{}{}", name_of(place.standing), is_unlike ? "*" : ""), "", ""};
  if (place.quotient) cells[3] = fmt::format("{:.2f}", place.quotient->value);
  if (place.quotient && place.quotient->interval)
    cells[4] = fmt::format("{:.2f} to {:.2f}", place.quotient->interval->low, place.quotient->interval->high);
  for (const bench::Row* row : place.rows) cells.push_back(row ? microseconds(row->time.mean) : "-");
  return cells;
}

}  // namespace

std::vector<std::string> wall_clock_notes(const Plan& plan, const bench::Results& results) {
  std::vector<std::string> labels;
  for (const Implementation& impl : plan.implementations) {
    const auto is_on_wall = [&](const bench::Row& row) { return row.impl == &impl && row.clock == bench::Clock::wall; };
    if (std::ranges::any_of(results.rows, is_on_wall)) labels.push_back(impl.label);
  }
  if (labels.empty()) return {};
  std::vector<std::string> notes{
      fmt::format("The wall clock, which counts time lost to other processes, timed {}.", in_words(labels))};
  if (results.was_busy) notes.emplace_back("The machine was busy, so those times are too high.");
  return notes;
}

Section bench_ranking(const Plan& plan, const bench::Results& results) {
  Section section{"Ranking, in µs",
                  "measured; the ratios are derived",
                  {{"set", "library", "rank", "ratio", "95% interval", "keygen", "encaps/sign", "decaps/verify"}},
                  3};
  bool any_unlike = false;
  std::set<Place::Standing> standings;
  for (const auto& [set, places] : bench::ranking_of(results)) {
    for (const Place& place : places) {
      const bool is_unlike = is_unlike_first(place, places[0]);
      any_unlike = any_unlike || is_unlike;
      standings.insert(place.standing);
      section.table.push_back(ranking_cells(*set, place, is_unlike));
    }
  }
  if (standings.empty()) return section;

  if (*standings.begin() < Place::Standing::alone)
    section.notes.emplace_back("A ratio is the sum of the three mean times over that of the set's first library.");
  constexpr std::pair<Place::Standing, const char*> kMeanings[] = {
      {Place::Standing::tied, "the interval includes 1, or the sums are within 1%."},
      {Place::Standing::unclear, "an interval needs five launches, and on a busy machine one kind of clock."},
      {Place::Standing::alone, "no other library can be ranked on the set."},
      {Place::Standing::variant, "it is another algorithm, so it is not ranked."},
      {Place::Standing::incomplete, "an operation was not timed, so it is not ranked."}};
  for (const auto& [standing, meaning] : kMeanings) {
    if (standings.contains(standing)) section.notes.push_back(fmt::format("{}: {}", name_of(standing), meaning));
  }
  if (any_unlike) section.notes.emplace_back(kUnlikeWorkNote);
  const std::vector<std::string> on_wall = wall_clock_notes(plan, results);
  if (on_wall.empty()) section.notes.emplace_back("Time lost to other processes is left out.");
  section.notes.insert(section.notes.end(), on_wall.begin(), on_wall.end());
  return section;
}

}  // namespace pqtrial
