// What ACVP's and Wycheproof's files call ML-KEM's values, and the rules of their vectors.
#include "families/ml_kem/family.hpp"

#include "findings/departure.hpp"

namespace pqtrial::ml_kem {
namespace {

Rule vector_rule(const pqtrial::Vector& v) {
  const bool valid = v.validity != Validity::invalid;
  switch (v.task) {
    case Task::keygen:
      return {"kat-keygen", "FIPS 203, Algorithm 16", "ML-KEM key generation vectors"};
    case Task::encaps:
      return valid ? Rule{"kat-encaps", "FIPS 203, Algorithm 17", "ML-KEM encapsulation vectors"}
                   : Rule{"kat-encaps-invalid", "FIPS 203, section 7.2",
                          "ML-KEM encapsulation vectors with invalid keys"};
    case Task::decaps:
      return valid ? Rule{"kat-decaps", "FIPS 203, Algorithm 18", "ML-KEM decapsulation vectors"}
                   : Rule{"kat-decaps-invalid", "FIPS 203, section 7.3", "invalid ML-KEM decapsulation vectors"};
    case Task::check_pk:
      return valid ? Rule{"kat-ek-valid", "FIPS 203, section 7.2", "the vectors' valid ML-KEM encapsulation keys"}
                   : Rule{"kat-ek-invalid", "FIPS 203, section 7.2", "the vectors' invalid ML-KEM encapsulation keys"};
    default:
      return valid ? Rule{"kat-dk-valid", "FIPS 203, section 7.3", "the vectors' valid ML-KEM decapsulation keys"}
                   : Rule{"kat-dk-invalid", "FIPS 203, section 7.3", "the vectors' invalid ML-KEM decapsulation keys"};
  }
}

// The first coefficient of ek becomes 4095; in dk, H(ek) changes.
pqtrial::Vector with_invalid_key(const pqtrial::Vector& valid) {
  return valid.task == Task::check_pk ? spoilt(valid, Field::pk, Edit::set(0, {0xff, 0x0f}))
                                      : spoilt(valid, Field::sk, Edit::flip(-33, 1));
}

std::vector<WycheproofSchema> wycheproof_schemas() {
  using enum Field;
  using enum WycheproofSchema::Where;

  // clang-format off
  return {{"mlkem_keygen_seed_test_schema.json", "MLKEMKeyGen", "keygen", "keygen_seed", Task::keygen,
           {{"seed", seed}, {"ek", pk}, {"dk", sk}}},
          {"mlkem_encaps_test_schema.json", "MLKEMEncapsTest", "encaps", "encaps", Task::encaps,
           {{"ek", pk}, {"m", m}, {"c", ct}, {"K", ss}}},
          {"mlkem_test_schema.json", "MLKEMTest", "decaps-seed", "", Task::decaps,
           {{"seed", seed}, {"ek", pk, test_optional}, {"c", ct}, {"K", ss}}},
          {"mlkem_semi_expanded_decaps_test_schema.json", "MLKEMDecapsValidationTest", "decaps", "semi_expanded_decaps",
           Task::decaps, {{"dk", sk}, {"ek", pk, test_optional}, {"c", ct}, {"K", ss, test_if_valid}}}};
  // clang-format on
}

// The draft kept Kyber's key generation, and dropped its hashes of m and of the ciphertext.
std::optional<Departure> departure(const pqtrial::Vector& v) {
  return departure_of(v, v.task == Task::keygen ? "draft FIPS 203" : "round-3 Kyber");
}

}  // namespace

const VectorCodec kVectors{
    "FIPS203",
    {{Field::seed, "seed"}, {Field::pk, "ek"}, {Field::sk, "dk"}, {Field::m, "m"}, {Field::ct, "c"}, {Field::ss, "k"}},
    {"d", "z"},
    wycheproof_schemas(),
    vector_rule,
    departure,
    with_invalid_key};

}  // namespace pqtrial::ml_kem
