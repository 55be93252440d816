// What all families do around their own functions: the checks of lengths, and the framing of a message.
#include "reference/reference.hpp"

namespace pqtrial::reference {

std::optional<KeyPair> keygen(const ParameterSet& set, ByteView seed) {
  if (!set.has_reference() || seed.size() != set.seed_size) return std::nullopt;
  return set.family->reference->keygen(set, seed);
}

std::optional<Encapsulation> encaps(const ParameterSet& set, ByteView pk, ByteView m) {
  if (!set.is_kem() || m.size() != set.randomness_size) return std::nullopt;
  if (!check_pk(set, pk)) return std::nullopt;
  return set.family->reference->encaps(set, pk, m);
}

std::optional<Bytes> decaps(const ParameterSet& set, ByteView sk, ByteView ct) {
  if (!set.is_kem() || ct.size() != set.output_size) return std::nullopt;
  if (!check_sk(set, sk)) return std::nullopt;
  return set.family->reference->decaps(set, sk, ct);
}

std::optional<Bytes> rejection_secret(const ParameterSet& set, ByteView sk, ByteView ct) {
  if (!set.has_reference() || !set.is_kem() || sk.size() != set.sk_size || ct.size() != set.output_size) return {};
  return set.family->reference->rejection_secret(set, sk, ct);
}

// FIPS 204, Algorithms 2 to 5; FIPS 205, Algorithms 22 to 25.
std::optional<Bytes> m_prime(const Message& message) {
  if (message.interface == Interface::mu) return std::nullopt;
  if (message.interface == Interface::internal) return to_bytes(message.msg);
  if (message.ctx.size() > 255) return std::nullopt;
  const auto ctx_size = static_cast<std::uint8_t>(message.ctx.size());
  if (message.interface == Interface::pure) return concat({Bytes{0, ctx_size}, message.ctx, message.msg});
  if (message.prehash == nullptr) return std::nullopt;
  return concat({Bytes{1, ctx_size}, message.ctx, message.prehash->der_oid(), message.prehash->digest(message.msg)});
}

std::optional<Bytes> mu_of(const ParameterSet& set, ByteView key, const Message& message, Field field) {
  if (!set.family->traits.has_mu || !is_right_size(set, field, key.size())) return std::nullopt;
  return set.family->reference->mu(set, key, message, field);
}

std::optional<Bytes> sign(const ParameterSet& set, ByteView sk, const Message& message, std::optional<ByteView> rnd) {
  if (sk.size() != set.sk_size) return std::nullopt;
  if (!set.has_reference() || set.is_kem() || (rnd && rnd->size() != set.randomness_size)) return std::nullopt;
  return set.family->reference->sign(set, sk, message, rnd);
}

bool verify(const ParameterSet& set, ByteView pk, const Message& message, ByteView sig) {
  if (!check_pk(set, pk)) return false;
  if (sig.size() != set.output_size) return false;
  return !set.is_kem() && set.family->reference->verify(set, pk, message, sig);
}

bool check_pk(const ParameterSet& set, ByteView pk) {
  if (!set.has_reference() || pk.size() != set.pk_size) return false;
  return set.family->reference->check_pk == nullptr || set.family->reference->check_pk(set, pk);
}

bool check_sk(const ParameterSet& set, ByteView sk) {
  if (!set.has_reference() || sk.size() != set.sk_size) return false;
  return set.family->reference->check_sk == nullptr || set.family->reference->check_sk(set, sk);
}

bool check_pairwise(const ParameterSet& set, ByteView sk) {
  if (!check_sk(set, sk)) return false;
  if (!set.is_kem()) return true;
  const auto sent = encaps(set, *public_key(set, sk), hash_of(Hash::shake256, set.randomness_size, {sk}));
  return sent && decaps(set, sk, sent->ct) == sent->ss;
}

std::optional<Bytes> public_key(const ParameterSet& set, ByteView sk) {
  if (!set.has_reference() || sk.size() != set.sk_size) return std::nullopt;
  return set.family->reference->public_key(set, sk);
}

}  // namespace pqtrial::reference
