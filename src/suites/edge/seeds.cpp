// Key generation from many seeds, and from the rare ones that meet a corner of a sampler.
#include "suites/edge/corners.hpp"
#include "suites/edge/topics.hpp"

namespace pqtrial::edge {
namespace {

Rule seed_rule_of(Corner corner) {
  switch (corner) {
    case Corner::sample_ntt:
      return {"sample-ntt", "FIPS 203, Algorithm 7", "ML-KEM keys whose matrix meets a corner of rejection sampling"};
    case Corner::rej_ntt_poly:
      return {"rej-ntt-poly", "FIPS 204, Algorithms 14 and 30",
              "ML-DSA keys whose matrix meets a corner of rejection sampling"};
    case Corner::rej_bounded_poly:
      return {"rej-bounded-poly", "FIPS 204, Algorithm 31", "ML-DSA seeds whose secrets need unusually many bytes"};
    default:
      return {"t-reduction", "FIPS 204, Algorithms 6 and 35", "ML-DSA seeds for which t is next to 0 mod q"};
  }
}

// Each operation expands the matrix again, often in code of its own.
void use_key(CaseBuilder& builder, const Label& label, const Keys& keys) {
  const Ordinary& o = builder.ordinary;
  if (builder.set.is_kem()) return round_trip(builder, label, keys, o.m);
  const Value sig = reference_signature(builder.set, keys, o.text.message);
  builder.signs(label, keys, o.text, sig);
  builder.accepts(label, {keys.pk, o.text, sig});
}

void rare_seed_cases(CaseBuilder& builder, const std::vector<std::uint32_t>& counters, Depth depth) {
  if (!builder.wants(depth)) return;
  for (const std::uint32_t counter : counters) {
    const Bytes seed = counted_seed(builder.set, counter);
    const CornerHit hit = keygen_hits(builder.set, seed).at(0);
    const Label label{seed_rule_of(hit.corner), std::to_string(counter), depth};
    const Keys keys = Keys::from_seed(builder.set, literal(seed));
    builder.generates(label, keys);
    use_key(builder, label, keys);
  }
}

}  // namespace

void seed_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const bool is_lattice = set.family != Family::slh_dsa;
  const Rule rule = keygen_rule(set);
  for (const std::uint8_t fill : {0x00, 0xff}) {
    if (!builder.affords(Op::keygen, 2)) return;
    builder.generates({rule, fmt::format("all-{:02x}", fill)},
                      Keys::from_seed(set, literal(Bytes(set.seed_size, fill))));
  }
  // Enough for the corners that one key in ten meets: a zero in t̂ or ŝ, or a tie in Power2Round.
  for (std::size_t i = 0; i < (is_lattice ? builder.count(8, 200, 2000) : 4) && builder.affords(Op::keygen); ++i) {
    const std::string name = std::to_string(i);
    builder.generates({rule, name, quick_if(i < 8)}, Keys::from_seed(set, builder.random(name, set.seed_size)));
  }
  if (!is_lattice) return;
  rare_seed_cases(builder, rare_seeds(set).keygen.kinds, Depth::quick);
  rare_seed_cases(builder, rare_seeds(set).keygen.positions, Depth::standard);
}

}  // namespace pqtrial::edge
