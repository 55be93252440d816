#include "evidence/merge.hpp"
#include "cli/conclusion.hpp"
#include "verify/consistency.hpp"

namespace pqtrial::cli {
namespace {

struct MergeOptions {
  std::vector<std::string> bundles;
  std::string out, expect;
};

Exit merge(const MergeOptions& options) {
  const auto expected = read_expectations(options.expect);
  require_vacant(options.out);
  std::deque<Bundle> shards;
  for (const std::string& folder : options.bundles) shards.emplace_back(folder);
  const Plan plan = merged_plan(shards);
  for (const Bundle& shard : shards) require_sound(shard.folder());

  RunResult result;
  result.writer = std::make_unique<BundleWriter>(options.out, plan);
  append_shards(shards, *result.writer);
  result.tally = tally_of(Bundle(options.out, plan));
  return conclude(plan, result, options.out, expected);
}

const Registered kMerge(80, [] {
  auto o = std::make_shared<MergeOptions>();
  return Command{"merge",
                 "Join the shards of a run into one bundle",
                 {{"BUNDLE", "DIR", "Every shard's bundle, in any order", &o->bundles, kRequired},
                  {"--out", "DIR", "A new or empty folder", &o->out, kRequired},
                  expect_option(o->expect)},
                 [o] { return merge(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
