// Which findings a list covers, and which of its lines have gone.
#include <algorithm>

#include "answer/questions.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

// Whether this run would have found it. A line that does not say where it was seen may have been seen anywhere in a
// whole run of this profile.
bool was_tried(const std::string& id, Expectation listed, const Summary& summary, const Plan& whole) {
  const Plan& plan = summary.plan;
  if (plan.shard.count > 1 || !plan.only.empty()) return false;
  if (traits_of(plan.profile).depth < traits_of(listed.profile.value_or(plan.profile)).depth) return false;
  const std::string_view subject = std::string_view(id).substr(0, id.rfind('/'));
  const std::string_view label = subject.substr(0, subject.rfind('/'));
  const Family* family = find_family(subject.substr(subject.rfind('/') + 1));
  if (!family) return true;
  const Impl impl = plan.labelled(label);
  if (!impl && label != "pair" && label != "file") return false;
  // A library that stops answering has not been mended.
  if (impl) {
    const Untested untested = untested_operations(summary, impl);
    if (!untested.at_all.empty() || !untested.on_invalid_input.empty()) return false;
    if (std::ranges::count(sets_tested(summary.tally, impl), family, &ParameterSet::family) == 0) return false;
  }

  std::set<std::string> suites(plan.suites.begin(), plan.suites.end());
  const Sets sets(plan.sets.begin(), plan.sets.end());
  const bool knows_sets = !listed.sets.empty();
  const bool knows_suites = !listed.suites.empty();
  if (knows_suites && plan.inputs.empty())
    std::erase_if(suites, [](auto& name) { return suite_named(name).reads_vectors; });
  if (!knows_suites) listed.suites.insert(whole.suites.begin(), whole.suites.end());
  for (const ParameterSet* set : whole.sets)
    if (!knows_sets && set->family == family) listed.sets.insert(set);
  const auto all_in = [](const auto& run, const auto& seen) {
    return !seen.empty() && std::ranges::includes(run, seen);
  };
  const auto any_in = [](const auto& run, const auto& seen) {
    return std::ranges::find_first_of(run, seen) != run.end();
  };
  return (all_in(suites, listed.suites) && (knows_sets ? any_in(sets, listed.sets) : all_in(sets, listed.sets))) ||
         (knows_suites && any_in(suites, listed.suites) && all_in(sets, listed.sets));
}

}  // namespace

Answer::Known known_findings(const Summary& summary, const Expectations& expected) {
  Answer::Known known;
  std::set<std::string_view> found;
  for (const Finding& finding : summary.findings) {
    const auto [lines, new_rules] = match(finding, expected);
    for (const auto* line : lines) found.insert(line->first);
    if (new_rules.empty()) {
      known.reasons[finding.id] = lines.front()->second.reason;
    } else if (is_fault(finding.verdict, summary.plan)) {
      Expectation now = expectation_of(finding, summary.plan.profile);
      if (const auto earlier = expected.find(finding.id); earlier != expected.end()) {
        now.reason = earlier->second.reason;
        now.rules.insert(earlier->second.rules.begin(), earlier->second.rules.end());
      }
      known.new_lines.push_back(expectation_line(finding.id, now));
    }
  }
  const Plan whole = whole_plan(summary.plan.profile);
  for (const auto& [id, listed] : expected) {
    if (!found.contains(id)) (was_tried(id, listed, summary, whole) ? known.gone : known.not_tried).push_back(id);
  }
  return known;
}

}  // namespace pqtrial
