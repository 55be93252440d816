// The one judge. It sees only a case with its replies, so it serves `run` and `verify` alike.
#pragma once

#include "model/case.hpp"

namespace pqtrial {

struct Judgement {
  Verdict verdict = Verdict::pass;
  int step = -1;   // the step that decided it, if one did
  int check = -1;  // the check that did not hold, if one did not
  std::string reason;
  bool whole = true;  // false if a check needs a value that the evidence withholds
};

// A step's reason may go on with a backtrace.
[[nodiscard]] inline std::string first_line(const std::string& reason) { return reason.substr(0, reason.find('\n')); }

[[nodiscard]] Judgement judge(const Case& c);

// A case that has been run and judged.
struct Record {
  Case trial;
  Judgement judgement;
};

}  // namespace pqtrial
