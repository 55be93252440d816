#include "findings/deviations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "findings/drafts.hpp"
#include "reference/ml_kem.hpp"

namespace pqtrial {
namespace {

namespace kem = reference::ml_kem;

constexpr Cause kContextIgnored{"context-ignored", "ignores {}'s context"};
constexpr Cause kSwappedSeeds{"swapped-seeds", "takes the parts of {}'s seed in the wrong order"};
constexpr Cause kAnotherHash{"another-hash", "uses the wrong hash function in {}"};
constexpr Cause kPrehashFraming{"prehash-framing", "builds M′ wrongly for Hash{}"};
constexpr Cause kRandomnessIgnored{"randomness-ignored", "ignores the randomness that it is given for {} signing"};

using Deviations = std::vector<Deviation>;

Deviations proven(const Cause& cause, std::string how) { return {{&cause, std::move(how), true}}; }

// The same SLH-DSA set over the other family of hash functions.
const ParameterSet* sibling_of(const ParameterSet& set) {
  if (set.family != Family::slh_dsa) return nullptr;
  return find_set(fmt::format("SLH-DSA-{}{}", set.slh.shake ? "SHA2" : "SHAKE", set.name.substr(set.name.rfind('-'))));
}

std::string sibling_note(const ParameterSet& set) {
  return set.slh.shake ? "a SHAKE set is computed with SHA-2" : "a SHA2 set is computed with SHAKE";
}

Deviations of_keygen(const StepValues& q, Oracle& oracle) {
  const ByteView seed = q.in(Field::seed);
  if (seed.size() != q.set.seed_size || q.status != Status::ok) return {};
  const auto gives = [&](const reference::KeyPair* keys) {
    return keys != nullptr && same(keys->pk, q.out(Field::pk)) &&
           (!q.outputs.contains(Field::sk) || same(keys->sk, q.out(Field::sk)));
  };
  if (const auto draft = drafts::keygen(q.set, seed); draft && gives(&*draft)) {
    return proven(kDraft, q.set.is_kem() ? "G takes d without k" : "H takes ξ without k and l");
  }
  if (q.set.is_kem() && gives(oracle.keys(q.set, concat({seed.last(32), seed.first(32)})))) {
    return proven(kSwappedSeeds, "the seed is read as z ‖ d");
  }
  if (q.set.family != Family::slh_dsa) return {};
  // The keys show their seeds, so only an order that fits them costs a key generation.
  constexpr std::array<std::string_view, 3> kParts{"SK.seed", "SK.prf", "PK.seed"};
  const std::size_t n = q.set.slh.n;
  std::array<std::size_t, 3> at{0, 1, 2};
  while (std::ranges::next_permutation(at).found) {
    const Bytes moved = concat({seed.subspan(at[0] * n, n), seed.subspan(at[1] * n, n), seed.subspan(at[2] * n, n)});
    const bool fits = q.outputs.contains(Field::sk)
                          ? as_text(q.out(Field::sk)).starts_with(as_text(moved))
                          : as_text(q.out(Field::pk)).starts_with(as_text(moved).substr(2 * n));
    if (!fits || !gives(oracle.keys(q.set, moved))) continue;
    std::array<std::string_view, 3> order;
    for (std::size_t part = 0; part < 3; ++part) order[at[part]] = kParts[part];
    return proven(kSwappedSeeds, fmt::format("the seed is read as {} ‖ {} ‖ {}", order[0], order[1], order[2]));
  }
  return gives(oracle.keys(*sibling_of(q.set), seed)) ? proven(kAnotherHash, sibling_note(q.set)) : Deviations{};
}

constexpr const char* kKyberSecret = "the shared secret is derived from H(c), as in Kyber";

Deviations of_encaps(const StepValues& q) {
  if (q.status != Status::ok || !reference::check_pk(q.set, q.in(Field::pk))) return {};
  if (!q.has(Field::m)) return {{&kDraft, kKyberSecret, false}};
  for (const bool hashed : {false, true}) {
    const Bytes m = hashed ? kem::H(q.in(Field::m)) : to_bytes(q.in(Field::m));
    const auto sent = reference::encaps(q.set, q.in(Field::pk), m);
    if (!sent || !same(sent->ct, q.out(Field::ct))) continue;
    if (same(drafts::kyber_secret(sent->ss, sent->ct), q.out(Field::ss))) return proven(kDraft, kKyberSecret);
    if (hashed && same(sent->ss, q.out(Field::ss))) return proven(kDraft, "m is hashed first, as in Kyber");
  }
  return {};
}

Deviations of_decaps(const StepValues& q, Oracle& oracle) {
  const auto keys = oracle.keys_used(q);
  const ByteView ct = q.in(Field::ct);
  const auto ss = keys ? reference::decaps(q.set, keys->sk, ct) : std::nullopt;
  if (!ss || q.status != Status::ok) return {};
  const ByteView z = kem::split_dk(q.set.kem, keys->sk).z;
  for (const ByteView secret : {ByteView(*ss), z}) {
    if (same(drafts::kyber_secret(secret, ct), q.out(Field::ss))) return proven(kDraft, kKyberSecret);
  }
  for (const Prehash& hash : prehashes()) {
    const std::size_t size = hash.hash == Hash::shake256 ? 0 : hash.size;
    if (size == 32 && same(hash_of(hash.hash, size, {z, ct}), q.out(Field::ss))) {
      return proven(kAnotherHash, fmt::format("J is {}", hash.name));
    }
  }
  return {};
}

// A way to sign: what goes to the internal function, and which function that is.
struct Signer {
  const Cause* cause;
  std::string how;
  Bytes framed;  // M′, or μ for that interface
  bool is_draft = false;
  const ParameterSet* other_set = nullptr;
};

void add_prehash_signers(const StepValues& q, std::vector<Signer>& signers) {
  const ByteView msg = q.in(Field::msg);
  const ByteView ctx = q.in(Field::ctx);
  const Prehash& asked = *q.call.hash;
  const auto framed = [&](std::uint8_t domain, ByteView oid, ByteView body) {
    return concat({Bytes{domain, static_cast<std::uint8_t>(ctx.size())}, ctx, oid, body});
  };
  const Bytes oid = asked.der_oid();
  const Bytes digest = asked.digest(msg);
  signers.push_back({&kPrehashFraming, "M′ is that of the pure interface", framed(0, {}, msg)});
  signers.push_back({&kPrehashFraming, "the digest is signed as a pure message", framed(0, {}, digest)});
  signers.push_back({&kPrehashFraming, "M′ starts with 0, not 1", framed(0, oid, digest)});
  signers.push_back({&kPrehashFraming, "M′ has no OID", framed(1, {}, digest)});
  signers.push_back({&kPrehashFraming, "M′ has the message, not its digest", framed(1, oid, msg)});
  if (asked.hash >= Hash::shake128) {
    const std::size_t size = asked.size == 32 ? 64 : 32;
    signers.push_back({&kAnotherHash, fmt::format("{} gives {} bytes", asked.name, size),
                       framed(1, oid, hash_of(asked.hash, size, {msg}))});
  }
  for (const Prehash& other : prehashes()) {
    if (&other == &asked) continue;
    const auto add = [&](std::string_view what, ByteView its_oid, ByteView its_digest) {
      signers.push_back({&kAnotherHash, fmt::format("for {}, M′ has the {} of {}", asked.name, what, other.name),
                         framed(1, its_oid, its_digest)});
    };
    add("digest", oid, other.digest(msg));
    add("OID", other.der_oid(), digest);
    add("OID and the digest", other.der_oid(), other.digest(msg));
  }
}

// Each differs from the standard for this message.
std::vector<Signer> other_signers(const StepValues& q) {
  const reference::Message message = message_of(q);
  const auto standard = reference::m_prime(message);
  const bool is_external = message.interface == Interface::pure || message.interface == Interface::prehash;
  const std::string draft = q.set.family == Family::ml_dsa ? "SampleInBall takes 32 bytes of c̃"
                                                           : "FORS indices are read low bit first, as in SPHINCS+";
  // With a c̃ of 32 bytes, the draft's internal functions are the standard's.
  const bool draft_differs = q.set.family == Family::slh_dsa || q.set.dsa.lambda > 128;
  std::vector<Signer> signers;
  if (is_external) {
    signers.push_back({&kInternalInterface, "M′ is the bare message, with no prefix", to_bytes(message.msg)});
    if (draft_differs) signers.push_back({&kDraft, draft, to_bytes(message.msg), true});
  }
  if (is_external && !message.ctx.empty()) {
    signers.push_back({&kContextIgnored, "M′ is that of the empty context",
                       *reference::m_prime({message.interface, message.msg, {}, message.prehash})});
  }
  if (draft_differs) signers.push_back({&kDraft, draft, standard.value_or(to_bytes(message.mu)), true});
  if (!standard) return signers;
  if (const ParameterSet* sibling = sibling_of(q.set)) {
    signers.push_back({&kAnotherHash, sibling_note(q.set), *standard, false, sibling});
  }
  if (message.interface == Interface::prehash) add_prehash_signers(q, signers);
  return signers;
}

// A signature that verifies under a dialect was made by it: no other would.
Deviations of_signature(const StepValues& q, ByteView pk, ByteView sig) {
  Deviations agreeing;
  for (Signer& signer : other_signers(q)) {
    const Interface way = q.call.interface == Interface::mu ? Interface::mu : Interface::internal;
    const reference::Message message{.interface = way, .msg = signer.framed, .mu = signer.framed};
    const ParameterSet& set = signer.other_set != nullptr ? *signer.other_set : q.set;
    if (q.status == Status::refused) {
      agreeing.push_back({signer.cause, std::move(signer.how), false});
    } else if ((signer.is_draft ? drafts::verify : reference::verify)(set, pk, message, sig)) {
      return proven(*signer.cause, std::move(signer.how));
    }
  }
  return agreeing;
}

Deviations of_signing(const StepValues& q, Oracle& oracle) {
  const auto keys = q.status == Status::ok ? oracle.keys_used(q) : std::nullopt;
  if (!keys) return {};
  if (!reference::verify(q.set, keys->pk, message_of(q), q.out(Field::sig))) {
    return of_signature(q, keys->pk, q.out(Field::sig));
  }
  const bool ignores = q.has(Field::rnd) && flaw_of(q) == nullptr && signing_difference(q, keys->sk, {}).empty();
  return ignores ? proven(kRandomnessIgnored, "the signature is the deterministic one") : Deviations{};
}

}  // namespace

std::vector<Deviation> deviations_of(const StepValues& q, Oracle& oracle) {
  if (!q.is_whole) return {};
  switch (q.call.op) {
    case Op::keygen:
      return of_keygen(q, oracle);
    case Op::encaps:
      return of_encaps(q);
    case Op::decaps:
      return of_decaps(q, oracle);
    case Op::sign:
      return of_signing(q, oracle);
    case Op::verify:
      return of_signature(q, q.in(Field::pk), q.in(Field::sig));
    default:
      return {};
  }
}

}  // namespace pqtrial
