#include "families/ml_dsa/edge/forger.hpp"

#include <algorithm>
#include <stdexcept>

namespace pqtrial::ml_dsa {
namespace {

using reference::each;

// Coefficient j of X^n·a.
std::int32_t rotated(const Poly& a, int n, int j) { return j >= n ? a[j - n] : -a[256 + j - n]; }

// One coefficient of c·v, over the integers.
std::int32_t product_at(const Poly& c, const Vector& v, Place place) {
  std::int32_t sum = 0;
  for (int n = 0; n < 256; ++n) sum += c[n] * rotated(v[place.poly], n, place.index);
  return sum;
}

bool vanishes(const Poly& c, const Vector& v, const std::vector<Place>& places) {
  return std::ranges::all_of(places, [&](Place place) { return product_at(c, v, place) == 0; });
}

std::int32_t inner_bound(const dsa::Parameters& p) { return p.gamma1 - 2 * p.beta() - 2; }

}  // namespace

Forger::Forger(const ParameterSet& set, const dsa::PublicKey& key, Vector s1)
    : p_(dsa::parameters(set)),
      pk_(dsa::pk_encode(key)),
      tr_(dsa::public_key_hash(pk_)),
      A_hat_(dsa::expand_a(p_, key.rho)),
      s1_(std::move(s1)),
      s1_hat_(each(s1_, dsa::ntt)),
      noise_(dsa::centred(dsa::w_approx(A_hat_, key.t1, Poly{1}, s1_))),
      noise_hat_(each(noise_, dsa::ntt)) {}

Forger Forger::honest(const ParameterSet& set, ByteView seed) {
  const auto [pk, sk] = dsa::keygen_internal(dsa::parameters(set), seed);
  return {set, dsa::pk_decode(dsa::parameters(set), pk), dsa::sk_decode(dsa::parameters(set), sk).s1};
}

Forger Forger::low_noise(const ParameterSet& set, ByteView seed, std::optional<int> zero_noise) {
  Vector t1(dsa::parameters(set).k);
  for (int i = 0; i < dsa::parameters(set).k; ++i) {
    if (i == zero_noise) continue;
    t1[i] = reference::map(reference::unpack(dsa::H({seed, reference::byte(i)}, 32), 1),
                           [](std::int32_t bit) { return 1023 * bit; });
  }
  return from_t1(set, seed, std::move(t1));
}

Forger Forger::from_t1(const ParameterSet& set, ByteView rho, Vector t1) {
  return {set, {to_bytes(rho), std::move(t1)}, Vector(dsa::parameters(set).l)};
}

Vector Forger::mask(ByteView seed) const {
  const std::int32_t bound = inner_bound(p_);
  return each(dsa::expand_mask(p_, seed, 0), [bound](const Poly& a) {
    return reference::map(a, [bound](std::int32_t x) { return std::abs(x) > bound ? x / 2 : x; });
  });
}

Blueprint Forger::blueprint(Vector y) const {
  Vector w = each(dsa::matrix_vector_ntt(A_hat_, each(y, dsa::ntt)), dsa::inverse_ntt);
  Vector w1 = dsa::high_bits(p_, w);
  return {.y = std::move(y), .w = std::move(w), .w1 = std::move(w1)};
}

// Any one coefficient of y can be solved for; about one solution in 32 is short enough.
Blueprint Forger::aim(ByteView seed, Place place, std::int32_t r, int hint) const {
  Blueprint aimed = blueprint(mask(seed));
  const std::int64_t gap = r - place.in(aimed.w);
  for (int s = 0; s < p_.l; ++s) {
    const Poly a = dsa::inverse_ntt(A_hat_[place.poly][s]);
    for (int n = 0; n < 256; ++n) {
      const std::int32_t factor = dsa::mod_q(rotated(a, n, place.index));
      const std::int32_t lifted = dsa::mod_q(aimed.y[s][n] + gap * reference::inverse_mod(factor, dsa::q));
      const std::int32_t solution = lifted > dsa::q / 2 ? lifted - dsa::q : lifted;
      if (factor == 0 || std::abs(solution) > inner_bound(p_)) continue;
      aimed.y[s][n] = solution;
      aimed = blueprint(std::move(aimed.y));
      place.in(aimed.w1) = dsa::use_hint(p_, hint, r);
      aimed.exact_w = {place};
      return aimed;
    }
  }
  throw std::logic_error("no mask reaches the chosen value");
}

void Forger::force_hint(Blueprint& blueprint, Place place) const {
  place.in(blueprint.w1) = dsa::use_hint(p_, 1, place.in(blueprint.w));
}

std::optional<Vector> Forger::hints_for(const Blueprint& blueprint, const Vector& seen) const {
  const Vector high = dsa::high_bits(p_, seen);
  Vector h(p_.k);
  for (int i = 0; i < p_.k; ++i) {
    for (int j = 0; j < 256; ++j) {
      if (high[i][j] == blueprint.w1[i][j]) continue;
      if (dsa::use_hint(p_, 1, seen[i][j]) != blueprint.w1[i][j]) return std::nullopt;
      // A hint on a zero low part is a corner of its own, which must not turn up in other cases by chance.
      const bool corner = dsa::decompose(p_, seen[i][j]).r0 == 0;
      if (corner && std::ranges::count(blueprint.exact_w, Place{i, j}) == 0) return std::nullopt;
      h[i][j] = 1;
    }
  }
  const int ones = dsa::count_ones(h);
  if (blueprint.hints ? ones != *blueprint.hints : ones > p_.omega) return std::nullopt;
  return h;
}

Forgery Forger::forge(const Blueprint& blueprint) const {
  constexpr std::uint64_t kMostTries = 4'000'000;
  const Bytes w1 = dsa::w1_encode(p_, blueprint.w1);
  const Interface interface = blueprint.prehash != nullptr ? Interface::prehash : Interface::pure;
  for (std::uint64_t counter = blueprint.first_message; counter < blueprint.first_message + kMostTries; ++counter) {
    const Bytes msg = to_bytes(as_bytes(std::to_string(counter)));
    const auto framed = reference::m_prime({.interface = interface, .msg = msg, .prehash = blueprint.prehash});
    Bytes c_tilde = dsa::H({dsa::message_representative(tr_, *framed), w1}, p_.lambda / 4);
    if (blueprint.alter_c_tilde && !blueprint.alter_c_tilde(c_tilde)) continue;
    const Poly c = dsa::sample_in_ball(p_, c_tilde);
    if (!vanishes(c, s1_, blueprint.exact_z) || !vanishes(c, noise_, blueprint.exact_w)) continue;
    const Poly c_hat = dsa::ntt(c);
    auto h = hints_for(blueprint, dsa::add(blueprint.w, dsa::times(c_hat, noise_hat_)));
    if (!h) continue;
    Vector z = dsa::centred(dsa::add(blueprint.y, dsa::times(c_hat, s1_hat_)));
    return {counter, msg, {std::move(c_tilde), std::move(z), std::move(*h)}};
  }
  throw std::logic_error("no message completes the draft");
}

}  // namespace pqtrial::ml_dsa
