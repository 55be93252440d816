// What suites share. A suite turns a plan into groups of cases, and knows nothing of processes or of any one library.
#pragma once

#include "base/text.hpp"
#include "model/case.hpp"
#include "model/plan.hpp"

namespace pqtrial {

// What the suites have scheduled. The plan outlives it, so builders may keep a reference to that.
struct Schedule {
  std::vector<Group> groups;
  std::vector<std::string> omissions;
  std::vector<HashedFile> inputs;

  // A group whose cases take no work to build.
  void add(std::string id, std::vector<Case> cases, std::uint64_t cost = 1);
  // Says, once, what was left out and by how much. Every report shows it.
  void omit(std::string sentence);
  template <class First, class... Rest>
  void omit(fmt::format_string<const First&, const Rest&...> format, const First& first, const Rest&... rest) {
    omit(fmt::format(format, first, rest...));
  }
};

// Signs any M′ under a key of its own, for about the cost of verifying it.
struct QuickSigner {
  Bytes pk;
  std::function<Bytes(ByteView)> sign;
};

// A hash function's blocks, in bytes, and what it has absorbed before the message.
struct HashBlocks {
  std::size_t prefix, size, padding;
};

// What the general suites need of a family's insides. Each may be null.
struct CaseHints {
  // Whether key generation plainly could not have made a key, though it is consistent.
  bool (*is_crafted)(const ParameterSet&, Field, ByteView key) = nullptr;
  // A sound signer's other answers under an inconsistent key, and how it comes by them.
  std::vector<Value> (*repaired_signatures)(const ParameterSet&, const Call& sign) = nullptr;
  std::string_view how_repaired;
  std::vector<HashBlocks> (*message_blocks)(const ParameterSet&) = nullptr;
  QuickSigner (*quick_signer)(const ParameterSet&, ByteView seed) = nullptr;
};

// Each is defined in the suite's own file or folder.
void vectors_groups(const Plan& plan, Schedule& schedule);
void interop_groups(const Plan& plan, Schedule& schedule);
void mutation_groups(const Plan& plan, Schedule& schedule);
void edge_groups(const Plan& plan, Schedule& schedule);
void formats_groups(const Plan& plan, Schedule& schedule);
void configuration_groups(const Plan& plan, Schedule& schedule);

// The plan's sets that have a reference.
[[nodiscard]] std::vector<const ParameterSet*> testable_sets(const Plan& plan);
// The implementations on trial that claim the standards: neither the partner nor a variant.
[[nodiscard]] std::vector<Impl> subjects(const Plan& plan);
// Those of them that offer the set. Each of the others gets one NOT_APPLICABLE record for this suite and set.
[[nodiscard]] std::vector<Impl> subjects_for(const Plan& plan, std::string_view suite, const ParameterSet& set,
                                             Schedule& schedule);
// The subjects and the partner, if they offer the set, with the same records for those that do not.
[[nodiscard]] std::vector<Impl> parties_for(const Plan& plan, std::string_view suite, const ParameterSet& set,
                                            Schedule& schedule);
// A case that has no steps, and says why.
[[nodiscard]] Case not_applicable(std::string_view suite, const ParameterSet& set, std::vector<Impl> impls,
                                  std::string_view name, std::string reason);

template <class T>
[[nodiscard]] T by_profile(const Plan& plan, T quick, T standard, T full) {
  return std::array{quick, standard, full}[traits_of(plan.profile).effort];
}

// How many of `count` cases of `cost` each the implementation gets within `budget`: at least one. Costs and budgets are
// in the microseconds of `cost_of`, scaled by the implementation's slowness.
[[nodiscard]] std::size_t affordable(Impl impl, std::uint64_t cost, std::size_t count, std::uint64_t budget);
// Whether `index` is among `kept` of `count` positions, spread evenly from the first to the last.
[[nodiscard]] bool is_sampled(std::size_t index, std::size_t kept, std::size_t count);
// The cost of one such call on each of the implementations.
[[nodiscard]] std::uint64_t cost_on(const std::vector<Impl>& impls, const ParameterSet& set, Op op);

// The private key in a form that the implementation takes, the expanded one by preference.
[[nodiscard]] Input private_key(Impl impl, const ParameterSet& set, const Value& seed, const Value& sk);
// The private key from a seed alone: as it is, or through a keygen step where the library has no such key form.
[[nodiscard]] Input private_key_from_seed(Case& c, Impl impl, const Value& seed);
// The verdict on an operation that goes ahead with a bad value in this field: a failure only if the family's document
// makes that very operation refuse it. `is_whole` is false where the flaw is the value's length.
[[nodiscard]] Verdict if_accepted(const ParameterSet& set, Op op, Field field, bool is_whole = false);

// A step that should refuse a bad key, or take a good one. Without a call that checks keys, `use` is tried.
void expect_key_check(Case& c, Impl impl, const Input& key, bool valid, Call use);

// Deterministic if the library can, else with `rnd` if it can, else its default. So records repeat where possible.
[[nodiscard]] Signing repeatable_signing(Impl impl, const ParameterSet& set, const Value& rnd);
// A sign or verify step that must succeed, unless its prehash is weaker than the set: that the library may decline.
StepRef accept_message(Case& c, Impl impl, Call call, Verdict otherwise = Verdict::rejected_valid);

// Whether the key itself shows that key generation could not have made it. A library may refuse such a key.
[[nodiscard]] bool is_plainly_crafted(const ParameterSet& set, Field field, ByteView key);
// `sign` has literal inputs and fixed randomness.
[[nodiscard]] std::vector<Value> repaired_signatures(const ParameterSet& set, const Call& sign);
// The case's last check demands an exact signature. With one of `repaired` the case is NOT_APPLICABLE instead.
void allow_repaired(Case& c, const std::vector<Value>& repaired);

struct Keys {
  std::optional<Value> seed;  // a crafted key has none, and a library may refuse it
  Value pk, sk;

  [[nodiscard]] static Keys from_seed(const ParameterSet& set, const Value& seed);
  [[nodiscard]] Input private_input(Impl impl, const ParameterSet& set) const;
};

// The reference's signature, deterministic without `rnd`.
[[nodiscard]] Value reference_signature(const ParameterSet& set, const Keys& keys, const Message& message,
                                        const std::optional<Value>& rnd = {});

struct Sent {
  Value ct, ss;
};
[[nodiscard]] Sent reference_encapsulation(const ParameterSet& set, const Value& pk, const Value& m);
// M′.
[[nodiscard]] Bytes framed(const Message& message);

// `value` if the implementation has the feature that takes it.
[[nodiscard]] std::optional<Value> if_taken(Impl impl, const ParameterSet& set, Feature feature, const Value& value);

// The indexes of the shard's groups, in plan order. Shards are even in cost.
[[nodiscard]] std::vector<std::size_t> groups_of_shard(const std::vector<Group>& groups, Shard shard);

}  // namespace pqtrial
