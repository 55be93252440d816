// FIPS 204, sections 7.1 and 7.2.
#include <bit>

#include "families/ml_dsa/reference/ml_dsa.hpp"

namespace pqtrial::reference::ml_dsa {
namespace {

constexpr std::int32_t kT0Bound = 1 << (d - 1);

constexpr int bitlen(std::int32_t x) { return static_cast<int>(std::bit_width(static_cast<std::uint32_t>(x))); }

constexpr int kT1Bits = bitlen(q - 1) - d;

// Algorithm 17, on each polynomial.
void bit_pack(Bytes& out, const Vector& v, std::int32_t a, std::int32_t b) {
  for (const Poly& w : v) pack(out, map(w, [b](std::int32_t x) { return b - x; }), bitlen(a + b));
}

Vector take_vector(ByteView& rest, int count, std::int32_t a, std::int32_t b) {
  Vector v(count);
  for (Poly& w : v) w = bit_unpack(take(rest, 32 * bitlen(a + b)), a, b);
  return v;
}

}  // namespace

// Algorithm 19. Unless a + b + 1 is a power of 2, the result may lie below −a.
Poly bit_unpack(ByteView v, std::int32_t a, std::int32_t b) {
  return map(unpack(v, bitlen(a + b)), [b](std::int32_t x) { return b - x; });
}

// Algorithm 20. h has at most ω ones.
Bytes hint_bit_pack(const Parameters& p, const Vector& h) {
  Bytes y(p.omega + p.k);
  int index = 0;
  for (int i = 0; i < p.k; ++i) {
    for (int j = 0; j < 256; ++j)
      if (h[i][j] != 0) y.at(index++) = j;
    y[p.omega + i] = index;
  }
  return y;
}

// Algorithm 21.
std::optional<Vector> hint_bit_unpack(const Parameters& p, ByteView y) {
  Vector h(p.k);
  int index = 0;
  for (int i = 0; i < p.k; ++i) {
    const int end = y[p.omega + i];
    if (end < index || end > p.omega) return std::nullopt;
    for (const int first = index; index < end; ++index) {
      if (index > first && y[index - 1] >= y[index]) return std::nullopt;
      h[i][y[index]] = 1;
    }
  }
  for (int i = index; i < p.omega; ++i)
    if (y[i] != 0) return std::nullopt;
  return h;
}

// Algorithm 22.
Bytes pk_encode(const PublicKey& key) {
  Bytes pk = key.rho;
  for (const Poly& w : key.t1) pack(pk, w, kT1Bits);
  return pk;
}

// Algorithm 23.
PublicKey pk_decode(const Parameters& p, ByteView pk) {
  PublicKey key{to_bytes(take(pk, 32)), Vector(p.k)};
  for (Poly& w : key.t1) w = unpack(take(pk, 32 * kT1Bits), kT1Bits);
  return key;
}

// Algorithm 24.
Bytes sk_encode(const Parameters& p, const PrivateKey& key) {
  Bytes sk = concat({key.rho, key.K, key.tr});
  bit_pack(sk, key.s1, p.eta, p.eta);
  bit_pack(sk, key.s2, p.eta, p.eta);
  bit_pack(sk, key.t0, kT0Bound - 1, kT0Bound);
  return sk;
}

// Algorithm 25.
PrivateKey sk_decode(const Parameters& p, ByteView sk) {
  return {.rho = to_bytes(take(sk, 32)),
          .K = to_bytes(take(sk, 32)),
          .tr = to_bytes(take(sk, 64)),
          .s1 = take_vector(sk, p.l, p.eta, p.eta),
          .s2 = take_vector(sk, p.k, p.eta, p.eta),
          .t0 = take_vector(sk, p.k, kT0Bound - 1, kT0Bound)};
}

// Algorithm 26.
Bytes sig_encode(const Parameters& p, const Signature& signature) {
  Bytes sigma = signature.c_tilde;
  bit_pack(sigma, signature.z, p.gamma1 - 1, p.gamma1);
  return concat({sigma, hint_bit_pack(p, signature.h)});
}

// Algorithm 27.
std::optional<Signature> sig_decode(const Parameters& p, ByteView sigma) {
  const ByteView c_tilde = take(sigma, p.lambda / 4);
  Vector z = take_vector(sigma, p.l, p.gamma1 - 1, p.gamma1);
  auto h = hint_bit_unpack(p, take(sigma, p.omega + p.k));
  if (!h) return std::nullopt;
  return Signature{to_bytes(c_tilde), std::move(z), std::move(*h)};
}

// Algorithm 28.
Bytes w1_encode(const Parameters& p, const Vector& w1) {
  Bytes out;
  for (const Poly& w : w1) pack(out, w, bitlen((q - 1) / (2 * p.gamma2) - 1));
  return out;
}

}  // namespace pqtrial::reference::ml_dsa
