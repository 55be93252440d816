// What the rejection samplers meet while a key is generated. Their streams are read again here, apart from the
// reference.
#include <fmt/core.h>

#include "families/ml_dsa/edge/corners.hpp"

namespace pqtrial::ml_dsa {
namespace {

using reference::byte;
using reference::Xof;

const Rule kRejNtt = declare(is_family, "rej-ntt-poly", "FIPS 204, Algorithms 14 and 30",
                             "ML-DSA keys whose matrix meets a corner of rejection sampling",
                             {.shapes_public_key = true, .likely_cause = "the comparison with q in RejNTTPoly"});
constexpr Rule kRejBounded{"rej-bounded-poly", "FIPS 204, Algorithm 31",
                           "ML-DSA seeds whose secrets need unusually many bytes"};
const Rule kTReduction =
    declare(is_family, "t-reduction", "FIPS 204, Algorithms 6 and 35", "ML-DSA seeds for which t is next to 0 mod q",
            {.likely_cause = "no reduction of t before Power2Round"});

// FIPS 204, Algorithm 30.
void rej_ntt_hits(CornerHits& hits, ByteView rho, int r, int s) {
  const auto note = [&](std::string name) { hits.push_back({&kRejNtt, std::move(name)}); };
  Xof xof(Hash::shake128, 5 * 168, {rho, byte(s), byte(r)});
  int rejected = 0;
  int run = 0;
  for (int accepted = 0; accepted < 256;) {
    const ByteView b = xof.squeeze(3);
    const std::int32_t z = (b[2] & 127) << 16 | b[1] << 8 | b[0];
    if (z == dsa::q || z == dsa::q - 1) {
      const std::string_view value = z == dsa::q ? "q" : "q-1";
      note(fmt::format("{}-in-lane-{}", value, (accepted + rejected) % 8));
      if (accepted > 248) note(fmt::format("{}-last", value));
    }
    if (z == 0) note("zero");
    run = z < dsa::q ? 0 : run + 1;
    ++(z < dsa::q ? accepted : rejected);
    if (run == 2) note("run-of-2-rejections");
  }
  if (rejected >= 5) note("5-rejections");
}

// FIPS 204, Algorithm 31. With η = 4 two blocks of SHAKE256 nearly always suffice; with η = 2, one does half the time.
void rej_bounded_hits(CornerHits& hits, const dsa::Parameters& p, ByteView rho, int r) {
  Xof xof(Hash::shake256, 2 * 136, {rho, byte(r), byte(0)});
  const int limit = p.eta == 2 ? 15 : 9;
  int bytes = 0;
  for (int accepted = 0; accepted < 256; ++bytes) {
    const int z = xof.squeeze(1)[0];
    accepted += (z % 16 < limit ? 1 : 0) + (z / 16 < limit ? 1 : 0);
  }
  const int many = p.eta == 2 ? 147 : 272;
  if (bytes < many) return;
  const std::string_view vector = r < p.l ? "s1" : "s2";
  hits.push_back({&kRejBounded, fmt::format("{}{}-bytes-for-{}", bytes > many ? "over-" : "", many, vector)});
}

// FIPS 204, Algorithm 6, lines 5 and 6: t must be reduced after s2 is added, and before it is rounded.
void t_hits(CornerHits& hits, const dsa::Parameters& p, ByteView rho, ByteView rho_prime) {
  const auto [s1, s2] = dsa::expand_s(p, rho_prime);
  const Vector product = dsa::matrix_vector_ntt(dsa::expand_a(p, rho), reference::each(s1, dsa::ntt));
  for (int i = 0; i < p.k; ++i) {
    const Poly a = dsa::inverse_ntt(product[i]);
    for (int j = 0; j < 256; ++j) {
      const std::int32_t t = a[j] + s2[i][j];
      if (t < 0) hits.push_back({&kTReduction, "below-0"});
      if (t == 0) hits.push_back({&kTReduction, "0"});
      if (t == dsa::q - 1) hits.push_back({&kTReduction, "q-1"});
      if (t == dsa::q) hits.push_back({&kTReduction, "q"});
      if (t > dsa::q) hits.push_back({&kTReduction, "above-q"});
    }
  }
}

const Generators kSeedCases{{21, "seeds", is_family, [](CaseBuilder& builder) {
                               rare_seed_cases(builder, rare_seeds(builder.set).keygen, keygen_hits);
                             }}};

}  // namespace

CornerHits keygen_hits(const ParameterSet& set, ByteView seed) {
  CornerHits hits;
  const dsa::Parameters& p = dsa::parameters(set);
  const Bytes seeds = dsa::H({seed, byte(p.k), byte(p.l)}, 96);
  const ByteView rho = ByteView(seeds).first(32);
  const ByteView rho_prime = ByteView(seeds).last(64);
  for (int entry = 0; entry < p.k * p.l; ++entry) rej_ntt_hits(hits, rho, entry / p.l, entry % p.l);
  for (int r = 0; r < p.l + p.k; ++r) rej_bounded_hits(hits, p, rho_prime, r);
  t_hits(hits, p, rho, rho_prime);
  return hits;
}

}  // namespace pqtrial::ml_dsa
