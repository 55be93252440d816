// report.html: its frame, its filters, and the order of its parts.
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

void write_navigation(Markup& html, const View& view) {
  html(R"(<nav><a href="#libraries">Libraries</a><a href="#findings">Findings</a>)");
  if (view.timings) html(R"(<a href="#timings">Timings</a>)");
  html(R"(<a href="#results">Results</a><a href="#uncovered">Not tested</a><a href="#terms">Terms</a>)"
       R"(<a href="#provenance">Provenance</a><form id="filters" autocomplete="off" hidden>)"
       R"(<select name="library" aria-label="Library"><option value="">All libraries</option>)");
  for (const Implementation& impl : view.plan.implementations) {
    html(R"(<option value="{}" data-n="{}">{}</option>)", in_address(impl.label), number_of(view.plan, &impl),
         impl.label);
  }
  html(R"(</select><select name="set" aria-label="Parameter set"><option value="">All sets</option>)");
  Sets sets;
  for (const Cell& cell : view.tally.cells()) sets.insert(cell.set);
  for (const ParameterSet* set : sets)
    html(R"(<option value="{}" data-n="{}">{}</option>)", in_address(set->name), number_of(set), set->name);
  html(R"(</select><input name="search" type="search" placeholder="Search" aria-label="Search">)"
       R"(<label><input name="only" type="checkbox" value="findings"> Findings only</label></form>)"
       R"(<p id="status" hidden><span role="status"></span> <button type="button">Show all</button></p></nav>)");
}

}  // namespace

std::string html_report(const View& view, const Signers& signers) {
  Markup html;
  // The policy lets only our own script run, and the page load nothing.
  html(R"(<!doctype html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" )"
       R"(content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'">)"
       R"(<meta name="viewport" content="width=device-width, initial-scale=1"><title>pqtrial: {}</title><style>)",
       to_base64(sha256(as_bytes(kScript))), clipped(view.answer.sentence));
  html(kStyle);
  html("</style></head><body><main>\n");
  write_header(html, view, signers);
  write_verdicts(html, view);
  write_questions(html, view);
  if (view.timings) write_ranking(html, view.plan, *view.timings);
  write_navigation(html, view);
  write_findings(html, view);
  if (view.timings) write_timings(html, view.plan, *view.timings);
  write_grids(html, view);
  write_gaps(html, view);
  write_terms(html);
  write_provenance(html, view, signers);
  html(R"(<footer class="note">This page is a view, and leaves each case's steps, inputs and outputs to the bundle: )"
       R"(records.jsonl holds {}. <code>pqtrial verify</code> checks them, and <code>pqtrial report</code> draws this )"
       R"(page from them again.</footer></main><script>)",
       counted(view.manifest.records, "record"));
  html(kScript);
  html("</script></body></html>\n");
  return html.take();
}

}  // namespace pqtrial
