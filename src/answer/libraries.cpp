// The verdict on each library, which every view shows first.
#include <algorithm>

#include "answer/questions.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

using State = LibraryVerdict::State;

std::vector<const ParameterSet*> sets_with_reference() {
  return filtered(mapped(parameter_sets(), [](const ParameterSet& set) { return &set; }), &ParameterSet::has_reference);
}

// A long list of one family's sets is given by their number. The family's name stands for them if it has no other set
// among those `tested`, or without that, no other at all.
std::string in_brief(const Sets& sets, const std::optional<Sets>& tested = {}) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> parts;
  for (const Family& family : families()) {
    const Sets some = filtered(sets, [&](const ParameterSet* set) { return set->family == &family; });
    const auto all = std::ranges::count(parameter_sets(), &family, &ParameterSet::family);
    if (some.empty()) continue;
    const auto is_another = [&](const ParameterSet* set) { return set->family == &family && !some.contains(set); };
    const bool is_whole = tested ? std::ranges::none_of(*tested, is_another) : std::ssize(some) == all;
    parts.push_back(is_whole                    ? std::string(family.name)
                    : some.size() <= kMostNamed ? set_names(some)
                                                : fmt::format("{} of {} {} sets", some.size(), all, family.name));
  }
  return joined(parts);
}

// The plan's sets that no case applied to, and the main operations that no case asked of the others.
std::vector<std::string> gaps_of(const Summary& summary, Impl impl, const Sets& tested) {
  Sets absent;
  std::map<std::set<Op>, Sets> unanswered;
  for (const ParameterSet* set : summary.plan.sets) {
    if (!tested.contains(set)) {
      if (set->has_reference()) absent.insert(set);
    } else if (summary.tally.knows_coverage() && !summary.usability) {
      std::set<Op> ops;
      for (const Op op : main_operations(*set)) {
        if (!summary.tally.coverage().of(impl, set).answered.contains(op)) ops.insert(op);
      }
      if (!ops.empty()) unanswered[ops].insert(set);
    }
  }
  std::vector<std::string> gaps;
  if (summary.usability && summary.usability->consumers.contains(impl)) {
    const std::uint64_t count = summary.usability->consumers.at(impl).unexamined;
    if (count > 0) gaps.push_back(counted(count, "file"));
  }
  // A replay is of the sets that the files have.
  if (!absent.empty() && !summary.usability) gaps.push_back(in_brief(absent, tested));
  for (const auto& [ops, sets] : unanswered) gaps.push_back(operation_names(ops) + " in " + in_brief(sets, tested));
  return gaps;
}

std::string fault_of(const Summary& summary, Impl impl) {
  if (summary.usability && summary.usability->consumers.contains(impl)) {
    std::uint64_t count = 0;
    for (const auto& [name, entry] : summary.usability->consumers.at(impl).unusable) count += entry.count;
    if (count > 0) return "cannot use " + counted(count, summary.usability->of_files ? "file" : "artifact");
  }
  const auto went_wrong = [&](const bench::Untimed& row) { return row.failed && row.impl == impl; };
  return summary.timings && std::ranges::any_of(summary.timings->untimed, went_wrong) ? "went wrong while timed" : "";
}

LibraryVerdict verdict_on(const Summary& summary, const Answer& answer, Impl impl) {
  const Sets tested = sets_tested(summary.tally, impl);
  LibraryVerdict verdict{impl, State::passed, {}, gaps_of(summary, impl, tested), fault_of(summary, impl)};
  const auto raise = [&](State state) { verdict.state = std::max(verdict.state, state); };
  for (const Finding& finding : summary.findings) {
    const bool counts = is_fault(finding.verdict, summary.plan);
    if (finding.culprit == impl) {
      verdict.findings.push_back(&finding);
      if (counts) raise(answer.excuse(finding) ? State::known : State::failed);
    } else if (counts && !finding.culprit && !answer.excuse(finding)) {
      const auto involves = [&](const Symptom* one) { return std::ranges::count(one->smallest.trial.impls, impl) > 0; };
      if (std::ranges::any_of(finding.symptoms, involves)) raise(State::unclear);
    }
  }
  const Untested untested = summary.plan.only.empty() && summary.plan.shard.count == 1 && !summary.usability
                                ? untested_operations(summary, impl)
                                : Untested{};
  if (!untested.at_all.empty() || !untested.on_invalid_input.empty()) raise(State::unclear);
  for (const auto& [op, sets] : untested.on_invalid_input)
    verdict.not_tested.push_back(fmt::format("{} of invalid input in {}", operation(op).noun, in_brief(sets, tested)));
  if (tested.empty() && verdict.state != State::failed) verdict.state = State::not_tested;
  if (!verdict.fault.empty()) raise(State::failed);
  return verdict;
}

// The least is the worst.
auto badness(const LibraryVerdict& verdict) {
  const auto count = [&](Severity severity) { return -std::ranges::count(verdict.findings, severity, severity_in); };
  return std::tuple(-static_cast<int>(verdict.state), count(Severity::high), count(Severity::medium),
                    count(Severity::low), verdict.impl->label);
}

}  // namespace

std::string count_by_severity(const std::vector<const Finding*>& findings) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::high, Severity::medium, Severity::low}) {
    const auto count = std::ranges::count(findings, severity, severity_in);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, name_of(severity)));
  }
  return parts.empty() ? "no findings" : joined(parts);
}

std::string LibraryVerdict::totals() const {
  if (fault.empty()) return count_by_severity(findings);
  return findings.empty() ? fault : fault + "; " + count_by_severity(findings);
}

void add_verdicts(const Summary& summary, Answer& answer) {
  const Plan& plan = summary.plan;
  for (const Implementation& impl : plan.implementations) {
    if (impl.role == Implementation::Role::subject) answer.libraries.push_back(verdict_on(summary, answer, &impl));
  }
  std::ranges::sort(answer.libraries, {}, badness);
  if (summary.usability) return;
  const auto all = filtered(sets_with_reference(), [&](auto* set) { return std::ranges::count(plan.sets, set) == 0; });
  if (!all.empty()) answer.left_out.push_back(in_brief({all.begin(), all.end()}));
  if (summary.timings) return;
  std::vector<std::string> suites;
  for (const std::string& suite : suite_names()) {
    const auto applies = [&](const Cell& cell) { return cell.suite == suite && cell.counts.applied() > 0; };
    if (std::ranges::none_of(summary.tally.cells(), applies)) suites.push_back(suite);
  }
  if (!suites.empty())
    answer.left_out.push_back(fmt::format("the {} suite{}", in_words(suites), suites.size() > 1 ? "s" : ""));
  if (traits_of(plan.profile).depth < traits_of(Profile::standard).depth)
    answer.left_out.push_back(fmt::format("cases that --profile {} skips", name_of(plan.profile)));
}

}  // namespace pqtrial
