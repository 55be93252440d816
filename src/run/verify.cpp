// `verify`: which checks a bundle gets.
#include <fmt/core.h>

#include "base/console.hpp"
#include "base/text.hpp"
#include "run/commands.hpp"
#include "verify/audit.hpp"
#include "verify/signature.hpp"

namespace pqtrial {
namespace {

Exit refuse(const std::string& bundle, const Audit& result) {
  write_stdout(printable_line(bundle + " does not verify:") + printable_lines(result.problems, "  ") +
               (result.problem_count > result.problems.size() ? "  and more\n" : ""));
  return Exit::failed;
}

// Returns what each of the checks showed.
std::vector<std::string> check_against_sources(const VerifyOptions& options, const Bundle& bundle, Audit& result) {
  auto shown = mapped(options.binaries, [&](auto& path) { return check_against_binary(bundle.plan(), path, result); });
  if (!options.vectors.empty()) shown.push_back(check_against_vectors(bundle.folder(), options.vectors, result));
  if (options.reference) {
    const ImplOptions reference{.specs = {"reference"}};
    Plan own;
    Pool pool(reference.limits());
    start_workers(reference, own, pool);
    shown.push_back(check_against_reference(bundle, pool, &own.implementations.front(), result));
  }
  return shown;
}

std::vector<std::string> consistency_lines(const Bundle& bundle, const Audit& result) {
  std::vector<std::string> lines;
  lines.push_back(fmt::format("{} verifies: every hash holds, and {} judged again with the same outcome ({} FAIL).",
                              bundle.folder().string(),
                              counted(result.judged, "record") + (result.judged == 1 ? " was" : " were"),
                              with_commas(bundle.manifest().counts.at("FAIL"))));
  if (result.withheld > 0) {
    lines.push_back(fmt::format("{} could not be judged again, because a secret that they compare is withheld:",
                                counted(result.withheld, "record")));
    for (const std::string& id : result.withheld_ids) lines.push_back("  " + id);
    if (result.withheld > result.withheld_ids.size())
      lines.emplace_back("  and the others in records.jsonl with \"withheld\" in a compared value");
  }
  if (!bundle.plan().keep_all)
    lines.emplace_back("The run kept only its findings, so the other cases are counted but could not be judged again.");
  if (!result.unlisted.empty()) lines.push_back("Not part of the evidence: " + joined(result.unlisted));
  return lines;
}

}  // namespace

Exit verify_bundle(const VerifyOptions& options) {
  const auto key = options.key != kNoKey ? std::optional{Signer::read(options.key)} : std::nullopt;
  Audit result = full_audit(options.bundle);
  if (!result.problems.empty()) return refuse(options.bundle, result);
  const Bundle bundle(options.bundle);
  const bool is_signed = std::erase(result.unlisted, kSignatureFile) > 0;
  if (key) check_signature(bundle, *key, result);
  std::vector<std::string> shown = check_against_sources(options, bundle, result);
  if (!result.problems.empty()) return refuse(options.bundle, result);

  if (key) {
    shown.push_back(fmt::format("It is signed by the key in {}, whose SHA-256 is {}.", options.key, key->id()));
  } else {
    shown.push_back(std::string("This shows that the bundle is consistent, not who made it.") +
                    (is_signed ? " To check its signature, name the signer's public key with --key." : ""));
  }
  write_stdout(printable_lines(consistency_lines(bundle, result)) + printable_lines(shown));
  return Exit::ok;
}

}  // namespace pqtrial
