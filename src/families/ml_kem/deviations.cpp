// Kyber of round 3, the initial public draft of FIPS 203, and slips that ML-KEM's implementations have made.
#include "families/ml_kem/family.hpp"

namespace pqtrial::ml_kem {
namespace {

// The draft does not bind a seed to its parameter set.
reference::KeyPair draft_keygen(const kem::Parameters& p, ByteView seed) {
  const auto [rho, sigma] = kem::G(seed.first(32), {});
  const auto [ek, dk_pke] = kem::pke_keygen(p, rho, sigma);
  return {ek, concat({dk_pke, ek, kem::H(ek), seed.last(32)})};
}

// Kyber's last step, on K or, for a rejection, z.
Bytes kyber_secret(ByteView secret, ByteView ct) { return kem::J(secret, kem::H(ct)); }

constexpr Cause kUnreducedKey{"unreduced-key", "does not reduce the coefficients of the {} keys that it generates"};

// Whether the vector at the start of a key is the right one modulo q, but is not encoded as that.
bool is_unreduced(const kem::Parameters& p, ByteView key, ByteView right) {
  if (key.size() != right.size()) return false;
  const ByteView vector = key.first(384 * p.k);
  right = right.first(vector.size());
  return !same(vector, right) && same(kem::byte_encode(12, kem::byte_decode(12, vector)), right);
}

Deviations of_keygen(const StepValues& q, Oracle& oracle) {
  const ByteView seed = q.in(Field::seed);
  if (gave_keys(q, draft_keygen(kem::parameters(q.set), seed))) return proven(kDraft, "G takes d without k");
  const reference::KeyPair& right = *oracle.keys(q.set, seed);
  if (is_unreduced(kem::parameters(q.set), q.out(Field::pk), right.pk))
    return proven(kUnreducedKey, "q is added to some coefficients of t̂");
  if (is_unreduced(kem::parameters(q.set), q.out(Field::sk), right.sk))
    return proven(kUnreducedKey, "q is added to some coefficients of ŝ");
  const bool is_swapped = gave_keys(q, oracle.keys(q.set, concat({seed.last(32), seed.first(32)})));
  return is_swapped ? proven(kSwappedSeeds, "the seed is read as z ‖ d") : Deviations{};
}

constexpr const char* kKyberSecret = "the shared secret is KDF(K, H(c)), as in round-3 Kyber";

Deviations of_encaps(const StepValues& q, Oracle&) {
  if (!reference::check_pk(q.set, q.in(Field::pk))) return {};
  if (!q.has(Field::m)) return {{&kDraft, kKyberSecret, false}};
  for (const bool hashed : {false, true}) {
    const Bytes m = hashed ? kem::H(q.in(Field::m)) : to_bytes(q.in(Field::m));
    const auto sent = reference::encaps(q.set, q.in(Field::pk), m);
    if (!sent || !same(sent->ct, q.out(Field::ct))) continue;
    if (same(kyber_secret(sent->ss, sent->ct), q.out(Field::ss))) return proven(kDraft, kKyberSecret);
    if (hashed && same(sent->ss, q.out(Field::ss))) return proven(kDraft, "m is hashed first, as in Kyber");
  }
  return {};
}

Deviations of_decaps(const StepValues& q, Oracle& oracle) {
  const auto keys = oracle.keys_used(q);
  const ByteView ct = q.in(Field::ct);
  const auto ss = keys ? reference::decaps(q.set, keys->sk, ct) : std::nullopt;
  if (!ss) return {};
  const ByteView z = kem::split_dk(kem::parameters(q.set), keys->sk).z;
  for (const ByteView secret : {ByteView(*ss), z}) {
    if (same(kyber_secret(secret, ct), q.out(Field::ss))) return proven(kDraft, kKyberSecret);
  }
  for (const Prehash& hash : prehashes()) {
    const std::size_t size = hash.hash == Hash::shake256 ? 0 : hash.size;
    if (size == 32 && same(hash_of(hash.hash, size, {z, ct}), q.out(Field::ss))) {
      return proven(kAnotherHash, fmt::format("J is {}", hash.name));
    }
  }
  return {};
}

}  // namespace

const KnownDeviations kDeviations{.keygen = of_keygen, .encaps = of_encaps, .decaps = of_decaps};

}  // namespace pqtrial::ml_kem
