// SLH-DSA: FIPS 205, and RFC 9909 for its keys.
#pragma once

#include "families/slh_dsa/reference/slh_dsa.hpp"
#include "findings/deviations.hpp"
#include "formats/keys/key.hpp"
#include "formats/vectors/vector.hpp"
#include "suites/edge/generators.hpp"

namespace pqtrial::slh_dsa {

using namespace edge;
namespace slh = reference::slh_dsa;

[[nodiscard]] Family family();
[[nodiscard]] inline bool is_family(const Family& family) { return family.reference == &slh::kFunctions; }

extern const KnownDeviations kDeviations;
extern const VectorCodec kVectors;

}  // namespace pqtrial::slh_dsa
