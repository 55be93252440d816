// Dilithium of round 3, and the initial public draft of FIPS 204.
#include "families/ml_dsa/family.hpp"

namespace pqtrial::ml_dsa {
namespace {

// It does not bind a seed to its parameter set.
Deviations of_keygen(const StepValues& q, Oracle&) {
  const dsa::Parameters& p = dsa::parameters(q.set);
  const Bytes all = dsa::H({q.in(Field::seed)}, 128);
  const ByteView seeds = all;
  const auto [s1, s2] = dsa::expand_s(p, seeds.subspan(32, 64));
  const bool is_draft = gave_keys(q, dsa::complete_key(p, seeds.first(32), seeds.last(32), s1, s2));
  return is_draft ? proven(kDraft, "H takes ξ without k and l") : Deviations{};
}

// c comes from the first 32 bytes of c̃. Bounds are not checked.
bool draft_verify(const ParameterSet& set, ByteView pk, const reference::Message& message, ByteView sig) {
  const dsa::Parameters& p = dsa::parameters(set);
  const auto mu = reference::mu_of(set, pk, message);
  const auto signature = dsa::sig_decode(p, sig);
  if (!mu || !signature) return false;
  const dsa::PublicKey key = dsa::pk_decode(p, pk);
  auto w1 = dsa::w_approx(dsa::expand_a(p, key.rho), key.t1, dsa::sample_in_ball(p, sig.first(32)), signature->z);
  for (int i = 0; i < p.k; ++i) {
    w1[i] =
        reference::map(signature->h[i], w1[i], [&](std::int32_t h, std::int32_t r) { return dsa::use_hint(p, h, r); });
  }
  return signature->c_tilde == dsa::commitment_hash(p, *mu, w1);
}

// Only tr differs in Dilithium2. The larger sets' signatures are shorter than the standard's.
bool round3_verify(const ParameterSet& set, ByteView pk, const reference::Message& message, ByteView sig) {
  if (message.interface != Interface::internal) return false;
  const Bytes mu = dsa::H({dsa::H({pk}, 32), message.msg}, 64);
  return reference::verify(set, pk, {.interface = Interface::mu, .mu = mu}, sig);
}

std::vector<OtherVerifier> other_verifiers(const ParameterSet& set) {
  // With a c̃ of 32 bytes, the draft's internal functions are the standard's.
  if (dsa::parameters(set).lambda == 128) return {{&kDraft, "tr has 32 bytes, as in round-3 Dilithium", round3_verify}};
  return {{&kDraft, "SampleInBall takes 32 bytes of c̃", draft_verify}};
}

}  // namespace

const KnownDeviations kDeviations{.keygen = of_keygen, .verifiers = other_verifiers};

}  // namespace pqtrial::ml_dsa
