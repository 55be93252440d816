// report.html: its summary, its findings and its gaps.
#include <algorithm>

#include "base/signing.hpp"
#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

constexpr const char* kStyle =
#include "page.css.inc"
    ;
constexpr const char* kScript =
#include "page.js.inc"
    ;

// What fits on the first screen.
constexpr std::size_t kHeadlines = 5;
constexpr std::size_t kLibraries = 6;
constexpr std::size_t kHeadlineBytes = 110;

std::string numbers_of(const Sets& sets) {
  return joined(mapped(sets, [](const ParameterSet* set) { return std::to_string(number_of(set)) + ' '; }), "");
}

Sets sets_tried(const Tally& tally) {
  Sets sets;
  for (const Cell& cell : tally.cells())
    if (cell.counts.applied() > 0) sets.insert(cell.set);
  return sets;
}

void write_badge(Markup& html, Verdict verdict) {
  html(R"(<span class="badge {}">{}</span>)", is_failure(verdict) ? "fail" : "lenient", outcome_of(verdict));
}

void write_tried(Markup& html, const View& view) {
  const auto& impls = view.plan.implementations;
  const auto sets = sets_tried(view.tally);
  html(R"(<div class="card"><h2>What was tried</h2><p class="figure">{} <small>of {} applied</small></p>)",
       with_commas(view.tally.counts().applied()), counted(view.tally.counts().total(), "case"));
  html(R"(<ul class="{}">)", impls.size() > kLibraries ? "inline" : "");
  for (const Implementation& impl : impls) {
    const std::string remarks = remarks_on(impl);
    html("<li><b>{}</b> {}{} <small>{}</small></li>", impl.label,
         impl.label == impl.library ? "" : clipped(impl.library, 60) + ' ', clipped(impl.version, 60),
         clipped(remarks, 60));
  }
  html(R"(</ul><p class="note">{}</p></div>)", set_names(sets));
}

void write_failed(Markup& html, const View& view) {
  const auto failures = std::ranges::count_if(view.findings, is_failure, &Finding::verdict);
  const std::size_t lenient = view.findings.size() - failures;
  html(R"(<div class="card"><h2>What failed</h2><p class="figure">{} <small>{}{}</small></p><ul>)",
       with_commas(failures), failures == 1 ? "finding" : "findings",
       lenient > 0 ? ", and " + with_commas(lenient) + " more of LENIENT" : "");
  for (const Finding& finding : first_few(kHeadlines, view.findings)) {
    html(R"(<li class="headline">)");
    write_badge(html, finding.verdict);
    html(R"( <a href="#finding-{}">{}</a></li>)", &finding - view.findings.data(),
         clipped(finding.title, kHeadlineBytes));
  }
  html("</ul>");
  if (view.findings.size() > kHeadlines) html(R"(<a href="#findings">All {} findings</a>)", view.findings.size());
  if (view.findings.empty() && view.tally.counts().applied() > 0)
    html("<p>Every case that applied gave the specified result.</p>");
  html("</div>");
}

void write_uncovered(Markup& html, const View& view) {
  html(
      R"(<div class="card"><h2>What was not covered</h2><p class="figure">{} <small>not applicable</small></p><ul class="dots">)",
      with_commas(view.tally.counts()[Verdict::not_applicable]));
  const auto gaps = gaps_by_size(view.tally);
  const auto omissions = first_few(kHeadlines - 2, view.plan.omissions);
  for (const std::string& omission : omissions) html("<li>{}</li>", clipped(omission, kHeadlineBytes));
  for (const Gap* gap : first_few(kHeadlines - 1 - omissions.size(), gaps)) {
    html("<li><b>{}</b>: {} <small>({})</small></li>", gap->impl->label, clipped(gap->reason, kHeadlineBytes),
         counted(gap->count, "record"));
  }
  html(R"(</ul><a href="#uncovered">{}; {} for NOT_APPLICABLE</a></div>)",
       counted(view.plan.omissions.size(), "omission"), counted(gaps.size(), "reason"));
}

void write_summary(Markup& html, const View& view) {
  const Plan& plan = view.plan;
  html(R"(<header><p class="brand"><b>pqtrial</b> {} · {} · {} profile · {}</p>)", plan.tool_version, plan.command,
       name_of(plan.profile), plan.created);
  const Answer& answer = view.answer;
  // In the order of Answer::Kind. The sentence's first words are its verdict.
  constexpr auto kClasses = spelled("passed", "none", "failed");
  const std::size_t verdict_end = std::min(answer.sentence.find_first_of(":,"), answer.sentence.size());
  html(R"(<h1 class="{}"><span>{}</span>{}</h1>)", kClasses[static_cast<std::size_t>(answer.kind)],
       answer.sentence.substr(0, verdict_end), clipped(answer.sentence.substr(verdict_end)));
  if (!answer.reasons.empty()) {
    html(R"(<details id="reasons"{}><summary>{}</summary><ul>)", answer.reasons.size() > kHeadlines ? "" : " open",
         kReasonsTitle);
    const std::size_t left = html.some(answer.reasons, kListBytes, [&](const Answer::Reason& reason) {
      html("<li>{}.</li>\n", clipped(reason.text));
    });
    html("</ul>");
    write_left_out(html, left, "more reason", "`pqtrial report --format json`");
    html("</details>");
  }
  if (plan.command == "compare") html(R"(<p class="note">The rest of this page holds both against the standards.</p>)");
  html(R"(</header><section class="cards">)");
  write_tried(html, view);
  write_failed(html, view);
  write_uncovered(html, view);
  html(R"(</section><section id="outcomes">)");
  write_table(html, suite_table(view.tally), 1);
  html("<p class=\"note\">All counts are measured. {}</p></section>\n", kDisclaimer);
}

void write_filters(Markup& html, const View& view) {
  html("<nav>");
  if (view.timings) html(R"(<a href="#timings">Timings</a>)");
  html(R"(<a href="#results">Results</a><a href="#findings">Findings</a><a href="#uncovered">Not covered</a>)"
       R"(<a href="#provenance">Provenance</a><form id="filters" hidden>)"
       R"(<select name="impl" aria-label="Library"><option value="">All libraries</option>)");
  for (const Implementation& impl : view.plan.implementations) {
    html(R"(<option value="{}">{}</option>)", number_of(view.plan, &impl), impl.label);
  }
  html(R"(</select><select name="set" aria-label="Parameter set"><option value="">All sets</option>)");
  for (const ParameterSet* set : sets_tried(view.tally))
    html(R"(<option value="{}">{}</option>)", number_of(set), set->name);
  html(R"(</select><input name="text" type="search" placeholder="Search" aria-label="Search">)"
       R"(<label><input name="bad" type="checkbox"> Findings only</label></form></nav>)"
       R"(<p id="filtered" hidden>A filter hides part of what follows.</p>)");
}

void write_finding(Markup& html, const View& view, const Finding& finding) {
  std::string impls;
  for (const Impl impl : finding.culprit ? std::vector{finding.culprit} : finding.smallest->trial.impls) {
    impls += std::to_string(number_of(view.plan, impl)) + ' ';
  }
  html(R"(<article id="finding-{}" class="f {}" data-i="{}" data-s="{}" data-bad><h3>)",
       &finding - view.findings.data(), is_failure(finding.verdict) ? "severe" : "mild", impls,
       numbers_of(finding.sets));
  write_badge(html, finding.verdict);
  html(" {}</h3><dl><dt>clause</dt><dd>{}</dd><dt>seen in</dt><dd>{} of {}</dd><dt>{}</dt><dd>{}</dd>",
       clipped(finding.title), clipped(finding.clause), counted(finding.cases, "case"), set_names(finding.sets),
       name_of(finding.verdict), clipped(finding.detail));
  if (const std::string* reason = view.answer.excuse(finding)) html("<dt>known</dt><dd>{}</dd>", clipped(*reason));
  html("<dt>reproduce</dt><dd><code>{}</code></dd><dt>id</dt><dd>{}</dd></dl></article>\n",
       clipped(view.reproducer(finding)), clipped(finding.id));
}

void write_findings(Markup& html, const View& view) {
  html(R"(<section id="findings"><h2>Findings</h2><p class="note">{}</p>)",
       view.findings.empty() ? "There are none."
                             : "Failures with one cause are one finding. LENIENT is bad input accepted where the "
                               "standard lets the check happen elsewhere. Run the commands in the bundle's folder.");
  const std::size_t left =
      html.some(view.findings, 3 * kListBytes, [&](const Finding& finding) { write_finding(html, view, finding); });
  write_left_out(html, left, "more finding", "`pqtrial report --format json`");
  html("</section>\n");
}

void write_gaps(Markup& html, const View& view) {
  html(R"(<section id="uncovered"><h2>Not covered</h2><h3>Left out by the {} profile and the options</h3><ul>)",
       name_of(view.plan.profile));
  const std::size_t omissions = html.some(view.plan.omissions, kListBytes, [&](const std::string& omission) {
    html("<li class=\"f\">{}</li>\n", clipped(omission));
  });
  if (view.plan.omissions.empty()) html("<li>Nothing.</li>");
  html("</ul>");
  write_left_out(html, omissions, "more omission", kPlanFile);
  if (!view.plan.keep_all)
    html("<p>The run kept only its findings, so the reasons for NOT_APPLICABLE are not stored.</p>");
  if (!view.tally.gaps().empty()) {
    html(R"(<h3>Not applicable</h3><table class="list"><thead><tr><th>library</th><th>reason</th><th>suites</th>)"
         R"(<th>sets</th><th class="n">records</th></tr></thead><tbody>)");
    const std::size_t gaps = html.some(gaps_by_size(view.tally), 2 * kListBytes, [&](const Gap* gap) {
      html(
          "<tr class=\"f\" data-i=\"{}\" data-s=\"{}\"><th>{}</th><td>{}</td><td>{}</td><td>{}</td>"
          "<td class=\"n\">{}</td></tr>\n",
          number_of(view.plan, gap->impl), numbers_of(gap->sets), gap->impl->label, clipped(gap->reason),
          joined(gap->suites), set_names(gap->sets), with_commas(gap->count));
    });
    html("</tbody></table>");
    write_left_out(html, gaps, "more reason", kRecordsFile);
  }
  html("</section>\n");
}

}  // namespace

std::string html_report(const View& view) {
  Markup html;
  // The policy lets only our own script run, and the page load nothing.
  html(R"(<!doctype html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" )"
       R"(content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'">)"
       R"(<meta name="viewport" content="width=device-width, initial-scale=1"><title>pqtrial: {}</title><style>)",
       to_base64(sha256(as_bytes(kScript))), clipped(view.answer.sentence));
  html(kStyle);
  html("</style></head><body><main>\n");
  write_summary(html, view);
  write_filters(html, view);
  if (view.timings) write_timings(html, view.plan, *view.timings);
  write_grids(html, view);
  write_findings(html, view);
  write_gaps(html, view);
  write_provenance(html, view);
  html(R"(<footer class="note">This page is a view, and leaves each case's steps, inputs and outputs to the bundle: )"
       R"(records.jsonl holds {}. <code>pqtrial verify</code> checks them, and <code>pqtrial report</code> draws this )"
       R"(page from them again.</footer></main><script>)",
       counted(view.manifest.records, "record"));
  html(kScript);
  html("</script></body></html>\n");
  return html.take();
}

}  // namespace pqtrial
