#include "reference/reference.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "families/ml_dsa/reference/ml_dsa.hpp"
#include "families/ml_kem/reference/ml_kem.hpp"

namespace pqtrial::reference {
namespace {

// One SHAKE128 stream over the empty string supplies the inputs of `count` rounds, and a second absorbs the outputs.
std::string accumulated(const ParameterSet& set, std::size_t count) {
  const std::size_t drawn = set.seed_size + (set.is_kem() ? 32 + set.output_size : 0);
  const Bytes inputs = hash_of(Hash::shake128, count * drawn, {});
  ByteView rest = inputs;
  std::string outputs;
  while (!rest.empty()) {
    const auto [pk, sk] = keygen(set, take(rest, set.seed_size)).value();
    outputs += as_text(pk);
    if (set.is_kem()) {
      const auto [ct, ss] = encaps(set, pk, take(rest, 32)).value();
      EXPECT_EQ(decaps(set, sk, ct), ss);
      outputs += as_text(concat({ct, ss, decaps(set, sk, take(rest, set.output_size)).value()}));
    } else {
      const Bytes sig = sign(set, sk, {}).value();
      EXPECT_TRUE(verify(set, pk, {}, sig));
      outputs += as_text(sig);
    }
  }
  return to_hex(hash_of(Hash::shake128, 32, {as_bytes(outputs)}));
}

TEST(Reference, MatchesTheAccumulatedHashesOf100Rounds) {
  const std::map<std::string_view, std::string_view> expected{
      {"ML-KEM-512", "86b1b4703b8ffef6f7f3290c6dbce4ad954498a0673ded401a94828e8c519a59"},
      {"ML-KEM-768", "1114b1b6699ed191734fa339376afa7e285c9e6acf6ff0177d346696ce564415"},
      {"ML-KEM-1024", "800018fec3e2723f73f1d657fe239b4d5d8782efaade297e8cd448e54cc2ac00"},
      {"ML-DSA-44", "d51148e1f9f4fa1a723a6cf42e25f2a99eb5c1b378b3d2dbbd561b1203beeae4"},
      {"ML-DSA-65", "8358a1843220194417cadbc2651295cd8fc65125b5a5c1a239a16dc8b57ca199"},
      {"ML-DSA-87", "8c3ad714777622b8f21ce31bb35f71394f23bc0fcf3c78ace5d608990f3b061b"}};
  for (const auto& [name, hash] : expected) EXPECT_EQ(accumulated(*find_set(name), 100), hash) << name;
}

// Half a minute of work: run it with --gtest_also_run_disabled_tests.
TEST(Reference, DISABLED_MatchesTheAccumulatedHashesOf10000Rounds) {
  const std::map<std::string_view, std::string_view> expected{
      {"ML-KEM-512", "e0112db334d4240ca6feed5b0beab1318925edd4ff7d840c2ebe6d61971fc14c"},
      {"ML-KEM-768", "8a518cc63da366322a8e7a818c7a0d63483cb3528d34a4cf42f35d5ad73f22fc"},
      {"ML-KEM-1024", "f1a3925c9cf8538bb104c56efb2f5ecb74cc3df25087460b73f6c873e96bcb6a"},
      {"ML-DSA-44", "e7fd21f6a59bcba60d65adc44404bb29a7c00e5d8d3ec06a732c00a306a7d143"},
      {"ML-DSA-65", "5ff5e196f0b830c3b10a9eb5358e7c98a3a20136cb677f3ae3b90175c3ace329"},
      {"ML-DSA-87", "80a8cf39317f7d0be0e24972c51ac152bd2a3e09bc0c32ce29dd82c4e7385e60"}};
  for (const auto& [name, hash] : expected) EXPECT_EQ(accumulated(*find_set(name), 10000), hash) << name;
}

TEST(Reference, MatchesNistsSlhDsaSignatures) {
  for (const std::string name : {"SLH-DSA-SHA2-192s", "SLH-DSA-SHA2-256f", "SLH-DSA-SHAKE-128f"}) {
    std::ifstream file(PQTRIAL_SOURCE_DIR "/../shared/vectors/slh-dsa-siggen-2024/sigGen_" + name + ".txt");
    if (!file) GTEST_SKIP() << "../shared/vectors is missing";
    const ParameterSet& set = *find_set(name);
    std::vector<std::map<std::string, Bytes>> cases;
    for (std::string field, equals, value; file >> field >> equals >> value;) {
      if (field == "sk") cases.emplace_back();
      if (field != "messageLength") cases.back()[field] = from_hex(value).value();
    }
    EXPECT_FALSE(cases.empty()) << name;
    for (const auto& fields : cases) {
      const Message message{.interface = Interface::internal, .msg = fields.at("message")};
      std::optional<ByteView> rnd;
      if (fields.contains("additionalRandomness")) rnd = fields.at("additionalRandomness");
      EXPECT_TRUE(sign(set, fields.at("sk"), message, rnd) == fields.at("signature")) << name;
      EXPECT_TRUE(verify(set, public_key(set, fields.at("sk")).value(), message, fields.at("signature"))) << name;
    }
  }
}

TEST(Reference, RoundsAsTheStandardsDefine) {
  for (const int d : {1, 4, 5, 10, 11}) {
    for (int x = 0; x < ml_kem::q; ++x) {
      ASSERT_EQ(ml_kem::compress(d, x), (2 * (x << d) + ml_kem::q) / (2 * ml_kem::q) % (1 << d));
    }
  }
  EXPECT_EQ(ml_dsa::power2round(4096).r0, 4096);
  EXPECT_EQ(ml_dsa::power2round(4097).r0, -4095);
  for (const auto* name : {"ML-DSA-44", "ML-DSA-65"}) {
    const ml_dsa::Parameters& p = ml_dsa::parameters(*find_set(name));
    const int top = (ml_dsa::q - 1) / (2 * p.gamma2) - 1;
    EXPECT_EQ(ml_dsa::decompose(p, p.gamma2).r1, 0);
    EXPECT_EQ(ml_dsa::decompose(p, p.gamma2 + 1).r0, 1 - p.gamma2);
    EXPECT_EQ(ml_dsa::decompose(p, ml_dsa::q - p.gamma2 - 1).r1, top);
    EXPECT_EQ(ml_dsa::decompose(p, ml_dsa::q - p.gamma2).r0, -p.gamma2);
    EXPECT_EQ(ml_dsa::use_hint(p, 1, 0), top);
    EXPECT_EQ(ml_dsa::use_hint(p, 1, ml_dsa::q - p.gamma2 - 1), 0);
  }
}

TEST(Reference, ChecksKeys) {
  const ParameterSet& kem = *find_set("ML-KEM-512");
  auto [ek, dk] = keygen(kem, Bytes(64, 1)).value();
  EXPECT_TRUE(check_pk(kem, ek) && check_pairwise(kem, dk));
  EXPECT_EQ(public_key(kem, dk), ek);
  ek[0] = 0x01, ek[1] = 0x0d;  // q
  EXPECT_FALSE(encaps(kem, ek, Bytes(32)));
  dk[0] ^= 1;  // in ŝ, which the hash does not cover
  EXPECT_TRUE(check_sk(kem, dk));
  EXPECT_FALSE(check_pairwise(kem, dk));
  dk[dk.size() - 33] ^= 1;
  EXPECT_FALSE(decaps(kem, dk, Bytes(kem.output_size)));

  for (const auto* name : {"ML-DSA-44", "SLH-DSA-SHA2-128f"}) {
    const ParameterSet& set = *find_set(name);
    auto [pk, sk] = keygen(set, Bytes(set.seed_size, 1)).value();
    EXPECT_TRUE(check_sk(set, sk));
    EXPECT_EQ(public_key(set, sk), pk);
    sk.back() ^= 1;
    EXPECT_FALSE(check_sk(set, sk));
  }
}

TEST(Reference, RefusesBadInputWithoutThrowing) {
  const Bytes junk(7);
  for (const ParameterSet& set : parameter_sets()) {
    const Bytes pk(set.pk_size), sk(set.sk_size), output(set.output_size);
    EXPECT_FALSE(keygen(set, junk) || check_pk(set, junk) || check_pairwise(set, junk) || public_key(set, junk));
    EXPECT_FALSE(encaps(set, pk, junk) || decaps(set, junk, output) || rejection_secret(set, junk, output));
    // Where a private key is only a seed, zeros are as good as any other.
    EXPECT_EQ(decaps(set, sk, output).has_value(), set.is_kem() && !set.family->traits.defines_sk_check) << set.name;
    EXPECT_FALSE(sign(set, sk, {}, junk) || sign(set, sk, {.interface = Interface::mu, .mu = junk}));
    EXPECT_FALSE(verify(set, pk, {}, output) || verify(set, pk, {}, junk));
  }
  EXPECT_TRUE(m_prime({.ctx = Bytes(255)}));
  EXPECT_FALSE(m_prime({.ctx = Bytes(256)}));
  EXPECT_FALSE(m_prime({.interface = Interface::prehash}));
}

}  // namespace
}  // namespace pqtrial::reference
