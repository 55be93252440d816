// Corners that only a rare seed or message reaches. `tools/find_rare_seeds.cpp` searches for them; `kept.cpp` holds
// what it found, as counters.
#pragma once

#include <string>

#include "suites/edge/dsa_forger.hpp"

namespace pqtrial::edge {

// The step of a standard whose corner is met.
enum class Corner {
  sample_ntt,
  rej_ntt_poly,
  rej_bounded_poly,
  t_reduction,
  z_bound,
  r0_bound,
  ct0_bound,
  hint_count,
  make_hint,
  w_reduction,
  long_loop,
};

struct CornerHit {
  Corner corner;
  std::string name;  // fit for a case's id; a position follows "-in-", "-at-" or "-for-"
};
using CornerHits = std::vector<CornerHit>;

// The key-generation seed that a counter stands for.
[[nodiscard]] Bytes counted_seed(const ParameterSet& set, std::uint64_t counter);
[[nodiscard]] CornerHits keygen_hits(const ParameterSet& set, ByteView seed);

// Deterministic pure signing, under the empty context, of a counter in decimal.
struct TracedSigning {
  Bytes msg, sig;
  CornerHits hits;
};
[[nodiscard]] TracedSigning trace_signing(const DsaParameters& p, const dsa::Signer& signer, std::uint64_t counter);

// Inputs of UseHint that are worth the long search under a key from key generation.
struct HintTarget {
  Place place;
  std::int32_t r;
  int hint;
};
[[nodiscard]] std::vector<HintTarget> honest_targets(const DsaParameters& p);
[[nodiscard]] Forgery forge_honest_target(const ParameterSet& set, const DsaForger& forger, const HintTarget& target,
                                          std::uint64_t first_message);

struct Counters {
  std::vector<std::uint32_t> kinds;      // each is the first to have some trait
  std::vector<std::uint32_t> positions;  // each has a known trait in a new place
};

struct RareSeeds {
  std::string_view set;
  Counters keygen;
  // ML-DSA only.
  std::uint32_t key = 0;               // the seed that signs and verifies all of the following
  std::vector<std::uint32_t> targets;  // one message for each of honest_aims
  Counters signing;
};
[[nodiscard]] const RareSeeds& rare_seeds(const ParameterSet& set);

}  // namespace pqtrial::edge
