// What ACVP's files call SLH-DSA's values, and the rules of their vectors.
#include "families/slh_dsa/family.hpp"

#include "findings/departure.hpp"

namespace pqtrial::slh_dsa {
namespace {

// In the order of Interface.
constexpr std::array<Rule, 3> kSignVectors{{
    {"kat-slh-sign-pure", "FIPS 205, Algorithm 22", "SLH-DSA signing vectors"},
    {"kat-slh-sign-prehash", "FIPS 205, Algorithm 23", "HashSLH-DSA signing vectors"},
    {"kat-slh-sign-internal", "FIPS 205, Algorithm 19", "SLH-DSA signing vectors for the internal interface"},
}};
constexpr std::array<Rule, 3> kVerifyVectors{{
    {"kat-slh-verify-pure", "FIPS 205, Algorithm 24", "SLH-DSA verification vectors"},
    {"kat-slh-verify-prehash", "FIPS 205, Algorithm 25", "HashSLH-DSA verification vectors"},
    {"kat-slh-verify-internal", "FIPS 205, Algorithm 20", "SLH-DSA verification vectors for the internal interface"},
}};

Rule vector_rule(const Vector& v) {
  if (v.task == Task::keygen) return {"kat-slh-keygen", "FIPS 205, Algorithm 18", "SLH-DSA key generation vectors"};
  if (v.validity == Validity::invalid)
    return {"kat-slh-forged", "FIPS 205, Algorithm 20", "the vectors' invalid SLH-DSA signatures"};
  return (v.task == Task::sign ? kSignVectors : kVerifyVectors).at(static_cast<std::size_t>(v.interface));
}

std::optional<Departure> departure(const Vector& v) { return departure_of(v, "SPHINCS+ 3.1"); }

}  // namespace

const VectorCodec kVectors{"FIPS205",
                           {{Field::pk, "pk"},
                            {Field::sk, "sk"},
                            {Field::msg, "message"},
                            {Field::ctx, "context"},
                            {Field::rnd, "additionalRandomness"},
                            {Field::sig, "signature"}},
                           {"skSeed", "skPrf", "pkSeed"},
                           {},
                           vector_rule,
                           departure};

}  // namespace pqtrial::slh_dsa
