#include "answer/summary.hpp"

#include "answer/questions.hpp"

namespace pqtrial {

Summary::Summary(const Bundle& bundle, Tally of_bundle)
    : plan(bundle.plan()), tally(std::move(of_bundle)), findings(findings_of(tally)) {
  if (bench::is_benchmark(plan)) timings = bench::read_results(bundle);
  if (plan.command == "compare" && plan.implementations.size() >= 2) comparison = compare(bundle, tally, findings);
  if (plan.command == "replay") usability = usability_of(bundle);
}

Answer Summary::answer(const std::optional<Expectations>& expected) const {
  Answer answer;
  if (expected) answer.known = known_findings(*this, *expected);
  const auto question = timings ? answer_bench : comparison ? answer_compare : usability ? answer_replay : answer_run;
  question(*this, answer);
  return answer;
}

}  // namespace pqtrial
