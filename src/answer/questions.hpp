// How each command's question is answered. Each function adds what stands against a yes, and then words the sentence.
#pragma once

#include "answer/summary.hpp"

namespace pqtrial {

// Is each library right?
void answer_run(const Summary& summary, Answer& answer);
// Did each library pass its checks, and stay right while it was timed?
void answer_bench(const Summary& summary, Answer& answer);
// Can the new library replace the old one?
void answer_compare(const Summary& summary, Answer& answer);
// Can each library use these files?
void answer_replay(const Summary& summary, Answer& answer);

// What --expect makes of the findings.
[[nodiscard]] Answer::Known known_findings(const Summary& summary, const Expectations& expected);

// The sets on which a case applied to the implementation.
[[nodiscard]] std::set<const ParameterSet*> sets_tested(const Tally& tally, Impl impl);
// A "cannot say" for the operations that it declared and never answered.
void add_untested_operations(const Summary& summary, Impl impl, Answer& answer);
// The same for each operation, with the sets on which the implementation never answered it.
void add_unanswered(Impl impl, const std::map<Op, std::set<const ParameterSet*>>& unanswered, std::string_view but,
                    Answer& answer);

}  // namespace pqtrial
