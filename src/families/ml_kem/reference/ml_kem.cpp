// FIPS 203, sections 5 to 7.
#include "families/ml_kem/reference/ml_kem.hpp"

namespace pqtrial::reference::ml_kem {
namespace {

// k samples, from counter N on.
Vector sample_vector(int k, int eta, ByteView seed, int N) {
  Vector v(k);
  for (Poly& f : v) f = sample_poly_cbd(eta, PRF(eta, seed, N++));
  return v;
}

}  // namespace

// Algorithm 13.
KeyPair pke_keygen(const Parameters& p, ByteView d) {
  const auto [rho, sigma] = G(d, byte(p.k));
  return pke_keygen(p, rho, sigma);
}

// From line 2.
KeyPair pke_keygen(const Parameters& p, ByteView rho, ByteView sigma) {
  const Vector s_hat = each(sample_vector(p.k, p.eta1, sigma, 0), ntt);
  const Vector e_hat = each(sample_vector(p.k, p.eta1, sigma, p.k), ntt);
  Vector t_hat(p.k);
  Vector row(p.k);
  for (int i = 0; i < p.k; ++i) {
    for (int j = 0; j < p.k; ++j) row[j] = sample_ntt(rho, j, i);
    t_hat[i] = add(dot(row, s_hat), e_hat[i]);
  }
  return {concat({byte_encode(12, t_hat), rho}), byte_encode(12, s_hat)};
}

// Algorithm 14, lines 9 to 17.
Noise encryption_noise(const Parameters& p, ByteView r) {
  return {sample_vector(p.k, p.eta1, r, 0), sample_vector(p.k, p.eta2, r, p.k),
          sample_poly_cbd(p.eta2, PRF(p.eta2, r, 2 * p.k))};
}

// Algorithm 14, to line 21.
Uncompressed pke_encrypt_uncompressed(const Parameters& p, ByteView ek, ByteView m, ByteView r) {
  const Vector t_hat = byte_decode(12, ek.first(384 * p.k));
  const ByteView rho = ek.last(32);
  const auto [y, e1, e2] = encryption_noise(p, r);
  const Vector y_hat = each(y, ntt);
  Vector u(p.k);
  Vector column(p.k);
  for (int j = 0; j < p.k; ++j) {
    for (int i = 0; i < p.k; ++i) column[i] = sample_ntt(rho, j, i);
    u[j] = add(inverse_ntt(dot(column, y_hat)), e1[j]);
  }
  const Poly mu = decompress(1, byte_decode(1, m)[0]);
  return {u, add(add(inverse_ntt(dot(t_hat, y_hat)), e2), mu)};
}

// Algorithm 14.
Bytes pke_encrypt(const Parameters& p, ByteView ek, ByteView m, ByteView r) {
  const auto [u, v] = pke_encrypt_uncompressed(p, ek, m, r);
  const Bytes c1 = byte_encode(p.du, each(u, [&](const Poly& f) { return compress(p.du, f); }));
  const Bytes c2 = byte_encode(p.dv, {compress(p.dv, v)});
  return concat({c1, c2});
}

// Algorithm 15.
Bytes pke_decrypt(const Parameters& p, ByteView dk_pke, ByteView c) {
  const ByteView c1 = take(c, 32 * p.du * p.k);
  const ByteView c2 = take(c, 32 * p.dv);
  const Vector u = each(byte_decode(p.du, c1), [&](const Poly& f) { return decompress(p.du, f); });
  const Poly v = decompress(p.dv, byte_decode(p.dv, c2)[0]);
  const Vector s_hat = byte_decode(12, dk_pke);
  const Poly w = subtract(v, inverse_ntt(dot(s_hat, each(u, ntt))));
  return byte_encode(1, {compress(1, w)});
}

// Algorithm 16.
KeyPair keygen_internal(const Parameters& p, ByteView d, ByteView z) {
  const auto [ek, dk_pke] = pke_keygen(p, d);
  return {ek, concat({dk_pke, ek, H(ek), z})};
}

// Algorithm 17.
Encapsulation encaps_internal(const Parameters& p, ByteView ek, ByteView m) {
  const auto [K, r] = G(m, H(ek));
  return {pke_encrypt(p, ek, m, r), K};
}

// Algorithm 18, lines 1 to 4.
DecapsulationKey split_dk(const Parameters& p, ByteView dk) {
  return {take(dk, 384 * p.k), take(dk, 384 * p.k + 32), take(dk, 32), take(dk, 32)};
}

// Algorithm 18.
Bytes decaps_internal(const Parameters& p, ByteView dk, ByteView c) {
  const auto [dk_pke, ek, h, z] = split_dk(p, dk);
  const Bytes m = pke_decrypt(p, dk_pke, c);
  const auto [K, r] = G(m, h);
  const Bytes c_again = pke_encrypt(p, ek, m, r);
  return same(c, c_again) ? K : J(z, c);
}

// Section 7.2.
bool modulus_check(const Parameters& p, ByteView ek) {
  const ByteView t = ek.first(384 * p.k);
  return same(byte_encode(12, byte_decode(12, t)), t);
}

// Section 7.3.
bool hash_check(const Parameters& p, ByteView dk) {
  const DecapsulationKey key = split_dk(p, dk);
  return same(H(key.ek), key.h);
}

// Algorithms 19 to 21.
const Functions kFunctions{
    .keygen = [](auto& set, ByteView seed) { return keygen_internal(parameters(set), seed.first(32), seed.last(32)); },
    .public_key = [](auto& set, ByteView dk) { return to_bytes(split_dk(parameters(set), dk).ek); },
    .check_pk = [](auto& set, ByteView ek) { return modulus_check(parameters(set), ek); },
    .check_sk = [](auto& set, ByteView dk) { return hash_check(parameters(set), dk); },
    .encaps = [](auto& set, ByteView ek, ByteView m) { return encaps_internal(parameters(set), ek, m); },
    .decaps = [](auto& set, ByteView dk, ByteView c) { return decaps_internal(parameters(set), dk, c); },
    .rejection_secret = [](auto&, ByteView dk, ByteView ct) { return J(dk.last(32), ct); }};

}  // namespace pqtrial::reference::ml_kem
