#include "families/x_wing/family.hpp"

#include "findings/deviations.hpp"

namespace pqtrial::x_wing {
namespace {

// Section 5.1.
std::vector<ParameterSet> make_sets() {
  return {{.name = "X-Wing",
           .seed_size = 32,
           .pk_size = hybrid::kPkSizeM + hybrid::kSizeX,
           .sk_size = 32,
           .output_size = hybrid::kCtSizeM + hybrid::kSizeX,
           .randomness_size = 64}};
}

Layout layout_of(const ParameterSet&, Field field) {
  if (field == Field::seed || field == Field::sk) return {{"sk", 32}};
  if (field != Field::pk && field != Field::ct) return {};
  const bool is_key = field == Field::pk;
  const ParameterSet& inner = *find_set("ML-KEM-768");
  Layout layout = inner.family->layout(inner, field);
  for (Part& part : layout) part.name.insert(0, is_key ? "pk_M, " : "ct_M, ");
  layout.push_back({is_key ? "pk_X" : "ct_X", hybrid::kSizeX});
  layout.front().is_drawn = layout.back().is_drawn = !is_key;
  return layout;
}

constexpr Cause kEarlierDraft{"earlier-draft", "implements an earlier draft of {}"};

Deviations of_combiner(const StepValues& q, const hybrid::Secrets& s) {
  const Bytes label_first = hash_of(Hash::sha3_256, 32, {hybrid::kLabel, s.ss_M, s.ss_X, s.ct_X, s.pk_X});
  return same(label_first, q.out(Field::ss)) ? proven(kEarlierDraft, "the label is hashed first, as up to draft 04")
                                             : Deviations{};
}

Deviations of_encaps(const StepValues& q, Oracle&) {
  if (!q.has_whole(Field::m) || !reference::check_pk(q.set, q.in(Field::pk))) return {};
  Bytes ct;
  return of_combiner(q, hybrid::sender_secrets(q.in(Field::pk), q.in(Field::m), ct));
}

Deviations of_decaps(const StepValues& q, Oracle& oracle) {
  const auto keys = oracle.keys_used(q);
  return keys && q.has_whole(Field::ct) ? of_combiner(q, hybrid::receiver_secrets(keys->sk, q.in(Field::ct)))
                                        : Deviations{};
}

constexpr CaseHints kHints;
constexpr KnownDeviations kDeviations{.encaps = of_encaps, .decaps = of_decaps};

}  // namespace

Family family() {
  constexpr std::string_view kSizes = "X-Wing draft 10, section 5.1", kKeys = "X-Wing draft 10, section 5.2",
                             kEncaps = "X-Wing draft 10, section 5.4", kDecaps = "X-Wing draft 10, section 5.5",
                             kBoth = "X-Wing draft 10, sections 5.4 and 5.5";
  return {.name = "X-Wing",
          .standing = Family::Standing::draft,
          .document = "draft-connolly-cfrg-xwing-kem-10",
          .problem = "Module-LWE or elliptic-curve Diffie-Hellman",
          // The draft fixes the lengths, but has no sentence that demands a check of them.
          .traits = {.is_kem = true,
                     .sk_starts_with_seed = true,
                     .defines_sk_check = false,
                     .decaps_checks_ct_length = false,
                     .encaps_checks_key = true},
          .make_sets = make_sets,
          .cost = [](auto&, Op op) -> std::uint64_t { return op == Op::keygen ? 120 : 240; },
          .clauses = {.keygen = kKeys,
                      .produce = kEncaps,
                      .consume = kDecaps,
                      .exchange = kBoth,
                      .given_randomness = "X-Wing draft 10, section 5.4.1",
                      .fresh_randomness = "X-Wing draft 10, sections 5.2 and 5.4",
                      .valid_output = kDecaps,
                      .changed_output = kDecaps,
                      .moved_key = kDecaps,
                      .key_check = kKeys,
                      .stored = kBoth,
                      .pk_length = kSizes,
                      .sk_length = kSizes,
                      .output_length = kSizes},
          .layout = layout_of,
          .reference = &hybrid::kFunctions,
          .hints = &kHints,
          .deviations = &kDeviations};
}

}  // namespace pqtrial::x_wing
