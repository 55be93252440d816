// The answer of `bench`: which library is fastest, unless one went wrong.
#include <fmt/core.h>

#include <algorithm>

#include "answer/questions.hpp"
#include "base/text.hpp"
#include "bench/ranking.hpp"

namespace pqtrial {
namespace {

using Standing = bench::Place::Standing;

// "liboqs is fastest in 4 sets and pqmagic in ML-DSA-44; no library is shown to be fastest in ML-KEM-512"
std::string ranking_in_words(const bench::Results& timings) {
  std::map<Impl, Sets> wins;
  Sets open;
  Sets unranked;
  for (const auto& [set, places] : bench::ranking_of(timings)) {
    const bench::Place& first = places[0];
    (first.standing == Standing::fastest ? wins[first.impl]
     : first.standing < Standing::alone  ? open
                                         : unranked)
        .insert(set);
  }
  const auto named = [](const Sets& sets) {
    return sets.size() == 1 ? std::string((*sets.begin())->name) : counted(sets.size(), "set");
  };
  if (wins.empty() && open.empty()) return fmt::format("timed {}, with no two libraries to rank", named(unranked));

  std::vector<Impl> winners = mapped(wins, [](const auto& entry) { return entry.first; });
  std::ranges::sort(winners, {}, [&](Impl impl) { return std::pair(-std::ssize(wins.at(impl)), impl->label); });
  std::vector<std::string> parts;
  if (!winners.empty()) {
    parts.push_back(in_words(mapped(winners, [&](Impl impl) {
      return fmt::format("{}{} in {}", impl->label, impl == winners[0] ? " is fastest" : "", named(wins.at(impl)));
    })));
  }
  if (!open.empty()) parts.push_back("no library is shown to be fastest in " + named(open));
  if (!unranked.empty()) parts.push_back("there are no two to rank in " + named(unranked));
  return joined(parts, "; ");
}

// "x gave a wrong result, and y went wrong while it was timed"
std::string faults_in_words(const Summary& summary, const Answer& answer) {
  std::set<std::string> unchecked;
  std::set<std::string> stopped;
  for (const Finding& finding : summary.findings) {
    if (answer.against.contains(finding.id)) unchecked.insert(finding.culprit ? finding.culprit->label : "a library");
  }
  for (const bench::Untimed& row : summary.timings.value().untimed)
    if (row.failed) stopped.insert(row.impl->label);
  std::vector<std::string> parts;
  if (!unchecked.empty())
    parts.push_back(in_words({unchecked.begin(), unchecked.end()}) + " failed a check before the timing");
  if (!stopped.empty())
    parts.push_back(
        fmt::format("a call of {} went wrong while it was timed", in_words({stopped.begin(), stopped.end()})));
  return parts.empty() ? answer.first_reasons(Answer::Kind::no) : joined(parts, "; ");
}

}  // namespace

void answer_bench(const Summary& summary, Answer& answer) {
  const bench::Results& timings = summary.timings.value();
  count_findings(summary, answer);
  if (timings.rows.empty()) answer.add({Answer::Kind::cannot_say, "timings", "nothing could be timed"});
  for (const auto& [impl, set, op, failed, reason] : timings.untimed) {
    if (!failed && !timings.rows.empty()) continue;
    const std::string call = fmt::format("{} {} on {}", set->name, name_of(op), impl->label);
    answer.add({failed ? Answer::Kind::no : Answer::Kind::cannot_say, call,
                fmt::format("{} {} ({})", call, failed ? "went wrong while it was timed" : "was not timed", reason)});
  }

  std::vector<std::string> untimed;
  for (const Implementation& impl : summary.plan.implementations) {
    if (std::ranges::count(timings.rows, &impl, &bench::Row::impl) == 0) untimed.push_back(impl.label);
  }
  const std::string scope = answer.kind != Answer::Kind::yes || untimed.empty()
                                ? ""
                                : fmt::format(", but not for {}, with nothing to time", in_words(untimed));
  std::vector<std::string> parts;
  if (answer.kind == Answer::Kind::no) parts.push_back(faults_in_words(summary, answer));
  parts.push_back(timings.rows.empty() ? "nothing could be timed" : ranking_in_words(timings));
  if (std::ranges::any_of(timings.rows, [&](const bench::Row& row) { return timings.is_inflated(row); }))
    parts.emplace_back("the machine was busy, so the wall clock's times are too high");
  answer.set_sentence(fmt::format("{}: {}.", scope, joined(parts, "; ")), summary.tally.counts().applied() > 0);
}

}  // namespace pqtrial
