#include "report/html/parts.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {

std::size_t number_of(const Plan& plan, Impl impl) {
  const auto& all = plan.implementations;
  return std::ranges::find_if(all, [&](const Implementation& other) { return &other == impl; }) - all.begin();
}

void write_table(Markup& html, const Table& table, std::size_t left_columns) {
  if (table.empty()) return;
  html(R"(<div class="wide"><table class="list"><thead><tr>)");
  const auto align = [&](std::size_t column) { return column < left_columns ? "" : "n"; };
  for (std::size_t i = 0; i < table[0].size(); ++i) html(R"(<th class="{}">{}</th>)", align(i), table[0][i]);
  html("</tr></thead><tbody>");
  const std::size_t left = html.some(std::span(table).subspan(1), kListBytes, [&](const auto& row) {
    html("<tr>");
    for (std::size_t i = 0; i < row.size(); ++i) html(R"(<td class="{}">{}</td>)", align(i), clipped(row[i]));
    html("</tr>\n");
  });
  html("</tbody></table></div>\n");
  write_left_out(html, left, "more row", "the bundle");
}

void write_left_out(Markup& html, std::size_t left, std::string_view noun, std::string_view file) {
  if (left > 0) html("<p class=\"note\">This page leaves {} to {}.</p>\n", counted(left, noun), file);
}

void write_provenance(Markup& html, const View& view) {
  const Plan& plan = view.plan;
  const auto fact = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) html("<dt>{}</dt><dd>{}</dd>", clipped(name), clipped(value, 2000));
  };
  const auto hash = [&](std::string_view name, std::string_view sha256) {
    html("<tr><td>{}</td><td><code>{}</code></td></tr>\n", clipped(name), sha256.empty() ? "unknown" : sha256);
  };
  const auto files = [&](const std::vector<HashedFile>& list, std::size_t budget) {
    html(R"(<details><summary>SHA-256 of {}</summary><table class="list hashes">)", counted(list.size(), "file"));
    const std::size_t left = html.some(list, budget, [&](const HashedFile& file) { hash(file.path, file.sha256); });
    html("</table>");
    write_left_out(html, left, "more file", kPlanFile);
    html("</details>");
  };

  html(R"(<section id="provenance"><h2>Provenance</h2><h3>Evidence</h3><table class="list hashes">)");
  for (const auto& [name, digest] : view.manifest.files)
    if (name != kReportFile) hash(name, to_hex(digest));
  hash("pqtrial " + plan.tool_version, plan.tool_sha256);
  html("</table><h3>Run</h3><dl>");
  fact("seed", plan.seed);
  fact("records kept", plan.keep_all ? "all" : "FAIL and LENIENT");
  fact("strict", plan.strict ? "yes: LENIENT fails the run" : "no");
  if (plan.shard.count > 1) fact("shard", with_commas(plan.shard.index) + " of " + with_commas(plan.shard.count));
  for (const auto& [name, value] : plan.options) fact(name, value);
  for (const auto& [name, value] : plan.host) fact(name, value);
  html("</dl>");
  if (!plan.inputs.empty()) {
    html("<h3>Input files</h3>");
    files(plan.inputs, kListBytes);
  }
  const std::size_t left = html.some(plan.implementations, kListBytes, [&](const Implementation& impl) {
    html(R"(<div class="f" data-i="{}"><h3>{}</h3><dl>)", number_of(plan, &impl), impl.label);
    fact("library", impl.library + " " + impl.version);
    fact("named as", impl.spec);
    fact("remarks", remarks_on(impl));
    fact("code from", joined(impl.lineage));
    fact("environment", joined(impl.environment));
    for (const auto& [name, value] : impl.build) fact(name, value);
    fact("fingerprint", impl.fingerprint());
    html("</dl>");
    files(impl.files, kListBytes / 20);
    html("</div>\n");
  });
  write_left_out(html, left, "more implementation", kPlanFile);
  html("</section>\n");
}

}  // namespace pqtrial
