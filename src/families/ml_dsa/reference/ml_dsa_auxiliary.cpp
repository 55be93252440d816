// FIPS 204, sections 7.3 to 7.6.
#include <algorithm>
#include <numeric>

#include "families/ml_dsa/reference/ml_dsa.hpp"

namespace pqtrial::reference::ml_dsa {
namespace {

constexpr auto kZetas = bit_reversed_powers<8>(1753, q);

std::array<std::uint8_t, 2> two_bytes(int x) { return {byte(x)[0], byte(x >> 8)[0]}; }

// Cheaper forms of mod q: for x in (−q, q), and for a product of values that are not negative.
std::int32_t lift(std::int32_t x) { return x < 0 ? x + q : x; }
std::int32_t multiply(std::uint32_t a, std::uint32_t b) { return static_cast<std::int32_t>(std::uint64_t{a} * b % q); }

// Algorithms 30 and 14.
Poly rej_ntt_poly(ByteView rho, int s, int r) {
  Xof xof(Hash::shake128, 5 * 168, {rho, byte(s), byte(r)});
  Poly a;
  for (std::size_t j = 0; j < 256;) {
    const ByteView b = xof.squeeze(3);
    const std::int32_t z = (b[2] & 127) << 16 | b[1] << 8 | b[0];
    if (z < q) a[j++] = z;
  }
  return a;
}

// Algorithm 15.
std::optional<std::int32_t> coeff_from_half_byte(int eta, int b) {
  if (eta == 2 && b < 15) return 2 - b % 5;
  if (eta == 4 && b < 9) return 4 - b;
  return std::nullopt;
}

// Algorithm 31.
Poly rej_bounded_poly(int eta, ByteView rho, int r) {
  Xof xof(Hash::shake256, 2 * 136, {rho, two_bytes(r)});
  Poly a;
  for (std::size_t j = 0; j < 256;) {
    const int z = xof.squeeze(1)[0];
    const auto z0 = coeff_from_half_byte(eta, z % 16);
    const auto z1 = coeff_from_half_byte(eta, z / 16);
    if (z0) a[j++] = *z0;
    if (z1 && j < 256) a[j++] = *z1;
  }
  return a;
}

// Algorithm 36. γ2 is a constant here so that the division is cheap.
template <std::int32_t gamma2>
Split decompose_by(std::int32_t r) {
  const std::int32_t r1 = (r + gamma2 - 1) / (2 * gamma2);
  const std::int32_t r0 = r - r1 * 2 * gamma2;  // r mod± 2γ2, in (−γ2, γ2]
  if (r - r0 == q - 1) return {0, r0 - 1};
  return {r1, r0};
}

}  // namespace

// Algorithm 29.
Poly sample_in_ball(const Parameters& p, ByteView rho) {
  Xof xof(Hash::shake256, 136, {rho});
  const Bytes signs = to_bytes(xof.squeeze(8));
  Poly c{};
  for (int i = 256 - p.tau; i < 256; ++i) {
    int j = xof.squeeze(1)[0];
    while (j > i) j = xof.squeeze(1)[0];
    const int bit = i + p.tau - 256;
    c[i] = c[j];
    c[j] = 1 - 2 * (signs[bit / 8] >> bit % 8 & 1);
  }
  return c;
}

// Algorithm 32.
Matrix expand_a(const Parameters& p, ByteView rho) {
  Matrix A_hat(p.k, Vector(p.l));
  for (int r = 0; r < p.k; ++r)
    for (int s = 0; s < p.l; ++s) A_hat[r][s] = rej_ntt_poly(rho, s, r);
  return A_hat;
}

// Algorithm 33.
std::pair<Vector, Vector> expand_s(const Parameters& p, ByteView rho) {
  Vector s1(p.l);
  Vector s2(p.k);
  for (int r = 0; r < p.l; ++r) s1[r] = rej_bounded_poly(p.eta, rho, r);
  for (int r = 0; r < p.k; ++r) s2[r] = rej_bounded_poly(p.eta, rho, r + p.l);
  return {s1, s2};
}

// Algorithm 34. A coefficient has 18 or 20 bits, and the shorter output is a prefix of the longer.
Vector expand_mask(const Parameters& p, ByteView rho, int mu) {
  Vector y(p.l);
  for (int r = 0; r < p.l; ++r) y[r] = bit_unpack(H({rho, two_bytes(mu + r)}, 32 * 20), p.gamma1 - 1, p.gamma1);
  return y;
}

// Algorithm 35.
Split power2round(std::int32_t r) {
  const std::int32_t r1 = (r + (1 << (d - 1)) - 1) >> d;
  return {r1, r - (r1 << d)};  // r mod± 2^d, in (−2^(d−1), 2^(d−1)]
}

Split decompose(const Parameters& p, std::int32_t r) {
  return p.gamma2 == (q - 1) / 88 ? decompose_by<(q - 1) / 88>(r) : decompose_by<(q - 1) / 32>(r);
}

// Algorithm 37.
Vector high_bits(const Parameters& p, const Vector& r) {
  return each(r, [&](const Poly& a) { return map(a, [&](std::int32_t x) { return decompose(p, x).r1; }); });
}

// Algorithm 38.
Vector low_bits(const Parameters& p, const Vector& r) {
  return each(r, [&](const Poly& a) { return map(a, [&](std::int32_t x) { return decompose(p, x).r0; }); });
}

// Algorithm 39.
Vector make_hint(const Parameters& p, const Vector& z, const Vector& r) {
  const Vector r1 = high_bits(p, r);
  const Vector v1 = high_bits(p, add(r, z));
  Vector h(r.size());
  for (std::size_t i = 0; i < h.size(); ++i) h[i] = map(r1[i], v1[i], std::not_equal_to<>());
  return h;
}

// Algorithm 40.
std::int32_t use_hint(const Parameters& p, std::int32_t h, std::int32_t r) {
  const auto [r1, r0] = decompose(p, r);
  if (h == 0) return r1;
  const std::int32_t m = (q - 1) / (2 * p.gamma2);
  return r0 > 0 ? (r1 + 1) % m : (r1 - 1 + m) % m;
}

// Algorithm 41. Sums grow by at most q in each layer, and are reduced at the end.
Poly ntt(Poly w) {
  w = map(w, lift);
  std::size_t m = 0;
  for (std::size_t len = 128; len >= 1; len /= 2) {
    for (std::size_t start = 0; start < 256; start += 2 * len) {
      const std::uint32_t z = kZetas[++m];
      for (std::size_t j = start; j < start + len; ++j) {
        const std::int32_t t = multiply(z, w[j + len]);
        w[j + len] = w[j] - t + q;
        w[j] = w[j] + t;
      }
    }
  }
  return map(w, [](std::int32_t x) { return x % q; });
}

// Algorithm 42. Sums at most double in each layer, so they stay below 256q, which is below 2^31.
Poly inverse_ntt(Poly w) {
  w = map(w, lift);
  std::size_t m = 256;
  for (std::size_t len = 1; len < 256; len *= 2) {
    for (std::size_t start = 0; start < 256; start += 2 * len) {
      const std::uint32_t z = q - kZetas[--m];
      for (std::size_t j = start; j < start + len; ++j) {
        const std::int32_t t = w[j];
        w[j] = t + w[j + len];
        w[j + len] = multiply(z, t - w[j + len] + 128 * q);
      }
    }
  }
  return map(w, [](std::int32_t x) { return multiply(8347681, x); });
}

// Algorithm 46.
Vector add(Vector v, const Vector& w) {
  for (std::size_t i = 0; i < v.size(); ++i) {
    v[i] = map(v[i], w[i], [](std::int32_t a, std::int32_t b) { return lift(lift(a) + lift(b) - q); });
  }
  return v;
}

Vector subtract(Vector v, const Vector& w) {
  for (std::size_t i = 0; i < v.size(); ++i) {
    v[i] = map(v[i], w[i], [](std::int32_t a, std::int32_t b) { return lift(lift(a) - lift(b)); });
  }
  return v;
}

// Algorithm 47.
Vector scalar_vector_ntt(const Poly& c_hat, Vector v_hat) {
  return each(std::move(v_hat), [&](const Poly& a) { return map(c_hat, a, multiply); });
}

// Algorithm 48.
Vector matrix_vector_ntt(const Matrix& M_hat, const Vector& v_hat) {
  Vector w_hat(M_hat.size());
  for (std::size_t i = 0; i < M_hat.size(); ++i) {
    for (std::size_t n = 0; n < 256; ++n) {
      std::uint64_t sum = 0;
      for (std::size_t j = 0; j < v_hat.size(); ++j) sum += std::int64_t{M_hat[i][j][n]} * v_hat[j][n];
      w_hat[i][n] = static_cast<std::int32_t>(sum % q);
    }
  }
  return w_hat;
}

Vector centred(Vector v) {
  return each(std::move(v), [](const Poly& a) { return map(a, [](std::int32_t x) { return x > q / 2 ? x - q : x; }); });
}

std::int32_t infinity_norm(const Vector& v) {
  std::int32_t norm = 0;
  for (const Poly& a : v)
    for (const std::int32_t x : a) norm = std::max(norm, std::abs(x));
  return norm;
}

int count_ones(const Vector& h) {
  int ones = 0;
  for (const Poly& a : h) ones = std::accumulate(a.begin(), a.end(), ones);
  return ones;
}

}  // namespace pqtrial::reference::ml_dsa
