// The arithmetic of ML-DSA's verifier: the bound on z, the commitment hash, Decompose and UseHint.
#include "families/ml_dsa/edge/corners.hpp"
#include "families/ml_dsa/edge/issuer.hpp"

namespace pqtrial::ml_dsa {
namespace {

std::optional<dsa::Signature> signature_in(const StepValues& q) {
  return q.has_whole(Field::sig) ? dsa::sig_decode(dsa::parameters(q.set), q.in(Field::sig)) : std::nullopt;
}

Detection z_out_of_range(const StepValues& q) {
  const dsa::Parameters& p = dsa::parameters(q.set);
  const auto signature = signature_in(q);
  const int bound = p.gamma1 - p.beta();
  for (int n = 0; signature && n < 256 * p.l; ++n) {
    const int z = signature->z[n / 256][n % 256];
    if (std::abs(z) < bound) continue;
    return fmt::format("z[{}], coefficient {}, is {}; its size must be below {}", n / 256, n % 256, z, bound);
  }
  return std::nullopt;
}

Vector low_parts(const dsa::Parameters& p, ByteView pk, const dsa::Signature& signature) {
  const auto [rho, t1] = dsa::pk_decode(p, pk);
  const Poly c = dsa::sample_in_ball(p, signature.c_tilde);
  return dsa::low_bits(p, dsa::w_approx(dsa::expand_a(p, rho), t1, c, signature.z));
}

// Empty if the step has no whole key.
Bytes public_key_in(const StepValues& q) {
  if (q.has_whole(Field::pk)) return to_bytes(q.in(Field::pk));
  if (q.has_whole(Field::seed)) return reference::keygen(q.set, q.in(Field::seed))->pk;
  return reference::public_key(q.set, q.in(Field::sk)).value_or(Bytes{});
}

Detection hint_on_zero(const StepValues& q) {
  const dsa::Parameters& p = dsa::parameters(q.set);
  const auto signature = signature_in(q);
  if (!signature || !q.has_whole(Field::pk)) return std::nullopt;
  const Vector& h = signature->h;
  const Vector low = low_parts(p, q.in(Field::pk), *signature);
  for (int n = 0; n < 256 * p.k; ++n) {
    if (h[n / 256][n % 256] == 0 || low[n / 256][n % 256] != 0) continue;
    return fmt::format("h[{}], coefficient {}, is 1 where r0 is 0, so UseHint must step down", n / 256, n % 256);
  }
  return std::nullopt;
}

const Rule kZBound = declare(is_family, "z-bound", "FIPS 204, Algorithm 8", "ML-DSA signatures whose z is out of range",
                             {.kind = Rule::Kind::invalid_input, .detect = z_out_of_range});
const Rule kZeroLow =
    declare(is_family, "use-hint-zero", "FIPS 204, Algorithm 40", "ML-DSA signatures with a hint on a zero low part",
            {.kind = Rule::Kind::rare_input, .detect = hint_on_zero});
constexpr Rule kZPattern{"z-pattern", "FIPS 204, Algorithm 8",
                         "ML-DSA signatures whose z is large throughout, or zero"};
// Any changed signature has a chance to pass a partial comparison.
const Rule kCommitment = declare(is_family, "commitment-hash", "FIPS 204, Algorithm 8",
                                 "ML-DSA signatures whose commitment hash is partly wrong",
                                 {.explains = "forgery", .likely_cause = "a comparison that misses part of c̃"});
constexpr Rule kUseHint{"use-hint", "FIPS 204, Algorithm 40",
                        "ML-DSA signatures with a hint on a low part of ±1, or one that wraps the high part"};

void one_coefficient_of_z(const Issuer& issuer, Place place) {
  const dsa::Parameters& p = dsa::parameters(issuer.builder.set);
  const std::int32_t bound = p.gamma1 - p.beta();
  const bool is_end = place == Place{0, 0} || place == Place{p.l - 1, 255};
  // The sweep gives each place one sign, in such a way that every index and every lane of a polynomial gets both.
  const bool is_high = (place.poly + place.index / 16) % 2 == 0;
  const auto label = [&](const Rule& rule, std::int32_t value, Depth least) {
    const Depth depth = is_end ? Depth::quick : depth_of_index(place.index, is_high == (value > 0));
    return Label{rule, fmt::format("{}-at-{}", value, name_of(place)), std::max(depth, least)};
  };
  const auto blueprint = [&](std::int32_t value) {
    return [&, value] {
      Vector y = issuer.forger.mask(issuer.builder.random_bytes(name_of(place)));
      place.in(y) = value;
      Blueprint made = issuer.forger.blueprint(std::move(y));
      made.exact_z = {place};
      return made;
    };
  };
  for (const std::int32_t value : {bound, -bound})
    issuer.refuses(label(kZBound, value, Depth::quick), blueprint(value));
  if (place.index % 255 != 0) return;
  for (const std::int32_t value : {bound - 1, 1 - bound})
    issuer.accepts(label(kZInside, value, Depth::quick), blueprint(value));
  // One further out, and the two ends of what the encoding can hold.
  for (const std::int32_t value : {bound + 1, -bound - 1, p.gamma1, 1 - p.gamma1}) {
    issuer.refuses(label(kZBound, value, Depth::standard), blueprint(value));
  }
}

// Under a low_noise key z is y, so every coefficient can be chosen at once.
void whole_z(CaseBuilder& builder) {
  const dsa::Parameters& p = dsa::parameters(builder.set);
  const std::int32_t bound = p.gamma1 - p.beta();
  const Issuer issuer = Issuer::low_noise(builder);
  const auto filled = [&](const std::function<std::int32_t(int)>& value) {
    return [&, value] {
      Vector y(p.l);
      for (int n = 0; n < 256 * p.l; ++n) y[n / 256][n % 256] = value(n);
      return issuer.forger.blueprint(std::move(y));
    };
  };
  const Bytes signs = builder.random_bytes("signs", 256 * p.l);
  for (const int sign : {1, -1}) {
    issuer.accepts({kZInside, fmt::format("everywhere{:+}", sign)},
                   filled([&](int n) { return (signs[n] % 2 == 0 ? sign : -sign) * (bound - 1); }));
    // Square waves of each period, the last a constant: they line up with the butterflies of one layer of the NTT.
    for (int period = 1; period <= 256; period *= 2) {
      issuer.accepts({kZPattern, fmt::format("period-{}{:+}", period, sign), quick_if(period == 256)},
                     filled([&](int n) { return (n % 256 / period % 2 == 0 ? sign : -sign) * (bound - 2); }));
    }
  }
  issuer.accepts({kZPattern, "zero"}, filled([](int) { return 0; }));
  // Findings that cancel, if the coefficients' results are combined by anything but OR.
  issuer.refuses({kZBound, "twice", Depth::standard}, filled([&](int n) { return n < 2 ? bound : n; }));
  issuer.refuses({kZBound, "everywhere", Depth::standard}, filled([&](int) { return bound; }));
}

Rule rule_of(const dsa::Parameters& p, std::int32_t r, int hint) {
  const std::int32_t low = dsa::decompose(p, r).r0;
  if (hint == 0 || std::abs(low) >= p.gamma2 - 1) return kDecompose;
  return low == 0 ? kZeroLow : kUseHint;
}

void aimed(const Issuer& issuer, Place place, std::int32_t r, int hint, Depth depth) {
  const std::string name = fmt::format("{}-hint-{}-at-{}", r, hint, name_of(place));
  issuer.accepts({rule_of(dsa::parameters(issuer.builder.set), r, hint), name, depth},
                 [&] { return issuer.forger.aim(issuer.builder.random_bytes(name), place, r, hint); });
}

// Both sides of each boundary of Decompose, and of each zero of the low part, with and without a hint.
void every_boundary(const Issuer& issuer) {
  const dsa::Parameters& p = dsa::parameters(issuer.builder.set);
  const std::int32_t top = dsa::q - 1 - 2 * p.gamma2;  // the centre of the last range
  int turn = 0;
  const auto visit = [&](std::int32_t r, int hint, bool is_corner) {
    ++turn;
    for (int lane = 0; lane < 16; ++lane) {
      const int poly = lane == 15 ? p.k - 1 : lane % p.k;
      const Depth depth = is_corner           ? quick_if(lane == turn % 2 * 15)
                          : lane == turn % 16 ? Depth::standard
                                              : Depth::full;
      aimed(issuer, {poly, 17 * lane}, r, hint, depth);
    }
  };
  for (std::int32_t centre = 0; centre <= top; centre += 2 * p.gamma2) {
    const bool is_corner = centre == 0 || centre == top;
    for (const std::int32_t low : {-1, 0, 1}) visit(dsa::mod_q(centre + low), 1, is_corner);
    for (const int hint : {0, 1}) {
      for (const std::int32_t low : {p.gamma2, p.gamma2 + 1}) visit(centre + low, hint, is_corner);
    }
  }
  for (const std::int32_t r : {0, dsa::q - 1, dsa::q + 1 - p.gamma2}) visit(r, 0, true);
  // Where the low part changes sign for an implementation that centres r mod q first.
  for (const std::int32_t r : {dsa::q / 2 + 2, dsa::q + 1 - p.gamma2}) visit(r, 1, false);
}

// With y = 0 the verifier sees zero throughout a silent row, so one signature tries ω positions.
void zero_low_part_everywhere(CaseBuilder& builder) {
  const dsa::Parameters& p = dsa::parameters(builder.set);
  for (int i = 0; i < p.k; ++i) {
    const Issuer issuer = Issuer::low_noise(builder, i);
    for (int first = 0; first < 256; first += p.omega) {
      issuer.accepts({kZeroLow, fmt::format("run-from-{}-{}", i, first), Depth::standard}, [&] {
        Blueprint blueprint = issuer.forger.blueprint(Vector(p.l));
        for (int j = first; j < std::min(256, first + p.omega); ++j) {
          issuer.forger.force_hint(blueprint, {i, j});
          blueprint.exact_w.push_back({i, j});
        }
        return blueprint;
      });
    }
  }
}

// The same corners under a key from key generation, which no library may refuse.
void rare_targets(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Issuer issuer(builder, Forger::honest(set, counted_seed(set, rare_seeds(set).key)), false);
  const std::vector<HintTarget> targets = honest_targets(dsa::parameters(set));
  for (std::size_t i = 0; i < targets.size(); ++i) {
    issuer.accepts({rule_of(dsa::parameters(set), targets[i].r, targets[i].hint), fmt::format("honest-key-{}", i)},
                   issuer.present(forge_honest_target(set, issuer.forger, targets[i], rare_seeds(set).targets.at(i))));
  }
}

void z_cases(CaseBuilder& builder) {
  const Issuer issuer = Issuer::honest(builder);
  for (int j = 0; j < 256; ++j) one_coefficient_of_z(issuer, {builder.part, j});
  if (builder.part == 0) whole_z(builder);
}

// c̃ is changed before c and z are derived from it, so that only the last comparison can notice.
void commitment_cases(CaseBuilder& builder) {
  const Issuer issuer = Issuer::honest(builder);
  for (const Difference& difference : differences(dsa::parameters(builder.set).lambda / 4)) {
    issuer.refuses({kCommitment, difference.name, difference.depth}, [&] {
      Blueprint blueprint = issuer.random_blueprint(difference.name);
      blueprint.alter_c_tilde = difference.apply;
      return blueprint;
    });
  }
}

void use_hint_cases(CaseBuilder& builder) {
  rare_targets(builder);
  every_boundary(Issuer::low_noise(builder));
  if (builder.wants(Depth::standard)) zero_low_part_everywhere(builder);
}

const Generators kVerifyingCases{{43, "z", is_family, z_cases, 500, [](auto& set) { return dsa::parameters(set).l; }},
                                 {44, "commitment", is_family, commitment_cases, 100},
                                 {45, "use-hint", is_family, use_hint_cases, 1000}};

}  // namespace

Detection low_part_at_boundary(const StepValues& q) {
  const dsa::Parameters& p = dsa::parameters(q.set);
  const ByteView sig = q.call.op == Op::sign ? q.out(Field::sig) : q.in(Field::sig);
  const auto signature = sig.size() == q.set.output_size ? dsa::sig_decode(p, sig) : std::nullopt;
  const Bytes pk = signature ? public_key_in(q) : Bytes{};
  if (pk.empty()) return std::nullopt;
  const Vector low = low_parts(p, pk, *signature);
  for (int n = 0; n < 256 * p.k; ++n) {
    const std::int32_t r0 = low[n / 256][n % 256];
    if (r0 != p.gamma2 && r0 > 1 - p.gamma2) continue;
    return fmt::format("w′[{}], coefficient {}, has the low part {}, and γ2 is {}", n / 256, n % 256, r0, p.gamma2);
  }
  return std::nullopt;
}

}  // namespace pqtrial::ml_dsa
