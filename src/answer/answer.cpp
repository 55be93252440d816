#include "answer/answer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "answer/questions.hpp"
#include "base/text.hpp"
#include "findings/retrials.hpp"

namespace pqtrial {

void Answer::count(const Finding& finding, Kind weight) {
  against.insert(finding.id);
  kind = std::max(kind, weight);
}

void Answer::add(Reason reason) {
  kind = std::max(kind, reason.kind);
  reasons.push_back(std::move(reason));
}

void Answer::set_sentence(std::string_view rest, bool any_case_applied) {
  result = kind == Kind::yes  ? "Passed"
           : kind == Kind::no ? "Failed"
           : any_case_applied ? "Cannot say"
                              : "Nothing shown";
  sentence = fmt::format("{}{}", result, rest);
}

const std::string* Answer::excuse(const Finding& finding) const {
  return known && known->reasons.contains(finding.id) ? &known->reasons.at(finding.id) : nullptr;
}

std::string Answer::first_reasons(Kind weight) const {
  std::vector<std::string> texts;
  for (const Reason& reason : reasons)
    if (reason.kind == weight) texts.push_back(reason.text);
  return joined(abridged(texts, 2), "; ");
}

Summary::Summary(const Bundle& bundle, Tally of_bundle, std::optional<std::vector<Finding>> found)
    : plan(bundle.plan()),
      tally(std::move(of_bundle)),
      findings(with_retrials(found ? *std::move(found) : findings_of(tally), bundle)) {
  if (is_of_acvp(plan)) grading = grading_of(bundle);
  if (bench::is_benchmark(plan)) timings = bench::read_results(bundle);
  if (plan.command == "compare" && plan.implementations.size() >= 2) comparison = compare(bundle, tally, findings);
  if (plan.command == "replay") usability = usability_of(bundle);
}

Answer Summary::answer(const std::optional<Expectations>& expected) const {
  Answer answer;
  if (grading) {
    answer_acvp(*this, answer);
    return answer;
  }
  if (expected) answer.known = known_findings(*this, *expected);
  add_verdicts(*this, answer);
  const auto question = timings ? answer_bench : comparison ? answer_compare : usability ? answer_replay : answer_run;
  question(*this, answer);
  return answer;
}

}  // namespace pqtrial
