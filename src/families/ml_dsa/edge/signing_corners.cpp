// What ML-DSA's signing loop meets on its way to a signature (FIPS 204, Algorithm 7).
#include <fmt/core.h>

#include <algorithm>

#include "families/ml_dsa/edge/corners.hpp"

namespace pqtrial::ml_dsa {
namespace {

std::vector<Place> places_from(const Vector& v, std::int32_t magnitude) {
  std::vector<Place> places;
  for (int i = 0; i < static_cast<int>(v.size()); ++i) {
    for (int j = 0; j < 256; ++j)
      if (std::abs(v[i][j]) >= magnitude) places.push_back({i, j});
  }
  return places;
}

void note_place(CornerHits& hits, const Rule* corner, std::string_view what, Place place) {
  hits.push_back({corner, fmt::format("{}-in-polynomial-{}", what, place.poly)});
  hits.push_back({corner, fmt::format("{}-in-lane-{}", what, place.index % 8)});
}

// `v` is z or r0, and one coefficient alone decides the attempt. `wraps` says where Decompose took its special branch.
void bound_hits(CornerHits& hits, const Rule* corner, const Vector& v, std::int32_t bound,
                const std::function<bool(Place)>& wraps) {
  auto places = places_from(v, bound);
  if (places.empty()) places = places_from(v, bound - 1);
  if (places.size() != 1) return;
  const Place place = places[0];
  const std::int32_t value = place.in(v);
  if (std::abs(value) > bound) {
    if (place.index % 255 == 0) hits.push_back({corner, fmt::format("outside-at-{}-{}", place.poly, place.index)});
    return;
  }
  const std::string what = fmt::format("{}-{}", std::abs(value) == bound ? "on" : "inside", value > 0 ? "high" : "low");
  note_place(hits, corner, what, place);
  if (wraps(place)) hits.push_back({corner, what + "-wrapped"});
}

// Many libraries make a hint by comparing r0 + c·t0 with ±γ2, and treat a zero high part apart.
void hint_hits(CornerHits& hits, const dsa::Parameters& p, const dsa::Attempt& a) {
  Vector low = a.r0;
  for (int i = 0; i < p.k; ++i) low[i] = reference::map(a.r0[i], a.ct0[i], std::plus<>());
  for (const Place place : places_from(low, p.gamma2 - 1)) {
    const std::int32_t value = place.in(low);
    const int past = std::abs(value) - p.gamma2;
    if (past > 1 || value == p.gamma2 - 1) continue;
    const std::string what = fmt::format("{}gamma2{}", value < 0 ? "minus-" : "",
                                         past < 0   ? "-inside"
                                         : past > 0 ? "-outside"
                                                    : "");
    hits.push_back({&kMakeHint, fmt::format("{}-in-lane-{}", what, place.index % 8)});
    const std::int32_t high = dsa::decompose(p, place.in(a.w)).r1;
    const std::int32_t top = (dsa::q - 1) / (2 * p.gamma2) - 1;
    if (high == (value < 0 ? 0 : top)) hits.push_back({&kMakeHint, what + "-wrapped"});
  }
}

void accepted_hits(CornerHits& hits, const dsa::Parameters& p, const dsa::Attempt& a) {
  hint_hits(hits, p, a);
  if (dsa::count_ones(a.signature.h) == p.omega) hits.push_back({&kHintCount, "omega"});
  for (const Poly& w : a.w) {
    if (std::ranges::count(w, 0) > 0) hits.push_back({&kSigningW, "0"});
    if (std::ranges::count(w, dsa::q - 1) > 0) hits.push_back({&kSigningW, "q-1"});
  }
}

// An attempt counts only if a single check decides it: a fault in that check then changes the signature.
void attempt_hits(CornerHits& hits, const dsa::Parameters& p, const dsa::Signer& signer, dsa::Attempt a) {
  const std::int32_t z_bound = p.gamma1 - p.beta();
  const std::int32_t r0_bound = p.gamma2 - p.beta();
  const bool z_ok = dsa::infinity_norm(a.signature.z) < z_bound;
  const bool r0_ok = dsa::infinity_norm(a.r0) < r0_bound;
  CornerHits found;
  if (r0_ok) bound_hits(found, &kSigningZ, a.signature.z, z_bound, [](Place) { return false; });
  if (z_ok) {
    bound_hits(found, &kSigningR0, a.r0, r0_bound, [&](Place place) { return place.in(a.w) >= dsa::q - p.gamma2; });
  }
  if (!z_ok || !r0_ok) {
    if (found.empty()) return;
    signer.add_hints(a);
  }
  const int ones = dsa::count_ones(a.signature.h);
  const bool ct0_ok = dsa::infinity_norm(a.ct0) < p.gamma2;
  if (ct0_ok && ones <= p.omega) hits.insert(hits.end(), found.begin(), found.end());
  if (!z_ok || !r0_ok) return;
  if (ct0_ok && ones == p.omega + 1) hits.push_back({&kHintCount, "omega-plus-1"});
  if (!ct0_ok && ones <= p.omega) hits.push_back({&kSigningCt0, "outside"});
  if (a.accepted) accepted_hits(hits, p, a);
}

}  // namespace

TracedSigning trace_signing(const dsa::Parameters& p, const dsa::Signer& signer, std::uint64_t counter) {
  TracedSigning signing{.msg = to_bytes(as_bytes(std::to_string(counter)))};
  const Bytes mu = dsa::message_representative(signer.key().tr, *reference::m_prime({.msg = signing.msg}));
  const Bytes rho = signer.mask_seed(mu, Bytes(32));
  for (int kappa = 0;; kappa += p.l) {
    const dsa::Attempt a = signer.attempt(mu, dsa::expand_mask(p, rho, kappa));
    attempt_hits(signing.hits, p, signer, a);
    if (!a.accepted) continue;
    if (kappa >= 32 * p.l) signing.hits.push_back({&kLongLoop, "over-32-attempts"});
    if (kappa >= 256) signing.hits.push_back({&kLongLoop, "counter-past-255"});
    signing.sig = dsa::sig_encode(p, a.signature);
    return signing;
  }
}

std::vector<HintTarget> honest_targets(const dsa::Parameters& p) {
  const Place first{0, 0};
  const Place last{p.k - 1, 255};
  return {{first, 0, 1}, {last, 2 * p.gamma2, 1}, {first, dsa::q - p.gamma2, 0}, {last, dsa::q - p.gamma2, 1}};
}

Forgery forge_honest_target(const ParameterSet& set, const Forger& forger, const HintTarget& target,
                            std::uint64_t first_message) {
  Blueprint blueprint = forger.aim(as_bytes(set.name), target.place, target.r, target.hint);
  blueprint.first_message = first_message;
  return forger.forge(blueprint);
}

}  // namespace pqtrial::ml_dsa
