#include "formats/wycheproof/export.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "cli/trial.hpp"

namespace pqtrial::cli {
namespace {

struct ExportOptions {
  std::vector<std::string> sets;
  std::string profile = "quick", seed = TrialOptions{}.seed, out;
};

// The cases are built for a library that takes just what Wycheproof's schemas can say. It has no call that checks keys,
// so bad keys go to ordinary use.
Implementation vector_reader(const ParameterSet& set) {
  Implementation impl;
  impl.label = "wycheproof";
  impl.sets = {&set};
  for (const Feature feature : {Feature::keygen_seed, Feature::key_expanded, Feature::encaps_given, Feature::pure,
                                Feature::mu, Feature::context, Feature::deterministic, Feature::hedged}) {
    impl.features.emplace(set.family, feature);
  }
  return impl;
}

wycheproof::Export export_set(const ExportOptions& options, const ParameterSet& set) {
  Plan plan;
  plan.seed = options.seed;
  plan.profile = *named<Profile>(options.profile);
  plan.sets = {&set};
  plan.implementations.push_back(vector_reader(set));
  Schedule schedule;
  edge_groups(plan, schedule);
  std::vector<Case> cases;
  for (const Group& group : schedule.groups) std::ranges::move(group.build(), std::back_inserter(cases));
  return wycheproof::export_cases(set, cases,
                                  fmt::format("Made by: pqtrial vectors export --set {} --profile {} --seed {}",
                                              set.name, options.profile, shell_quoted(options.seed)));
}

Exit export_vectors(const ExportOptions& options) {
  if (valid_utf8(options.seed) != options.seed) throw InputError("--seed must be UTF-8 text");
  std::vector<const ParameterSet*> sets = choose_sets(options.sets);
  const std::size_t others = std::erase_if(sets, [](const ParameterSet* set) { return set->family > Family::ml_dsa; });
  if (sets.empty()) throw InputError("Wycheproof's format holds only ML-KEM and ML-DSA. Name one of them with --set");
  if (options.out.empty()) throw InputError("--out needs the name of a new or empty folder");
  require_vacant(options.out);
  make_folder(options.out);

  std::size_t files = 0;
  wycheproof::Export all;
  run_in_order(sets.size(), core_count(), [&]() -> Lane {
    return [&](std::size_t index) -> Product {
      wycheproof::Export one = export_set(options, *sets[index]);
      for (const auto& [name, text] : one.files) write_file(Path(options.out) / name, text);
      return {[&, written = one.files.size(), tests = one.tests, left_out = one.left_out] {
        files += written;
        all.tests += tests;
        all.left_out += left_out;
      }};
    };
  });
  print(fmt::format("Wrote {} in {} to {}.\n", counted(all.tests, "test"), counted(files, "file"),
                    printable(options.out)));
  print(fmt::format("The format has no place for {} more: those of prehashes, behaviour and the longest messages{}.\n",
                    with_commas(all.left_out), others > 0 ? "; nor for SLH-DSA" : ""));
  return Exit::ok;
}

const Registered kExport(66, [] {
  auto o = std::make_shared<ExportOptions>();
  const Command command{
      "export",
      "Write the constructed cases as Wycheproof files",
      {{"--out", "DIR", "A new or empty folder", &o->out, kRequired},
       {"--set", "NAME|GLOB,...", "Parameter sets (default: all of ML-KEM and ML-DSA)", &o->sets, kCommaSeparated},
       {"--profile", "NAME", "How many cases (default: quick)", &o->profile, 0, {"quick", "standard", "full"}},
       {"--seed", "TEXT", "All inputs derive from it (default: pqtrial)", &o->seed}},
      [o] { return export_vectors(*o); }};
  return Command{"vectors", "", {}, {}, {command}};
});

}  // namespace
}  // namespace pqtrial::cli
