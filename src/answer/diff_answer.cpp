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
  std::vector<std::string> changes;
  const auto mention = [&](std::uint64_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) changes.push_back(counted(count, noun).append(rest));
  };
  if (answer.kind == Answer::Kind::yes) changes.emplace_back("nothing newly fails, and no coverage is lost");
  mention(difference.fresh.size(), "new finding", "");
  mention(difference.cases(Kind::failing), "case", " newly failing");
  mention(difference.cases(Kind::lenient), "case", " newly LENIENT");
  mention(difference.cases(Kind::lost), "case", " of coverage lost");
  mention(difference.cases(Kind::fixed), "case", " fixed");
  answer.set_sentence(fmt::format(": {}. The later run has {} in {}.", joined(changes, "; "),
                                  counted(difference.later_findings, "finding"),
                                  counted(difference.after.counts().total(), "case")));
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
  if (const std::size_t count = changes.count(Kind::incomparable); count > 0) {
    answer.add({Answer::Kind::cannot_say, "clocks",
                fmt::format("only one benchmark timed {} by the wall clock, and its machine was busy. Run it again",
                            counted(count, "row"))});
  }
  if (answer.kind == Answer::Kind::cannot_say) {
    answer.set_sentence(fmt::format(": {}.", answer.first_reasons(answer.kind)));
    return answer;
  }
  const std::string regressions =
      fmt::format("past {}% in {}", changes.threshold_percent, counted(changes.paired(), "row"));
  std::vector<std::string> parts;
  for (const auto& [kind, words] : {std::pair{Kind::failed, "lost to a FAIL"}, {Kind::lost, "no longer timed"}}) {
    if (changes.count(kind) > 0) parts.push_back(fmt::format("{} {}", counted(changes.count(kind), "row"), words));
  }
  const std::size_t slower = changes.count(Kind::regression);
  parts.insert(slower > 0 ? parts.begin() : parts.end(), counted(slower, "regression") + ' ' + regressions);
  answer.set_sentence(fmt::format(": {}.", joined(parts, ", and ")));
  return answer;
}

}  // namespace pqtrial
