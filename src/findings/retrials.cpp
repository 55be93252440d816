#include "findings/retrials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "engine/last_words.hpp"
#include "findings/details.hpp"
#include "findings/labels.hpp"

namespace pqtrial {
namespace {

constexpr std::string_view kRetrialKind = "retrial";
constexpr std::size_t kNamedCases = 3;

Retrial read_retrial(const Json& line) {
  const auto recurs = named<Retrial::Recurs>(line["recurs"].text());
  if (!recurs) throw InputError("\"recurs\" has an unknown value");
  Retrial retrial{std::string(line["case"].text()), *recurs};
  if (const auto sequence = line.find("sequence")) {
    for (const Json& item : sequence->items()) {
      const ParameterSet* set = find_set(item["set"].text());
      if (set == nullptr) throw InputError("\"set\" has an unknown value");
      retrial.sequence.push_back({std::string(item["id"].text()), std::string(item["suite"].text()), set});
    }
  }
  if (const auto needs = line.find("needs_avx2")) retrial.needs_avx2 = needs->boolean();
  if (const auto bytes = line.find("overrun"))
    retrial.overrun = {bytes->count(), std::string(line["overrun_by"].text())};
  return retrial;
}

std::string dependence_of(const Retrial& retrial) {
  const auto ids = mapped(retrial.sequence, &CaseName::id);
  const auto others = filtered(ids, [&](const std::string& id) { return id != retrial.case_id; });
  if (others.empty()) return "It depends on earlier calls: it passes in a fresh worker. No short sequence was found.";
  return fmt::format("It depends on earlier calls: it passes in a fresh worker, but fails in one that also gets {}.",
                     in_words(others, kNamedCases));
}

// A death that no request explains has no case to pass.
std::string remark_on_death(const Retrial& retrial) {
  if (retrial.sequence.empty()) return "No short sequence of cases was found that always ends the worker.";
  return fmt::format("It depends on earlier calls: a fresh worker dies if it gets {}.",
                     in_words(mapped(retrial.sequence, &CaseName::id), kNamedCases));
}

std::string_view remark_on_chance(Retrial::Recurs recurs) {
  return recurs == Retrial::Recurs::now_and_then
             ? "It fails only now and then, even on the same calls in a fresh worker."
             : "It did not fail again in a fresh worker, so it may come only now and then, or depend on earlier calls.";
}

std::string_view deed_of(const Diagnosis& d) {
  if (d.failure == FailureKind::accepts || d.failure == FailureKind::lenient) return "accepts invalid input";
  if (d.failure == FailureKind::crashes) return "crashes";
  if (d.failure != FailureKind::wrong) return "misbehaves";
  return d.is_refusal ? "refuses valid input" : "gives wrong results";
}

// The case's rule, and the place in its input, are not enough to make it fail.
void take_input_out_of_title(Finding& finding, const Diagnosis& d, std::string_view when) {
  const std::string where = fmt::format("in {} {}, {}", finding.family->name, operation_names({d.op}), when);
  finding.set_predicate(fmt::format("{} {}", finding.culprit != nullptr ? deed_of(d) : "Libraries disagree", where));
  finding.detail = failure_in(*finding.smallest);
}

Diagnosis diagnosis_of_smallest(const Finding& finding) {
  Oracle oracle;
  return diagnose(*finding.smallest, oracle);
}

void apply_retrial(const Retrial& retrial, Finding& finding) {
  finding.retrial = std::make_shared<const Retrial>(retrial);
  if (finding.smallest->trial.rule.id == kStaysAlive.id) {
    finding.remarks.push_back(remark_on_death(retrial));
  } else if (retrial.recurs == Retrial::Recurs::after_others) {
    take_input_out_of_title(finding, diagnosis_of_smallest(finding), "depending on earlier calls");
    finding.clause = "pqtrial's rule: a result does not depend on earlier calls";
    finding.remarks.push_back(dependence_of(retrial));
  } else if (retrial.recurs != Retrial::Recurs::alone) {
    const Diagnosis d = diagnosis_of_smallest(finding);
    const bool uses_threads = d.step != nullptr && d.step->call.repeat.threads > 0;
    if (d.failure <= FailureKind::accepts && d.proven() == nullptr && !uses_threads && !d.is_unusable)
      take_input_out_of_title(finding, d, "now and then");
    finding.remarks.emplace_back(remark_on_chance(retrial.recurs));
  }
  if (retrial.needs_avx2) finding.remarks.emplace_back("Only with AVX2.");
  if (const auto& [bytes, deed] = retrial.overrun; bytes > 0)
    finding.detail = with_overrun_size(finding.detail, bytes, deed);
}

}  // namespace

std::string line_of(const Retrial& retrial) {
  std::string line;
  JsonWriter json(line);
  json.object().member("kind", kRetrialKind).member("case", retrial.case_id).member("recurs", name_of(retrial.recurs));
  if (!retrial.sequence.empty()) {
    json.key("sequence").array();
    for (const auto& [id, suite, set] : retrial.sequence)
      json.object().member("id", id).member("suite", suite).member("set", set->name).end_object();
    json.end_array();
  }
  if (retrial.needs_avx2) json.member("needs_avx2", true);
  if (retrial.overrun.bytes > 0)
    json.member("overrun", retrial.overrun.bytes).member("overrun_by", retrial.overrun.deed);
  json.end_object();
  return line;
}

std::vector<Finding> with_retrials(std::vector<Finding> findings, const Bundle& bundle) {
  if (findings.empty()) return findings;
  bundle.for_each_line(kMeasurementsFile, [&](const Json& line) {
    if (line["kind"].text() != kRetrialKind) return;
    const Retrial retrial = read_retrial(line);
    for (Finding& finding : findings)
      if (!finding.retrial && finding.smallest->trial.id == retrial.case_id) apply_retrial(retrial, finding);
  });
  return findings;
}

}  // namespace pqtrial
