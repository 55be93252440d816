// FIPS 204, sections 5 and 6.
#include "families/ml_dsa/reference/ml_dsa.hpp"

namespace pqtrial::reference::ml_dsa {
namespace {

// Algorithm 6, lines 5 to 10.
KeyPair encode_keys(const Parameters& p, PrivateKey key, const Matrix& A_hat, const Vector& s1_hat) {
  const Vector t = add(each(matrix_vector_ntt(A_hat, s1_hat), inverse_ntt), key.s2);
  const Vector t1 = each(t, [](const Poly& a) { return map(a, [](std::int32_t r) { return power2round(r).r1; }); });
  key.t0 = each(t, [](const Poly& a) { return map(a, [](std::int32_t r) { return power2round(r).r0; }); });
  const Bytes pk = pk_encode({key.rho, t1});
  key.tr = public_key_hash(pk);
  return {pk, sk_encode(p, key)};
}

std::optional<Bytes> mu_from_tr(ByteView tr, const Message& message) {
  if (message.interface == Interface::mu) {
    if (message.mu.size() != 64) return std::nullopt;
    return to_bytes(message.mu);
  }
  const auto framed = m_prime(message);
  if (!framed) return std::nullopt;
  return message_representative(tr, *framed);
}

// Algorithms 2 and 4.
std::optional<Bytes> sign_external(const ParameterSet& set, ByteView sk, const Message& message,
                                   std::optional<ByteView> rnd) {
  const Signer signer(parameters(set), sk_decode(parameters(set), sk));
  const auto mu = mu_from_tr(signer.key().tr, message);
  if (!mu || !signer.is_consistent()) return std::nullopt;
  const Bytes zeros(32);
  return signer.sign_internal(*mu, rnd.value_or(zeros));
}

// Algorithms 3 and 5.
bool verify_external(const ParameterSet& set, ByteView pk, const Message& message, ByteView sig) {
  const auto mu = mu_from_tr(public_key_hash(pk), message);
  return mu && verify_internal(parameters(set), pk, *mu, sig);
}

Bytes recomputed_pk(const ParameterSet& set, ByteView sk) {
  const PrivateKey key = sk_decode(parameters(set), sk);
  return complete_key(parameters(set), key.rho, key.K, key.s1, key.s2).pk;
}

}  // namespace

// Algorithm 6.
KeyPair keygen_internal(const Parameters& p, ByteView xi) {
  const Bytes seeds = H({xi, byte(p.k), byte(p.l)}, 128);
  ByteView rest = seeds;
  const ByteView rho = take(rest, 32);
  const ByteView rho_prime = take(rest, 64);
  const ByteView K = take(rest, 32);
  const auto [s1, s2] = expand_s(p, rho_prime);
  return complete_key(p, rho, K, s1, s2);
}

KeyPair complete_key(const Parameters& p, ByteView rho, ByteView K, const Vector& s1, const Vector& s2) {
  return encode_keys(p, {.rho = to_bytes(rho), .K = to_bytes(K), .s1 = s1, .s2 = s2}, expand_a(p, rho), each(s1, ntt));
}

// Algorithm 7, lines 1 to 5.
Signer::Signer(const Parameters& p, PrivateKey key)
    : p_(p),
      key_(std::move(key)),
      A_hat_(expand_a(p, key_.rho)),
      s1_hat_(each(key_.s1, ntt)),
      s2_hat_(each(key_.s2, ntt)),
      t0_hat_(each(key_.t0, ntt)) {}

bool Signer::is_consistent() const {
  if (infinity_norm(key_.s1) > p_.eta || infinity_norm(key_.s2) > p_.eta) return false;
  return encode_keys(p_, key_, A_hat_, s1_hat_).sk == sk_encode(p_, key_);
}

// Algorithm 7, line 7.
Bytes Signer::mask_seed(ByteView mu, ByteView rnd) const { return H({key_.K, rnd, mu}, 64); }

// Algorithm 7, line 15, and Algorithm 8, line 12.
Bytes commitment_hash(const Parameters& p, ByteView mu, const Vector& w1) {
  return H({mu, w1_encode(p, w1)}, p.lambda / 4);
}

// Algorithm 7, lines 12 to 30.
Attempt Signer::attempt(ByteView mu, const Vector& y) const {
  Attempt a;
  auto& [c_tilde, z, h] = a.signature;
  a.w = each(matrix_vector_ntt(A_hat_, each(y, ntt)), inverse_ntt);
  c_tilde = commitment_hash(p_, mu, high_bits(p_, a.w));
  a.c_hat = ntt(sample_in_ball(p_, c_tilde));
  z = centred(add(y, times(a.c_hat, s1_hat_)));
  a.w_minus_cs2 = subtract(a.w, times(a.c_hat, s2_hat_));
  a.r0 = low_bits(p_, a.w_minus_cs2);
  if (infinity_norm(z) >= p_.gamma1 - p_.beta()) return a;
  if (infinity_norm(a.r0) >= p_.gamma2 - p_.beta()) return a;
  add_hints(a);
  if (infinity_norm(a.ct0) >= p_.gamma2) return a;
  if (count_ones(h) > p_.omega) return a;
  a.accepted = true;
  return a;
}

// Algorithm 7, lines 25 and 26.
void Signer::add_hints(Attempt& a) const {
  a.ct0 = centred(times(a.c_hat, t0_hat_));
  a.signature.h = make_hint(p_, subtract(Vector(p_.k), a.ct0), add(a.w_minus_cs2, a.ct0));
}

// Algorithm 7, from line 7.
Bytes Signer::sign_internal(ByteView mu, ByteView rnd) const {
  const Bytes rho = mask_seed(mu, rnd);
  for (int kappa = 0;; kappa += p_.l) {
    const Attempt a = attempt(mu, expand_mask(p_, rho, kappa));
    if (a.accepted) return sig_encode(p_, a.signature);
  }
}

// Algorithm 8, line 9.
Vector w_approx(const Matrix& A_hat, const Vector& t1, const Poly& c, const Vector& z) {
  const Vector t_hat = each(t1, [](const Poly& a) { return ntt(map(a, [](std::int32_t x) { return x << d; })); });
  return each(subtract(matrix_vector_ntt(A_hat, each(z, ntt)), scalar_vector_ntt(ntt(c), t_hat)), inverse_ntt);
}

// Algorithm 8, given the μ of its line 7.
bool verify_internal(const Parameters& p, ByteView pk, ByteView mu, ByteView sigma) {
  const auto [rho, t1] = pk_decode(p, pk);
  const auto signature = sig_decode(p, sigma);
  if (!signature) return false;
  const auto& [c_tilde, z, h] = *signature;
  const Vector w = w_approx(expand_a(p, rho), t1, sample_in_ball(p, c_tilde), z);
  Vector w1(p.k);
  for (int i = 0; i < p.k; ++i) {
    w1[i] = map(h[i], w[i], [&](std::int32_t hint, std::int32_t r) { return use_hint(p, hint, r); });
  }
  return infinity_norm(z) < p.gamma1 - p.beta() && same(c_tilde, commitment_hash(p, mu, w1));
}

const Functions kFunctions{
    .keygen = [](auto& set, ByteView seed) { return keygen_internal(parameters(set), seed); },
    .public_key = recomputed_pk,
    .check_sk = [](auto& set,
                   ByteView sk) { return Signer(parameters(set), sk_decode(parameters(set), sk)).is_consistent(); },
    .sign = sign_external,
    .verify = verify_external,
    .mu =
        [](auto&, ByteView key, const Message& message, Field field) {
          return mu_from_tr(field == Field::pk ? public_key_hash(key) : to_bytes(key.subspan(64, 64)), message);
        }};

}  // namespace pqtrial::reference::ml_dsa
