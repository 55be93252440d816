#include "model/family.hpp"

#include <gtest/gtest.h>

namespace pqtrial {
namespace {

TEST(Parameters, DerivedSizesMatchTheStandardsTables) {
  const struct {
    const char* name;
    std::size_t pk, sk, output;
  } rows[] = {{"ML-KEM-512", 800, 1632, 768},       {"ML-KEM-1024", 1568, 3168, 1568},
              {"ML-DSA-44", 1312, 2560, 2420},      {"ML-DSA-65", 1952, 4032, 3309},
              {"ML-DSA-87", 2592, 4896, 4627},      {"SLH-DSA-SHA2-128s", 32, 64, 7856},
              {"SLH-DSA-SHA2-192f", 48, 96, 35664}, {"SLH-DSA-SHAKE-256f", 64, 128, 49856}};
  for (const auto& row : rows) {
    const ParameterSet* set = find_set(row.name);
    ASSERT_NE(set, nullptr);
    EXPECT_EQ(set->pk_size, row.pk) << row.name;
    EXPECT_EQ(set->sk_size, row.sk) << row.name;
    EXPECT_EQ(set->output_size, row.output) << row.name;
  }
}

TEST(Parameters, PrehashHasItsIdentifierAndStrength) {
  EXPECT_EQ(to_hex(find_prehash("SHA2-512")->der_oid()), "0609608648016503040203");
  EXPECT_EQ(to_hex(find_prehash("SHAKE-128")->der_oid()), "060960864801650304020b");
  EXPECT_FALSE(find_set("ML-DSA-44")->is_stronger_than(*find_prehash("SHA2-256")));
  EXPECT_TRUE(find_set("ML-DSA-65")->is_stronger_than(*find_prehash("SHA2-256")));
}

}  // namespace
}  // namespace pqtrial
