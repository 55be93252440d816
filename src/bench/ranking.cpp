#include "bench/ranking.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "model/coverage.hpp"

namespace pqtrial::bench {
namespace {

using Standing = Place::Standing;

Place place_of(const Results& results, const Sizes& subject) {
  Place place{subject.impl};
  std::ranges::transform(main_operations(*subject.set), place.rows.begin(),
                         [&](Op op) { return results.find(subject.impl, subject.set, op); });
  if (std::ranges::count(place.rows, nullptr) > 0) {
    place.standing = Standing::incomplete;
    return place;
  }
  place.ns = place.rows[0]->time.mean + place.rows[1]->time.mean + place.rows[2]->time.mean;
  place.standing = subject.impl->variant.empty() ? Standing::alone : Standing::variant;
  return place;
}

// There are two or more, in order.
void rank(std::span<Place> places, const Results& results) {
  Place& first = places[0];
  first.standing = Standing::fastest;
  for (Place& place : places.subspan(1)) {
    const Quotient quotient = quotient_of(place.rows, first.rows, results, results);
    place.quotient = quotient;
    place.standing = !quotient.interval           ? Standing::unclear
                     : shows_difference(quotient) ? Standing::slower
                                                  : Standing::tied;
    if (place.standing != Standing::slower) first.standing = std::max(first.standing, place.standing);
  }
}

}  // namespace

std::vector<SetRanking> ranking_of(const Results& results) {
  std::map<const ParameterSet*, std::vector<Place>> by_set;
  for (const Sizes& subject : results.sizes) {
    const Place place = place_of(results, subject);
    if (std::ranges::any_of(place.rows, std::identity{})) by_set[subject.set].push_back(place);
  }
  std::vector<SetRanking> rankings;
  for (auto& [set, places] : by_set) {
    std::ranges::sort(places, {},
                      [](const Place& place) { return std::tie(place.standing, place.ns, place.impl->label); });
    const auto ranked = std::ranges::count(places, Standing::alone, &Place::standing);
    if (ranked > 1) rank(std::span(places).first(ranked), results);
    rankings.push_back({set, std::move(places)});
  }
  return rankings;
}

}  // namespace pqtrial::bench
