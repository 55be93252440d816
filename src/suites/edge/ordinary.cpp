// Each operation on ordinary input, through each interface: the premises of the other topics.
#include "suites/edge/slh_forger.hpp"
#include "suites/edge/topics.hpp"

namespace pqtrial::edge {
namespace {

Value ordinary_input(const Plan& plan, const ParameterSet& set, std::string_view label, std::size_t size) {
  return generated(plan.seed, fmt::format("edge/{}/{}", set.name, label), size);
}

// Calls `use` with the reference's view of a message.
template <class Use>
auto as_reference(const Message& message, Use use) {
  const Bytes body = message.body.bytes();
  const Bytes ctx = message.context ? message.context->bytes() : Bytes{};
  return use(reference::Message{message.interface, body, ctx, message.hash, body});
}

constexpr Rule kEncaps{"encaps", "FIPS 203, Algorithm 17", "ordinary ML-KEM encapsulations"};
constexpr Rule kDecaps{"decaps", "FIPS 203, Algorithm 18", "ordinary ML-KEM ciphertexts"};

Rule sign_rule(const ParameterSet& set) {
  if (set.family == Family::ml_dsa)
    return {"sign", "FIPS 204, Algorithms 2 and 7", "ordinary ML-DSA signing with no context"};
  return {"sign", "FIPS 205, Algorithms 19 and 22", "ordinary SLH-DSA signing with no context"};
}

Rule verify_rule(const ParameterSet& set) {
  if (set.family == Family::ml_dsa)
    return {"verify", "FIPS 204, Algorithms 3 and 8", "ordinary ML-DSA signatures with no context"};
  return {"verify", "FIPS 205, Algorithms 20 and 24", "ordinary SLH-DSA signatures with no context"};
}

Label base(Rule rule) { return {.rule = rule, .name = "ordinary", .premised = false}; }

void good_keys_pass_checks(CaseBuilder& builder) {
  const Rule rule{
      "key-check",
      by_family(builder.set, "FIPS 203, sections 7.2 and 7.3", "FIPS 204, Algorithm 6", "FIPS 205, section 3.1"),
      "keys that key generation made, in a call that checks keys"};
  const Keys& keys = *builder.ordinary.keys;
  for (const Input& key : {Input{Field::pk, keys.pk}, Input{Field::sk, keys.sk}}) {
    builder.add({rule, std::string(name_of(key.field))}, [&](Case& c, Impl impl) { c.accept(impl, call::check(key)); });
  }
}

// The other topics use the expanded key where a library takes both forms.
// With `ct`, that ciphertext stands for the ordinary one.
void seed_is_a_key(CaseBuilder& builder, Op op, Field output, const Value& expected,
                   const std::optional<Value>& ct = {}) {
  const Rule rule{"seed-key", by_family(builder.set, "FIPS 203, section 3.3", "FIPS 204, section 3.6.3", ""),
                  "private keys that are given as a seed"};
  const Family family = builder.set.family;
  builder.add({rule, std::string(ct ? "rejection" : name_of(op))}, [&](Case& c, Impl impl) {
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
  builder.encapsulates(base(kEncaps), *o.keys, o.m, ct, ss);
  builder.decapsulates(base(kDecaps), *o.keys, ct, ss);
  seed_is_a_key(builder, Op::decaps, Field::ss, ss);
  // Only implicit rejection uses the seed's second half.
  const Value changed = edited(ct, Edit::flip(0, 1));
  seed_is_a_key(builder, Op::decaps, Field::ss,
                literal(*reference::rejection_secret(builder.set, o.keys->sk.bytes(), changed.bytes())), changed);
  const Rule rule{"extreme-m", "FIPS 203, Algorithm 17", "ML-KEM encapsulations whose m is all zeros or all ones"};
  for (const std::uint8_t fill : {0x00, 0xff}) {
    round_trip(builder, {rule, fmt::format("{:02x}", fill)}, *o.keys, literal(Bytes(32, fill)));
  }
}

void signing_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Ordinary& o = builder.ordinary;
  // Beyond `quick`, even the slowest set signs once.
  const bool is_cheap = builder.affords(Op::sign);
  if (!is_cheap && !builder.wants(Depth::standard)) return;
  Label label = base(sign_rule(set));
  label.depth = quick_if(is_cheap);
  builder.signs(label, *o.keys, o.text, *o.sig);
  if (set.family == Family::ml_dsa) seed_is_a_key(builder, Op::sign, Field::sig, *o.sig);

  const Rule hedged{"given-randomness", by_family(set, "", "FIPS 204, Algorithm 7", "FIPS 205, Algorithm 19"),
                    "signing with given randomness"};
  const std::size_t size = set.randomness_size();
  for (const auto& [name, rnd] : {std::pair{"random", builder.random("rnd", size)},
                                  {"zeros", literal(Bytes(size))},
                                  {"ones", literal(Bytes(size, 0xff))}}) {
    if (!builder.affords(Op::sign)) return;
    builder.signs({hedged, name}, *o.keys, o.text, reference_signature(set, *o.keys, o.text.message, rnd), rnd);
  }
}

}  // namespace

Keys Keys::from_seed(const ParameterSet& set, const Value& seed) {
  auto keys = *reference::keygen(set, seed.bytes());
  return {seed, literal(std::move(keys.pk)), literal(std::move(keys.sk))};
}

Input Keys::private_input(Impl impl, const ParameterSet& set) const {
  return seed ? private_key(impl, set, *seed, sk) : Input{Field::sk, sk};
}

Bytes Text::framed() const {
  return as_reference(message, [](const reference::Message& m) { return *reference::m_prime(m); });
}

Value reference_signature(const ParameterSet& set, const Keys& keys, const Message& message,
                          const std::optional<Value>& rnd) {
  const std::optional<Bytes> given = rnd ? std::optional{rnd->bytes()} : std::nullopt;
  return literal(as_reference(
      message, [&](const reference::Message& m) { return *reference::sign(set, keys.sk.bytes(), m, given); }));
}

Ordinary::Ordinary(const Plan& plan, const ParameterSet& set)
    : keys([&] { return Keys::from_seed(set, ordinary_input(plan, set, "seed", set.seed_size)); }),
      m(ordinary_input(plan, set, "m", set.randomness_size())),
      sent([&set, keys = keys, m = m] {
        auto [ct, ss] = *reference::encaps(set, keys->pk.bytes(), m.bytes());
        return std::pair{literal(std::move(ct)), literal(std::move(ss))};
      }),
      text(Text::any(ordinary_input(plan, set, "msg", 33))),
      sig([&set, keys = keys, text = text] { return reference_signature(set, *keys, text.message); }),
      verified([&set, keys = keys, m = m, text = text, sig = sig]() -> Signed {
        if (set.family == Family::ml_dsa) return {keys->pk, text, *sig};
        const SlhForger forger(set, m.bytes());
        return {literal(forger.pk()), text, literal(forger.forge(text.framed()))};
      }) {}

void round_trip(CaseBuilder& builder, const Label& label, const Keys& keys, const Value& m) {
  if (!builder.wants(label.depth)) return;
  auto sent = *reference::encaps(builder.set, keys.pk.bytes(), m.bytes());
  const Value ct = literal(std::move(sent.ct));
  const Value ss = literal(std::move(sent.ss));
  builder.encapsulates(label, keys, m, ct, ss);
  builder.decapsulates(label, keys, ct, ss);
}

Rule keygen_rule(const ParameterSet& set) {
  return {"keygen", by_family(set, "FIPS 203, Algorithm 16", "FIPS 204, Algorithm 6", "FIPS 205, Algorithm 18"),
          "key generation from a seed"};
}

void ordinary_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  if (!set.is_kem()) builder.accepts(base(verify_rule(set)), *builder.ordinary.verified);
  if (builder.wants(Depth::standard) || builder.affords(Op::keygen, 4)) {
    builder.generates(base(keygen_rule(set)), *builder.ordinary.keys);
    good_keys_pass_checks(builder);
  }
  set.is_kem() ? kem_cases(builder) : signing_cases(builder);
}

}  // namespace pqtrial::edge
