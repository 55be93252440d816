#include "findings/findings.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "findings/grading.hpp"
#include "findings/oracle.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

constexpr std::string_view kWrongVectors = "wrong-expected-results";

bool is_right(const StepValues& q, bool file_says_invalid, Oracle& oracle) {
  if (!q.is_whole) return false;
  if (q.status == Status::ok && q.call.op != Op::verify) {
    // A file may call a key invalid that passes the standard's own check.
    const bool doubts_key = file_says_invalid && q.has(Field::sk);
    if (doubts_key && !reference::check_pairwise(q.set, q.in(Field::sk))) return false;
    if (q.call.op == Op::check) return !flaw_of(q);
  }
  return oracle.opinion(q).kind == Opinion::right && oracle.second_opinion(q).kind == Opinion::right;
}

}  // namespace

bool expects_wrongly(const Record& record) {
  const auto& [c, judgement] = record;
  if (!suite_named(c.suite).reads_vectors || judgement.check < 0 || !c.note(kExpectedFrom).empty()) return false;
  const bool file_says_invalid = c.checks[judgement.check].kind == Check::Kind::refused;
  Oracle oracle;
  for (int i = 0; i < std::ssize(c.steps); ++i) {
    const Status status = c.steps[i]->reply.status;
    if (status == Status::skipped || status == Status::unsupported) continue;
    if (!is_right(StepValues(c, i), file_says_invalid, oracle)) return false;
  }
  return true;
}

std::vector<Finding> wrong_vector_findings(const Tally& tally) {
  std::map<const Family*, Finding> findings;
  std::map<const Family*, std::set<std::string>> files;
  for (const Symptom& symptom : tally.symptoms()) {
    if (!symptom.file_is_wrong) continue;
    const Case& c = symptom.smallest.trial;
    Finding& finding = findings[c.set->family];
    if (finding.symptoms.empty() || (!is_failure(finding.verdict) && is_failure(symptom.smallest.judgement.verdict))) {
      finding.verdict = symptom.smallest.judgement.verdict;
      finding.clause = c.rule.clause;
      finding.smallest = &symptom.smallest;
    }
    files[c.set->family].insert(c.note("file"));
    finding.sets.insert(c.set);
    finding.cases += symptom.count;
    finding.symptoms.push_back(&symptom);
  }
  std::vector<Finding> list;
  for (auto& [family, finding] : findings) {
    const Case& c = finding.smallest->trial;
    finding.family = family;
    finding.id = fmt::format("file/{}/{}", family->name, kWrongVectors);
    finding.title = fmt::format("The expected {} results for {} are wrong", family->name, joined(files[family]));
    finding.predicate = finding.title;
    finding.detail = fmt::format("in group {}, case {}, the reference gives the same answer as {}", c.note("tgId"),
                                 c.note("tcId"), c.impls[0]->label);
    finding.rules = {{std::string(kWrongVectors)}};
    finding.blames_file = true;
    finding.impact.consequence = "A sound library fails these vectors.";
    list.push_back(std::move(finding));
  }
  return list;
}

}  // namespace pqtrial
