// The engine and the evidence with sessions, against the fake worker in session_worker.py.
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/system.hpp"
#include "evidence/bundle_writer.hpp"
#include "evidence/encoding.hpp"
#include "verify/audit.hpp"

namespace pqtrial {
namespace {

class Sessions : public testing::Test {
 protected:
  static Value text(std::string_view words) { return literal(to_bytes(as_bytes(words))); }

  static Call order(std::uint64_t session, Value msg) {
    return call::in_session(session, call::sign({Field::seed, text("key")}, Message::internal(std::move(msg)), {}));
  }
  static Call order(std::uint64_t session, std::string_view msg) { return order(session, text(msg)); }

  static std::vector<Status> statuses(const Record& record) {
    return mapped(record.trial.steps, [](const auto& step) { return step->reply.status; });
  }

  Impl start(std::initializer_list<std::string> quirks = {}) {
    prepare_process();
    Launch launch{{"python3", "-B", PQTRIAL_SOURCE_DIR "/tests/unit/session_worker.py", marks_.path()}};
    launch.command.insert(launch.command.end(), quirks);
    Implementation& impl = plan_.implementations.emplace_back();
    impl.label = std::to_string(plan_.implementations.size());
    pool_->start(impl, launch);
    pool_->identify(impl);
    return &impl;
  }

  Case& new_case(Impl impl) {
    return cases_.emplace_back("test", *find_set("ML-DSA-44"), std::vector{impl}, std::to_string(cases_.size()),
                               Rule{});
  }

  // One session, whose last answer must be all of these orders.
  Case& add_session(Impl impl, std::initializer_list<std::string_view> orders) {
    Case& c = new_case(impl);
    StepRef last{};
    std::string transcript;
    for (const std::string_view one : orders) {
      last = c.accept(impl, order(1, one));
      transcript += one;
    }
    c.expect_equal(last[Field::sig], text(transcript), Verdict::vector_mismatch);
    return c;
  }

  // The client's nonce goes to the server and back, and the client refuses any other than its own.
  Case& add_handshake(Impl client, Impl server, std::string_view meanwhile, std::uint64_t server_session = 1) {
    Case& c = new_case(client);
    const Value nonce = c.accept(client, order(1, "nonce"))[Field::sig];
    const Value echo = c.accept(server, order(server_session, nonce))[Field::sig];
    c.accept(client, order(1, meanwhile));
    c.accept(client, order(1, concatenated({text("yours:"), sliced(echo, 0, 8)})));
    c.expect_equal(echo, nonce, Verdict::interop_failure);
    return c;
  }

  std::vector<Verdict> run() {
    results_ = WorkerSet(*pool_).run(std::exchange(cases_, {}));
    return mapped(results_.records, [](const Record& record) { return record.judgement.verdict; });
  }

  // Writes the results as a bundle, which must verify, and give the same lines when it is read and written again.
  std::string store() {
    plan_.groups = plan_.shard_groups = 1;
    Counts counts;
    for (const Record& record : results_.records) ++counts[record.judgement.verdict];
    const EncodedGroup group = encode_group(0, "test", results_.records, true);
    BundleWriter writer(bundle_.path(), plan_);
    writer.append(group);
    writer.close(counts);
    writer.seal();
    EXPECT_EQ(audit(bundle_.path(), 1).problems, std::vector<std::string>{});
    std::string again;
    std::vector<const Payload*> payloads;
    Bundle(bundle_.path()).for_each_record([&](const Record& record) { append_record(again, record, payloads); });
    EXPECT_EQ(again, group.lines);
    return group.lines;
  }

  const Judgement& judgement(std::size_t index) const { return results_.records.at(index).judgement; }

  using enum Status;
  static constexpr Verdict kPass = Verdict::pass;
  ScratchFolder marks_, bundle_;
  Plan plan_;
  std::optional<Pool> pool_{Limits{}};
  std::vector<Case> cases_;
  Results results_;
};

TEST_F(Sessions, KeepTheirOwnStateAndEnd) {
  const Impl impl = start();
  add_session(impl, {"a", "b", "c"});
  Case& c = add_handshake(impl, impl, "x", 2);
  c.expect_equal(c.accept(impl, order(0, "count"))[Field::sig], text("2"), Verdict::misbehaved);
  Case& after = new_case(impl);
  after.expect_equal(after.accept(impl, order(7, "count"))[Field::sig], text("1"), Verdict::misbehaved);
  EXPECT_EQ(run(), std::vector(3, kPass));
  EXPECT_NE(store().find(R"("session":2)"), std::string::npos);
  EXPECT_TRUE(Bundle(bundle_.path()).plan().implementations[0].sessions);
}

TEST_F(Sessions, ADeathInTheMiddleBlamesItsOwnCaseAndStep) {
  const Impl client = start();
  const Impl server = start();
  add_handshake(client, server, "x");
  add_handshake(client, server, "crash");
  add_handshake(server, client, "x");
  new_case(client).accept(client, order(0, "alone"));
  EXPECT_EQ(run(), (std::vector{kPass, Verdict::crash, kPass, kPass}));
  EXPECT_EQ(judgement(1).step, 2);
  EXPECT_EQ(statuses(results_.records[1]), (std::vector{ok, ok, crash, skipped}));
  store();
}

TEST_F(Sessions, AHangBlamesItsOwnCaseAndStep) {
  pool_.emplace(Limits{.timeout = 2});
  const Impl impl = start();
  add_session(impl, {"a", "hang", "c"});
  add_session(impl, {"a", "b"});
  EXPECT_EQ(run(), (std::vector{Verdict::timeout, kPass}));
  EXPECT_EQ(statuses(results_.records[0]), (std::vector{ok, timeout, skipped}));
}

TEST_F(Sessions, ADeathThatTakesTheWholeSequenceIsConfirmed) {
  const Impl impl = start();
  add_session(impl, {"a", "trip"});
  add_session(impl, {"damage-session", "a", "trip"});
  add_session(impl, {"damage-session", "a"});
  EXPECT_EQ(run(), (std::vector{kPass, Verdict::crash, kPass}));
  EXPECT_EQ(judgement(1).step, 2);
}

TEST_F(Sessions, AnotherCasesDamageIsNotBlamedOnTheCaseThatDiesOfIt) {
  const Impl impl = start();
  add_session(impl, {"damage-process"});
  add_session(impl, {"a", "trip", "b"});
  ASSERT_EQ(run(), (std::vector{kPass, kPass, Verdict::crash}));
  EXPECT_EQ(results_.records[2].trial.rule.id, kStaysAlive.id);
  store();
}

TEST_F(Sessions, TheOtherEndStartsAgainTooSinceTheNonceIsNew) {
  add_handshake(start(), start(), "killed-once");
  EXPECT_EQ(run(), std::vector{kPass});
  EXPECT_EQ(results_.interruptions.size(), 1);
}

TEST_F(Sessions, SoDoesAStepOfAWorkerWithoutSessionsOrIds) {
  add_handshake(start(), start({"no-sessions", "no-id"}), "crash-once", 0);
  EXPECT_EQ(run(), (std::vector{kPass, Verdict::crash}));
}

TEST_F(Sessions, AGroupThatRunsAgainFindsNoSessionOpen) {
  const Impl impl = start();
  const Impl other = start({"no-sessions"});
  Case& c = add_session(impl, {"a", "b"});
  c.accept(other, order(0, "extra-once"));
  c.accept(other, order(0, "x"));
  EXPECT_EQ(run(), (std::vector{kPass, Verdict::adapter_error}));
}

TEST_F(Sessions, AFaultAtTheEndGoesToTheSessionsLastStep) {
  const Impl impl = start();
  Case& c = add_session(impl, {"crash-at-end", "a"});
  c.accept(impl, order(2, StepRef{1}[Field::sig]));
  add_session(impl, {"error-at-end"});
  add_session(impl, {"a"});
  EXPECT_EQ(run(), (std::vector{Verdict::crash, Verdict::adapter_error, kPass}));
  EXPECT_EQ(statuses(results_.records[0]), (std::vector{ok, crash, ok}));
  EXPECT_TRUE(judgement(0).reason.starts_with("at the end of the session, the worker"));
  store();
}

TEST_F(Sessions, AReplyTooManyOrWithoutItsIdIsTheAdaptersError) {
  const Impl impl = start();
  add_session(impl, {"a", "extra"});
  add_session(impl, {"a", "b"});
  add_session(start({"no-id"}), {"a"});
  EXPECT_EQ(run(), (std::vector{Verdict::adapter_error, kPass, Verdict::adapter_error}));
}

TEST_F(Sessions, AWorkerThatDoesNotDeclareThemGetsNone) {
  add_session(start({"no-sessions"}), {"a", "b"});
  EXPECT_EQ(run(), std::vector{Verdict::not_applicable});
  EXPECT_EQ(judgement(0).reason, "does not declare sessions");
}

TEST_F(Sessions, OneGoesOnAfterARefusalButNotAfterAStepThatWasNotAnswered) {
  const Impl impl = start();
  Case& c = new_case(impl);
  for (const char* one : {"alert", "a", "unsupported", "b"}) c.add(impl, order(1, one));
  c.add(impl, order(2, "c"));
  run();
  EXPECT_EQ(statuses(results_.records[0]), (std::vector{refused, ok, unsupported, skipped, ok}));
  EXPECT_TRUE(results_.records[0].trial.steps[2]->reply.outputs.empty());
}

TEST_F(Sessions, ARefusalKeepsOnlyItsDataAndOnlyInASession) {
  const Impl impl = start();
  Case& c = new_case(impl);
  c.refuse(impl, order(0, "alert"));
  const StepRef refusal = c.refuse(impl, order(1, "alert"));
  c.accept(impl, order(2, sliced(refusal[Field::data], 1, 4)));
  EXPECT_EQ(run(), std::vector{Verdict::expected_reject});
  const Case& ran = results_.records[0].trial;
  EXPECT_TRUE(ran.steps[0]->reply.outputs.empty());
  EXPECT_EQ(ran.steps[1]->reply.outputs.size(), 1);
  EXPECT_EQ(ran.bytes_of(StepRef{2}[Field::sig]), text("lert").bytes());
  store();
}

TEST_F(Sessions, ForksShareNoStepOfOne) {
  const Impl impl = start();
  Case start = new_case(impl);
  cases_.clear();
  start.accept(impl, order(0, "shared"));
  start.accept(impl, order(1, "a"));
  for (const std::string last : {"b", "c"}) {
    Case& c = cases_.emplace_back(start.fork({impl}, last, {}));
    c.expect_equal(c.accept(impl, order(1, last))[Field::sig], text("a" + last), Verdict::misbehaved);
  }
  EXPECT_EQ(cases_[0].steps[0], cases_[1].steps[0]);
  EXPECT_EQ(run(), std::vector(2, kPass));
}

TEST_F(Sessions, ACallMayHaveItsOwnSet) {
  const Impl impl = start();
  for (const char* name : {"ML-DSA-65", "ML-DSA-87"}) {
    Call call = order(0, "set");
    call.set = find_set(name);
    Case& c = new_case(impl);
    c.expect_equal(c.accept(impl, call)[Field::sig], text(name), Verdict::misbehaved);
  }
  EXPECT_EQ(run(), (std::vector{kPass, Verdict::not_applicable}));
  EXPECT_EQ(judgement(1).reason, "does not offer ML-DSA-87");
  EXPECT_NE(store().find(R"("op":"sign","set":"ML-DSA-65")"), std::string::npos);
}

TEST_F(Sessions, ValuesAreJoinedAndSliced) {
  const Impl impl = start();
  for (const char* expected : {"cd-efg", "other"}) {
    Case& c = new_case(impl);
    const Value first = c.accept(impl, order(0, "abcdef"))[Field::sig];
    const Value both = concatenated({sliced(first, 2, 2), text("-"), sliced(first, -2, 9), concatenated({})});
    const Value sent = c.accept(impl, order(0, edited(both, Edit::append({'g'}))))[Field::sig];
    c.expect_equal(concatenated({sliced(sent, 0, 1), sliced(sent, 1, 9)}), text(expected), Verdict::misbehaved);
  }
  Case& c = new_case(impl);
  c.accept(impl, order(0, concatenated({text("a"), c.add(impl, order(0, "alert"))[Field::sig]})));
  EXPECT_EQ(run(), (std::vector{kPass, Verdict::misbehaved, Verdict::not_applicable}));
  EXPECT_EQ(judgement(1).step, 1);
  EXPECT_EQ(statuses(results_.records[2]), (std::vector{refused, skipped}));
  store();
}

TEST_F(Sessions, ASecretStaysSecretThroughAJoinAndForTheRestOfItsSession) {
  const Impl impl = start();
  Case& c = new_case(impl);
  c.accept(impl, order(1, concatenated({text("a"), sliced(secret(text("hunter2").bytes()), 0, 7)})));
  const Value later = c.accept(impl, order(1, "b"))[Field::sig];
  c.add(impl, order(1, "alert"));
  c.accept(impl, order(0, concatenated({text("c"), later})));
  EXPECT_FALSE(c.is_secret(c.accept(impl, order(2, "public"))[Field::sig]));
  c.expect_equal(later, concatenated({text("a"), secret(text("hunter2b").bytes())}), Verdict::misbehaved);
  EXPECT_EQ(run(), std::vector{kPass});
  store();
  for (const auto& file : std::filesystem::directory_iterator(bundle_.path()))
    EXPECT_EQ(read_file(file.path(), 1 << 20).find("hunter2"), std::string::npos) << file.path();
}

TEST_F(Sessions, AJoinThatNoRequestCouldHoldIsBadInput) {
  const Impl impl = start({"no-sessions"});
  new_case(impl).add(impl, order(1, concatenated(std::vector(3, generated("", "large", 60 << 20)))));
  run();
  plan_.groups = plan_.shard_groups = 1;
  BundleWriter writer(bundle_.path(), plan_);
  writer.append(encode_group(0, "test", results_.records, true));
  writer.flush();
  EXPECT_THROW(Bundle(bundle_.path()).for_each_record([](const Record&) {}), InputError);
}

TEST_F(Sessions, TheReferenceRunsEachCasesOwnAndTellsTwoOfOneNumberApart) {
  const Impl client = start();
  const Impl server = start();
  add_session(client, {"a", "b"});
  add_session(client, {"a", "c"});
  add_handshake(client, server, "x");
  EXPECT_EQ(run(), std::vector(3, kPass));
  store();
  Audit result;
  const std::string shown = check_against_reference(Bundle(bundle_.path()), *pool_, start(), result);
  EXPECT_EQ(result.problems, std::vector<std::string>{});
  EXPECT_TRUE(shown.starts_with("The reference gives the expected results of 3 records")) << shown;
  EXPECT_THROW(check_against_reference(Bundle(bundle_.path()), *pool_, start({"no-sessions"}), result), TrialError);
}

TEST_F(Sessions, ARecordThatHoldsThePreparingTimeStillOpens) {
  add_session(start(), {"a"});
  run();
  std::string line = store();
  line.insert(line.find(R"("status")"), R"("observed":{"ns":5,"prepare-ns":7},)");
  JsonDocument document;
  const Bundle bundle(bundle_.path());
  const Record record = read_record(document.parse(line), bundle.plan(), bundle.pack());
  EXPECT_EQ(record.trial.steps[0]->reply.observations.size(), 1);
}

TEST(Hello, UnknownNamesAreNotedAndPassedOver) {
  const Identity identity = wire::read_hello({{"protocol", "1"},
                                              {"library", "newer"},
                                              {"set", "HQC-1"},
                                              {"set", "ML-KEM-768"},
                                              {"can", "HQC keygen-seed"},
                                              {"can", "ML-KEM teleport"},
                                              {"can", "ML-KEM keygen-seed"}});
  EXPECT_EQ(identity.unknown, (std::vector<std::string>{"HQC-1", "HQC keygen-seed", "ML-KEM teleport"}));
  EXPECT_EQ(identity.sets, std::set{find_set("ML-KEM-768")});
  EXPECT_EQ(identity.features.size(), 1);
}

}  // namespace
}  // namespace pqtrial
