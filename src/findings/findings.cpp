#include "findings/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "findings/joining.hpp"
#include "findings/titles.hpp"
#include "findings/wrong_vectors.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxListed = 8;
// With fewer, a rare failure may be most of them by chance.
constexpr std::uint64_t kEnoughCases = 8;

// The least is the case that a finding shows.
auto rank(const Member* m) {
  const Case& c = m->record->trial;
  return std::tuple{m->own_id != m->id, c.rule.id != m->rule.id, c.impls.size(), c.suite != "edge", m->symptom->size};
}

std::string listed(const std::set<std::string>& names) {
  std::vector<std::string> shown(names.begin(), std::next(names.begin(), std::min(names.size(), kMaxListed)));
  if (names.size() > kMaxListed) shown.push_back(fmt::format("{} more", names.size() - kMaxListed));
  return joined(shown);
}

// An operation that fails now and then has the same id as one that always does. So the second gets a rule of its own.
std::set<BrokenRule> rules_of(const std::vector<const Member*>& members, const Tally& tally) {
  std::set<BrokenRule> rules;
  std::map<std::pair<std::size_t, std::string_view>, std::uint64_t> failures;
  for (const Member* m : members) {
    const auto cause = [](const std::string& id) { return id.substr(id.rfind('/') + 1); };
    const bool is_explained = m->explained_id != m->own_id;
    const std::string own = cause(m->own_id);
    const std::string id = cause(m->explained_id);
    rules.insert({id, m->features.empty() ? own : fmt::format("{}:{}", own, m->features.front()), is_explained});
    if (!m->is_general || m->proven() != nullptr) continue;
    const std::string_view tested = m->record->trial.rule.id;
    const std::uint64_t cases = tally.cells()[m->symptom->cell].rules.at(tested).applied();
    const std::uint64_t failed = failures[{m->symptom->cell, tested}] += m->symptom->count;
    const std::string mostly = own + std::string(kMostly);
    if (cases >= kEnoughCases && 2 * failed > cases) rules.insert({is_explained ? id : mostly, mostly, is_explained});
  }
  return rules;
}

Finding finding_from(const std::vector<const Member*>& members, const Tally& tally) {
  const Member& shown = **std::ranges::min_element(members, {}, rank);
  Finding finding{shown.id, shown.culprit, shown.record->judgement.verdict, {}, clause_of(shown), shown.detail};
  finding.smallest = shown.record;
  finding.rules = rules_of(members, tally);
  std::set<Op> ops;
  std::set<std::string> corners;
  std::set<std::string> pairs;
  for (const Member* m : members) {
    finding.sets.insert(m->set());
    finding.cases += m->symptom->count;
    finding.symptoms.push_back(m->symptom);
    ops.insert(m->op());
    const bool is_consequence = m->record->trial.suite == "formats" || (shown.is_general && shown.proven() == nullptr);
    if (is_consequence && !m->is_general && m->rule.id != shown.rule.id) corners.emplace(m->rule.id);
    const std::vector<Impl>& impls = m->record->trial.impls;
    if (shown.culprit == nullptr) pairs.insert(impls.front()->label + '>' + impls.back()->label);
  }
  if (const Deviation* deviation = shown.proven()) finding.detail = deviation->explanation();
  finding.title = title_of(shown, ops);
  if (!corners.empty()) finding.detail += "; these rules fail with it: " + listed(corners);
  if (!pairs.empty()) finding.detail += "; the reference cannot tell which side is wrong in " + listed(pairs);
  return finding;
}

}  // namespace

std::vector<Finding> findings_of(const Tally& tally) {
  const Members members = join_symptoms(tally);
  std::map<std::string_view, std::vector<const Member*>> groups;
  for (const Member& m : members) groups[m.id].push_back(&m);
  std::vector<Finding> findings;
  const auto add = [&](Finding finding) {
    const auto fails = [](const Finding& each) { return is_failure(each.verdict); };
    const auto place = fails(finding) ? std::ranges::partition_point(findings, fails) : findings.end();
    findings.insert(place, std::move(finding));
  };
  for (const Member& m : members) {
    if (groups.at(m.id).front() == &m) add(finding_from(groups.at(m.id), tally));
  }
  for (Finding& finding : wrong_vector_findings(tally)) add(std::move(finding));
  return findings;
}

const Finding* finding_with(const std::vector<Finding>& findings, const Symptom* symptom) {
  const auto found =
      std::ranges::find_if(findings, [&](const Finding& f) { return std::ranges::count(f.symptoms, symptom) > 0; });
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace pqtrial
