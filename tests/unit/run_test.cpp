// The run loop and the policy of `diff`, on schedules that the tests write and the reference answers.
#include <gtest/gtest.h>

#include "base/system.hpp"
#include "run/commands.hpp"
#include "verify/audit.hpp"

namespace pqtrial {
namespace {

// A group with one case, which ends with this verdict.
Group group_with(Verdict verdict, Impl impl, const std::string& name) {
  return {name, 1, [=] {
            Case c("edge", *find_set("ML-KEM-512"), {impl}, name, {"some-rule", "a clause", "some seeds"});
            const Call keygen = call::keygen(generated("test", name, 64));
            verdict == Verdict::pass ? c.accept(impl, keygen) : c.refuse(impl, keygen, verdict);
            return std::vector{c};
          }};
}

class Trials : public testing::Test {
 protected:
  struct Outcome {
    std::string folder;
    Exit exit;
    Counts counts;
  };

  Outcome run(const std::vector<Verdict>& verdicts, TrialOptions options = {}, bool keep_all = true,
              const std::string& label = "mine") {
    options.specs = {label + "=exec:" + (libexec_folder() / "pqtrial-reference").string()};
    options.out = scratch_.path() / std::to_string(++runs_);
    Plan plan = new_plan("run", options);
    plan.suites = {"edge"};
    plan.keep_all = keep_all;
    Pool pool(options.limits());
    start_workers(options, plan, pool);
    Schedule schedule;
    for (const Verdict verdict : verdicts) {
      schedule.groups.push_back(group_with(verdict, plan.labelled(label), std::to_string(schedule.groups.size())));
    }
    UnsealedBundle unsealed = execute(plan, pool, std::move(schedule), options);
    const Counts counts = unsealed.tally.counts();
    return {options.out, conclude(plan, std::move(unsealed), options), counts};
  }

  void SetUp() override { testing::internal::CaptureStdout(); }
  void TearDown() override {
    const std::string printed = testing::internal::GetCapturedStdout();
    if (HasFailure()) std::cout << printed;
  }

 private:
  ScratchFolder scratch_;
  int runs_ = 0;
};

std::vector<std::string> stored_ids(const std::string& folder) {
  std::vector<std::string> ids;
  Bundle(folder).for_each_record([&](const Record& record) { ids.push_back(record.trial.id); });
  return ids;
}

TEST_F(Trials, StoreTheirRecordsInTheSchedulesOrderOnAnyNumberOfThreads) {
  const std::vector verdicts(40, Verdict::pass);
  const Outcome one = run(verdicts, {.jobs = 1});
  const Outcome four = run(verdicts, {.jobs = 4});
  EXPECT_EQ(four.exit, Exit::ok);
  EXPECT_EQ(four.counts[Verdict::pass], 40);
  EXPECT_EQ(stored_ids(four.folder), stored_ids(one.folder));
  EXPECT_TRUE(full_audit(four.folder).problems.empty());
}

TEST_F(Trials, ThatKeepOnlyFindingsStillCountEachCaseOnce) {
  const std::vector verdicts{Verdict::pass, Verdict::lenient, Verdict::pass, Verdict::accepted_invalid};
  const Outcome few = run(verdicts, {}, false);
  EXPECT_EQ(few.exit, Exit::failed);
  EXPECT_EQ(few.counts, run(verdicts).counts);
  EXPECT_EQ(stored_ids(few.folder), (std::vector<std::string>{"edge/ML-KEM-512/mine/1", "edge/ML-KEM-512/mine/3"}));
}

TEST_F(Trials, DifferForTheWorseOnANewFailureOrALostCase) {
  const std::string sound = run({Verdict::pass, Verdict::pass}).folder;
  const std::string failing = run({Verdict::pass, Verdict::accepted_invalid}).folder;
  EXPECT_EQ(diff_bundles(sound, failing, 0), Exit::failed);
  EXPECT_EQ(diff_bundles(failing, failing, 0), Exit::ok);
  EXPECT_EQ(diff_bundles(failing, sound, 0), Exit::ok);
  EXPECT_EQ(diff_bundles(sound, run({Verdict::pass}).folder, 0), Exit::failed);
  EXPECT_EQ(diff_bundles(sound, run({Verdict::pass}, {}, true, "other").folder, 0), Exit::cannot_say);
}

TEST_F(Trials, DifferForTheWorseOnANewLenientOnlyIfTheLaterIsStrict) {
  const std::string sound = run({Verdict::pass}).folder;
  EXPECT_EQ(diff_bundles(sound, run({Verdict::lenient}).folder, 0), Exit::ok);
  EXPECT_EQ(diff_bundles(sound, run({Verdict::lenient}, {.strict = true}).folder, 0), Exit::failed);
}

}  // namespace
}  // namespace pqtrial
