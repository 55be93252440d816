#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/implementations.hpp"
#include "verify/audit.hpp"
#include "verify/signature.hpp"

namespace pqtrial::cli {
namespace {

struct VerifyOptions {
  std::string bundle, key;
  std::vector<std::string> vectors, binaries;
  bool reference = false;
};

Exit refuse(const std::string& bundle, const Audit& result) {
  say(fmt::format("{} does not verify:", bundle));
  for (const std::string& problem : result.problems) say("  " + problem);
  if (result.problem_count > result.problems.size()) say("  and more");
  return Exit::failed;
}

// Returns what each of the checks showed.
std::vector<std::string> hold_against_sources(const VerifyOptions& options, const Bundle& bundle, Audit& result) {
  std::vector<std::string> shown;
  shown.reserve(options.binaries.size() + 2);
  for (const std::string& binary : options.binaries)
    shown.push_back(hold_against_binary(bundle.plan(), binary, result));
  if (!options.vectors.empty()) shown.push_back(hold_against_vectors(bundle.folder(), options.vectors, result));
  if (options.reference) {
    const ImplOptions reference{.specs = {"reference"}};
    Plan own;
    Pool pool(reference.limits());
    start_workers(reference, own, pool);
    shown.push_back(hold_against_reference(bundle, pool, &own.implementations.front(), result));
  }
  return shown;
}

void say_consistent(const Bundle& bundle, const Audit& result) {
  say(fmt::format("{} verifies: every hash holds, and {} judged again with the same outcome ({} FAIL).",
                  bundle.folder().string(), counted(result.judged, "record") + (result.judged == 1 ? " was" : " were"),
                  with_commas(bundle.manifest().counts.at("FAIL"))));
  if (result.withheld > 0) {
    say(fmt::format("{} could not be judged again, because a secret that they compare is withheld:",
                    counted(result.withheld, "record")));
    for (const std::string& id : result.withheld_ids) say("  " + id);
    if (result.withheld > result.withheld_ids.size())
      say("  and the others in records.jsonl with \"withheld\" in a compared value");
  }
  if (!bundle.plan().keep_all)
    say("The run kept only its findings, so the other cases are counted but could not be judged again.");
  if (!result.strangers.empty()) say("Not part of the evidence: " + joined(result.strangers));
}

Exit verify(const VerifyOptions& options, bool has_key) {
  const auto key = has_key ? std::optional{SigningKey::read_public(options.key)} : std::nullopt;
  Audit result = full_audit(options.bundle);
  if (!result.problems.empty()) return refuse(options.bundle, result);
  const Bundle bundle(options.bundle);
  const bool is_signed = std::erase(result.strangers, kSignatureFile) > 0;
  if (key) {
    if (auto problem = signature_problem(bundle, *key)) result.add(*std::move(problem));
    for (const std::string& name : result.strangers) result.add(name + " is in the folder, but was not signed");
  }
  const std::vector<std::string> shown = hold_against_sources(options, bundle, result);
  if (!result.problems.empty()) return refuse(options.bundle, result);

  say_consistent(bundle, result);
  for (const std::string& sentence : shown) say(sentence);
  if (key) {
    say(fmt::format("It is signed by the key in {}, whose SHA-256 is {}.", options.key, key->id()));
  } else {
    say(std::string("This shows that the bundle is consistent, not who made it.") +
        (is_signed ? " To check its signature, name the signer's public key with --key." : ""));
  }
  return Exit::ok;
}

// An empty --key, as from a variable that is not set, must not pass for none.
const std::string kNoKey(1, '\0');

const Registered kVerify(20, [] {
  auto o = std::make_shared<VerifyOptions>(VerifyOptions{.key = kNoKey});
  return Command{"verify",
                 "Check every hash of a bundle and judge every record again, with no library",
                 {{"BUNDLE", "DIR", "The bundle's folder", &o->bundle, kRequired},
                  {"--key", "PUBLIC_KEY", "It must be signed by this PEM key, and hold no other file", &o->key},
                  {"--vectors", "PATH", "Its vector cases must be those of these files; may be repeated", &o->vectors},
                  {"--reference", "", "Its expected results must be those of pqtrial's reference", &o->reference},
                  {"--binary", "[LABEL=]PATH",
                   "The run must have loaded this file, or from this folder; may be repeated", &o->binaries}},
                 [o] { return verify(*o, o->key != kNoKey); }};
});

}  // namespace
}  // namespace pqtrial::cli
