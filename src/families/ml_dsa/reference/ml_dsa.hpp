// FIPS 204, with the standard's names. Arithmetic takes coefficients in (−q, q) and gives them in [0, q); short
// vectors (s1, s2, t0, y, z) are signed. Lengths are the caller's to check.
#pragma once

#include "reference/lattice.hpp"
#include "reference/reference.hpp"

namespace pqtrial::reference::ml_dsa {

inline constexpr std::int32_t q = 8380417;
inline constexpr int d = 13;

// Table 1.
struct Parameters {
  int tau, lambda, gamma1, gamma2, k, l, eta, omega;

  [[nodiscard]] constexpr int beta() const { return tau * eta; }
};
inline constexpr Parameters kParameters[] = {{39, 128, 1 << 17, (q - 1) / 88, 4, 4, 2, 80},
                                             {49, 192, 1 << 19, (q - 1) / 32, 6, 5, 4, 55},
                                             {60, 256, 1 << 19, (q - 1) / 32, 8, 7, 2, 75}};

[[nodiscard]] inline const Parameters& parameters(const ParameterSet& set) { return kParameters[set.index]; }

extern const Functions kFunctions;

[[nodiscard]] inline Bytes H(std::initializer_list<ByteView> parts, std::size_t size) {
  return hash_of(Hash::shake256, size, parts);
}

// Sections 7.1 and 7.2: encodings.
struct PublicKey {
  Bytes rho;
  Vector t1;
};
struct PrivateKey {
  Bytes rho, K, tr;
  Vector s1, s2, t0;
};
struct Signature {
  Bytes c_tilde;
  Vector z, h;
};
[[nodiscard]] Bytes hint_bit_pack(const Parameters& p, const Vector& h);
[[nodiscard]] std::optional<Vector> hint_bit_unpack(const Parameters& p, ByteView y);
[[nodiscard]] Bytes pk_encode(const PublicKey& key);
[[nodiscard]] PublicKey pk_decode(const Parameters& p, ByteView pk);
[[nodiscard]] Bytes sk_encode(const Parameters& p, const PrivateKey& key);
[[nodiscard]] PrivateKey sk_decode(const Parameters& p, ByteView sk);
[[nodiscard]] Bytes sig_encode(const Parameters& p, const Signature& signature);
[[nodiscard]] std::optional<Signature> sig_decode(const Parameters& p, ByteView sigma);
[[nodiscard]] Bytes w1_encode(const Parameters& p, const Vector& w1);
[[nodiscard]] Poly bit_unpack(ByteView v, std::int32_t a, std::int32_t b);

// Section 7.3: sampling.
[[nodiscard]] Poly sample_in_ball(const Parameters& p, ByteView rho);
[[nodiscard]] Matrix expand_a(const Parameters& p, ByteView rho);
[[nodiscard]] std::pair<Vector, Vector> expand_s(const Parameters& p, ByteView rho);
[[nodiscard]] Vector expand_mask(const Parameters& p, ByteView rho, int mu);

// Section 7.4: high bits, low bits and hints, on r in [0, q).
struct Split {
  std::int32_t r1, r0;
};
[[nodiscard]] Split power2round(std::int32_t r);
[[nodiscard]] Split decompose(const Parameters& p, std::int32_t r);
[[nodiscard]] Vector high_bits(const Parameters& p, const Vector& r);
[[nodiscard]] Vector low_bits(const Parameters& p, const Vector& r);
[[nodiscard]] Vector make_hint(const Parameters& p, const Vector& z, const Vector& r);
[[nodiscard]] std::int32_t use_hint(const Parameters& p, std::int32_t h, std::int32_t r);

// Sections 7.5 and 7.6: arithmetic.
[[nodiscard]] inline std::int32_t mod_q(std::int64_t x) { return static_cast<std::int32_t>((x % q + q) % q); }
[[nodiscard]] Poly ntt(Poly w);
[[nodiscard]] Poly inverse_ntt(Poly w);
[[nodiscard]] Vector add(Vector v, const Vector& w);
[[nodiscard]] Vector subtract(Vector v, const Vector& w);
[[nodiscard]] Vector scalar_vector_ntt(const Poly& c_hat, Vector v_hat);
[[nodiscard]] Vector matrix_vector_ntt(const Matrix& M_hat, const Vector& v_hat);
// c·v, out of the NTT domain.
[[nodiscard]] inline Vector times(const Poly& c_hat, const Vector& v_hat) {
  return each(scalar_vector_ntt(c_hat, v_hat), inverse_ntt);
}
// mod± q.
[[nodiscard]] Vector centred(Vector v);
// Of a signed vector.
[[nodiscard]] std::int32_t infinity_norm(const Vector& v);
[[nodiscard]] int count_ones(const Vector& h);

// Section 6: the internal functions.
[[nodiscard]] KeyPair keygen_internal(const Parameters& p, ByteView xi);
// The key pair that has these secrets.
[[nodiscard]] KeyPair complete_key(const Parameters& p, ByteView rho, ByteView K, const Vector& s1, const Vector& s2);
[[nodiscard]] inline Bytes public_key_hash(ByteView pk) { return H({pk}, 64); }
[[nodiscard]] inline Bytes message_representative(ByteView tr, ByteView M) { return H({tr, M}, 64); }
[[nodiscard]] Bytes commitment_hash(const Parameters& p, ByteView mu, const Vector& w1);
[[nodiscard]] Vector w_approx(const Matrix& A_hat, const Vector& t1, const Poly& c, const Vector& z);
[[nodiscard]] bool verify_internal(const Parameters& p, ByteView pk, ByteView mu, ByteView sigma);

// One pass through the signing loop, with all that its validity checks look at.
struct Attempt {
  Signature signature;
  Poly c_hat;
  Vector w, w_minus_cs2, r0;
  Vector ct0;  // this and signature.h stay empty if z or r0 fails
  bool accepted = false;
};

// A private key with the work that does not depend on the message.
class Signer {
 public:
  Signer(const Parameters& p, PrivateKey key);

  [[nodiscard]] const PrivateKey& key() const { return key_; }
  [[nodiscard]] const Matrix& A_hat() const { return A_hat_; }
  // Whether s1 and s2 are in range, and t0 and tr follow from them.
  [[nodiscard]] bool is_consistent() const;

  [[nodiscard]] Bytes sign_internal(ByteView mu, ByteView rnd) const;
  // ρ″.
  [[nodiscard]] Bytes mask_seed(ByteView mu, ByteView rnd) const;
  [[nodiscard]] Attempt attempt(ByteView mu, const Vector& y) const;
  void add_hints(Attempt& a) const;

 private:
  Parameters p_;
  PrivateKey key_;
  Matrix A_hat_;
  Vector s1_hat_, s2_hat_, t0_hat_;
};

}  // namespace pqtrial::reference::ml_dsa
