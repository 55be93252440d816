// The corners of ML-DSA that only a rare seed or message reaches.
#pragma once

#include "families/ml_dsa/edge/forger.hpp"

namespace pqtrial::ml_dsa {

// Whether verification, of the signature that the step took or made, meets either end of a range of Decompose.
[[nodiscard]] Detection low_part_at_boundary(const StepValues& q);
template <Op op>
Detection meets_boundary(const StepValues& q) {
  return q.call.op == op ? low_part_at_boundary(q) : std::nullopt;
}

inline constexpr std::string_view kSigning = "FIPS 204, Algorithm 7";
inline constexpr Rule kSigningZ{"signing-z-bound", kSigning, "ML-DSA signing when z is at its bound"};
inline constexpr Rule kSigningR0{"signing-r0-bound", kSigning, "ML-DSA signing when r0 is at its bound"};
inline constexpr Rule kSigningCt0{"signing-ct0-bound", kSigning, "ML-DSA signing when c·t0 is at its bound"};
inline constexpr Rule kHintCount{"signing-hint-count", kSigning, "ML-DSA signing when there are ω hints, or one more"};
inline const Rule kMakeHint =
    declare(is_family, "make-hint", "FIPS 204, Algorithms 36 and 39", "ML-DSA signing when MakeHint meets a boundary",
            {.kind = Rule::Kind::chance_input, .detect = meets_boundary<Op::sign>});
inline constexpr Rule kSigningW{"signing-w-reduction", kSigning,
                                "ML-DSA signing when a coefficient of w is 0 or q − 1"};
inline constexpr Rule kLongLoop{"signing-long-loop", "FIPS 204, Algorithms 7 and 34",
                                "ML-DSA signing that needs many attempts"};

[[nodiscard]] CornerHits keygen_hits(const ParameterSet& set, ByteView seed);

// Deterministic pure signing, under the empty context, of a counter in decimal.
struct TracedSigning {
  Bytes msg, sig;
  CornerHits hits;
};
[[nodiscard]] TracedSigning trace_signing(const dsa::Parameters& p, const dsa::Signer& signer, std::uint64_t counter);

// Inputs of UseHint that are worth the long search under a key from key generation.
struct HintTarget {
  Place place;
  std::int32_t r;
  int hint;
};
[[nodiscard]] std::vector<HintTarget> honest_targets(const dsa::Parameters& p);
[[nodiscard]] Forgery forge_honest_target(const ParameterSet& set, const Forger& forger, const HintTarget& target,
                                          std::uint64_t first_message);

struct RareSeeds {
  Counters keygen;
  std::uint32_t key = 0;               // the seed that signs and verifies all of the following
  std::vector<std::uint32_t> targets;  // one message for each of honest_targets
  Counters signing;
};
[[nodiscard]] const RareSeeds& rare_seeds(const ParameterSet& set);

}  // namespace pqtrial::ml_dsa
