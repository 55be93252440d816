// ACVP's words for fields, tasks and revisions.
#include <algorithm>

#include "formats/acvp/acvp.hpp"

namespace pqtrial::acvp {
namespace {

struct Spelling {
  Field field;
  std::string_view kem, dsa, slh;
};

constexpr std::array<Spelling, 11> kSpellings{{
    {Field::seed, "seed", "seed", ""},
    {Field::pk, "ek", "pk", "pk"},
    {Field::sk, "dk", "sk", "sk"},
    {Field::m, "m", "", ""},
    {Field::ct, "c", "", ""},
    {Field::ss, "k", "", ""},
    {Field::msg, "", "message", "message"},
    {Field::ctx, "", "context", "context"},
    {Field::rnd, "", "rnd", "additionalRandomness"},
    {Field::mu, "", "mu", ""},
    {Field::sig, "", "signature", "signature"},
}};

// In the order of Task.
constexpr auto kModes = spelled("keyGen", "encapDecap", "encapDecap", "encapDecap", "encapDecap", "sigGen", "sigVer");
constexpr auto kFunctions =
    spelled("", "encapsulation", "decapsulation", "encapsulationKeyCheck", "decapsulationKeyCheck", "", "");

}  // namespace

std::string_view field_name(Family family, Field field) {
  const Spelling& spelling = *std::ranges::find(kSpellings, field, &Spelling::field);
  return family == Family::ml_kem ? spelling.kem : family == Family::ml_dsa ? spelling.dsa : spelling.slh;
}

std::string_view mode_of(Task task) { return kModes.at(static_cast<std::size_t>(task)); }

std::string_view function_of(Task task) { return kFunctions.at(static_cast<std::size_t>(task)); }

std::string revision_of(Family family, bool with_seed_keys) {
  const std::string standard = family == Family::ml_kem ? "FIPS203" : family == Family::ml_dsa ? "FIPS204" : "FIPS205";
  return with_seed_keys ? standard + "-tr1" : standard;
}

}  // namespace pqtrial::acvp
