// The end-to-end tests show that the reference agrees with every edge case. These show that the cases have their edge:
// each invalid one is right in all respects but the one it names, and each kept counter still meets its corner.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "families/ml_dsa/edge/corners.hpp"
#include "families/ml_kem/family.hpp"
#include "families/slh_dsa/forger.hpp"
#include "model/judge.hpp"
#include "suites/suite.hpp"

namespace pqtrial::ml_dsa {
namespace {

namespace kem = reference::ml_kem;
namespace slh = reference::slh_dsa;

Plan plan_for(const ParameterSet& set, Profile profile, std::uint64_t slowness = 1) {
  Plan plan;
  plan.seed = "test";
  plan.profile = profile;
  plan.sets = {&set};
  Implementation& impl = plan.implementations.emplace_back();
  impl.label = "any";
  impl.sets = {&set};
  impl.slowness = slowness;
  for (const Feature feature : {Feature::pure, Feature::key_expanded, Feature::deterministic, Feature::encaps_given}) {
    impl.features.emplace(set.family, feature);
  }
  return plan;
}

std::vector<Case> build(const Plan& plan, std::string_view generator) {
  Schedule schedule;
  edge_groups(plan, schedule);
  for (const Group& group : schedule.groups) {
    if (group.id.ends_with("/" + std::string(generator))) return group.build();
  }
  return {};
}

Bytes input(const Case& c, Field field) { return c.steps.back()->call.input(field)->bytes(); }

// Calls `inspect` on each pure case of a rule, and returns how many there were.
int inspect_rule(const std::vector<Case>& cases, std::string_view rule,
                 const std::function<void(const Case&)>& inspect) {
  int count = 0;
  for (const Case& c : cases) {
    if (c.rule.id != rule || c.steps.back()->call.hash != nullptr) continue;
    SCOPED_TRACE(c.id);
    inspect(c);
    ++count;
  }
  return count;
}

// ML-DSA's verifier with no check at all, not even of the hints' encoding.
struct Careless {
  explicit Careless(const Case& c) : p(dsa::parameters(*c.set)) {
    const Bytes pk = input(c, Field::pk);
    Bytes sig = input(c, Field::sig);
    const Bytes y(sig.end() - p.omega - p.k, sig.end());
    std::fill(sig.end() - p.omega - p.k, sig.end(), 0);
    signature = dsa::sig_decode(p, sig).value();
    for (int i = 0, index = 0; i < p.k; ++i) {
      for (; index < std::min<int>(y[p.omega + i], std::ssize(y)); ++index) signature.h[i][y[index]] = 1;
    }
    const auto [rho, t1] = dsa::pk_decode(p, pk);
    w = dsa::w_approx(dsa::expand_a(p, rho), t1, dsa::sample_in_ball(p, signature.c_tilde), signature.z);
    Vector w1(p.k);
    for (int i = 0; i < p.k; ++i) {
      w1[i] = reference::map(signature.h[i], w[i], [&](int h, int r) { return dsa::use_hint(p, h, r); });
    }
    c_tilde = dsa::commitment_hash(p, *reference::mu_of(*c.set, pk, {.msg = input(c, Field::msg)}), w1);
    z_in_range = dsa::infinity_norm(signature.z) < p.gamma1 - p.beta();
    well_formed = dsa::hint_bit_unpack(p, y).has_value();
  }

  [[nodiscard]] bool has_hint_on_zero() const {
    for (int n = 0; n < 256 * p.k; ++n) {
      if (signature.h[n / 256][n % 256] == 1 && dsa::decompose(p, w[n / 256][n % 256]).r0 == 0) return true;
    }
    return false;
  }

  const dsa::Parameters& p;
  dsa::Signature signature;
  Vector w;
  Bytes c_tilde;
  bool z_in_range, well_formed;
};

int differing_bytes(ByteView a, ByteView b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus<>(), std::not_equal_to<>());
}

class EdgeDsa : public testing::TestWithParam<const char*> {
 protected:
  const ParameterSet& set = *find_set(GetParam());
  const dsa::Parameters& p = dsa::parameters(set);
  const Plan plan = plan_for(set, Profile::standard);
};
INSTANTIATE_TEST_SUITE_P(Sets, EdgeDsa, testing::Values("ML-DSA-44", "ML-DSA-65", "ML-DSA-87"));

TEST_P(EdgeDsa, OnlyZIsWrongAndAtEachPosition) {
  std::set<int> positions;
  inspect_rule(build(plan, "z-1"), "z-bound", [&](const Case& c) {
    const Careless seen(c);
    EXPECT_TRUE(seen.well_formed && seen.c_tilde == seen.signature.c_tilde && !seen.has_hint_on_zero());
    const Poly& z = seen.signature.z[1];
    const auto is_out = [&](int x) { return std::abs(x) >= p.gamma1 - p.beta(); };
    EXPECT_EQ(std::ranges::count_if(z, is_out), 1);
    positions.insert(std::ranges::find_if(z, is_out) - z.begin());
  });
  EXPECT_EQ(positions.size(), 256);
}

TEST_P(EdgeDsa, OnlyTheCommitmentHashIsWrong) {
  const int count = inspect_rule(build(plan, "commitment"), "commitment-hash", [](const Case& c) {
    const Careless seen(c);
    EXPECT_TRUE(seen.well_formed && seen.z_in_range);
    const int differing = differing_bytes(seen.c_tilde, seen.signature.c_tilde);
    EXPECT_TRUE(differing == 1 || differing == 2);
  });
  EXPECT_GT(count, p.lambda / 4);
}

TEST_P(EdgeDsa, OnlyTheHintEncodingIsWrong) {
  const std::vector<Case> cases = build(plan, "hint-encoding");
  const auto only_malformed = [](const Case& c) {
    const Careless seen(c);
    EXPECT_TRUE(!seen.well_formed && seen.z_in_range && !seen.has_hint_on_zero());
    EXPECT_EQ(seen.c_tilde, seen.signature.c_tilde);
  };
  EXPECT_GE(inspect_rule(cases, "hint-repeated", only_malformed), p.omega - 1);
  EXPECT_GE(inspect_rule(cases, "hint-order", only_malformed), p.omega - 1 - p.k);
  EXPECT_GE(inspect_rule(cases, "hint-padding", only_malformed), p.omega);
  EXPECT_GE(inspect_rule(cases, "hint-counter-falls", only_malformed), p.k - 1);
  int extended = 0;
  for (const Case& c : cases) {
    if (c.id.find("/one-more-in-") == std::string::npos) continue;
    only_malformed(c);
    ++extended;
  }
  EXPECT_EQ(extended, p.k);
}

TEST_P(EdgeDsa, HintsOnAZeroLowPartAreUnderTheirOwnRuleOnly) {
  const std::vector<Case> cases = build(plan, "use-hint");
  EXPECT_GT(inspect_rule(cases, "use-hint-zero", [](const Case& c) { EXPECT_TRUE(Careless(c).has_hint_on_zero()); }),
            0);
  int corners = 0;
  const auto other = [&](const Case& c) {
    const Careless seen(c);
    EXPECT_FALSE(seen.has_hint_on_zero());
    for (const Poly& w : seen.w) corners += std::ranges::count(w, dsa::q - p.gamma2);
  };
  EXPECT_GT(inspect_rule(cases, "use-hint", other), 0);
  EXPECT_GT(inspect_rule(cases, "decompose", other), 0);
  EXPECT_GE(corners, 2 * 16 + 2);
}

// How many different traits the counters have, for each corner. No counter may meet two corners.
std::map<std::string_view, int> tally(const Counters& counters,
                                      const std::function<CornerHits(std::uint32_t)>& hits_of) {
  std::set<std::pair<std::string_view, std::string>> seen;
  for (const auto& list : {counters.kinds, counters.positions}) {
    for (const std::uint32_t counter : list) {
      const CornerHits hits = hits_of(counter);
      EXPECT_FALSE(hits.empty()) << counter;
      for (const CornerHit& hit : hits) {
        EXPECT_EQ(hit.rule->id, hits[0].rule->id) << counter;
        seen.emplace(hit.rule->id, hit.name);
      }
    }
  }
  std::map<std::string_view, int> counts;
  for (const auto& [corner, name] : seen) ++counts[corner];
  return counts;
}

std::map<std::string_view, int> keygen_tally(const ParameterSet& set) {
  return tally(rare_seeds(set).keygen,
               [&](std::uint32_t counter) { return keygen_hits(set, counted_seed(set, counter)); });
}

TEST_P(EdgeDsa, RareMessagesMeetEveryCornerOfSigning) {
  const dsa::Signer signer(p, dsa::sk_decode(p, dsa::keygen_internal(p, counted_seed(set, rare_seeds(set).key)).sk));
  auto counts =
      tally(rare_seeds(set).signing, [&](std::uint32_t counter) { return trace_signing(p, signer, counter).hits; });
  // On and inside the bound with each sign, in each polynomial and each of 8 lanes; and outside it at each end.
  EXPECT_EQ(counts["signing-z-bound"], 4 * (p.l + 8) + 2 * p.l);
  EXPECT_EQ(counts["signing-r0-bound"], 4 * (p.k + 8) + 2 * p.k + 2);
  EXPECT_EQ(counts["make-hint"], 5 * (8 + 1));
  EXPECT_EQ(counts["signing-hint-count"], 2);
  EXPECT_EQ(counts["signing-w-reduction"], 2);
  const bool is_44 = p.k == 4;
  EXPECT_EQ(counts["signing-long-loop"], is_44 ? 1 : 2);
  EXPECT_EQ(counts["signing-ct0-bound"], is_44 ? 1 : 0);
}

TEST_P(EdgeDsa, KeptAimsNeedNoSearch) {
  const Forger forger = Forger::honest(set, counted_seed(set, rare_seeds(set).key));
  const std::vector<HintTarget> targets = honest_targets(p);
  ASSERT_EQ(rare_seeds(set).targets.size(), targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    EXPECT_EQ(forge_honest_target(set, forger, targets[i], rare_seeds(set).targets[i]).counter,
              rare_seeds(set).targets[i]);
  }
}

TEST_P(EdgeDsa, RareSeedsMeetTheCornersOfKeyGeneration) {
  auto counts = keygen_tally(set);
  EXPECT_GE(counts["rej-ntt-poly"], 2 * 8 + 4);
  EXPECT_EQ(counts["rej-bounded-poly"], 4);
  EXPECT_EQ(counts["t-reduction"], 5);
}

TEST(EdgeKem, RareSeedsMeetTheCornersOfSampleNtt) {
  for (const auto* name : {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"}) {
    const ParameterSet& set = *find_set(name);
    const auto hits_of = [&](std::uint32_t counter) { return ml_kem::keygen_hits(set, counted_seed(set, counter)); };
    EXPECT_GE(tally(ml_kem::rare_seeds(set), hits_of)["sample-ntt"],
              2 * (16 + 2) + kem::parameters(set).k * kem::parameters(set).k + 9)
        << name;
  }
}

TEST(EdgeKem, EachCiphertextByteChangesAloneAndMIsKept) {
  for (const auto* name : {"ML-KEM-512", "ML-KEM-1024"}) {
    const ParameterSet& set = *find_set(name);
    const Plan plan = plan_for(set, Profile::standard);
    std::set<std::int64_t> offsets;
    inspect_rule(build(plan, "comparison"), "implicit-rejection", [&](const Case& c) {
      const Value& ct = *c.steps.back()->call.input(Field::ct);
      if (ct.edits.size() != 1) return;
      const Bytes dk = input(c, Field::sk);
      const auto [dk_pke, ek, h, z] = kem::split_dk(kem::parameters(set), dk);
      const Bytes again =
          kem::encaps_internal(kem::parameters(set), ek, kem::pke_decrypt(kem::parameters(set), dk_pke, ct.bytes())).ct;
      EXPECT_EQ(differing_bytes(again, ct.bytes()), 1);
      offsets.insert(ct.edits[0].at);
    });
    EXPECT_EQ(offsets.size(), set.output_size) << name;
  }
}

TEST(EdgeKem, CraftedSecretsPutEveryCoefficientOnABoundary) {
  const ParameterSet& set = *find_set("ML-KEM-768");
  const Plan plan = plan_for(set, Profile::quick);
  std::set<std::pair<int, int>> seen;
  inspect_rule(build(plan, "decryption"), "decryption-rounding", [&](const Case& c) {
    const Bytes dk = input(c, Field::sk);
    const Bytes ct = input(c, Field::ct);
    EXPECT_NE(reference::decaps(set, dk, ct).value(), reference::rejection_secret(set, dk, ct));
    const Vector u = reference::each(kem::byte_decode(10, ByteView(ct).first(960)),
                                     [](const Poly& f) { return kem::ntt(kem::decompress(10, f)); });
    const Poly w = kem::subtract(kem::decompress(4, kem::byte_decode(4, ByteView(ct).last(128))[0]),
                                 kem::inverse_ntt(kem::dot(kem::byte_decode(12, ByteView(dk).first(1152)), u)));
    for (int j = 0; j < 256; ++j) {
      EXPECT_TRUE(w[j] == 832 || w[j] == 833 || w[j] == 2496 || w[j] == 2497);
      seen.emplace(j, w[j]);
    }
  });
  EXPECT_EQ(seen.size(), 4 * 256);
}

TEST(EdgeSlh, ForgedSignaturesVerifyInEverySet) {
  for (const ParameterSet& set : parameter_sets()) {
    if (set.family->name != "SLH-DSA") continue;
    const slh_dsa::Forger forger(set, as_bytes("seed"));
    EXPECT_TRUE(slh::verify_internal(slh::parameters(set), as_bytes("M"), forger.forge(as_bytes("M")), forger.pk()))
        << set.name;
  }
}

TEST(EdgeSlh, OnlyTheRootIsWrong) {
  const ParameterSet& set = *find_set("SLH-DSA-SHA2-128s");
  const Plan plan = plan_for(set, Profile::standard);
  const int count = inspect_rule(build(plan, "trees"), "root", [&](const Case& c) {
    const Bytes pk = input(c, Field::pk);
    const ByteView stated = ByteView(pk).last(16);
    const slh::Node root =
        slh::root_from_sig(slh::Hashes(slh::parameters(set), ByteView(pk).first(16)),
                           *reference::m_prime({.msg = input(c, Field::msg)}), input(c, Field::sig), stated);
    const int differing = differing_bytes(root, stated);
    EXPECT_TRUE(differing == 1 || differing == 2);
  });
  EXPECT_GT(count, 16);
}

TEST(EdgeSampling, ASlowImplementationGetsFewerCasesOfEveryRule) {
  const ParameterSet& set = *find_set("ML-DSA-44");
  const auto rules = [&](std::uint64_t slowness) {
    const Plan plan = plan_for(set, Profile::standard, slowness);
    std::multiset<std::string_view> ids;
    for (const Case& c : build(plan, "hint-encoding")) ids.insert(c.rule.id);
    return ids;
  };
  const auto all = rules(1);
  const auto sampled = rules(5000);
  EXPECT_LT(sampled.size(), all.size() / 10);
  for (const std::string_view id : all) EXPECT_TRUE(sampled.contains(id)) << id;
}

// The verdicts of a signer that makes this change to each private key before it signs.
std::set<Verdict> verdicts_of_signer(
    const std::vector<Case>& cases, const std::function<void(dsa::PrivateKey&, const dsa::PrivateKey& whole)>& change) {
  std::set<Verdict> verdicts;
  for (const Case& c : cases) {
    const dsa::Parameters& p = dsa::parameters(*c.set);
    for (const auto& step : c.steps) {
      dsa::PrivateKey key = dsa::sk_decode(p, step->call.input(Field::sk)->bytes());
      if (step == c.steps.back())
        change(key, dsa::sk_decode(p, dsa::complete_key(p, key.rho, key.K, key.s1, key.s2).sk));
      const Bytes mu =
          dsa::message_representative(key.tr, concat({Bytes{0, 0}, step->call.input(Field::msg)->bytes()}));
      step->reply = {.status = Status::ok,
                     .outputs = {{Field::sig, literal(dsa::Signer(p, key).sign_internal(mu, Bytes(32))).payload}}};
    }
    verdicts.insert(judge(c).verdict);
  }
  return verdicts;
}

TEST(EdgeCraftedKeys, ASignerMayComputeT0AndTrAnew) {
  const Plan plan = plan_for(*find_set("ML-DSA-44"), Profile::standard);
  const std::vector<Case> cases = build(plan, "crafted-signing");
  const std::set excused{Verdict::pass, Verdict::not_applicable};
  EXPECT_EQ(verdicts_of_signer(cases, [](auto&, const auto&) {}), std::set{Verdict::pass});
  EXPECT_EQ(verdicts_of_signer(cases, [](auto& key, const auto& whole) { key.t0 = whole.t0; }), excused);
  EXPECT_EQ(verdicts_of_signer(cases, [](auto& key, const auto& whole) { key.tr = whole.tr; }), excused);
  EXPECT_EQ(verdicts_of_signer(cases, [](auto& key, const auto& whole) { key = whole; }), excused);
  EXPECT_EQ(verdicts_of_signer(cases, [](auto& key, const auto&) { key.K[0] ^= 1; }),
            std::set{Verdict::vector_mismatch});
}

}  // namespace
}  // namespace pqtrial::ml_dsa
