#include "report/estimate/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "cli/trial.hpp"
#include "report/estimate/checklist.hpp"
#include "verify/consistency.hpp"

namespace pqtrial::cli {
namespace {

constexpr std::uint64_t kMaxAllowance = 1 << 24;

struct EstimateOptions {
  std::vector<std::string> bundles, sets, mix;
  std::uint64_t protocol_bytes = 0, allowance = kDefaultAllowance;
  std::string published;
};

// Those named, else those that were timed, else those of the standards.
Sets sets_to_show(const EstimateOptions& options, const std::vector<bench::Sizes>& measured) {
  Sets sets;
  for (const ParameterSet* set : choose_sets(options.sets)) {
    const bool is_measured = std::ranges::find(measured, set, &bench::Sizes::set) != measured.end();
    if (!options.sets.empty() || is_measured || (measured.empty() && set->is_standard())) sets.insert(set);
  }
  return sets;
}

bench::Results results_for(const Bundle& bundle, const std::vector<const ParameterSet*>& sets) {
  if (!bench::is_benchmark(bundle.plan())) return {};
  bench::Results all = bench::read_results(bundle);
  const auto is_unwanted = [&](const auto& item) { return std::ranges::find(sets, item.set) == sets.end(); };
  std::erase_if(all.rows, is_unwanted);
  std::erase_if(all.sizes, is_unwanted);
  return {.rows = std::move(all.rows), .sizes = std::move(all.sizes), .loads = std::move(all.loads)};
}

Exit estimate(const EstimateOptions& options) {
  if (options.allowance > kMaxAllowance) throw InputError(fmt::format("--allowance is at most {}", kMaxAllowance));
  const std::vector<bench::Term> mix = bench::parse_mix(options.mix);
  const auto published =
      options.published.empty() ? std::vector<bench::Published>{} : bench::read_published(options.published);
  std::deque<Bundle> bundles;
  std::vector<Exhibit> exhibits;
  std::vector<bench::Sizes> measured;
  for (const std::string& folder : options.bundles) {
    require_sound(folder);
    const Bundle& bundle = bundles.emplace_back(folder);
    exhibits.push_back({folder, bundle.plan(), tally_of(bundle), results_for(bundle, choose_sets(options.sets))});
    measured.insert(measured.end(), exhibits.back().results.sizes.begin(), exhibits.back().results.sizes.end());
  }
  if (measured.empty() && !(mix.empty() && published.empty())) {
    throw InputError("--mix and --published need timings of the sets. Give a bundle from `pqtrial bench`");
  }

  const Sets sets = sets_to_show(options, measured);
  std::vector<Section> sections{artifact_sizes(sets, measured), certificate_sizes(sets, measured, options.allowance),
                                nist_categories(sets), classical_estimates(sets)};
  bool has_workload = false;
  // Timings of different runs are never pooled.
  for (const Exhibit& exhibit : exhibits) {
    if (exhibit.results.sizes.empty()) continue;
    const auto workloads = bench::workloads(mix, exhibit.results);
    has_workload = has_workload || !workloads.empty();
    for (Section section :
         {published_section(published, exhibit.results), workload_section(workloads, options.protocol_bytes)}) {
      section.title += ", from " + exhibit.folder;
      sections.push_back(std::move(section));
    }
  }
  if (!mix.empty() && !has_workload) {
    throw InputError(
        "no library in these bundles was timed on all that --mix names. For a KEM together with a "
        "signature, name their sets: ML-KEM-768:decaps=1,ML-DSA-65:sign=1");
  }
  print(format_sections(sections) + deployment_checklist(exhibits, has_workload));
  return Exit::ok;
}

const Registered kEstimate(46, [] {
  auto o = std::make_shared<EstimateOptions>();
  return Command{
      "estimate",
      "Sizes, the time and bytes of a workload, and a deployment checklist",
      {{"BUNDLE", "DIR", "Bundles from bench, run, replay or compare", &o->bundles},
       {"--set", "NAME|GLOB,...", "Parameter sets (default: those that were timed)", &o->sets, kCommaSeparated},
       {"--mix", "[SET:]NAME=COUNT,...", "Calls of keygen, encaps, decaps, sign, verify; pk, ct, sig sent", &o->mix,
        kCommaSeparated},
       {"--protocol-bytes", "N", "What the protocol adds to the whole workload (default: 0)", &o->protocol_bytes},
       {"--allowance", "BYTES", "A certificate's size beyond its key and signature (default: 300)", &o->allowance},
       {"--published", "CSV", "Show others' figures beside ours", &o->published}},
      [o] { return estimate(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
