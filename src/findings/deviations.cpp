#include "findings/deviations.hpp"

#include <fmt/core.h>

namespace pqtrial {
namespace {

constexpr Cause kContextIgnored{"context-ignored", "ignores {}'s context"};
constexpr Cause kPrehashFraming{"prehash-framing", "builds M′ wrongly for Hash{}", true};
constexpr Cause kAnotherOid{kAnotherHash.id, "uses the wrong OID for a prehash in {}", true};
constexpr Cause kAnotherDigestSize{kAnotherHash.id, "takes a digest of the wrong length for a prehash in {}", true};
constexpr Cause kRandomnessIgnored{"randomness-ignored", "ignores the randomness that it is given for {} signing"};

// A way to sign: what goes to the internal function, and which function that is.
struct Signer {
  const Cause* cause;
  std::string how;
  Bytes framed;  // M′, or μ for that interface
  decltype(OtherVerifier::verify) verify = reference::verify;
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
    signers.push_back({&kAnotherDigestSize, fmt::format("{} gives {} bytes, not {}", asked.name, size, asked.size),
                       framed(1, oid, hash_of(asked.hash, size, {msg}))});
  }
  for (const Prehash& other : prehashes()) {
    if (&other == &asked) continue;
    const auto add = [&](const Cause& cause, std::string_view what, ByteView its_oid, ByteView its_digest) {
      signers.push_back({&cause, fmt::format("for {}, M′ has the {} of {}", asked.name, what, other.name),
                         framed(1, its_oid, its_digest)});
    };
    add(kAnotherHash, "digest", oid, other.digest(msg));
    add(kAnotherOid, "OID", other.der_oid(), digest);
    add(kAnotherHash, "OID and the digest", other.der_oid(), other.digest(msg));
  }
}

// Each differs from the standard for this message.
std::vector<Signer> other_signers(const StepValues& q) {
  const reference::Message message = message_of(q);
  const auto standard = reference::m_prime(message);
  const bool is_external = message.interface == Interface::pure || message.interface == Interface::prehash;
  const KnownDeviations* known = q.set.family->deviations;
  const auto verifiers =
      known != nullptr && known->verifiers != nullptr ? known->verifiers(q.set) : std::vector<OtherVerifier>{};
  std::vector<Signer> signers;
  if (is_external) {
    signers.push_back({&kInternalInterface, "M′ is the bare message, with no prefix", to_bytes(message.msg)});
    for (const auto& [cause, how, verify] : verifiers) {
      if (cause == &kDraft) signers.push_back({cause, how, to_bytes(message.msg), verify});
    }
  }
  if (is_external && !message.ctx.empty()) {
    signers.push_back({&kContextIgnored, "M′ is that of the empty context",
                       *reference::m_prime({message.interface, message.msg, {}, message.prehash})});
  }
  for (const auto& [cause, how, verify] : verifiers)
    signers.push_back({cause, how, standard.value_or(to_bytes(message.mu)), verify});
  if (standard && message.interface == Interface::prehash) add_prehash_signers(q, signers);
  return signers;
}

// A signature that verifies under a deviation was made by it: no other would.
Deviations of_signature(const StepValues& q, ByteView pk, ByteView sig) {
  Deviations agreeing;
  for (Signer& signer : other_signers(q)) {
    const Interface way = q.call.interface == Interface::mu ? Interface::mu : Interface::internal;
    const reference::Message message{.interface = way, .msg = signer.framed, .mu = signer.framed};
    if (q.status == Status::refused) {
      agreeing.push_back({signer.cause, std::move(signer.how), false});
    } else if (pk.size() == q.set.pk_size && sig.size() == q.set.output_size &&
               signer.verify(q.set, pk, message, sig)) {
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
  const bool ignores = q.has(Field::rnd) && !flaw_of(q) && signing_difference(q, keys->sk, {}).empty();
  return ignores ? proven(kRandomnessIgnored, "the signature is the deterministic one") : Deviations{};
}

}  // namespace

bool gave_keys(const StepValues& q, const std::optional<reference::KeyPair>& keys) {
  return keys && same(keys->pk, q.out(Field::pk)) &&
         (!q.outputs.contains(Field::sk) || same(keys->sk, q.out(Field::sk)));
}

Deviations deviations_of(const StepValues& q, Oracle& oracle) {
  if (!q.is_whole) return {};
  if (q.call.op == Op::sign) return of_signing(q, oracle);
  if (q.call.op == Op::verify) return of_signature(q, q.in(Field::pk), q.in(Field::sig));
  const KnownDeviations* known = q.set.family->deviations;
  if (known == nullptr || q.status != Status::ok) return {};
  const auto search = q.call.op == Op::keygen && q.has_whole(Field::seed) ? known->keygen
                      : q.call.op == Op::encaps                           ? known->encaps
                      : q.call.op == Op::decaps                           ? known->decaps
                                                                          : nullptr;
  return search != nullptr ? search(q, oracle) : Deviations{};
}

}  // namespace pqtrial
