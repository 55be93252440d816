// Who signed the bundle, and the hashes and settings that it was made with.
#include "base/text.hpp"
#include "report/html/parts.hpp"

namespace pqtrial {
namespace {

void write_signers(Markup& html, const Signers& signers) {
  html(R"(<div id="signature"><h3>Signature</h3>)");
  if (!signers.checked.empty()) {
    html(
        "<p><b>Signed</b> by the key whose SHA-256 is <code>{}</code>. pqtrial checked this signature, with the public "
        "key that it was given, when it drew this page.</p>",
        signers.checked);
  }
  const std::size_t left = html.some(signers.claimed, kShortListBytes / 10, [&](const std::string& key) {
    html(
        "<p><b>Not checked:</b> the bundle claims a signature by the key whose SHA-256 is <code>{}</code>. Anyone can "
        "write such a claim.</p>",
        clipped(key, 64));
  });
  write_left_out(html, left, "more claim", "the bundle");
  if (signers.is_unreadable) {
    html("<p><b>Not checked:</b> the bundle has a signature file that cannot be read.</p>");
  } else if (signers.checked.empty() && signers.claimed.empty()) {
    html(
        "<p>The bundle had no signature when this page was drawn. The page that a bundle holds is drawn before anyone "
        "can sign it.</p>");
  }
  html(
      "<p>Anyone can edit a page. To check a signature yourself, run this in the bundle's folder with the signer's "
      "key:</p>");
  write_copyable(html, "pqtrial verify . --key PUBLIC_KEY");
  html("</div>");
}

}  // namespace

void write_provenance(Markup& html, const View& view, const Signers& signers) {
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

  html(R"(<section id="provenance"><h2>Provenance</h2>)");
  write_signers(html, signers);
  html(R"(<h3>Evidence</h3><table class="list hashes">)");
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
