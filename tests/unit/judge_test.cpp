#include "model/judge.hpp"

#include <gtest/gtest.h>

#include "suites/suite.hpp"

namespace pqtrial {
namespace {

const Implementation kLibrary{};

Case new_case() { return {"test", *find_set("ML-KEM-512"), {&kLibrary}, "0", {}}; }

void answer(Case& c, StepRef step, Status status, const Bytes& ss = {1}) {
  c.steps[step.index]->reply = {.status = status, .reason = "because"};
  if (status == Status::ok) c.steps[step.index]->reply.outputs = {{Field::ss, literal(ss).payload}};
}

Verdict verdict_of(Status status, bool must_refuse, Verdict otherwise) {
  Case c = new_case();
  answer(c, must_refuse ? c.refuse(&kLibrary, {}, otherwise) : c.accept(&kLibrary, {}, otherwise), status);
  return judge(c).verdict;
}

TEST(Judge, OnlyTheLibrarysOwnNoIsARefusal) {
  constexpr Verdict kAccepted = Verdict::accepted_invalid;
  EXPECT_EQ(verdict_of(Status::refused, true, kAccepted), Verdict::expected_reject);
  EXPECT_EQ(verdict_of(Status::ok, true, kAccepted), kAccepted);
  EXPECT_EQ(verdict_of(Status::ok, true, Verdict::lenient), Verdict::lenient);
  EXPECT_EQ(verdict_of(Status::unsupported, true, kAccepted), Verdict::not_applicable);
  EXPECT_EQ(verdict_of(Status::error, true, kAccepted), Verdict::adapter_error);
  EXPECT_EQ(verdict_of(Status::crash, true, kAccepted), Verdict::crash);
  EXPECT_EQ(verdict_of(Status::timeout, true, kAccepted), Verdict::timeout);
  EXPECT_EQ(verdict_of(Status::ok, false, Verdict::rejected_valid), Verdict::pass);
  EXPECT_EQ(verdict_of(Status::refused, false, Verdict::rejected_valid), Verdict::rejected_valid);
}

TEST(Judge, ALibraryThatMayDeclineMustBeExactIfItAnswers) {
  const auto verdict = [](Status status, const Bytes& ss) {
    Case c = new_case();
    const StepRef step = c.accept(&kLibrary, {}, Verdict::not_applicable, "may decline");
    c.expect_equal(step[Field::ss], edited(literal({3}), Edit::flip(0, 2)), Verdict::vector_mismatch);
    answer(c, step, status, ss);
    return judge(c).verdict;
  };
  EXPECT_EQ(verdict(Status::refused, {}), Verdict::not_applicable);
  EXPECT_EQ(verdict(Status::ok, {1}), Verdict::pass);
  EXPECT_EQ(verdict(Status::ok, {3}), Verdict::vector_mismatch);
}

TEST(Judge, AFailureOutweighsAnUnsupportedStepButNotAFailedPremise) {
  for (const Status first : {Status::unsupported, Status::refused}) {
    Case c = new_case();
    answer(c, c.accept(&kLibrary, {}, Verdict::not_applicable), first);
    answer(c, c.refuse(&kLibrary, {}), Status::ok);
    EXPECT_EQ(judge(c).verdict, first == Status::refused ? Verdict::not_applicable : Verdict::accepted_invalid);
  }
}

TEST(Judge, ACaseThatChecksNothingDoesNotPass) {
  Case c = new_case();
  const StepRef step = c.add(&kLibrary, {});
  c.expect_at_most(step, Observation::leaked, 0);
  answer(c, step, Status::ok);
  EXPECT_EQ(judge(c).verdict, Verdict::not_applicable);
  c.steps[0]->reply.observations = {{Observation::leaked, 0}};
  EXPECT_EQ(judge(c).verdict, Verdict::pass);
  c.steps[0]->reply.observations = {{Observation::leaked, 1}};
  EXPECT_EQ(judge(c).verdict, Verdict::misbehaved);
}

TEST(Judge, ASecretSpreadsToWhatIsMadeFromIt) {
  Case c = new_case();
  const StepRef plain = c.accept(&kLibrary, call::keygen(literal({1})));
  const StepRef keys = c.accept(&kLibrary, call::keygen(secret({1})));
  const StepRef got = c.accept(&kLibrary, call::decaps({Field::sk, keys[Field::sk]}, literal({2})));
  EXPECT_FALSE(c.is_secret(plain[Field::sk]));
  EXPECT_TRUE(c.is_secret(got[Field::ss]));
}

TEST(Edits, ChangeJustWhatTheySay) {
  const Value base = literal({0, 1, 2, 3});
  EXPECT_EQ(edited(base, Edit::flip(-1, 0x80)).bytes(), (Bytes{0, 1, 2, 0x83}));
  EXPECT_EQ(edited(base, Edit::set(1, {9, 8})).bytes(), (Bytes{0, 9, 8, 3}));
  EXPECT_EQ(edited(edited(base, Edit::cut(-3)), Edit::append({7})).bytes(), (Bytes{0, 7}));
  EXPECT_EQ(edited(base, Edit::cut(99)).bytes(), base.bytes());
}

TEST(Sampling, KeepsExactlyThatManyAndBothEnds) {
  for (std::size_t count = 2; count < 40; ++count) {
    for (std::size_t kept = 2; kept <= count; ++kept) {
      std::size_t found = 0;
      for (std::size_t i = 0; i < count; ++i) found += is_sampled(i, kept, count) ? 1 : 0;
      EXPECT_EQ(found, kept);
      EXPECT_TRUE(is_sampled(0, kept, count) && is_sampled(count - 1, kept, count));
    }
  }
}

TEST(Shards, CoverEachGroupOnceAndAreEvenByCost) {
  std::vector<Group> groups(500);
  for (std::size_t i = 0; i < groups.size(); ++i) groups[i].cost = 1 + i * i * 7919 % 5000;
  std::multiset<std::size_t> seen;
  std::set<std::uint64_t> costs;
  for (std::uint64_t index = 1; index <= 7; ++index) {
    std::uint64_t cost = 0;
    for (const std::size_t group : groups_of_shard(groups, {index, 7})) {
      seen.insert(group);
      cost += groups[group].cost;
    }
    costs.insert(cost);
  }
  EXPECT_EQ(seen.size(), groups.size());
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), groups.size());
  EXPECT_LT(*costs.rbegin() - *costs.begin(), *costs.begin() / 100);
}

}  // namespace
}  // namespace pqtrial
