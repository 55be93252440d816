#include "findings/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "findings/diagnosis.hpp"
#include "findings/joining.hpp"
#include "findings/labels.hpp"
#include "suites/catalogue.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxListed = 8;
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

// Both kinds of family give the rule one id.
bool passed_exchanges(const Cell& cell) {
  const auto counts = cell.rules.find(rules::kSignatureExchange.id);
  return counts != cell.rules.end() && counts->second[Verdict::pass] > 0;
}

// What the numbers of a symptom's cell say, and its one record cannot.
void add_counts(Diagnosis& d, const Symptom& symptom, const Cell& cell) {
  const Rule& tested = symptom.smallest.trial.rule;
  const auto takes_contexts = [&](Impl impl) { return impl->can(d.set->family, Feature::context); };
  if (tested == rules::kSignatureExchange && passed_exchanges(cell) && std::ranges::all_of(cell.impls, takes_contexts))
    d.odd_exchanges = symptom.count;
  if (d.failure == FailureKind::accepts) {
    d.is_systematic =
        suite_named(cell.suite).sweeps_changes && 2 * cell.counts[Verdict::accepted_invalid] > cell.counts.total();
  }
  // No corner is met by most ordinary inputs, whatever the smallest of them meets.
  if (d.is_general && !d.is_systematic && 2 * symptom.count > cell.rules.at(tested.id).applied())
    std::erase_if(d.meets, [](const Rule& rule) { return rule.kind == Rule::Kind::chance_input; });
}

// The member that stands for the finding. Where only its input names the finding, it takes that input's rule.
Explained shown_of(const std::vector<Explained>& members) {
  Explained shown = *std::ranges::min_element(members, {}, rank);
  const auto input = std::ranges::find(shown.meets, shown.root.cause, &Rule::id);
  if (shown.own != shown.root && input != shown.meets.end()) {
    shown.rule = *input;
    shown.is_general = false;
  }
  return shown;
}

// A deviation that is right for other calls must not be stated for all.
std::string_view condition_of(const std::vector<Explained>& members) {
  const auto deviant = filtered(members, [](const Explained& m) { return !m.deviations.empty(); });
  const auto all_meet = [&](const Rule& rule) {
    return std::ranges::all_of(deviant, [&](const Explained& m) {
      return m.failure != FailureKind::wrong || std::ranges::count(m.meets, rule) > 0;
    });
  };
  std::uint64_t exchanges = 0;
  for (const Explained& m : deviant) exchanges += m.odd_exchanges;
  if (exchanges >= kEnoughCases && all_meet(rules::kEmptyContext)) return " when the context is empty";
  const auto is_prehash = [](const Explained& m) { return m.interface == Interface::prehash; };
  const auto is_about_prehash = [](const Explained& m) { return m.deviations[0].cause->is_about_prehash; };
  return std::ranges::all_of(deviant, is_prehash) && std::ranges::none_of(deviant, is_about_prehash)
             ? " for prehashed messages"
             : "";
}

Extent extent_of(const Explained& shown, const std::vector<Explained>& members, const Tally& tally) {
  Extent extent{.ops = {shown.op}};
  std::uint64_t failed = 0;
  for (const Explained& m : members) {
    // Key files and key checks only follow from an operation on ordinary input.
    if (m.is_general || !shown.is_general) extent.ops.insert(m.op);
    if (m.symptom->cell == shown.symptom->cell && m.record->trial.rule == shown.rule) failed += m.symptom->count;
  }
  if (shown.proven() != nullptr) extent.condition = condition_of(members);
  if (shown.rule.kind == Rule::Kind::common_input && shown.record->trial.rule == shown.rule) {
    extent.is_partial = 2 * failed <= tally.cells()[shown.symptom->cell].rules.at(shown.rule.id).applied();
  }
  return extent;
}

Finding finding_from(const std::vector<Explained>& members, const Tally& tally) {
  const Explained shown = shown_of(members);
  std::vector<const Diagnosis*> cases{&shown};
  for (const Explained& m : members) {
    // A key file that fails with it does not show what the fault is.
    if (m.symptom != shown.symptom && m.culprit == shown.culprit && !m.in_container) cases.push_back(&m);
  }
  Finding finding{shown.root.id(), shown.set->family, shown.culprit, shown.record->judgement.verdict, impact_of(cases)};
  finding.clause = clause_of(shown);
  finding.detail = shown.detail;
  finding.smallest = shown.record;
  finding.rules = rules_of(members, tally);
  std::set<std::string> corners;
  std::set<std::string> pairs;
  for (const Explained& m : members) {
    finding.sets.insert(m.set);
    finding.cases += m.symptom->count;
    finding.symptoms.push_back(m.symptom);
    const bool is_consequence = m.in_container || shown.proven() == nullptr;
    if (is_consequence && !m.is_general && m.rule != shown.rule) corners.emplace(m.rule.id);
    if (shown.culprit == nullptr) pairs.insert(labels_of(m.parties));
  }
  if (const Deviation* deviation = shown.proven()) finding.detail = deviation->explanation();
  // Only a verifier's refusal is the result of a computation.
  const bool computes_wrongly = shown.failure <= FailureKind::accepts && (!shown.is_refusal || shown.op == Op::verify);
  if (computes_wrongly && shown.proven() == nullptr && !shown.rule.likely_cause.empty())
    finding.detail += fmt::format("; the likely cause is {}", shown.rule.likely_cause);
  finding.set_predicate(predicate_of(shown, extent_of(shown, members, tally)));
  const auto listed = [](const auto& names) { return in_words({names.begin(), names.end()}, kMaxListed); };
  if (!corners.empty()) finding.detail += "; these rules fail with it: " + listed(corners);
  if (!pairs.empty()) finding.detail += "; the reference cannot tell which side is wrong in " + listed(pairs);
  return finding;
}

}  // namespace

std::string Finding::in_short() const { return impact.words() + (remarks.empty() ? "" : " ") + joined(remarks, " "); }

void Finding::set_predicate(std::string text) {
  predicate = std::move(text);
  title = culprit != nullptr ? display_name(*culprit) + ' ' + predicate : predicate;
}

std::vector<Finding> findings_of(const Tally& tally) {
  std::set<std::pair<Impl, const ParameterSet*>> passing;
  for (const Cell& cell : tally.cells()) {
    if (!passed_exchanges(cell)) continue;
    for (const Impl impl : cell.impls) passing.emplace(impl, cell.set);
  }
  Oracle oracle;
  std::vector<const Symptom*> symptoms;
  std::vector<Diagnosis> diagnoses;
  for (const Symptom& symptom : tally.symptoms()) {
    if (symptom.file_is_wrong) continue;
    symptoms.push_back(&symptom);
    Diagnosis& d = diagnoses.emplace_back(diagnose(symptom.smallest, oracle));
    d.passes_exchanges = passing.contains({d.culprit, d.set});
    add_counts(d, symptom, tally.cells()[symptom.cell]);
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
