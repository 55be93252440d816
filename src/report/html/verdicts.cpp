// The page's first screen: the answer, and the verdict on each library.
#include <algorithm>

#include "base/text.hpp"
#include "report/html/parts.hpp"

namespace pqtrial {
namespace {

// What fits on the first screen, over all libraries.
constexpr std::size_t kHeadlines = 14;
constexpr std::size_t kMostHeadlinesOfOne = 5;
constexpr std::size_t kOpenReasons = 5;

std::string signature_in_brief(const Signers& signers) {
  if (!signers.checked.empty()) return "signed by key " + signers.checked.substr(0, 12);
  return signers.is_unreadable || !signers.claimed.empty() ? "signature not checked" : "no signature when drawn";
}

void write_headlines(Markup& html, const std::vector<const Finding*>& findings, std::size_t most) {
  for (const Finding* finding : first_few(most, findings)) {
    html(R"(<p title="{}">)", clipped(finding->title));
    // A rule of every family gives the same words in each.
    const std::string text = statement_of(*finding);
    const bool names_family = !finding->family || text.find(finding->family->name) != std::string::npos;
    write_finding_link(html, *finding, names_family ? text : text + " (" + std::string(finding->family->name) + ')');
    html("{}</p>", is_failure(finding->verdict) ? "" : " LENIENT");
  }
}

// What follows its label: "0.13.0, SM3 variant".
std::string release_of(const Implementation& impl) {
  const std::string name = display_name(impl);
  std::vector<std::string> parts{name.starts_with(impl.label + ' ') ? name.substr(impl.label.size() + 1) : impl.version,
                                 remarks_on(impl)};
  std::erase_if(parts, [&](const std::string& part) { return part.empty() || impl.label.ends_with('@' + part); });
  return clipped(joined(parts), 100);
}

void write_verdict(Markup& html, const View& view, const LibraryVerdict& verdict, std::size_t headlines) {
  // In the order of LibraryVerdict::State.
  constexpr auto kStyles = spelled("ok", "lenient", "na", "lenient", "fail most");
  const Implementation& impl = *verdict.impl;
  html(R"(<tr><th scope="row" title="{} {}"><b>{}</b> <small>{}</small></th><td><span class="badge {}">{}</span></td>)",
       clipped(impl.library, 100), clipped(impl.version, 100), impl.label, release_of(impl),
       kStyles[static_cast<std::size_t>(verdict.state)], name_of(verdict.state));
  if (verdict.findings.empty()) {
    html(R"(<td class="count">{}</td>)", count_by_severity(verdict.findings));
  } else {
    html(R"(<td class="count"><a href="#findings" data-library="{}">{}</a></td>)", in_address(impl.label),
         count_by_severity(verdict.findings));
  }
  html(R"(<td class="headlines">)");
  if (!verdict.fault.empty())
    html(R"(<p><a href="#{}">{}</a></p>)", view.usability ? "replay" : "timings", verdict.fault);
  write_headlines(html, verdict.findings, headlines);
  html("</td><td class=\"untested\">{}</td></tr>\n", clipped(joined(verdict.not_tested, "; ")));
}

void write_scope(Markup& html, const View& view) {
  Sets sets;
  for (const Cell& cell : view.tally.cells())
    if (cell.counts.applied() > 0) sets.insert(cell.set);
  html(R"(<dl class="scope">)");
  if (!view.answer.left_out.empty()) {
    html(R"(<dt>Not tested in any</dt><dd>{}. <a href="#uncovered">All that was left out</a></dd>)",
         clipped(joined(view.answer.left_out, "; ")));
  }
  html("<dt>Tested</dt><dd>{} of {} applied{}{}</dd></dl>", with_commas(view.tally.counts().applied()),
       counted(view.tally.counts().total(), "case"), sets.empty() ? "" : ", on ", set_names(sets));
}

void write_reasons(Markup& html, const View& view) {
  const auto& reasons = view.answer.reasons;
  if (reasons.empty()) return;
  // A comparison and a replay go on to give theirs in full.
  const bool is_open =
      reasons.size() <= kOpenReasons && (view.answer.kind != Answer::Kind::no || (!view.comparison && !view.usability));
  html(R"(<details id="reasons"{}><summary>{}</summary><ul>)", is_open ? " open" : "", kReasonsTitle);
  const std::size_t left = html.some(
      reasons, kShortListBytes, [&](const Answer::Reason& reason) { html("<li>{}.</li>\n", clipped(reason.text)); });
  html("</ul>");
  write_left_out(html, left, "more reason", kJsonReport);
  html("</details>");
}

}  // namespace

void write_header(Markup& html, const View& view, const Signers& signers) {
  const Plan& plan = view.plan;
  html(
      R"(<header><p class="brand"><b>pqtrial</b> {} · {} · {} profile · <time>{}</time> · <a href="#signature">{}</a></p>)",
      plan.tool_version, plan.command, name_of(plan.profile), plan.created, signature_in_brief(signers));
  // In the order of Answer::Kind. The sentence's first words are its verdict.
  constexpr auto kClasses = spelled("passed", "none", "failed");
  const std::string_view sentence = view.answer.sentence;
  const std::size_t end = std::min(sentence.find_first_of(":,"), sentence.size());
  const std::string_view stop = sentence.substr(end, 1);
  html("<h1 class=\"{}\"><b>{}</b><span hidden>{}</span><span>{}</span></h1></header>\n",
       kClasses[static_cast<std::size_t>(view.answer.kind)], sentence.substr(0, end), stop,
       clipped(sentence.substr(end + stop.size())));
}

void write_verdicts(Markup& html, const View& view) {
  const auto& libraries = view.answer.libraries;
  const std::size_t headlines = std::clamp<std::size_t>(kHeadlines / std::max<std::size_t>(libraries.size(), 1), 1,
                                                        view.comparison ? 2 : kMostHeadlinesOfOne);
  html(
      R"(<section id="libraries"><table class="list verdicts {}"><thead><tr><th>Library</th><th><a href="#terms">Verdict</a></th>)"
      R"(<th>Findings</th><th>The most severe</th><th>Not tested</th></tr></thead><tbody>)",
      headlines == 1 ? "many" : "");
  const std::size_t left = html.some(libraries, kShortListBytes, [&](const LibraryVerdict& verdict) {
    write_verdict(html, view, verdict, headlines);
  });
  const auto unowned = view.unowned_findings();
  if (!unowned.empty()) {
    html(R"(<tr><th scope="row"><i>{}</i></th><td></td><td class="count">{}</td>)", kUnownedTitle,
         count_by_severity(unowned));
    html(R"(<td class="headlines">)");
    write_headlines(html, unowned, headlines);
    html(R"(</td><td class="untested"></td></tr>)");
  }
  html("</tbody></table>");
  write_left_out(html, left, "more verdict", kJsonReport);
  write_scope(html, view);
  html(R"(<p class="note">{}{}</p>)",
       view.comparison ? "These verdicts hold each library against the standards, not against the other. "
       : view.timings  ? "A benchmark checks only the calls that it times. "
                       : "",
       kDisclaimer);
  write_reasons(html, view);
  html("</section>\n");
}

}  // namespace pqtrial
