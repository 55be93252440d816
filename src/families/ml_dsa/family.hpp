// ML-DSA: FIPS 204, and RFC 9881 for its keys.
#pragma once

#include "families/ml_dsa/reference/ml_dsa.hpp"
#include "findings/deviations.hpp"
#include "formats/keys/key.hpp"
#include "formats/vectors/vector.hpp"
#include "suites/edge/generators.hpp"

namespace pqtrial::ml_dsa {

using namespace edge;
namespace dsa = reference::ml_dsa;

[[nodiscard]] Family family();
[[nodiscard]] inline bool is_family(const Family& family) { return family.reference == &dsa::kFunctions; }

extern const KnownDeviations kDeviations;
extern const VectorCodec kVectors;

// FIPS 204 takes a private key on trust (section 7.2), so a library that goes ahead with a bad one breaks no clause.
inline constexpr std::string_view kNoKeyCheck = "pqtrial's advice: FIPS 204 has no private-key check";

}  // namespace pqtrial::ml_dsa
