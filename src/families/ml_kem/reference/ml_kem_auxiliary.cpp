// FIPS 203, section 4.
#include "families/ml_kem/reference/ml_kem.hpp"

namespace pqtrial::reference::ml_kem {
namespace {

constexpr auto kZetas = bit_reversed_powers<7>(17, q);

std::int32_t mod_q(std::uint32_t x) { return static_cast<std::int32_t>(x % q); }

}  // namespace

// Section 4.1.
Bytes H(ByteView s) { return hash_of(Hash::sha3_256, 32, {s}); }
Bytes J(ByteView z, ByteView c) { return hash_of(Hash::shake256, 32, {z, c}); }
Bytes PRF(int eta, ByteView s, int b) { return hash_of(Hash::shake256, 64 * eta, {s, byte(b)}); }

std::pair<Bytes, Bytes> G(ByteView a, ByteView b) {
  const Bytes both = hash_of(Hash::sha3_512, 64, {a, b});
  return {Bytes(both.begin(), both.begin() + 32), Bytes(both.begin() + 32, both.end())};
}

// Equations 4.7 and 4.8. Halves round up.
std::int32_t compress(int d, std::int32_t x) { return ((x << d) + q / 2) / q & ((1 << d) - 1); }
std::int32_t decompress(int d, std::int32_t y) { return (q * y + (1 << (d - 1))) >> d; }

Poly compress(int d, const Poly& f) {
  return map(f, [d](std::int32_t x) { return compress(d, x); });
}
Poly decompress(int d, const Poly& f) {
  return map(f, [d](std::int32_t y) { return decompress(d, y); });
}

// Algorithm 5, on each polynomial.
Bytes byte_encode(int d, const Vector& v) {
  Bytes B;
  for (const Poly& F : v) pack(B, F, d);
  return B;
}

// Algorithm 6, on each polynomial. Only 12 bits can hold a value of q or more.
Vector byte_decode(int d, ByteView B) {
  Vector v(B.size() / (32 * d));
  for (Poly& F : v) F = map(unpack(take(B, 32 * d), d), [](std::int32_t x) { return mod_q(x); });
  return v;
}

// Algorithm 7.
Poly sample_ntt(ByteView rho, int j, int i) {
  Xof xof(Hash::shake128, 3 * 168, {rho, byte(j), byte(i)});
  Poly a;
  for (std::size_t n = 0; n < 256;) {
    const ByteView C = xof.squeeze(3);
    const std::int32_t d1 = C[0] + 256 * (C[1] % 16);
    const std::int32_t d2 = C[1] / 16 + 16 * C[2];
    if (d1 < q) a[n++] = d1;
    if (d2 < q && n < 256) a[n++] = d2;
  }
  return a;
}

// Algorithm 8.
Poly sample_poly_cbd(int eta, ByteView B) {
  const auto ones = [](std::int32_t bits) { return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1); };
  return map(unpack(B, 2 * eta), [&](std::int32_t bits) {
    const std::int32_t x = ones(bits & ((1 << eta) - 1));
    const std::int32_t y = ones(bits >> eta);
    return mod_q(x - y + q);
  });
}

// Algorithm 9. Sums grow by at most q in each layer, and are reduced at the end.
Poly ntt(Poly f) {
  std::size_t i = 1;
  for (std::size_t len = 128; len >= 2; len /= 2) {
    for (std::size_t start = 0; start < 256; start += 2 * len) {
      const std::uint32_t zeta = kZetas[i++];
      for (std::size_t j = start; j < start + len; ++j) {
        const std::int32_t t = mod_q(zeta * f[j + len]);
        f[j + len] = f[j] - t + q;
        f[j] = f[j] + t;
      }
    }
  }
  return map(f, [](std::int32_t x) { return mod_q(x); });
}

// Algorithm 10. Sums at most double in each layer, so they stay below 128q.
Poly inverse_ntt(Poly f) {
  std::size_t i = 127;
  for (std::size_t len = 2; len <= 128; len *= 2) {
    for (std::size_t start = 0; start < 256; start += 2 * len) {
      const std::uint32_t zeta = kZetas[i--];
      for (std::size_t j = start; j < start + len; ++j) {
        const std::int32_t t = f[j];
        f[j] = t + f[j + len];
        f[j + len] = mod_q(zeta * (f[j + len] - t + 128 * q));
      }
    }
  }
  return map(f, [](std::int32_t x) { return mod_q(x * 3303U); });
}

// Algorithms 11 and 12. γ = ζ^(2·BitRev(i) + 1) runs through the last 64 of the NTT's powers, each with both signs.
Poly multiply_ntts(const Poly& f, const Poly& g) {
  Poly h;
  for (std::size_t i = 0; i < 128; ++i) {
    const std::uint32_t gamma = i % 2 == 0 ? kZetas[64 + i / 2] : q - kZetas[64 + i / 2];
    h[2 * i] = mod_q(f[2 * i] * g[2 * i] + mod_q(f[2 * i + 1] * g[2 * i + 1]) * gamma);
    h[2 * i + 1] = mod_q(f[2 * i] * g[2 * i + 1] + f[2 * i + 1] * g[2 * i]);
  }
  return h;
}

Poly add(const Poly& f, const Poly& g) {
  return map(f, g, [](std::int32_t a, std::int32_t b) { return mod_q(a + b); });
}
Poly subtract(const Poly& f, const Poly& g) {
  return map(f, g, [](std::int32_t a, std::int32_t b) { return mod_q(a - b + q); });
}

// Equation 2.14.
Poly dot(const Vector& u_hat, const Vector& v_hat) {
  Poly sum{};
  for (std::size_t j = 0; j < u_hat.size(); ++j) sum = add(sum, multiply_ntts(u_hat[j], v_hat[j]));
  return sum;
}

}  // namespace pqtrial::reference::ml_kem
