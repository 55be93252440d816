// FIPS 203, with the standard's names. Coefficients are in [0, q). Lengths are the caller's to check.
#pragma once

#include "reference/lattice.hpp"
#include "reference/reference.hpp"

namespace pqtrial::reference::ml_kem {

inline constexpr std::int32_t q = 3329;

// Table 2.
struct Parameters {
  int k, eta1, eta2, du, dv;
};
inline constexpr Parameters kParameters[] = {{2, 3, 2, 10, 4}, {3, 2, 2, 10, 4}, {4, 2, 2, 11, 5}};

[[nodiscard]] inline const Parameters& parameters(const ParameterSet& set) { return kParameters[set.index]; }

extern const Functions kFunctions;

// Section 4: auxiliary algorithms.
[[nodiscard]] Bytes H(ByteView s);
[[nodiscard]] Bytes J(ByteView z, ByteView c);
[[nodiscard]] std::pair<Bytes, Bytes> G(ByteView a, ByteView b);
[[nodiscard]] Bytes PRF(int eta, ByteView s, int b);
[[nodiscard]] std::int32_t compress(int d, std::int32_t x);
[[nodiscard]] std::int32_t decompress(int d, std::int32_t y);
[[nodiscard]] Poly compress(int d, const Poly& f);
[[nodiscard]] Poly decompress(int d, const Poly& f);
[[nodiscard]] Bytes byte_encode(int d, const Vector& v);
[[nodiscard]] Vector byte_decode(int d, ByteView B);
[[nodiscard]] Poly sample_ntt(ByteView rho, int j, int i);
[[nodiscard]] Poly sample_poly_cbd(int eta, ByteView B);
[[nodiscard]] Poly ntt(Poly f);
[[nodiscard]] Poly inverse_ntt(Poly f);
[[nodiscard]] Poly multiply_ntts(const Poly& f, const Poly& g);
[[nodiscard]] Poly add(const Poly& f, const Poly& g);
[[nodiscard]] Poly subtract(const Poly& f, const Poly& g);
[[nodiscard]] Poly dot(const Vector& u_hat, const Vector& v_hat);

// Section 5: K-PKE.
struct Noise {
  Vector y, e1;
  Poly e2;
};
// A ciphertext before it is compressed.
struct Uncompressed {
  Vector u;
  Poly v;
};
[[nodiscard]] KeyPair pke_keygen(const Parameters& p, ByteView d);
[[nodiscard]] KeyPair pke_keygen(const Parameters& p, ByteView rho, ByteView sigma);
[[nodiscard]] Noise encryption_noise(const Parameters& p, ByteView r);
[[nodiscard]] Uncompressed pke_encrypt_uncompressed(const Parameters& p, ByteView ek, ByteView m, ByteView r);
[[nodiscard]] Bytes pke_encrypt(const Parameters& p, ByteView ek, ByteView m, ByteView r);
[[nodiscard]] Bytes pke_decrypt(const Parameters& p, ByteView dk_pke, ByteView c);

// Sections 6 and 7: ML-KEM.
struct DecapsulationKey {
  ByteView dk_pke, ek, h, z;
};
[[nodiscard]] DecapsulationKey split_dk(const Parameters& p, ByteView dk);
[[nodiscard]] KeyPair keygen_internal(const Parameters& p, ByteView d, ByteView z);
[[nodiscard]] Encapsulation encaps_internal(const Parameters& p, ByteView ek, ByteView m);
[[nodiscard]] Bytes decaps_internal(const Parameters& p, ByteView dk, ByteView c);
[[nodiscard]] bool modulus_check(const Parameters& p, ByteView ek);
[[nodiscard]] bool hash_check(const Parameters& p, ByteView dk);

}  // namespace pqtrial::reference::ml_kem
