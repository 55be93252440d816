// Each operation on ordinary input, through each interface: the premises of the other groups.
#include "suites/edge/generators.hpp"

namespace pqtrial::edge {
namespace {

Value ordinary_input(const Plan& plan, const ParameterSet& set, std::string_view label, std::size_t size) {
  return generated(plan.seed, fmt::format("edge/{}/{}", set.name, label), size);
}

const Rule kKemKeyCheck{
    "key-check", {}, "keys that key generation made, in a call that checks keys", &Clauses::key_check};
// A signer's private key is checked by generating its other parts again.
const Rule kSignatureKeyCheck =
    declare(signature_family, kKemKeyCheck.id, kKemKeyCheck.cites, kKemKeyCheck.about, {.depends_on = Op::keygen});
const Rule kExtremeM{"extreme-m", {}, "{} encapsulations whose m is all zeros or all ones", &Clauses::produce};

Label base(const Rule& rule) { return {.rule = rule, .name = "ordinary", .premised = false}; }

void good_keys_pass_checks(CaseBuilder& builder) {
  const Rule& rule = builder.set.is_kem() ? kKemKeyCheck : kSignatureKeyCheck;
  const Keys& keys = *builder.ordinary.keys;
  for (const Input& key : {Input{Field::pk, keys.pk}, Input{Field::sk, keys.sk}}) {
    builder.add({rule, std::string(name_of(key.field))}, [&](Case& c, Impl impl) { c.accept(impl, call::check(key)); });
  }
}

// The other groups use the expanded key where a library takes both forms.
// With `ct`, that ciphertext stands for the ordinary one.
void seed_is_a_key(CaseBuilder& builder, Op op, Field output, const Value& expected,
                   const std::optional<Value>& ct = {}) {
  const Family* family = builder.set.family;
  if (!family->traits.has_seed_keys) return;
  builder.add({rules::kSeedKey, std::string(ct ? "rejection" : name_of(op))}, [&](Case& c, Impl impl) {
    Call expanded = builder.ordinary_call(impl, op);
    if (ct) expanded = with(expanded, {Field::ct, *ct});
    if (expanded.input(Field::sk) == nullptr || !impl->can(family, Feature::key_seed)) return;
    if (op == Op::sign && !expanded.deterministic) return;
    constexpr std::string_view kWhy = "fails with the expanded key too";
    c.expect_equal(c.accept(impl, expanded, Verdict::not_applicable, kWhy)[output], expected, Verdict::not_applicable,
                   kWhy);
    Call seeded = expanded;
    seeded.inputs[0] = {Field::seed, *builder.ordinary.keys->seed};
    c.expect_equal(c.accept(impl, seeded)[output], expected, Verdict::vector_mismatch);
  });
}

void kem_cases(CaseBuilder& builder) {
  const Ordinary& o = builder.ordinary;
  const auto& [ct, ss] = *o.sent;
  builder.encapsulates(base(rules::kEncaps), *o.keys, o.m);
  builder.decapsulates(base(rules::kDecaps), *o.keys, ct, ss);
  seed_is_a_key(builder, Op::decaps, Field::ss, ss);
  // Only implicit rejection uses the seed's second half.
  const Value changed = edited(ct, Edit::flip(0, 1));
  seed_is_a_key(builder, Op::decaps, Field::ss,
                literal(*reference::rejection_secret(builder.set, o.keys->sk.bytes(), changed.bytes())), changed);
  for (const std::uint8_t fill : {0x00, 0xff}) {
    round_trip(builder, {kExtremeM, fmt::format("{:02x}", fill)}, *o.keys,
               literal(Bytes(builder.set.randomness_size, fill)));
  }
}

void signing_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Ordinary& o = builder.ordinary;
  // Beyond `quick`, even the slowest set signs once.
  const bool is_cheap = builder.affords(Op::sign);
  if (!is_cheap && !builder.wants(Depth::standard)) return;
  Label label = base(rules::kSign);
  label.depth = quick_if(is_cheap);
  builder.signs(label, *o.keys, o.text, *o.sig);
  seed_is_a_key(builder, Op::sign, Field::sig, *o.sig);

  const std::size_t size = set.randomness_size;
  for (const auto& [name, rnd] : {std::pair{"random", builder.random("rnd", size)},
                                  {"zeros", literal(Bytes(size))},
                                  {"ones", literal(Bytes(size, 0xff))}}) {
    if (!builder.affords(Op::sign)) return;
    builder.signs({rules::kGivenRandomness, name}, *o.keys, o.text,
                  reference_signature(set, *o.keys, o.text.message, rnd), rnd);
  }
}

const Generators kOrdinary{{10, "ordinary", every_family, ordinary_cases, 50}};

}  // namespace

Ordinary::Ordinary(const Plan& plan, const ParameterSet& set)
    : keys([&] { return Keys::from_seed(set, ordinary_input(plan, set, "seed", set.seed_size)); }),
      m(ordinary_input(plan, set, "m", set.randomness_size)),
      sent([&set, keys = keys, m = m] { return reference_encapsulation(set, keys->pk, m); }),
      text(Text::any(ordinary_input(plan, set, "msg", 33))),
      sig([&set, keys = keys, text = text] { return reference_signature(set, *keys, text.message); }),
      verified([&set, keys = keys, m = m, text = text, sig = sig]() -> Signed {
        if (set.family->hints->quick_signer == nullptr) return {keys->pk, text, *sig};
        const QuickSigner signer = set.family->hints->quick_signer(set, m.bytes());
        return {literal(signer.pk), text, literal(signer.sign(text.framed()))};
      }) {}

void round_trip(CaseBuilder& builder, const Label& label, const Keys& keys, const Value& m) {
  if (!builder.wants(label.depth)) return;
  const auto [ct, ss] = builder.encapsulates(label, keys, m);
  builder.decapsulates(label, keys, ct, ss);
}

void ordinary_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  if (!set.is_kem()) builder.accepts(base(rules::kVerify), *builder.ordinary.verified);
  if (builder.wants(Depth::standard) || builder.affords(Op::keygen, 4)) {
    builder.generates(base(rules::kKeygen), *builder.ordinary.keys);
    good_keys_pass_checks(builder);
  }
  set.is_kem() ? kem_cases(builder) : signing_cases(builder);
}

}  // namespace pqtrial::edge
