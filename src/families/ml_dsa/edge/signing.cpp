// ML-DSA's signer at the bounds of its loop, and its private keys. A fault in a bound still gives signatures that
// verify, so each case demands the exact deterministic signature.
#include "families/ml_dsa/edge/corners.hpp"
#include "families/ml_dsa/edge/issuer.hpp"
#include "suites/formats/formats.hpp"

namespace pqtrial::ml_dsa {
namespace {

Detection secret_out_of_range(const StepValues& q) {
  if (!q.has_whole(Field::sk)) return std::nullopt;
  const dsa::Parameters& p = dsa::parameters(q.set);
  const dsa::PrivateKey key = dsa::sk_decode(p, q.in(Field::sk));
  for (const auto& [name, s] : {std::pair{"s1", &key.s1}, {"s2", &key.s2}}) {
    for (std::size_t n = 0; n < 256 * s->size(); ++n) {
      const std::int32_t value = (*s)[n / 256][n % 256];
      if (std::abs(value) > p.eta)
        return fmt::format("{}[{}], coefficient {}, is {}, and η is {}", name, n / 256, n % 256, value, p.eta);
    }
  }
  return std::nullopt;
}

const Rule kSecretRange = declare(is_family, "secret-range", kNoKeyCheck,
                                  "ML-DSA private keys with a coefficient past η", {.detect = secret_out_of_range});
const Rule kInconsistent =
    formats::kInconsistentSk.reworded("ML-DSA private keys whose t0 or tr does not follow from their secrets");
const Rule kExtremeSecret =
    declare(is_family, "extreme-secret", kSigning, "ML-DSA private keys whose products with c are extreme",
            {.has_crafted_keys = true});

// What the same signature tries in a verifier.
const Rule* verifier_rule(const Rule& corner) {
  return corner == kSigningZ    ? &kZInside
         : corner == kHintCount ? &kHintLayout
         : corner == kMakeHint  ? &kDecompose
                                : nullptr;
}

// Changes `a` only where c·a at `index` takes its terms, so that this coefficient becomes `total`.
void align(Poly& a, const Poly& c, int index, std::int32_t total, int tau) {
  for (int n = 0; n < 256; ++n) {
    if (c[n] == 0) continue;
    const std::int32_t share = total / tau--;
    total -= share;
    a[(index - n + 256) % 256] = (n <= index ? c[n] : -c[n]) * share;
  }
}

class Workshop {
 public:
  explicit Workshop(CaseBuilder& builder)
      : builder_(builder),
        p_(dsa::parameters(builder.set)),
        honest_(p_, dsa::sk_decode(p_, builder.ordinary.keys->sk.bytes())) {}

  [[nodiscard]] const dsa::PrivateKey& key() const { return honest_.key(); }

  // The first challenge depends only on ρ, K and tr. So the other parts of a key can be made to fit it, until `decides`
  // says that the first attempt shows what the case is about.
  void fit(const Label& label, const std::function<void(dsa::PrivateKey&, const Poly&)>& craft,
           const std::function<bool(const dsa::Attempt&)>& decides) const {
    if (!builder_.wants(label.depth)) return;
    for (int i = 0;; ++i) {
      const Text text = message(label, i);
      const Bytes mu = dsa::message_representative(key().tr, text.framed());
      const Vector y = dsa::expand_mask(p_, honest_.mask_seed(mu, Bytes(32)), 0);
      const dsa::Attempt plain = honest_.attempt(mu, y);
      if (!plain.accepted) continue;
      dsa::PrivateKey crafted = key();
      craft(crafted, dsa::sample_in_ball(p_, plain.signature.c_tilde));
      const dsa::Signer signer(p_, std::move(crafted));
      if (decides(signer.attempt(mu, y))) return signs(label, signer, text);
    }
  }

  // A wide t0 makes too many hints in most attempts, which takes the mask's counter past one byte.
  void long_loop() const {
    const Label label{kLongLoop, "wide-t0", Depth::standard};
    if (!builder_.wants(label.depth)) return;
    dsa::PrivateKey crafted = key();
    crafted.t0 = reference::each(crafted.t0, [](const Poly& a) {
      return reference::map(a, [](std::int32_t x) { return x < 0 ? -3600 : 3600; });
    });
    const dsa::Signer signer(p_, std::move(crafted));
    for (int i = 0;; ++i) {
      const Text text = message(label, i);
      const Bytes mu = dsa::message_representative(key().tr, text.framed());
      const Bytes rho = signer.mask_seed(mu, Bytes(32));
      int kappa = 0;
      while (!signer.attempt(mu, dsa::expand_mask(p_, rho, kappa)).accepted) kappa += p_.l;
      if (kappa >= 256 && kappa < 512) return signs(label, signer, text);
    }
  }

 private:
  [[nodiscard]] Text message(const Label& label, int i) const {
    return Text::any(builder_.random(fmt::format("{}/{}/{}", label.rule.id, label.name, i), 16));
  }

  void signs(const Label& label, const dsa::Signer& signer, const Text& text) const {
    const Bytes sig = signer.sign_internal(dsa::message_representative(key().tr, text.framed()), Bytes(32));
    builder_.signs(label, {.pk = builder_.ordinary.keys->pk, .sk = literal(dsa::sk_encode(p_, signer.key()))}, text,
                   literal(sig));
  }

  CaseBuilder& builder_;
  const dsa::Parameters& p_;
  dsa::Signer honest_;
};

bool is_accepted(const dsa::Attempt& attempt) { return attempt.accepted; }

void ct0_at_its_bound(const Workshop& workshop, const dsa::Parameters& p) {
  for (int lane = 0; lane < 16; ++lane) {
    const Place place{lane == 15 ? p.k - 1 : lane % p.k, 17 * lane};
    for (const std::int32_t value : {p.gamma2, -p.gamma2, p.gamma2 - 1, 1 - p.gamma2}) {
      workshop.fit(
          {kSigningCt0, fmt::format("{}-at-{}", value, name_of(place)), quick_if(lane == 15)},
          [&](dsa::PrivateKey& key, const Poly& c) { align(key.t0[place.poly], c, place.index, value, p.tau); },
          [&](const dsa::Attempt& a) {
            return dsa::infinity_norm(a.ct0) == std::abs(value) && dsa::count_ones(a.signature.h) <= p.omega;
          });
    }
  }
}

// Libraries compute c·s1, c·s2 and c·t0 in narrow types. Honest keys stay far below the largest values.
void extreme_products(const Workshop& workshop, const dsa::Parameters& p) {
  struct Product {
    std::string_view name;
    Vector dsa::PrivateKey::* vector;
    std::int32_t largest;
  };
  const Product products[] = {{"s1", &dsa::PrivateKey::s1, p.beta()},
                              {"s2", &dsa::PrivateKey::s2, p.beta()},
                              {"t0", &dsa::PrivateKey::t0, std::min(p.tau * 4095, p.gamma2 - 2)}};
  for (const Product& product : products) {
    for (const int index : {0, 85, 170, 255}) {
      const std::int32_t value = index % 2 == 0 ? product.largest : -product.largest;
      workshop.fit(
          {kExtremeSecret, fmt::format("{}-{}-at-{}", product.name, value, index), Depth::standard},
          [&](dsa::PrivateKey& key, const Poly& c) {
            align((key.*product.vector)[index % p.l], c, index, value, p.tau);
          },
          is_accepted);
    }
  }
}

// Consistent keys, so that a library which checks its keys takes them too.
void uniform_secrets(CaseBuilder& builder, const dsa::PrivateKey& key) {
  const dsa::Parameters& p = dsa::parameters(builder.set);
  for (const std::int32_t value : {p.eta, -p.eta}) {
    const auto fill = [value](const Poly& a) { return reference::map(a, [value](std::int32_t) { return value; }); };
    const auto [pk, sk] =
        dsa::complete_key(p, key.rho, key.K, reference::each(key.s1, fill), reference::each(key.s2, fill));
    const Keys keys{.pk = literal(pk), .sk = literal(sk)};
    const Text& text = builder.ordinary.text;
    builder.signs({kExtremeSecret, fmt::format("all{:+}", value)}, keys, text,
                  reference_signature(builder.set, keys, text.message));
  }
}

void rare_messages(CaseBuilder& builder, const std::vector<std::uint32_t>& counters, Depth depth) {
  if (!builder.wants(depth)) return;
  const ParameterSet& set = builder.set;
  const Keys keys = Keys::from_seed(set, literal(counted_seed(set, rare_seeds(set).key)));
  const dsa::Signer signer(dsa::parameters(set), dsa::sk_decode(dsa::parameters(set), keys.sk.bytes()));
  for (const std::uint32_t counter : counters) {
    const TracedSigning signing = trace_signing(dsa::parameters(set), signer, counter);
    const CornerHit& hit = signing.hits.at(0);
    const Signed made{keys.pk, Text::any(literal(signing.msg)), literal(signing.sig)};
    const std::string name = fmt::format("{}/{}", hit.name, counter);
    builder.signs({*hit.rule, name, depth}, keys, made.text, made.sig);
    if (const Rule* rule = verifier_rule(*hit.rule)) builder.accepts({*rule, "signed/" + name, Depth::standard}, made);
  }
}

void signing_cases(CaseBuilder& builder) {
  rare_messages(builder, rare_seeds(builder.set).signing.kinds, Depth::quick);
  rare_messages(builder, rare_seeds(builder.set).signing.positions, Depth::standard);
}

void crafted_signing_cases(CaseBuilder& builder) {
  const dsa::Parameters& p = dsa::parameters(builder.set);
  const Workshop workshop(builder);
  uniform_secrets(builder, workshop.key());
  extreme_products(workshop, p);
  // Only ML-DSA-44 can reach the bound on c·t0, and only there is a loop of 256/l attempts too rare to find.
  if (p.tau * 4095 < p.gamma2) return;
  ct0_at_its_bound(workshop, p);
  workshop.long_loop();
}

void key_cases(CaseBuilder& builder) {
  const dsa::Parameters& p = dsa::parameters(builder.set);
  const Value& sk = builder.ordinary.keys->sk;
  const dsa::PrivateKey key = dsa::sk_decode(p, sk.bytes());
  // t0 and tr are made to match, so that the range is all that is wrong. s2 is counted after s1.
  const auto out_of_range = [&](Place place, std::int32_t value, Depth depth) {
    if (!builder.wants(depth)) return;
    Vector s1 = key.s1;
    Vector s2 = key.s2;
    (place.poly < p.l ? s1[place.poly] : s2[place.poly - p.l])[place.index] = value;
    builder.refuses_key({kSecretRange, fmt::format("{}-at-{}", value, name_of(place)), depth},
                        {Field::sk, literal(dsa::complete_key(p, key.rho, key.K, s1, s2).sk)});
  };
  const Place last{p.l + p.k - 1, 255};
  for (int n = 0; n < 256 * (p.l + p.k); ++n) {
    const Place place{n / 256, n % 256};
    const bool in_sweep = place.index % (p.l + p.k) == place.poly;
    out_of_range(place, -p.eta - 1, n == 0 || place == last ? Depth::quick : depth_of_index(place.index, in_sweep));
  }
  // The encoding is η − x, in 3 or 4 bits.
  for (std::int32_t value = -p.eta - 2; value >= p.eta - (p.eta == 2 ? 7 : 15); --value) {
    for (const Place place : {Place{0, 0}, last}) out_of_range(place, value, Depth::standard);
  }

  const auto changed = [&](std::string name, Depth depth, const Edit& edit) {
    builder.refuses_key({kInconsistent, std::move(name), depth}, {Field::sk, edited(sk, edit)});
  };
  for (const auto& [name, depth, apply] : differences(64)) {
    if (Bytes tr = key.tr; apply(tr)) changed("tr/" + name, depth, Edit::set(64, tr));
  }
  constexpr int kT0Size = 32 * dsa::d;
  for (int i = 0; i < p.k; ++i) {
    changed(fmt::format("t0/first-of-{}", i), quick_if(i == 0), Edit::flip(-(p.k - i) * kT0Size, 0x01));
    changed(fmt::format("t0/last-of-{}", i), quick_if(i == p.k - 1), Edit::flip(-(p.k - i - 1) * kT0Size - 2, 0x08));
  }
}

const Generators kSigningCases{{40, "keys", is_family, key_cases, 1000},
                               {41, "signing", is_family, signing_cases, 1500},
                               {42, "crafted-signing", is_family, crafted_signing_cases, 500}};

}  // namespace
}  // namespace pqtrial::ml_dsa
