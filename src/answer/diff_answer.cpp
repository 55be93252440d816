// The answer of `diff`.
#include <fmt/core.h>

#include "answer/answer.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

Answer nothing_in_common(std::string_view what, std::string_view pairing) {
  Answer answer;
  answer.add(
      {Answer::Kind::cannot_say, "labels",
       fmt::format("the {} have nothing in common. They pair by {}: give both builds one label, as in --impl mine=SPEC",
                   what, pairing)});
  answer.set_sentence(fmt::format(": {}.", answer.reasons[0].text));
  return answer;
}

}  // namespace

Answer answer_diff(const Difference& difference, const Plan& later) {
  using Kind = Change::Kind;
  if (!difference.overlaps) return nothing_in_common("runs", "label, suite and set");
  Answer answer;
  for (const Finding& finding : difference.fresh)
    if (is_fault(finding.verdict, later)) answer.count(finding);
  for (const Change& change : difference.changes) {
    const bool is_worse = change.kind == Kind::failing || change.kind == Kind::lost ||
                          (change.kind == Kind::lenient && is_fault(Verdict::lenient, later));
    if (is_worse) answer.add({Answer::Kind::no, change.labels, change.what});
  }
  const Counts& counts = difference.after.counts();
  const std::string by_case =
      fmt::format(", {} newly failing, {} fixed", counted(difference.cases(Kind::failing), "case"),
                  with_commas(difference.cases(Kind::fixed)));
  answer.set_sentence(fmt::format(": {}{}, and {} of coverage lost. The later run has {} FAIL in {}.",
                                  counted(difference.fresh.size(), "new finding"), difference.same_seed ? by_case : "",
                                  counted(difference.cases(Kind::lost), "case"), with_commas(counts.failures()),
                                  counted(counts.total(), "case")));
  return answer;
}

Answer answer_diff(const bench::Changes& changes) {
  using Kind = bench::RowChange::Kind;
  if (!changes.overlaps) return nothing_in_common("benchmarks", "label, set and operation");
  Answer answer;
  for (const bench::RowChange& row : changes.rows) {
    if (row.kind >= Kind::regression)
      answer.add({Answer::Kind::no, row.before->impl->label, std::string(row.before->set->name)});
  }
  std::string lost;
  for (const auto& [kind, words] : {std::pair{Kind::failed, "lost to a FAIL"}, {Kind::lost, "no longer timed"}}) {
    if (changes.count(kind) > 0) lost += fmt::format(", and {} {}", counted(changes.count(kind), "row"), words);
  }
  answer.set_sentence(fmt::format(": {} past {}% in {}{}.", counted(changes.count(Kind::regression), "regression"),
                                  changes.threshold_percent, counted(changes.paired(), "row"), lost));
  return answer;
}

}  // namespace pqtrial
