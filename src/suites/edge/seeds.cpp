// Key generation from many seeds, and from the rare ones that meet a corner of a sampler.
#include "suites/edge/generators.hpp"

namespace pqtrial::edge {
namespace {

// Each operation expands the matrix again, often in code of its own.
void use_key(CaseBuilder& builder, const Label& label, const Keys& keys) {
  const Ordinary& o = builder.ordinary;
  if (builder.set.is_kem()) return round_trip(builder, label, keys, o.m);
  const Value sig = reference_signature(builder.set, keys, o.text.message);
  builder.signs(label, keys, o.text, sig);
  builder.accepts(label, {keys.pk, o.text, sig});
}

void seed_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Rule& rule = rules::kKeygen;
  for (const std::uint8_t fill : {0x00, 0xff}) {
    if (!builder.affords(Op::keygen, 2)) return;
    builder.generates({rule, fmt::format("all-{:02x}", fill)},
                      Keys::from_seed(set, literal(Bytes(set.seed_size, fill))));
  }
  // Enough for the corners that one key in ten meets: a zero in t̂ or ŝ, or a tie in Power2Round.
  for (std::size_t i = 0; i < (set.is_slow() ? 4 : builder.count(8, 200, 2000)) && builder.affords(Op::keygen); ++i) {
    const std::string name = std::to_string(i);
    builder.generates({rule, name, quick_if(i < 8)}, Keys::from_seed(set, builder.random(name, set.seed_size)));
  }
}

const Generators kSeeds{{20, "seeds", every_family, seed_cases, 1000}};

}  // namespace

Bytes counted_seed(const ParameterSet& set, std::uint64_t counter) {
  return hash_of(Hash::shake256, set.seed_size, {as_bytes(std::to_string(counter))});
}

void rare_seed_cases(CaseBuilder& builder, const Counters& counters,
                     CornerHits (*hits_of)(const ParameterSet&, ByteView seed)) {
  for (const auto& [some, depth] : {std::pair{&counters.kinds, Depth::quick}, {&counters.positions, Depth::standard}}) {
    if (!builder.wants(depth)) return;
    for (const std::uint32_t counter : *some) {
      const Bytes seed = counted_seed(builder.set, counter);
      const Label label{*hits_of(builder.set, seed).at(0).rule, std::to_string(counter), depth};
      const Keys keys = Keys::from_seed(builder.set, literal(seed));
      builder.generates(label, keys);
      use_key(builder, label, keys);
    }
  }
}

}  // namespace pqtrial::edge
