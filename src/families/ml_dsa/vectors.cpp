// What ACVP's and Wycheproof's files call ML-DSA's values, and the rules of their vectors.
#include "families/ml_dsa/family.hpp"

#include "findings/departure.hpp"

namespace pqtrial::ml_dsa {
namespace {

// In the order of Interface.
constexpr std::array<Rule, 4> kSignVectors{{
    {"kat-sign-pure", "FIPS 204, Algorithm 2", "ML-DSA signing vectors"},
    {"kat-sign-prehash", "FIPS 204, Algorithm 4", "HashML-DSA signing vectors"},
    {"kat-sign-internal", "FIPS 204, Algorithm 7", "ML-DSA signing vectors for the internal interface"},
    {"kat-sign-mu", "FIPS 204, Algorithm 7", "ML-DSA signing vectors with an external mu"},
}};
constexpr std::array<Rule, 4> kVerifyVectors{{
    {"kat-verify-pure", "FIPS 204, Algorithm 3", "ML-DSA verification vectors"},
    {"kat-verify-prehash", "FIPS 204, Algorithm 5", "HashML-DSA verification vectors"},
    {"kat-verify-internal", "FIPS 204, Algorithm 8", "ML-DSA verification vectors for the internal interface"},
    {"kat-verify-mu", "FIPS 204, Algorithm 8", "ML-DSA verification vectors with an external mu"},
}};

Rule vector_rule(const pqtrial::Vector& v) {
  if (v.task == Task::keygen) return {"kat-dsa-keygen", "FIPS 204, Algorithm 6", "ML-DSA key generation vectors"};
  if (v.validity != Validity::invalid)
    return (v.task == Task::sign ? kSignVectors : kVerifyVectors).at(static_cast<std::size_t>(v.interface));
  return v.task == Task::sign
             ? Rule{"kat-sign-invalid", "FIPS 204, Algorithm 2", "invalid ML-DSA signing vectors"}
             : Rule{"kat-forged", "FIPS 204, Algorithms 3 and 8", "the vectors' invalid ML-DSA signatures"};
}

std::vector<WycheproofSchema> wycheproof_schemas() {
  using enum Field;
  using enum WycheproofSchema::Where;

  const auto signing = [](WycheproofSchema::Column key) -> std::vector<WycheproofSchema::Column> {
    return {key,
            {"publicKey", pk, group_optional},
            {"msg", msg, test_optional},
            {"ctx", ctx, test_optional},
            {"rnd", rnd, test_optional},
            {"mu", mu, test_optional},
            {"sig", sig}};
  };
  // clang-format off
  return {{"mldsa_sign_seed_schema.json", "MlDsaSign", "sign-seed", "sign_seed", Task::sign,
           signing({"privateSeed", seed, group})},
          {"mldsa_sign_noseed_schema.json", "MlDsaSign", "sign", "sign_noseed", Task::sign,
           signing({"privateKey", sk, group})},
          {"mldsa_verify_schema.json", "MlDsaVerify", "verify", "verify", Task::verify,
           {{"publicKey", pk, group}, {"msg", msg}, {"ctx", ctx, test_optional}, {"sig", sig}}}};
  // clang-format on
}

std::optional<Departure> departure(const pqtrial::Vector& v) {
  // With a c̃ of 32 bytes, the draft signs as the standard does.
  const bool is_older = v.task != Task::keygen && dsa::parameters(*v.set).lambda == 128;
  return departure_of(v, is_older ? "round-3 Dilithium" : "draft FIPS 204");
}

}  // namespace

const VectorCodec kVectors{"FIPS204",
                           {{Field::seed, "seed"},
                            {Field::pk, "pk"},
                            {Field::sk, "sk"},
                            {Field::msg, "message"},
                            {Field::ctx, "context"},
                            {Field::rnd, "rnd"},
                            {Field::mu, "mu"},
                            {Field::sig, "signature"}},
                           {},
                           wycheproof_schemas(),
                           vector_rule,
                           departure};

}  // namespace pqtrial::ml_dsa
