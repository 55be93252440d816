// What further trials of a finding's smallest case showed. They vary from run to run, so they are measurements.
#pragma once

#include "findings/findings.hpp"

namespace pqtrial {

struct CaseName {
  std::string id, suite;
  const ParameterSet* set;
};

struct Retrial {
  // When the case fails again. `not_again`: neither alone nor after the cases that its worker had before it.
  enum class Recurs { alone, now_and_then, after_others, not_again };

  // Of the buffer that its crash names.
  struct Overrun {
    std::uint64_t bytes = 0;  // past the end; 0 if that was not measured
    std::string deed;         // of the access that goes furthest: "unpack reads"
  };

  std::string case_id;
  Recurs recurs = Recurs::alone;
  // For `after_others`: cases that fail it in a fresh worker, itself among them, in the run's order. None can be left
  // out. Empty if no short sequence was found.
  std::vector<CaseName> sequence;
  bool needs_avx2 = false;
  Overrun overrun;
};

template <>
inline constexpr auto kNames<Retrial::Recurs> = spelled("alone", "now-and-then", "after-others", "not-again");

// Its line in measurements.jsonl.
[[nodiscard]] std::string line_of(const Retrial& retrial);

// Adds the remarks, and rewrites what a retrial has shown to be untrue. Ids and verdicts stay.
[[nodiscard]] std::vector<Finding> with_retrials(std::vector<Finding> findings, const Bundle& bundle);

}  // namespace pqtrial
