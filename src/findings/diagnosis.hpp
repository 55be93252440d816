// What one FAIL or LENIENT record shows by itself: who is wrong, in which step, in what way, and under what name.
#pragma once

#include "findings/deviations.hpp"
#include "model/judge.hpp"

namespace pqtrial {

enum class FailureKind { wrong, accepts, lenient, misbehaves, changes_input, crashes, hangs, breaks_adapter };

struct Diagnosis {
  const Record* record;
  Impl culprit;      // null if it is not known which side of a pair is wrong
  const Step* step;  // the one at fault, or else the one that decided; null only in a forged bundle
  FailureKind failure;
  // What the failure is about: the record's rule, or one that the inputs show better. Its id names the finding.
  Rule rule;
  bool is_general = false;  // the inputs are ordinary, so `rule` only names the operation
  std::vector<Deviation> deviations;
  std::vector<std::string_view> features;
  std::string detail;

  [[nodiscard]] Op op() const { return step != nullptr ? step->call.op : Op::check; }
  [[nodiscard]] const Deviation* proven() const;
};

[[nodiscard]] Diagnosis diagnose(const Record& record, Oracle& oracle);

// Where the two sides of a failed comparison first differ. Empty for another check, and where a side is secret.
[[nodiscard]] std::string difference_in(const Case& c, const Check& check);

}  // namespace pqtrial
