#include "run/retry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/system.hpp"
#include "engine/last_words.hpp"
#include "run/earlier_calls.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMostRetriesOfOneLibrary = 16;
// Estimated microseconds: for the trials of one finding, and for all the searches of one library.
constexpr std::uint64_t kRetryBudget = 3'000'000;
constexpr std::uint64_t kSearchBudget = 30'000'000;
// A FAIL that comes in one call of ten seems to come in all once in 10,000 times.
constexpr int kRoundsAlone = 4;
// With these, a failure that comes by chance is put down to AVX2 less than once in 10,000 times.
constexpr int kEmulatedRounds = 4;
constexpr int kNativeRounds = 8;
// The SDK's guard is 64 KiB wide, and an access that leaps over it would seem to have stopped.
constexpr std::uint64_t kLargestOverrun = 32 << 10;

// Its size is the least room after the buffer with which the call no longer overruns it. Empty if that cannot be said.
Retrial::Overrun measure_overrun(const Record& failure, FreshWorkers& workers) {
  const std::string_view buffer = overrun_buffer(failure.judgement.reason);
  if (buffer.empty() || failure.judgement.step < 0) return {};
  std::uint64_t too_little = 0;
  std::uint64_t enough = 0;
  std::string furthest = failure.judgement.reason;
  while (enough != too_little + 1) {
    const std::uint64_t slack = enough == 0 ? 2 * too_little + 1 : (too_little + enough) / 2;
    if (slack > kLargestOverrun) return {};
    const auto again = workers.run(
        failure.trial, {deciding_impl(failure), {}, {{"PQTRIAL_SLACK", fmt::format("{}:{}", buffer, slack)}}});
    if (!again) return {};
    const bool overruns = overrun_buffer(again->judgement.reason) == buffer;
    // Another crash may have come before the end of this overrun.
    if (!overruns && again->judgement.verdict == Verdict::crash) return {};
    (overruns ? too_little : enough) = slack;
    if (overruns) furthest = again->judgement.reason;
  }
  return {enough, std::string(overrun_deed(furthest))};
}

bool host_has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

bool needs_avx2(const Finding& finding, const Pool& pool, FreshWorkers& workers) {
  const Impl impl = finding.culprit;
  if (impl == nullptr || !is_failure(finding.verdict) || !host_has_avx2() || !is_native_code(impl, pool)) return false;
  // The user gave these values to the worker, and not to an emulator.
  if (!impl->environment.empty() || !impl->setup.secret_words.empty()) return false;
  const Case& c = finding.smallest->trial;
  const Judgement& failure = finding.smallest->judgement;
  // An emulator changes the timing of threads.
  if (uses_threads(c)) return false;
  const std::optional<Path> emulator = find_program("qemu-x86_64");
  if (!emulator) return false;

  const auto on_cpu = [&](const char* model) { return workers.run(c, {impl, {emulator->string(), "-cpu", model}}); };
  // A worker may crash under the emulator for a reason of its own.
  const auto fails = [&](const std::optional<Record>& again) {
    return again && fails_alike(again->judgement, failure) &&
           (failure.check >= 0 || again->judgement.reason == failure.reason);
  };
  for (int i = 0; i < kEmulatedRounds; ++i)
    if (!passed(on_cpu("max,-avx2")) || !fails(on_cpu("max"))) return false;
  for (int i = 0; i < kNativeRounds; ++i)
    if (!fails(workers.run(c))) return false;
  return true;
}

// Empty if it showed nothing. `not_again` if the case passed, which calls for a search.
std::optional<Retrial> retry_alone(const Finding& finding, const Pool& pool) {
  const Record& failure = *finding.smallest;
  Retrial retrial{failure.trial.id, Retrial::Recurs::not_again};
  if (failure.trial.rule.id == kStaysAlive.id) return retrial;
  FreshWorkers workers(pool, kRetryBudget);
  int failures = 0;
  for (int i = 0; i < (is_failure(finding.verdict) ? kRoundsAlone : 1); ++i) {
    const std::optional<Record> again = workers.run(failure.trial);
    if (passed(again)) return failures > 0 ? Retrial{retrial.case_id, Retrial::Recurs::now_and_then} : retrial;
    if (again && fails_alike(again->judgement, failure.judgement)) ++failures;
  }
  if (failures == 0) return std::nullopt;
  retrial.recurs = Retrial::Recurs::alone;
  retrial.overrun = measure_overrun(failure, workers);
  retrial.needs_avx2 = needs_avx2(finding, pool, workers);
  return retrial;
}

// The most severe come first. A hang would have to be waited for again.
std::vector<const Finding*> worth_retrying(const std::vector<Finding>& findings) {
  std::vector<const Finding*> chosen;
  std::map<Impl, std::size_t> counts;
  for (const Finding& finding : findings) {
    if (finding.blames_file || finding.verdict == Verdict::timeout || finding.smallest->trial.steps.empty()) continue;
    if (++counts[finding.culprit] <= kMostRetriesOfOneLibrary) chosen.push_back(&finding);
  }
  return chosen;
}

}  // namespace

void retry_findings(const Plan& plan, const Pool& pool, UnsealedBundle& unsealed, const TrialOptions& options) {
  if (unsealed.tally.symptoms().empty() || Bundle(options.out, plan).is_finished()) return;
  // These trials can take a while, and an interruption should not cost the run's last groups.
  unsealed.writer->flush();
  const std::vector<const Finding*> chosen = worth_retrying(unsealed.findings.emplace(findings_of(unsealed.tally)));

  // The run has used up its builders, to free their memory.
  std::optional<Schedule> schedule;
  std::map<Impl, FreshWorkers> searchers;
  const auto search = [&](const Finding& finding) {
    if (!schedule) schedule_suites(plan, schedule.emplace());
    FreshWorkers& workers = searchers.try_emplace(finding.culprit, pool, kSearchBudget).first->second;
    return search_earlier_calls(*finding.smallest, unsealed.history, schedule->groups, workers);
  };
  run_in_order(chosen.size(), options.jobs > 0 ? options.jobs : core_count(), [&]() -> Lane {
    return [&](std::size_t index) -> Product {
      return {[&, index, retrial = retry_alone(*chosen[index], pool)] {
        if (!retrial) return;
        const bool recurs = retrial->recurs != Retrial::Recurs::not_again;
        unsealed.writer->measure(line_of(recurs ? *retrial : search(*chosen[index])));
      }};
    };
  });
}

}  // namespace pqtrial
