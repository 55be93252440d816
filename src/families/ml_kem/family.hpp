// ML-KEM: FIPS 203, and RFC 9935 for its keys.
#pragma once

#include "families/ml_kem/reference/ml_kem.hpp"
#include "findings/deviations.hpp"
#include "formats/keys/key.hpp"
#include "formats/vectors/vector.hpp"
#include "suites/edge/generators.hpp"

namespace pqtrial::ml_kem {

using namespace edge;
namespace kem = reference::ml_kem;

[[nodiscard]] Family family();
[[nodiscard]] inline bool is_family(const Family& family) { return family.reference == &kem::kFunctions; }

extern const KnownDeviations kDeviations;
extern const VectorCodec kVectors;

// The seeds that tools/find_rare_seeds.cpp found, and what the samplers meet on any seed.
[[nodiscard]] const Counters& rare_seeds(const ParameterSet& set);
[[nodiscard]] CornerHits keygen_hits(const ParameterSet& set, ByteView seed);

// For any family whose public key starts with an encapsulation key of `k` polynomials.
void coefficients_too_large(CaseBuilder& builder, const Rule& rule, int k);
void largest_coefficients(CaseBuilder& builder, const Rule& rule, int k);
[[nodiscard]] Detection fails_modulus_check(const StepValues& q);

}  // namespace pqtrial::ml_kem
