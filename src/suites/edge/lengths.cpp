// Every argument of fixed size, given with another size. The right bytes are all there, so that a library which reads
// only as many as it wants, or pads with zeros, goes ahead.
#include "suites/edge/dsa_cases.hpp"

namespace pqtrial::edge {
namespace {

using Variant = std::pair<std::string_view, Value>;

std::vector<Variant> wrong_sizes(const Value& value) {
  const std::size_t size = value.bytes().size();
  return {{"empty", literal({})},
          {"one-short", edited(value, Edit::cut(-1))},
          {"half", edited(value, Edit::cut(static_cast<std::int64_t>(size / 2)))},
          {"one-long", edited(value, Edit::append({0}))},
          {"one-long-ff", edited(value, Edit::append({0xff}))},
          {"256-long", edited(value, Edit::append(Bytes(256)))}};
}

// `make` gives the call with the right `field` in it, or with none if the implementation cannot take one.
void wrong_lengths(CaseBuilder& builder, const Rule& rule, std::string_view name, const Input& right,
                   Verdict if_accepted, const std::function<Call(Impl)>& make) {
  for (const Variant& variant : wrong_sizes(right.value)) {
    builder.add({rule, fmt::format("{}/{}", name, variant.first)}, [&](Case& c, Impl impl) {
      c.refuse(impl, with(make(impl), {right.field, variant.second}), if_accepted);
    });
  }
}

void argument(CaseBuilder& builder, const Rule& rule, Op op, const Input& right,
              Verdict if_accepted = Verdict::lenient) {
  wrong_lengths(builder, rule, name_of(op), right, if_accepted,
                [&](Impl impl) { return builder.ordinary_call(impl, op); });
}

void checked_key(CaseBuilder& builder, const Rule& rule, const Input& key) {
  wrong_lengths(builder, rule, "check", key, if_check_accepts(builder.set, key.field),
                [&](Impl) { return call::check(key); });
}

// Through each interface, since each may have a check of its own.
void signature_lengths(CaseBuilder& builder, std::string_view name, const Signed& valid) {
  for (const auto& [size, sig] : wrong_sizes(valid.sig)) {
    builder.refuses(
        {.rule = length_rule_of_output(builder.set), .name = fmt::format("{}/{}", name, size), .premised = false},
        {valid.pk, valid.text, sig});
  }
}

void dsa_lengths(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Keys& keys = *builder.ordinary.keys;
  // With no hints a signature ends in zeros, and with a silent last row so does a key.
  const Issuer issuer = Issuer::low_noise(builder, set.dsa.k - 1);
  Blueprint blueprint = issuer.forger.blueprint(Vector(set.dsa.l));
  signature_lengths(builder, "ends-in-zero", issuer.issue(blueprint));
  const Signed ends_in_zero = issuer.issue(blueprint);
  builder.refuses({length_rule_of_pk(set), "ends-in-zero"},
                  {edited(ends_in_zero.pk, Edit::cut(-1)), {ends_in_zero.text.message}, ends_in_zero.sig});
  blueprint.prehash = find_prehash("SHA2-512");
  signature_lengths(builder, "prehash", issuer.issue(blueprint));

  // A library may parse the bytes that it wants, and yet hash all that it was given.
  const Value long_pk = edited(keys.pk, Edit::append({0}));
  dsa::PrivateKey key = dsa::sk_decode(set.dsa, keys.sk.bytes());
  key.tr = dsa::public_key_hash(long_pk.bytes());
  const Text text{builder.ordinary.text.message};
  const Bytes mu = dsa::message_representative(key.tr, text.framed());
  builder.refuses({length_rule_of_pk(set), "hashed-whole"},
                  {long_pk, text, literal(dsa::Signer(set.dsa, key).sign_internal(mu, Bytes(32)))});

  const Rule mu_rule{"mu-length", "FIPS 204, Algorithms 7 and 8", "a μ that does not have 64 bytes"};
  const Input right{Field::mu,
                    literal(dsa::message_representative(dsa::public_key_hash(keys.pk.bytes()), text.framed()))};
  const Message message = Message::mu(right.value);
  wrong_lengths(builder, mu_rule, "sign", right, Verdict::lenient, [&](Impl impl) {
    return call::sign(keys.private_input(impl, set), message, repeatable_signing(impl, set, builder.ordinary.m));
  });
  wrong_lengths(builder, mu_rule, "verify", right, Verdict::lenient,
                [&](Impl) { return call::verify({Field::pk, keys.pk}, message, *builder.ordinary.sig); });
}

void private_lengths(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Keys& keys = *builder.ordinary.keys;
  const Rule sk_rule{"private-key-length",
                     by_family<std::string_view>(set, "FIPS 203, section 7.3", kNoDsaKeyCheck, "FIPS 205, section 3.1"),
                     "private keys of the wrong length"};
  checked_key(builder, sk_rule, {Field::sk, keys.sk});
  // A library that goes ahead signs several times, which the slow sets cannot afford.
  if (!builder.affords(Op::keygen, 6)) return;
  argument(builder, {"seed-length", keygen_rule(set).clause, "seeds of the wrong length"}, Op::keygen,
           {Field::seed, *keys.seed});
  if (!builder.affords(Op::sign)) return;
  argument(builder, sk_rule, set.is_kem() ? Op::decaps : Op::sign, {Field::sk, keys.sk});
  const Rule random_rule{"randomness-length",
                         by_family(set, "FIPS 203, Algorithm 17", "FIPS 204, Algorithm 7", "FIPS 205, Algorithm 19"),
                         "randomness of the wrong length"};
  argument(builder, random_rule, set.is_kem() ? Op::encaps : Op::sign,
           {set.is_kem() ? Field::m : Field::rnd, builder.ordinary.m});
}

}  // namespace

void length_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Input pk{Field::pk, set.is_kem() ? builder.ordinary.keys->pk : builder.ordinary.verified->pk};
  checked_key(builder, length_rule_of_pk(set), pk);
  if (set.is_kem()) {
    argument(builder, length_rule_of_output(set), Op::decaps, {Field::ct, builder.ordinary.sent->first},
             Verdict::accepted_invalid);
    argument(builder, length_rule_of_pk(set), Op::encaps, pk);
  } else {
    signature_lengths(builder, "ordinary", *builder.ordinary.verified);
    argument(builder, length_rule_of_pk(set), Op::verify, pk,
             set.family == Family::ml_dsa ? Verdict::accepted_invalid : Verdict::lenient);
  }
  if (set.family == Family::ml_dsa) dsa_lengths(builder);
  private_lengths(builder);
}

}  // namespace pqtrial::edge
