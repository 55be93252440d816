// `replay`, of a bundle or of a user's files.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "findings/stored_causes.hpp"
#include "findings/usability.hpp"
#include "report/reports.hpp"
#include "report/text/listing.hpp"
#include "run/commands.hpp"
#include "run/key_trials.hpp"
#include "suites/replay/replay.hpp"
#include "verify/audit.hpp"

namespace pqtrial {
namespace {

Exit replay_bundle(const ReplayOptions& options, Plan& plan) {
  require_sound(options.source);
  const Bundle bundle(options.source);
  Pool pool(options.limits());
  start_workers(options, plan, pool);
  const Impl checker = start_checker(plan, pool);
  Schedule schedule;
  std::vector<Stored> stored = stored_in(bundle, plan, schedule);
  if (stored.empty()) {
    throw TrialError(
        "{} holds no artifacts of these sets. They come from the interop and formats suites of "
        "a run with --keep all",
        options.source);
  }
  replay_groups(plan, checker, std::move(stored), schedule);
  return conclude(plan, execute(plan, pool, std::move(schedule), options), options);
}

void require_something(const ReplayOptions& options, const Plan& plan, const std::vector<StoredFile>& files) {
  const std::string message = fmt::format("{} holds nothing that can be replayed", options.source);
  if (std::ranges::all_of(files, &StoredFile::is_unrelated)) {
    throw InputError(message + ": it is not a bundle, and has no key or certificate that pqtrial can read");
  }
  if (file_table({}, files, {}).rows.empty())
    throw TrialError("{}. {}", message, joined(census_of(files, plan.created), " "));
}

// A label is any text, and a file's name is not.
std::string table_name(const Plan& plan, Impl consumer) {
  std::string name = consumer->label.substr(0, 64);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-' && c != '@'; }, '_');
  const auto position = std::ranges::find(plan.implementations, consumer->label, &Implementation::label);
  if (name != consumer->label) name += fmt::format("_{}", position - plan.implementations.begin() + 1);
  return fmt::format("compatibility-{}.csv", name);
}

Exit replay_files(const ReplayOptions& options, Plan& plan, Password& password) {
  Limits limits = options.limits();
  limits.keep_errors = options.keep_secrets;
  if (!options.keep_secrets) forbid_core_dumps();
  Pool pool(limits);
  start_workers(options, plan, pool);
  const Impl checker = start_checker(plan, pool);

  Inventory inventory = read_artifacts(options.source, {plan.sets, password, explain_stored});
  require_something(options, plan, inventory.files);
  const FormsRead forms = KeyTrials(plan, checker, pool).forms_read(inventory.artifacts);
  if (options.keep_secrets) {
    log_to_stderr("warning: with --keep-secrets, the bundle holds your private keys");
    plan.options[kKeepSecrets] = "yes";
    for (Artifact& artifact : inventory.artifacts)
      for (auto& [field, value] : artifact.parts) value.secret = false;
  }
  Schedule schedule;
  replay_groups(plan, checker, stored_in(inventory, plan, schedule), schedule, forms);
  UnsealedBundle result = execute(plan, pool, std::move(schedule), options);
  result.writer->flush();
  result.writer->attach(kFilesFile, inventory_json(inventory));
  for (const auto& [consumer, table] : compatibility_tables(Bundle(options.out, plan), inventory)) {
    result.writer->attach(table_name(plan, consumer), table);
  }
  return conclude(plan, std::move(result), options);
}

}  // namespace

Exit run_replay(ReplayOptions options) {
  Password password(options.password_files);
  Plan plan = new_plan("replay", options);
  plan.suites = {"replay"};
  plan.options["source"] = valid_utf8(options.source);
  plan.sets = testable_sets(plan);
  std::error_code unreadable;
  const bool is_bundle = std::filesystem::exists(Path(options.source) / kPlanFile, unreadable);
  return is_bundle ? replay_bundle(options, plan) : replay_files(options, plan, password);
}

}  // namespace pqtrial
