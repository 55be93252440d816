// How each command's question is answered. Each function adds what stands against a yes, and then words the sentence.
#pragma once

#include "answer/answer.hpp"
#include "findings/labels.hpp"

namespace pqtrial {

// Is each library right?
void answer_run(const Summary& summary, Answer& answer);
// Which library is fastest? No, if one failed its checks or went wrong while it was timed.
void answer_bench(const Summary& summary, Answer& answer);
// Can the new library replace the old one?
void answer_compare(const Summary& summary, Answer& answer);
// Can each library use these files?
void answer_replay(const Summary& summary, Answer& answer);

// Is each answer to the prompt right? It gives the verdict on the module too.
void answer_acvp(const Summary& summary, Answer& answer);

// Counts each fault that --expect does not cover, and each listed one that has gone.
void count_findings(const Summary& summary, Answer& answer);

// Fills in the verdict on each library, and what was left out for all.
void add_verdicts(const Summary& summary, Answer& answer);

// What --expect makes of the findings.
[[nodiscard]] Answer::Known known_findings(const Summary& summary, const Expectations& expected);

// The sets on which a case applied to the implementation.
[[nodiscard]] Sets sets_tested(const Tally& tally, Impl impl);
// Operations that an implementation was never tested in, each with the sets on which it was not.
struct Untested {
  std::map<Op, Sets> at_all, on_invalid_input;

  // A "cannot say" for each. `why_expected` goes on from "was never tested in signing, ".
  void add_to(Answer& answer, Impl impl, std::string_view why_expected) const;
};
// Those that it declared.
[[nodiscard]] Untested untested_operations(const Summary& summary, Impl impl);

}  // namespace pqtrial
