// The edge suite: cases that the reference constructs, each with its exact result and the clause that requires it.
#include <algorithm>

#include "suites/edge/topics.hpp"

namespace pqtrial {
namespace {

using namespace edge;

enum Families { kem = 1, dsa = 2, slh = 4, signatures = dsa | slh, every = kem | dsa | slh };

struct CaseGenerator {
  std::string_view name;
  Families families;
  void (*write)(CaseBuilder&);
  std::uint64_t weight;  // in `standard`, about as much work as so many ML-KEM operations or verifications
  bool per_z_polynomial = false;
};

constexpr CaseGenerator kGenerators[] = {
    {"ordinary", every, ordinary_cases, 50},
    {"seeds", every, seed_cases, 1000},
    {"lengths", every, length_cases, 100},
    {"keys", kem, kem_key_cases, 1500},
    {"comparison", kem, kem_comparison_cases, 2000},
    {"compression", kem, kem_compression_cases, 2000},
    {"decryption", kem, kem_decryption_cases, 100},
    {"keys", dsa, dsa_key_cases, 1000},
    {"signing", dsa, dsa_signing_cases, 1500},
    {"crafted-signing", dsa, dsa_crafted_signing_cases, 500},
    {"z", dsa, dsa_z_cases, 500, true},
    {"commitment", dsa, dsa_commitment_cases, 100},
    {"use-hint", dsa, dsa_use_hint_cases, 1000},
    {"hint-encoding", dsa, dsa_hint_encoding_cases, 400},
    {"trees", slh, slh_cases, 1000},
    {"contexts", signatures, context_cases, 1500},
    {"messages", signatures, message_cases, 2500},
    {"prehash", signatures, prehash_cases, 1000},
    {"randomness", every, randomness_cases, 200},
    {"leaks", every, leak_cases, 500},
    {"threads", every, thread_cases, 1500},
};

std::uint64_t cost(const Plan& plan, const CaseGenerator& generator, const ParameterSet& set) {
  const bool is_slh = set.family == Family::slh_dsa;
  // SLH-DSA gets far fewer cases, but its ordinary case holds a whole signing.
  std::uint64_t total = generator.weight * cost_of(set, Op::verify) / (is_slh ? 20 : 1);
  if (is_slh && generator.write == ordinary_cases && plan.profile != Profile::quick) total += cost_of(set, Op::sign);
  return by_profile(plan, total / 20, total, total * 8);
}

void add_to_schedule(const Plan& plan, Schedule& schedule, const ParameterSet& set, bool only_ordinary) {
  const std::vector<Impl> impls = subjects_for(plan, "edge", set, schedule);
  if (impls.empty()) return;
  const Ordinary ordinary(plan, set);
  for (const CaseGenerator& generator : kGenerators) {
    if ((generator.families & by_family(set, kem, dsa, slh)) == 0) continue;
    if (only_ordinary && generator.write != ordinary_cases) continue;
    const std::uint64_t once = cost(plan, generator, set);
    std::uint64_t total = once;
    for (const Impl impl : impls) {
      total += std::min(once * impl->slowness, std::max(once, CaseBuilder::budget(plan)));
      if (impl->slowness == 1 || 2 * once * impl->slowness <= CaseBuilder::budget(plan)) continue;
      schedule.omit(
          fmt::format("edge: {} is about {} times slower than C, so in each group it gets a sample worth {} s",
                      impl->label, impl->slowness, static_cast<double>(CaseBuilder::budget(plan)) / 1e6));
    }
    for (int part = 0; part < (generator.per_z_polynomial ? set.dsa.l : 1); ++part) {
      std::string id = fmt::format("edge/{}/{}", set.name, generator.name);
      if (generator.per_z_polynomial) id += fmt::format("-{}", part);
      const auto build = [&plan, &set, &generator, impls, ordinary, id, part] {
        CaseBuilder builder(plan, set, impls, ordinary, id, part);
        generator.write(builder);
        return builder.finish();
      };
      schedule.groups.push_back({id, total, build});
    }
  }
  if (set.family == Family::slh_dsa) {
    schedule.omit(by_profile(plan,
                             "edge: one SLH-DSA set gets the corner cases and the others one valid signature; only the "
                             "fastest set is asked to sign",
                             "edge: SLH-DSA signing is sampled: one signature for each s set, and up to 0.35 s of "
                             "signing in each group for the f sets",
                             "edge: SLH-DSA signing is sampled: up to 8 s of it in each group"));
  }
  if (plan.profile != Profile::full) {
    schedule.omit(
        plan.profile == Profile::quick
            ? "edge: each rule is tried at its first and last positions only"
            : "edge: ML-DSA's z is out of range at each position with one sign only, and the other bounds are "
              "tried in each polynomial and vector lane, not at each position");
  }
}

}  // namespace

void edge_groups(const Plan& plan, Schedule& schedule) {
  const std::vector<const ParameterSet*> sets = standard_sets(plan);
  const ParameterSet* fastest_slh = nullptr;
  for (const ParameterSet* set : sets) {
    if (set->family != Family::slh_dsa) continue;
    if (fastest_slh == nullptr || cost_of(*set, Op::sign) < cost_of(*fastest_slh, Op::sign)) fastest_slh = set;
  }
  for (const ParameterSet* set : sets) {
    const bool is_slow = set->family == Family::slh_dsa && set != fastest_slh;
    add_to_schedule(plan, schedule, *set, is_slow && plan.profile == Profile::quick);
  }
}

}  // namespace pqtrial
