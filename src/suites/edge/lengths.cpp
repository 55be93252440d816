// Every argument of fixed size, given with another size. The right bytes are all there, so that a library which reads
// only as many as it wants, or pads with zeros, goes ahead.
#include "suites/edge/generators.hpp"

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

void argument(CaseBuilder& builder, const Rule& rule, Op op, const Input& right) {
  wrong_lengths(builder, rule, name_of(op), right, [&](Impl impl) { return builder.ordinary_call(impl, op); });
}

void checked_key(CaseBuilder& builder, const Rule& rule, const Input& key) {
  wrong_lengths(builder, rule, "check", key, [&](Impl) { return call::check(key); });
}

void private_lengths(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Keys& keys = *builder.ordinary.keys;
  checked_key(builder, rules::kSkLength, {Field::sk, keys.sk});
  // A library that goes ahead signs several times, which the slow sets cannot afford.
  if (!builder.affords(Op::keygen, 6)) return;
  argument(builder, rules::kSeedLength, Op::keygen, {Field::seed, *keys.seed});
  if (!builder.affords(Op::sign)) return;
  argument(builder, rules::kSkLength, set.is_kem() ? Op::decaps : Op::sign, {Field::sk, keys.sk});
  argument(builder, rules::kRandomnessLength, set.is_kem() ? Op::encaps : Op::sign,
           {set.is_kem() ? Field::m : Field::rnd, builder.ordinary.m});
}

void public_lengths(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Input pk{Field::pk, set.is_kem() ? builder.ordinary.keys->pk : builder.ordinary.verified->pk};
  checked_key(builder, rules::kPkLength, pk);
  if (set.is_kem()) {
    argument(builder, rules::kCtLength, Op::decaps, {Field::ct, builder.ordinary.sent->ct});
    argument(builder, rules::kPkLength, Op::encaps, pk);
  } else {
    signature_lengths(builder, "ordinary", *builder.ordinary.verified);
    argument(builder, rules::kPkLength, Op::verify, pk);
  }
}

const Generators kLengths{{30, "lengths", every_family, public_lengths, 100},
                          {39, "lengths", every_family, private_lengths}};

}  // namespace

void wrong_lengths(CaseBuilder& builder, const Rule& rule, std::string_view name, const Input& right,
                   const std::function<Call(Impl)>& make) {
  for (const Variant& variant : wrong_sizes(right.value)) {
    builder.add({rule, fmt::format("{}/{}", name, variant.first)}, [&](Case& c, Impl impl) {
      const Call call = with(make(impl), {right.field, variant.second});
      c.refuse(impl, call, if_accepted(builder.set, call.op, right.field));
    });
  }
}

void signature_lengths(CaseBuilder& builder, std::string_view name, const Signed& valid) {
  for (const auto& [size, sig] : wrong_sizes(valid.sig)) {
    builder.refuses({.rule = rules::kSigLength, .name = fmt::format("{}/{}", name, size), .premised = false},
                    {valid.pk, valid.text, sig});
  }
}

}  // namespace pqtrial::edge
