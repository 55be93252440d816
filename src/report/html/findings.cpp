// Each finding: how much it matters, who is at fault, and the commands that lead to it.
#include <algorithm>

#include "base/text.hpp"
#include "report/html/parts.hpp"

namespace pqtrial {
namespace {

std::string fault_in(const Finding& finding) {
  if (finding.culprit) return finding.culprit->label;
  return finding.blames_file ? "the vector file, and no library"
                             : "not known: the reference cannot tell which side is wrong";
}

std::string libraries_in(const Plan& plan, const Finding& finding) {
  std::set<Impl> impls;
  for (const Symptom* symptom : finding.symptoms)
    impls.insert(symptom->smallest.trial.impls.begin(), symptom->smallest.trial.impls.end());
  if (finding.culprit) impls = {finding.culprit};
  return joined(mapped(in_order(plan, impls), [&](Impl impl) { return std::to_string(number_of(plan, impl)); }), " ");
}

void write_commands(Markup& html, const View& view, const Finding& finding) {
  html("<dt>Show its steps</dt><dd>");
  write_copyable(html, view.reproducer(finding));
  html("</dd>");
  const std::string rerun = rerun_command(view.plan, finding);
  if (rerun.empty()) return;
  html(R"(<dt>Run it again</dt><dd class="rerun">)");
  write_copyable(html, rerun);
  html("</dd>");
}

void write_finding(Markup& html, const View& view, const Finding& finding) {
  const std::string_view severity = name_of(finding.impact.severity);
  const std::string* excuse = view.answer.excuse(finding);
  const bool is_open = view.findings.size() <= kMostUnfolded || finding.impact.severity != Severity::low;
  html(R"(<article id="{}" class="f {}" data-i="{}" data-s="{}" data-bad><details{}><summary>)", address_of(finding),
       severity, libraries_in(view.plan, finding), numbers_of(finding.sets), is_open ? " open" : "");
  html(R"(<span class="badge {}">{}</span> <h3>{}</h3> <small>{}{}</small></summary>)", severity, severity,
       clipped(finding.title), outcome_of(finding.verdict), excuse ? ", known" : "");
  html(R"(<p class="impact">{} <b>{}</b></p><dl>)", finding.impact.words(), clipped(joined(finding.remarks, " ")));
  if (excuse) html("<dt>Known</dt><dd>{}</dd>", clipped(*excuse));
  html("<dt>What happened</dt><dd>{} <small>({})</small></dd><dt>Clause</dt><dd>{}</dd>", clipped(finding.detail),
       name_of(finding.verdict), clipped(finding.clause));
  html(R"(<dt>At fault</dt><dd class="fault">{}</dd><dt>Seen in</dt><dd>{} of {} · <a href="#{}">{}</a></dd>)",
       fault_in(finding), counted(finding.cases, "case"), set_names(finding.sets), address_of(finding),
       clipped(finding.id));
  write_commands(html, view, finding);
  html("</dl></details></article>\n");
}

}  // namespace

void write_findings(Markup& html, const View& view) {
  html(R"(<section id="findings"><h2>Findings</h2><p class="note">{}</p>)",
       view.findings.empty() ? "There are none."
                             : "Failures with one cause are one finding. Showing a case's steps takes the bundle's "
                               "folder; running it again does not.");
  const std::size_t left =
      html.some(view.findings, 3 * kListBytes, [&](const Finding& finding) { write_finding(html, view, finding); });
  write_left_out(html, left, "more finding", kJsonReport);
  html("</section>\n");
}

}  // namespace pqtrial
