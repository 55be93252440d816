// What SampleNTT meets while a key is generated. Its stream is read again here, apart from the reference.
#include "families/ml_kem/family.hpp"

namespace pqtrial::ml_kem {
namespace {

using reference::byte;
using reference::Xof;

const Rule kSampleNtt = declare(
    is_family, "sample-ntt", "FIPS 203, Algorithm 7", "ML-KEM keys whose matrix meets a corner of rejection sampling",
    {.shapes_public_key = true, .likely_cause = "SampleNTT's comparison with q, or how it asks SHAKE128 for more"});

// FIPS 203, Algorithm 7. Three blocks of SHAKE128 hold 336 candidates, and most libraries squeeze that many at once.
void sample_ntt_hits(CornerHits& hits, ByteView rho, int i, int j) {
  const auto note = [&](std::string name) { hits.push_back({&kSampleNtt, std::move(name)}); };
  Xof xof(Hash::shake128, 3 * 168, {rho, byte(j), byte(i)});
  int candidates = 0;
  int run = 0;
  for (int accepted = 0; accepted < 256;) {
    const ByteView C = xof.squeeze(3);
    for (const int d : {C[0] + 256 * (C[1] % 16), C[1] / 16 + 16 * C[2]}) {
      if (accepted == 256) break;
      if (d == kem::q || d == kem::q - 1) {
        const std::string_view value = d == kem::q ? "q" : "q-1";
        note(fmt::format("{}-in-lane-{}", value, candidates % 16));
        if (accepted == 255) note(fmt::format("{}-last", value));
        if (candidates >= 336) note(fmt::format("{}-past-three-blocks", value));
      }
      run = d < kem::q ? 0 : run + 1;
      accepted += d < kem::q ? 1 : 0;
      ++candidates;
      if (run >= 8 && candidates % 8 == 0) note("8-aligned-rejections");
      if (run == 10) note("run-of-10-rejections");
    }
  }
  if (candidates > 336) note(fmt::format("fourth-block-for-{}-{}", i, j));
  if (candidates >= 335 && candidates <= 338) note(fmt::format("{}-candidates", candidates));
  for (const int bytes : {528, 540, 546, 552}) {
    if (3 * candidates > 2 * bytes) note(fmt::format("over-{}-bytes", bytes));
  }
}

const Generators kSeedCases{{21, "seeds", is_family, [](CaseBuilder& builder) {
                               rare_seed_cases(builder, rare_seeds(builder.set), keygen_hits);
                             }}};

}  // namespace

CornerHits keygen_hits(const ParameterSet& set, ByteView seed) {
  CornerHits hits;
  const int k = kem::parameters(set).k;
  const Bytes rho = kem::G(seed.first(32), byte(k)).first;
  for (int entry = 0; entry < k * k; ++entry) sample_ntt_hits(hits, rho, entry / k, entry % k);
  return hits;
}

// The unit tests prove that each counter still has its hits.
const Counters& rare_seeds(const ParameterSet& set) {
  static const Counters kSeeds[] = {
      {{3, 4, 43, 118, 211, 1329, 1659, 2112, 5154, 10187, 10670, 24622, 5070920},
       {5,  10, 11, 12, 19, 20,  21,  22,  31,  40,  41,  46,  47,  49, 54,
        58, 59, 67, 78, 79, 113, 136, 137, 139, 153, 166, 179, 187, 267}},
      {{0, 9, 12, 18, 41, 82, 140, 302, 525, 620, 971, 1484, 10470, 48512, 2263577},
       {2,  3,  5,  6,  10, 14, 15, 19, 20,  21,  24,  26,  27,  31, 32,
        35, 39, 42, 43, 53, 67, 70, 89, 101, 122, 169, 180, 217, 223}},
      {{0, 1, 12, 43, 44, 94, 301, 544, 958, 2057, 4628, 13774, 129881, 510377},
       {2,  4,  5,  6,   7,   8,   15,  16,  21,  22,  24,  27,  28, 35,
        42, 46, 60, 119, 128, 147, 152, 168, 171, 193, 210, 267, 281}},
  };
  return kSeeds[set.index];
}

}  // namespace pqtrial::ml_kem
