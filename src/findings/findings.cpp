#include "findings/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "findings/diagnosis.hpp"
#include "findings/joining.hpp"
#include "findings/labels.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxListed = 8;
// With fewer, a rare failure may be most of them by chance.
constexpr std::uint64_t kEnoughCases = 8;

struct Explained : Diagnosis, Joined {
  const Symptom* symptom;
};

// The least is the case that a finding shows.
auto rank(const Explained& m) {
  const Case& c = m.record->trial;
  return std::tuple{m.own != m.root, c.rule != m.rule, c.impls.size(), !suite_named(c.suite).builds_on_ordinary,
                    m.symptom->size};
}

// An operation that fails now and then has the same id as one that always does. So the second gets a rule of its own.
std::set<BrokenRule> rules_of(const std::vector<Explained>& members, const Tally& tally) {
  std::set<BrokenRule> rules;
  std::map<std::pair<std::size_t, std::string_view>, std::uint64_t> failures;
  for (const Explained& m : members) {
    const bool is_explained = m.explained != m.own;
    const std::string own = m.own.name();
    const std::string id = m.explained.name();
    rules.insert({id, m.properties.empty() ? own : fmt::format("{}:{}", own, m.properties.front().id), is_explained});
    if (!m.is_general || m.proven() != nullptr) continue;
    const std::string_view tested = m.record->trial.rule.id;
    const std::uint64_t cases = tally.cells()[m.symptom->cell].rules.at(tested).applied();
    const std::uint64_t failed = failures[{m.symptom->cell, tested}] += m.symptom->count;
    const std::string mostly = own + std::string(kMostly);
    if (cases >= kEnoughCases && 2 * failed > cases) rules.insert({is_explained ? id : mostly, mostly, is_explained});
  }
  return rules;
}

Finding finding_from(const std::vector<Explained>& members, const Tally& tally) {
  const Explained& shown = *std::ranges::min_element(members, {}, rank);
  Finding finding{shown.root.id(), shown.set->family, shown.culprit, shown.record->judgement.verdict, impact_of(shown)};
  finding.clause = clause_of(shown);
  finding.detail = shown.detail;
  finding.smallest = shown.record;
  finding.rules = rules_of(members, tally);
  std::set<Op> ops;
  std::set<std::string> corners;
  std::set<std::string> pairs;
  for (const Explained& m : members) {
    finding.sets.insert(m.set);
    finding.cases += m.symptom->count;
    finding.symptoms.push_back(m.symptom);
    ops.insert(m.op);
    const bool is_consequence = m.in_container || (shown.is_general && shown.proven() == nullptr);
    if (is_consequence && !m.is_general && m.rule != shown.rule) corners.emplace(m.rule.id);
    if (shown.culprit == nullptr) pairs.insert(labels_of(m.parties));
  }
  if (const Deviation* deviation = shown.proven()) finding.detail = deviation->explanation();
  finding.predicate = predicate_of(shown, ops);
  finding.title = shown.culprit != nullptr ? display_name(*shown.culprit) + ' ' + finding.predicate : finding.predicate;
  const auto listed = [](const auto& names) { return in_words({names.begin(), names.end()}, kMaxListed); };
  if (!corners.empty()) finding.detail += "; these rules fail with it: " + listed(corners);
  if (!pairs.empty()) finding.detail += "; the reference cannot tell which side is wrong in " + listed(pairs);
  return finding;
}

}  // namespace

std::string Finding::in_short() const { return impact.words() + (remarks.empty() ? "" : " ") + joined(remarks, " "); }

std::vector<Finding> findings_of(const Tally& tally) {
  Oracle oracle;
  std::vector<const Symptom*> symptoms;
  std::vector<Diagnosis> diagnoses;
  for (const Symptom& symptom : tally.symptoms()) {
    if (symptom.file_is_wrong) continue;
    symptoms.push_back(&symptom);
    Diagnosis& d = diagnoses.emplace_back(diagnose(symptom.smallest, oracle));
    const Cell& cell = tally.cells()[symptom.cell];
    if (d.failure == FailureKind::accepts) {
      d.is_systematic =
          suite_named(cell.suite).sweeps_changes && 2 * cell.counts[Verdict::accepted_invalid] > cell.counts.total();
    }
  }
  const std::vector<Joined> keys = join(diagnoses);
  std::map<FindingKey, std::vector<Explained>> groups;
  for (std::size_t i = 0; i < keys.size(); ++i) groups[keys[i].root].push_back({diagnoses[i], keys[i], symptoms[i]});
  std::vector<Finding> findings;
  for (const Joined& key : keys) {
    if (const auto group = groups.extract(key.root)) findings.push_back(finding_from(group.mapped(), tally));
  }
  std::ranges::move(wrong_vector_findings(tally), std::back_inserter(findings));
  auto order = mapped(findings, [](const Finding& one) { return &one; });
  std::ranges::sort(order, {}, [](const Finding* one) {
    return std::tuple(-static_cast<int>(severity_in(one)), !is_failure(one->verdict), one);
  });
  return mapped(order, [](const Finding* one) { return *one; });
}

const Finding* finding_with(const std::vector<Finding>& findings, const Symptom* symptom) {
  const auto found =
      std::ranges::find_if(findings, [&](const Finding& f) { return std::ranges::count(f.symptoms, symptom) > 0; });
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace pqtrial
