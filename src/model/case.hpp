// A case is data: steps that ask implementations for operations, and checks on what they answer.
//
//   Case c("interop", set, {producer, consumer}, "17", kAgreement);
//   const StepRef keys = c.accept(producer, call::keygen(seed));
//   const StepRef sent = c.accept(consumer, call::encaps({Field::pk, keys[Field::pk]}, m));
//   const StepRef got = c.accept(producer, call::decaps({Field::sk, keys[Field::sk]}, sent[Field::ct]));
//   c.expect_equal(sent[Field::ss], got[Field::ss], Verdict::interop_failure);
#pragma once

#include <functional>
#include <variant>

#include "model/implementation.hpp"
#include "model/rule.hpp"

namespace pqtrial {

// Of the record that a worker's unexplained death gets, which is no case of the plan.
inline constexpr Rule kStaysAlive{"stays-alive", "pqtrial: no crash or hang",
                                  "a run of requests, though none of them alone"};

struct Step {
  Impl impl;
  Call call;
  Reply reply;
  // Then the library's words and all its outputs are withheld: a faulty signature can give the key away too.
  bool took_secret = false;
  bool sent = false;

  [[nodiscard]] bool shares_session_with(const Step& other) const {
    return call.session > 0 && call.session == other.call.session && impl == other.impl;
  }
};

struct StepRef {
  int index;
  [[nodiscard]] Value operator[](Field output) const { return {.step = index, .field = output}; }
};

struct Check {
  enum class Kind { accepted, refused, equals, differs, at_most };
  Kind kind;
  Verdict otherwise;  // the verdict if it does not hold
  int step = -1;      // accepted, refused, at_most
  Value actual, expected;
  Observation observation{};
  std::uint64_t limit = 0;
  std::string_view why;  // static; the reason to give where `otherwise` is NOT_APPLICABLE
};

template <>
inline constexpr auto kNames<Check::Kind> = spelled("accepted", "refused", "equals", "differs", "at-most");

// Where a case came from, such as a vector's file, group and case ids.
struct Note {
  std::string key;
  std::variant<std::string, std::int64_t> value;

  [[nodiscard]] std::string text() const;
};

struct Case {
  std::string id;
  std::string_view suite;  // static
  const ParameterSet* set = nullptr;
  std::vector<Impl> impls;  // the producer first
  Rule rule;
  Verdict success = Verdict::pass;  // or `expected_reject`, which `refuse` sets
  std::vector<Note> notes;
  // Cases that are forks of one another share their first steps, which then run once; but none from the first session
  // on.
  std::vector<std::shared_ptr<Step>> steps;
  std::vector<Check> checks;
  std::string declined;  // why a case with no steps does not apply

  Case() = default;
  // The id is SUITE/SET/PRODUCER>CONSUMER/NAME.
  Case(std::string_view suite, const ParameterSet& set, std::vector<Impl> impls, std::string_view name,
       const Rule& rule);

  // A new case that starts with this one's steps and checks. Only for use within one group.
  [[nodiscard]] Case fork(std::vector<Impl> impls, std::string_view name, const Rule& rule) const;

  // Takes over the steps of a case of the same group that has no comparisons, no session, and no input that is a step's
  // output. Returns the last step.
  StepRef share(const Case& other);

  // A step with no check on whether it is accepted.
  StepRef add(Impl impl, Call call);
  // A step that must succeed. With `not_applicable` the library may decline, for the reason `why`.
  StepRef accept(Impl impl, Call call, Verdict otherwise = Verdict::rejected_valid, std::string_view why = {});
  // A step that must be refused, or with `lenient` should be.
  StepRef refuse(Impl impl, Call call, Verdict otherwise = Verdict::accepted_invalid);

  // These are passed over where a step did not give the output or the observation.
  void expect_equal(Value actual, Value expected, Verdict otherwise, std::string_view why = {});
  void expect_different(Value actual, Value other, Verdict otherwise, std::string_view why = {});
  void expect_at_most(StepRef step, Observation what, std::uint64_t limit, Verdict otherwise = Verdict::misbehaved);

  // Empty if it has none of that key.
  [[nodiscard]] std::string note(std::string_view key) const;
  [[nodiscard]] const ParameterSet& set_of(const Call& call) const { return call.set ? *call.set : *set; }
  // The steps from the first one in a session on. They run in order, and if a worker dies, again from the first.
  [[nodiscard]] std::span<const std::shared_ptr<Step>> ordered_steps() const;
  [[nodiscard]] bool is_secret(const Value& value) const;
  // Before edits. Null if a step did not give it, if the evidence withholds it, and for a join.
  [[nodiscard]] const Payload* payload_of(const Value& value) const;
  // Whether the payload of each of its sources is there.
  [[nodiscard]] bool has(const Value& value) const;
  // Of a value that it has, before edits.
  [[nodiscard]] std::size_t size_of(const Value& value) const;
  // Of a value that it has, with edits: a view of its payload if that will do, else of `scratch`.
  [[nodiscard]] ByteView view_of(const Value& value, Bytes& scratch) const;
  // With edits.
  [[nodiscard]] std::optional<Bytes> bytes_of(const Value& value) const;
};

// Cases that share their set-up: the unit of scheduling, sharding and resuming.
struct Group {
  std::string id;
  std::uint64_t cost;  // microseconds, from `cost_of`
  // Runs on any thread, at the same time as other groups' builders. Its result depends only on the plan and the id.
  std::function<std::vector<Case>()> build;
};

}  // namespace pqtrial
