#include "run/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "base/console.hpp"
#include "base/json_writer.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "model/selection.hpp"
#include "report/reports.hpp"
#include "report/text/table.hpp"
#include "suites/suite.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxJobs = 1024;

std::string fresh_folder(const Plan& plan) {
  std::string time = plan.created;
  std::erase_if(time, [](char c) { return c == ':' || c == '-'; });
  std::string stem = fmt::format("pqtrial-out/{}-{}", plan.command, time);
  std::ranges::replace(stem, ' ', '-');
  std::string folder = stem;
  for (int n = 2; std::filesystem::exists(folder); ++n) folder = fmt::format("{}-{}", stem, n);
  return folder;
}

struct Circumstances {
  std::string tool_sha256;
  std::map<std::string, std::string> host;
};

// Found on another thread while the workers start: it is a tenth of a short run.
const std::shared_future<Circumstances>& circumstances() {
  static const std::shared_future<Circumstances> found = std::async(
      std::launch::async, [] { return Circumstances{to_hex(sha256_of_file(program_path())), describe_host()}; });
  return found;
}

struct FinishedGroup {
  Results results;
  EncodedGroup encoded;

  [[nodiscard]] std::size_t memory() const {
    std::size_t bytes = 4 * encoded.lines.size() + 2000 * results.records.size();
    for (const Record& record : results.records) {
      for (const auto& step : record.trial.steps) {
        for (const Input& input : step->call.inputs) bytes += input.value.payload ? input.value.payload->size() : 0;
        for (const Output& output : step->reply.outputs) bytes += output.payload->size();
      }
    }
    return bytes;
  }
};

void commit(const FinishedGroup& done, UnsealedBundle& unsealed) {
  for (const auto& [impl, what] : done.results.interruptions) {
    std::string line;
    JsonWriter json(line);
    json.object().member("kind", "interruption").member("impl", impl->label).member("group", done.encoded.entry.id);
    json.member("what", what).end_object();
    unsealed.writer->measure(line);
    log_to_stderr("note: {}: {}, from outside. Its requests were sent again", impl->label, what);
  }
  unsealed.writer->append(done.encoded);
  for (const Record* record : done.encoded.kept) unsealed.tally.add(*record);
  unsealed.tally.add_dropped(done.encoded.entry);
}

}  // namespace

std::vector<const ParameterSet*> choose_sets(const std::vector<std::string>& patterns) {
  std::set<const ParameterSet*> chosen;
  for (const std::string& given : patterns.empty() ? std::vector<std::string>{"*"} : patterns) {
    const std::string pattern(trimmed(given));
    bool matched = false;
    for (const ParameterSet& set : parameter_sets()) {
      if (!glob_matches(pattern, set.name) && !glob_matches(pattern, set.family->name)) continue;
      chosen.insert(&set);
      matched = true;
    }
    if (!matched) {
      throw InputError(
          "no parameter set matches \"{}\". The standards have ML-KEM-{{512,768,1024}}, "
          "ML-DSA-{{44,65,87}} and SLH-DSA-{{SHA2,SHAKE}}-{{128,192,256}}{{s,f}}",
          pattern);
    }
  }
  return {chosen.begin(), chosen.end()};
}

Plan new_plan(std::string command, TrialOptions& options) {
  if (options.jobs > kMaxJobs) throw InputError("--jobs is at most {}", kMaxJobs);
  if (valid_utf8(options.seed) != options.seed) throw InputError("--seed must be UTF-8 text");
  if (options.resume && options.out.empty()) throw InputError("--resume needs the --out of the run to go on with");
  Plan plan;
  plan.command = std::move(command);
  plan.created = utc_now();
  plan.seed = options.seed;
  plan.profile = *named<Profile>(options.profile);
  plan.strict = options.strict;
  plan.sets = choose_sets(options.sets);
  if (options.out.empty()) options.out = fresh_folder(plan);
  if (!options.resume) require_vacant(options.out);
  plan.tool_version = program_version();
  static_cast<void>(circumstances());
  return plan;
}

UnsealedBundle execute(Plan& plan, Pool& pool, Schedule schedule, const TrialOptions& options) {
  const std::vector<std::size_t> indexes = groups_of_shard(schedule.groups, plan.shard);
  plan.tool_sha256 = circumstances().get().tool_sha256;
  plan.host = circumstances().get().host;
  plan.inputs = std::move(schedule.inputs);
  plan.omissions = std::move(schedule.omissions);
  for (const ParameterSet* set : plan.sets) {
    const auto offers = [&](const Implementation& impl) { return impl.offers(*set); };
    if (!set->is_draft() || std::ranges::none_of(plan.implementations, offers)) continue;
    plan.omissions.insert(plan.omissions.begin(),
                          fmt::format("Any other version of {}, which is a draft and no standard: this is {}.",
                                      set->name, set->family->document));
  }
  plan.groups = schedule.groups.size();
  plan.shard_groups = indexes.size();

  UnsealedBundle unsealed;
  unsealed.writer = std::make_unique<BundleWriter>(options.out, plan, options.resume);
  const std::size_t resumed = std::min(unsealed.writer->resumed_groups(), indexes.size());
  if (resumed > 0) unsealed.tally = tally_of(Bundle(options.out, plan));
  const auto left = std::span(indexes).subspan(resumed);

  std::uint64_t total_cost = 1;
  std::uint64_t spent = 0;
  for (const std::size_t index : left) total_cost += schedule.groups[index].cost;
  Progress progress;
  std::atomic<std::size_t> lanes = 0;
  run_in_order(left.size(), options.jobs > 0 ? options.jobs : core_count(), [&]() -> Lane {
    return [&, lane = lanes++, workers = std::make_shared<WorkerSet>(pool)](std::size_t position) -> Product {
      Group& group = schedule.groups[left[position]];
      std::vector<Case> cases = std::exchange(group.build, nullptr)();
      if (!plan.only.empty()) std::erase_if(cases, [&](const Case& c) { return !is_selected(plan, c.id); });
      auto done = std::make_shared<FinishedGroup>(FinishedGroup{workers->run(std::move(cases))});
      done->encoded = encode_group(left[position], group.id, done->results.records, plan.keep_all);
      const auto finish = [&, done, lane, position] {
        commit(*done, unsealed);
        unsealed.history.add(left[position], lane, done->results.records);
        spent += group.cost;
        progress.show(spent, total_cost,
                      fmt::format("{} · {}", counted(unsealed.tally.counts().total(), "case"), group.id));
      };
      return {finish, done->memory()};
    };
  });
  return unsealed;
}

Exit conclude(const Plan& plan, UnsealedBundle unsealed, const TrialOptions& options,
              const std::optional<Expectations>& expected) {
  const std::string& folder = options.out;
  const Manifest& manifest = unsealed.writer->close(unsealed.tally.counts());
  const Bundle bundle(folder, plan);
  const Summary summary(bundle, std::move(unsealed.tally), std::move(unsealed.findings));
  Answer answer = summary.answer();
  if (summary.comparison) unsealed.writer->attach("comparison.json", comparison_json(*summary.comparison, answer));
  // The page moves with its folder, so its commands do not name that.
  unsealed.writer->attach(kReportFile, html_report(view_of(summary, manifest, answer, ".")));
  unsealed.writer->seal();

  if (expected) answer = summary.answer(expected);
  if (options.is_silent) return static_cast<Exit>(answer.exit_status());
  write_stdout(terminal_report(view_of(summary, manifest, answer, folder), style_for_output(options.verbose)));
  return exit_for(answer);
}

Exit exit_for(const Answer& answer) {
  if (answer.kind == Answer::Kind::cannot_say) log_to_stderr("error: " + answer.first_reasons(answer.kind));
  return static_cast<Exit>(answer.exit_status());
}

}  // namespace pqtrial
