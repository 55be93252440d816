// What changed from one run to another. Runs pair by label, so a library keeps one label across its versions.
#pragma once

#include "findings/findings.hpp"

namespace pqtrial {

// Cases of one suite and list of labels that changed in one way.
struct Change {
  enum class Kind { failing, lenient, lost, fixed };
  Kind kind;
  std::string suite, labels, what;
  std::set<const ParameterSet*> sets;
  std::uint64_t cases = 0;
  std::string example;  // empty where only counts could be compared
};

struct Difference {
  Tally before, after;
  std::vector<Finding> fresh, gone;  // they point into the tallies
  std::vector<Change> changes;       // in the order of their kinds
  std::size_t later_findings = 0;
  bool same_seed;  // without it the inputs differ, so findings and rules are compared
  bool overlaps;   // the runs have a library, a suite and a set in common

  [[nodiscard]] std::uint64_t cases(Change::Kind kind) const;
};

[[nodiscard]] Difference difference_of(const Bundle& before, const Bundle& after);

}  // namespace pqtrial
