// `run`, `compare`, and `merge`, which finishes a run that was split into shards.
#include <fmt/core.h>

#include "base/text.hpp"
#include "model/selection.hpp"
#include "peers/spec.hpp"
#include "run/commands.hpp"
#include "run/retry.hpp"
#include "suites/catalogue.hpp"
#include "verify/audit.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxCases = 1'000'000;

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Shard shard{parse_count(text.substr(0, slash)).value_or(0), parse_count(text.substr(slash + 1)).value_or(0)};
  if (slash == std::string_view::npos || shard.index < 1 || shard.index > shard.count) {
    throw InputError("--shard is \"{}\", but must be I/N, with I from 1 to N", text);
  }
  return shard;
}

// Two builds of one library are the usual case, so they need no labels of their own.
std::vector<std::string> specs_of(const std::string& old_spec, const std::string& new_spec) {
  const Spec before = parse_spec(old_spec);
  const Spec after = parse_spec(new_spec);
  if (before.label != after.label) return {old_spec, new_spec};
  return {"old=" + before.without_label(), "new=" + after.without_label()};
}

}  // namespace

Exit run_suites(RunOptions options) {
  if (options.cases > kMaxCases)
    throw InputError("--cases is at most 1,000,000. For more, run again with another --seed");
  const auto expected = read_expectations(options.expect);
  Plan plan = new_plan("run", options);
  plan.cases = options.cases;
  plan.only = options.only;
  if (!options.with.empty()) {
    if (options.only.empty()) throw InputError("--with needs --only");
    select_also(plan, options.with);
    options.jobs = 1;
  }
  plan.keep_all = options.keep == "all";
  plan.shard = parse_shard(options.shard);
  plan.vector_paths = options.vectors;
  Schedule schedule;
  apply_profile(plan, options.suites, !options.sets.empty(), schedule);

  Pool pool(options.limits());
  start_workers(options, plan, pool);
  const std::vector<Impl> on_trial = subjects(plan);
  if (needs_partner(plan) && on_trial.size() == 1 && on_trial[0]->spec != "reference") start_partner(plan, pool);
  schedule_suites(plan, schedule);
  UnsealedBundle result = execute(plan, pool, std::move(schedule), options);
  retry_findings(plan, pool, result, options);
  return conclude(plan, std::move(result), options, expected);
}

Exit run_comparison(const std::string& old_spec, const std::string& new_spec, TrialOptions options) {
  Plan plan = new_plan("compare", options);
  Schedule schedule;
  apply_profile(plan, {"interop", "mutation", "edge", "formats"}, !options.sets.empty(), schedule);
  options.specs = specs_of(old_spec, new_spec);
  Pool pool(options.limits());
  start_workers(options, plan, pool);
  for (const Implementation& impl : plan.implementations) {
    if (impl.variant.empty()) continue;
    throw TrialError("{} is a {} variant. Its algorithms are not the standard's, so it cannot be compared", impl.label,
                     impl.variant);
  }
  schedule_suites(plan, schedule);
  UnsealedBundle result = execute(plan, pool, std::move(schedule), options);
  retry_findings(plan, pool, result, options);
  return conclude(plan, std::move(result), options);
}

Exit merge_shards(const std::vector<std::string>& folders, const std::string& out, const std::string& expect,
                  bool verbose) {
  const auto expected = read_expectations(expect);
  require_vacant(out);
  std::deque<Bundle> shards;
  for (const std::string& folder : folders) shards.emplace_back(folder);
  const Plan plan = merged_plan(shards);
  for (const Bundle& shard : shards) require_sound(shard.folder());

  UnsealedBundle result;
  result.writer = std::make_unique<BundleWriter>(out, plan);
  append_shards(shards, *result.writer);
  result.tally = tally_of(Bundle(out, plan));
  return conclude(plan, std::move(result), {.out = out, .verbose = verbose}, expected);
}

}  // namespace pqtrial
