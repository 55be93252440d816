// What a run left out, and each reason for NOT_APPLICABLE.
#include "base/text.hpp"
#include "report/html/parts.hpp"

namespace pqtrial {

void write_gaps(Markup& html, const View& view) {
  html(
      R"(<section id="uncovered"><h2>Not tested</h2><details class="g"{}><summary>Left out by the {} profile and the options</summary><ul>)",
      view.plan.omissions.size() > kMostUnfolded ? "" : " open", name_of(view.plan.profile));
  const std::size_t omissions = html.some(view.plan.omissions, kListBytes, [&](const std::string& omission) {
    html("<li class=\"f\">{}</li>\n", clipped(omission));
  });
  if (view.plan.omissions.empty()) html("<li>Nothing.</li>");
  html("</ul>");
  write_left_out(html, omissions, "more omission", kPlanFile);
  html("</details>");
  if (!view.plan.keep_all)
    html("<p>The run kept only its findings, so the reasons for NOT_APPLICABLE are not stored.</p>");
  if (!view.tally.gaps().empty()) {
    html(R"(<details class="g"{}><summary>{} did not apply, for {}</summary><table class="list stacked"><thead><tr>)"
         R"(<th>library</th><th>reason</th><th>suites</th><th>sets</th><th class="n">cases</th></tr></thead><tbody>)",
         view.tally.gaps().size() > kMostUnfolded ? "" : " open",
         counted(view.tally.counts()[Verdict::not_applicable], "case"), counted(view.tally.gaps().size(), "reason"));
    const std::size_t gaps = html.some(gaps_by_size(view.tally), 2 * kListBytes, [&](const Gap* gap) {
      html(
          "<tr class=\"f\" data-i=\"{}\" data-s=\"{}\" data-gap=\"{}\"><th>{}</th><td>{}</td><td>{}</td><td>{}</td>"
          "<td class=\"n\">{}</td></tr>\n",
          number_of(view.plan, gap->impl), numbers_of(gap->sets), gap - view.tally.gaps().data(), gap->impl->label,
          clipped(gap->reason), joined(gap->suites), set_names(gap->sets), with_commas(gap->count));
    });
    html("</tbody></table>");
    write_left_out(html, gaps, "more reason", kRecordsFile);
    html("</details>");
  }
  html("</section>\n");
}

}  // namespace pqtrial
