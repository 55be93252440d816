// The encoding of ML-DSA's hints (FIPS 204, Algorithm 21). Each malformed encoding gives a careless decoder the very
// hints that the signature needs, so only the rule in question stands between it and acceptance.
#include <algorithm>

#include "families/ml_dsa/edge/issuer.hpp"

namespace pqtrial::ml_dsa {
namespace {

enum class HintFlaw { none, repeated, order, padding, falls, too_many };

// Which of the algorithm's tests fails, and where.
std::pair<HintFlaw, std::string> hint_flaw(const StepValues& q) {
  const dsa::Parameters& p = dsa::parameters(q.set);
  if (!q.has_whole(Field::sig)) return {};
  const ByteView y = q.in(Field::sig).last(p.omega + p.k);
  const ByteView counters = y.last(p.k);
  if (const int most = std::ranges::max(counters); most > p.omega) {
    return {HintFlaw::too_many, fmt::format("a counter of h is {}, and ω is {}", most, p.omega)};
  }
  if (const auto at = std::ranges::is_sorted_until(counters); at != counters.end()) {
    return {HintFlaw::falls, fmt::format("the counter of h[{}] is {}, after {}", at - counters.begin(), at[0], at[-1])};
  }
  std::size_t first = 0;
  for (int i = 0; i < p.k; ++i) {
    const ByteView indices = y.subspan(first, counters[i] - first);
    if (const auto at = std::ranges::is_sorted_until(indices); at != indices.end()) {
      return {HintFlaw::order, fmt::format("h[{}] has index {} after {}; they must rise", i, at[0], at[-1])};
    }
    if (const auto at = std::ranges::adjacent_find(indices); at != indices.end()) {
      return {HintFlaw::repeated, fmt::format("h[{}] has index {} twice", i, *at)};
    }
    first = counters[i];
  }
  for (int slot = counters.back(); slot < p.omega; ++slot) {
    if (y[slot] != 0)
      return {HintFlaw::padding, fmt::format("byte {} of h is padding, and is {}, not 0", slot, y[slot])};
  }
  return {};
}

template <HintFlaw flaw>
Rule hint_rule(std::string_view id, std::string_view about, std::string_view explains = {}) {
  const auto detect = [](const StepValues& q) {
    auto [found, place] = hint_flaw(q);
    return found == flaw ? Detection(std::move(place)) : std::nullopt;
  };
  return declare(is_family, id, "FIPS 204, Algorithm 21", about,
                 {.kind = Rule::Kind::invalid_input, .detect = detect, .explains = explains});
}

const Rule kRepeated = hint_rule<HintFlaw::repeated>("hint-repeated", "ML-DSA signatures that repeat a hint index");
// One comparison refuses both.
const Rule kOrder =
    hint_rule<HintFlaw::order>("hint-order", "ML-DSA signatures whose hint indices are out of order", kRepeated.id);
const Rule kPadding = hint_rule<HintFlaw::padding>("hint-padding", "ML-DSA signatures whose hint padding is not zero");
const Rule kFalls = hint_rule<HintFlaw::falls>("hint-counter-falls", "ML-DSA signatures in which a hint counter falls");
const Rule kTooMany =
    hint_rule<HintFlaw::too_many>("hint-counter-past-omega", "ML-DSA signatures with a hint counter past ω");

// A valid signature, with its ω slots for indices and its k counters apart.
struct Hinted {
  Hinted(const dsa::Parameters& p, Signed from) : valid(std::move(from)) {
    const Bytes sig = valid.sig.bytes();
    slots.assign(sig.end() - p.omega - p.k, sig.end() - p.k);
    counters.assign(sig.end() - p.k, sig.end());
  }
  [[nodiscard]] int used() const { return counters.back(); }
  [[nodiscard]] Signed encoded() const {
    const Bytes y = concat({slots, counters});
    return {valid.pk, valid.text, edited(valid.sig, Edit::set(-std::ssize(y), y))};
  }

  Signed valid;
  Bytes slots, counters;
};

Blueprint with_hints(const Issuer& issuer, Blueprint blueprint, const std::vector<Place>& places) {
  for (const Place place : places) issuer.forger.force_hint(blueprint, place);
  blueprint.hints = static_cast<int>(places.size());
  return blueprint;
}

std::vector<Place> run(int poly, int first, int count) {
  std::vector<Place> places(count);
  for (int j = 0; j < count; ++j) places[j] = {poly, first + j};
  return places;
}

// Over all polynomials, and in each from index 0 to index 255.
std::vector<Place> spread(const dsa::Parameters& p, int total) {
  std::vector<Place> places;
  for (int i = 0; i < p.k; ++i) {
    const int count = (total + i) / p.k;
    for (int j = 0; j < count; ++j) places.push_back({i, 255 * j / (count - 1)});
  }
  return places;
}

void valid_layouts(const Issuer& low_noise) {
  const dsa::Parameters& p = dsa::parameters(low_noise.builder.set);
  const auto accepts = [&](const std::string& name, Depth depth, const std::vector<Place>& places) {
    low_noise.accepts({kHintLayout, name, depth},
                      [&] { return with_hints(low_noise, low_noise.random_blueprint(name), places); });
  };
  accepts("none", Depth::quick, {});
  accepts("omega", Depth::quick, spread(p, p.omega));
  accepts("omega-less-1", Depth::standard, spread(p, p.omega - 1));
  std::vector<Place> same_index;
  std::vector<Place> falling;
  for (int i = 0; i < p.k; ++i) {
    const Depth depth = quick_if(i == 0 || i == p.k - 1);
    accepts(fmt::format("only-{}-0", i), depth, {{i, 0}});
    accepts(fmt::format("only-{}-255", i), Depth::standard, {{i, 255}});
    accepts(fmt::format("omega-first-in-{}", i), depth, run(i, 0, p.omega));
    accepts(fmt::format("omega-last-in-{}", i), Depth::standard, run(i, 256 - p.omega, p.omega));
    same_index.push_back({i, 128});
    falling.push_back({i, 255 - i});
  }
  // The order of indices matters only within a polynomial.
  accepts("same-index-in-each", Depth::quick, same_index);
  accepts("falling-across-polynomials", Depth::standard, falling);
}

// At every slot, or else at the first and the last.
void disorder(CaseBuilder& builder, std::string_view key, const Hinted& base, bool every_slot) {
  const auto label = [&](const Rule& rule, int slot) {
    return Label{rule, fmt::format("{}/slot-{}", key, slot), quick_if(!every_slot)};
  };
  const int last = base.used() - 1;
  for (int slot = 0; slot <= last; ++slot) {
    if (every_slot || slot == 0 || slot == last) {
      Hinted repeated = base;
      std::copy(base.slots.begin() + slot, base.slots.end() - 1, repeated.slots.begin() + slot + 1);
      for (std::uint8_t& counter : repeated.counters) counter += counter > slot ? 1 : 0;
      builder.refuses(label(kRepeated, slot), repeated.encoded());
    }
    const bool ends_a_polynomial = std::ranges::count(base.counters, slot + 1) > 0;
    if (!ends_a_polynomial && (every_slot || slot == 0 || slot == last - 1)) {
      Hinted swapped = base;
      std::swap(swapped.slots[slot], swapped.slots[slot + 1]);
      builder.refuses(label(kOrder, slot), swapped.encoded());
    }
  }
}

void padded(CaseBuilder& builder, std::string name, Depth depth, Hinted hinted, int slot, const Bytes& values) {
  Edit::set(slot, values).apply(hinted.slots);
  builder.refuses({kPadding, std::move(name), depth}, hinted.encoded());
}

void padding(CaseBuilder& builder, const Hinted& no_hints) {
  const int omega = dsa::parameters(builder.set).omega;
  for (int slot = 0; slot < omega; ++slot) {
    padded(builder, fmt::format("no-hints/slot-{}", slot), quick_if(slot == 0 || slot == omega - 1), no_hints, slot,
           {static_cast<std::uint8_t>(1U << slot % 8)});
  }
  padded(builder, "no-hints/cancelling", Depth::standard, no_hints, omega - 2, {0x80, 0x80});
}

// The only hint has index 0, so its slot also passes for padding. After the fall, a decoder may go on from the lower
// count or from the higher.
void falling_counters(const Issuer& honest) {
  const dsa::Parameters& p = dsa::parameters(honest.builder.set);
  for (int i = 1; i < p.k; ++i) {
    const Depth depth = quick_if(i == 1 || i == p.k - 1);
    if (!honest.builder.wants(depth)) continue;
    Hinted hinted(p, honest.issue(with_hints(honest, honest.forger.blueprint(Vector(p.l)), {{i - 1, 0}})));
    hinted.counters[i] = 0;
    honest.builder.refuses({kFalls, fmt::format("at-{}", i), depth}, hinted.encoded());
    if (i == p.k - 1) continue;
    std::fill(hinted.counters.begin() + i, hinted.counters.end(), 0);
    honest.builder.refuses({kFalls, fmt::format("from-{}", i), depth}, hinted.encoded());
  }
}

void counters_past_omega(const Issuer& low_noise) {
  CaseBuilder& builder = low_noise.builder;
  const dsa::Parameters& p = dsa::parameters(builder.set);
  for (int i = 0; i < p.k; ++i) {
    const Depth depth = quick_if(i == 0 || i == p.k - 1);
    if (!builder.wants(depth)) continue;
    // Slot ω is the first counter. So there are ω + 1 hints, and the last has the index that this counter holds.
    std::vector<Place> places = run(0, 0, p.omega);
    const Place extra{i, i == 0 ? p.omega + 1 : p.omega};
    places.push_back(extra);
    Forgery forgery = low_noise.forger.forge(with_hints(low_noise, low_noise.random_blueprint("extra"), places));
    extra.in(forgery.signature.h) = 0;
    Hinted extended(p, low_noise.present(forgery));
    std::fill(extended.counters.begin() + i, extended.counters.end(), p.omega + 1);
    builder.refuses({kTooMany, fmt::format("one-more-in-{}", i), depth}, extended.encoded());

    // For a decoder that stops at ω, or that drops a counter's top bit.
    const Hinted full(p,
                      low_noise.issue(with_hints(low_noise, low_noise.random_blueprint("full"), run(i, 0, p.omega))));
    for (const int count : {p.omega + 1, p.omega + 128, 255}) {
      Hinted clamped = full;
      std::fill(clamped.counters.begin() + i, clamped.counters.end(), count);
      builder.refuses({kTooMany, fmt::format("{}-from-{}", count, i), depth}, clamped.encoded());
    }

    // All bytes rise to the end of the signature, so that the check of their order does not stop an overrun.
    Hinted overrun = full;
    for (int r = 0; r < p.k; ++r) overrun.counters[r] = r < i ? p.omega - i + r + 1 : 256 - p.k + r;
    builder.refuses({kTooMany, fmt::format("overrun-in-{}", i), depth}, overrun.encoded());
  }
}

void hint_encoding_cases(CaseBuilder& builder) {
  const dsa::Parameters& p = dsa::parameters(builder.set);
  const Issuer honest = Issuer::honest(builder);
  const Issuer low_noise = Issuer::low_noise(builder);
  valid_layouts(low_noise);

  // An honest key's own hints, with room for one more; under the prehash interface too.
  for (const Prehash* prehash : {static_cast<const Prehash*>(nullptr), find_prehash("SHA2-512")}) {
    Blueprint blueprint = honest.random_blueprint("natural");
    blueprint.prehash = prehash;
    Hinted natural(p, honest.issue(blueprint));
    for (; natural.used() == p.omega; blueprint.first_message += 100) natural = {p, honest.issue(blueprint)};
    disorder(builder, "honest-key", natural, false);
    padded(builder, "honest-key/first-free-slot", Depth::quick, natural, natural.used(), {0xff});
  }
  const Hinted no_hints(p, honest.issue(with_hints(honest, honest.forger.blueprint(Vector(p.l)), {})));
  builder.accepts({kHintLayout, "honest-key/none"}, no_hints.valid);
  padding(builder, no_hints);

  const Hinted nearly_full(
      p, low_noise.issue(with_hints(low_noise, low_noise.random_blueprint("spread"), spread(p, p.omega - 1))));
  disorder(builder, "spread", nearly_full, true);
  padded(builder, "spread/only-free-slot", Depth::quick, nearly_full, p.omega - 1, {1});

  falling_counters(honest);
  counters_past_omega(low_noise);
}

const Generators kHintCases{{46, "hint-encoding", is_family, hint_encoding_cases, 400}};

}  // namespace
}  // namespace pqtrial::ml_dsa
