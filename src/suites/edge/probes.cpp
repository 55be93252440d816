// How a builder turns what a generator states into steps and checks.
#include "suites/edge/case_builder.hpp"

namespace pqtrial::edge {
namespace {

constexpr std::string_view kPremiseFailed = "fails the ordinary case that this one builds on";
constexpr std::string_view kCraftedKey = "refuses a key that key generation could not have made";

using Outputs = std::initializer_list<std::pair<Field, Value>>;

void expect(Case& c, Impl impl, Call call, Outputs outputs, bool crafted_key = false) {
  const StepRef step = crafted_key ? c.accept(impl, std::move(call), Verdict::not_applicable, kCraftedKey)
                                   : accept_message(c, impl, std::move(call));
  if (c.rule.may_be_refused) c.checks.back().otherwise = Verdict::expected_reject;
  for (const auto& [field, value] : outputs) c.expect_equal(step[field], value, Verdict::vector_mismatch);
}

void assume(Case& c, Impl impl, Call call, Outputs outputs) {
  const StepRef step = c.accept(impl, std::move(call), Verdict::not_applicable, kPremiseFailed);
  for (const auto& [field, value] : outputs)
    c.expect_equal(step[field], value, Verdict::not_applicable, kPremiseFailed);
}

// Those that can carry a pure message, the most public first. Never empty.
std::vector<Interface> interfaces_of(Impl impl, const ParameterSet& set) {
  std::vector<Interface> found;
  for (const Interface interface : {Interface::pure, Interface::internal, Interface::mu}) {
    if (impl->can(set.family, *named<Feature>(name_of(interface)))) found.push_back(interface);
  }
  if (found.empty()) found.push_back(Interface::pure);
  return found;
}

Message restated(const ParameterSet& set, const Text& text, const Value& pk, Interface interface) {
  if (interface == text.message.interface) return text.message;
  const Bytes framed = text.framed();
  if (interface == Interface::internal) return Message::internal(literal(framed));
  return Message::mu(literal(*reference::mu_of(set, pk.bytes(), {.interface = Interface::internal, .msg = framed})));
}

bool signs_repeatably(Impl impl, const ParameterSet& set) {
  return impl->can(set.family, Feature::deterministic) || impl->can(set.family, Feature::hedged);
}

// The deterministic variants are the hedged ones with a fixed value: zeros, or PK.seed.
Signing deterministic(Impl impl, const ParameterSet& set, const Keys& keys) {
  if (impl->can(set.family, Feature::deterministic) || !impl->can(set.family, Feature::hedged)) {
    return {.deterministic = true};
  }
  return {.rnd = set.family->traits.signs_with_pk_seed ? edited(keys.pk, Edit::cut(set.randomness_size))
                                                       : literal(Bytes(set.randomness_size))};
}

}  // namespace

void CaseBuilder::write_premise(Case& c, Impl impl, Op op, Interface interface) const {
  if (op == Op::verify) {
    const auto& [pk, text, sig] = *ordinary.verified;
    return assume(c, impl, call::verify({Field::pk, pk}, restated(set, text, pk, interface), sig), {});
  }
  const Keys& keys = *ordinary.keys;
  if (op == Op::keygen) return assume(c, impl, call::keygen(keys.seed), {{Field::pk, keys.pk}, {Field::sk, keys.sk}});
  if (op == Op::sign) {
    const Message message = restated(set, ordinary.text, keys.pk, interface);
    return assume(c, impl, call::sign(keys.private_input(impl, set), message, deterministic(impl, set, keys)),
                  {{Field::sig, *ordinary.sig}});
  }
  const auto& [ct, ss] = *ordinary.sent;
  if (op == Op::decaps) return assume(c, impl, call::decaps(keys.private_input(impl, set), ct), {{Field::ss, ss}});
  assume(c, impl, call::encaps({Field::pk, keys.pk}, ordinary.m), {{Field::ct, ct}, {Field::ss, ss}});
}

Call CaseBuilder::ordinary_call(Impl impl, Op op) const {
  const Interface interface = interfaces_of(impl, set).front();
  if (op == Op::verify) {
    const auto& [pk, text, sig] = *ordinary.verified;
    return call::verify({Field::pk, pk}, restated(set, text, pk, interface), sig);
  }
  const Keys& keys = *ordinary.keys;
  if (op == Op::keygen) return call::keygen(if_taken(impl, set, Feature::keygen_seed, *keys.seed));
  if (op == Op::encaps)
    return call::encaps({Field::pk, keys.pk}, if_taken(impl, set, Feature::encaps_given, ordinary.m));
  if (op == Op::decaps) return call::decaps(keys.private_input(impl, set), ordinary.sent->ct);
  return call::sign(keys.private_input(impl, set), restated(set, ordinary.text, keys.pk, interface),
                    repeatable_signing(impl, set, ordinary.m));
}

void CaseBuilder::generates(const Label& label, const Keys& keys) {
  if (!wants(label.depth)) return;
  for (const Impl impl : impls_) {
    expect(start(label, impl, Op::keygen, {}, "/keygen"), impl, call::keygen(keys.seed),
           {{Field::pk, keys.pk}, {Field::sk, keys.sk}});
  }
}

Sent CaseBuilder::encapsulates(const Label& label, const Keys& keys, const Value& m) {
  if (!wants(label.depth)) return {};
  const auto [ct, ss] = reference_encapsulation(set, keys.pk, m);
  for (const Impl impl : impls_) {
    expect(start(label, impl, Op::encaps, {}, "/encaps"), impl, call::encaps({Field::pk, keys.pk}, m),
           {{Field::ct, ct}, {Field::ss, ss}}, !keys.seed);
  }
  return {ct, ss};
}

void CaseBuilder::decapsulates(const Label& label, const Keys& keys, const Value& ct, const Value& ss) {
  if (!wants(label.depth)) return;
  for (const Impl impl : impls_) {
    expect(start(label, impl, Op::decaps, {}, "/decaps"), impl, call::decaps(keys.private_input(impl, set), ct),
           {{Field::ss, ss}}, !keys.seed);
  }
}

void CaseBuilder::rejects_implicitly(const Label& label, const Keys& keys, const Value& ct, const Value& real) {
  if (!wants(label.depth)) return;
  const std::size_t first = entries_.size();
  decapsulates(label, keys, ct, literal(*reference::rejection_secret(set, keys.sk.bytes(), ct.bytes())));
  for (std::size_t i = first; i < entries_.size(); ++i) {
    // The judge stops at the first failure, and the real secret is the graver one.
    Case& c = entries_[i].trial;
    c.expect_different(c.checks.back().actual, real, Verdict::accepted_invalid, "gave the real shared secret");
    std::swap(c.checks.back(), c.checks[c.checks.size() - 2]);
    c.success = Verdict::expected_reject;
  }
}

void CaseBuilder::for_each_form(const Label& label, Op op, const Text& text, const Value& pk,
                                const std::function<void(Case&, Impl, const Message&)>& write) {
  if (!wants(label.depth)) return;
  for (const Impl impl : impls_) {
    std::vector<Interface> forms = interfaces_of(impl, set);
    // A library may offer only some prehashes, so none of them can be a premise.
    const Interface main_form = forms.front();
    if (!text.any_interface) forms = {text.message.interface};
    if (label.depth != Depth::quick) forms.resize(1);
    for (const Interface form : forms) {
      const std::string suffix = fmt::format("/{}-{}", name_of(op), name_of(form));
      const Op premise = signs_repeatably(impl, set) ? op : Op::verify;
      write(start(label, impl, premise, form == Interface::prehash ? main_form : form, suffix), impl,
            restated(set, text, pk, form));
    }
  }
}

void CaseBuilder::signs(const Label& label, const Keys& keys, const Text& text, const Value& sig,
                        const std::optional<Value>& rnd) {
  if (!wants(label.depth)) return;
  // They differ by interface: a given μ does not depend on the key.
  std::map<Interface, std::vector<Value>> repaired;
  for_each_form(label, Op::sign, text, keys.pk, [&](Case& c, Impl impl, const Message& message) {
    const Input key = keys.private_input(impl, set);
    // Without an exact signature, a case about the message can still ask the library's verifier, which is tried
    // exactly.
    if (!signs_repeatably(impl, set) && !text.any_interface) {
      const StepRef made = accept_message(c, impl, call::sign(key, message, {}));
      return expect(c, impl, call::verify({Field::pk, keys.pk}, message, made[Field::sig]), {});
    }
    const Signing signing = rnd ? Signing{.rnd = rnd} : deterministic(impl, set, keys);
    expect(c, impl, call::sign(key, message, signing), {{Field::sig, sig}}, !keys.seed);
    if (keys.seed) return;
    const auto [others, is_new] = repaired.try_emplace(message.interface);
    if (is_new) others->second = repaired_signatures(set, c.steps.back()->call);
    allow_repaired(c, others->second);
  });
}

void CaseBuilder::accepts(const Label& label, const Signed& valid, const Signed* control) {
  const Input key{Field::pk, valid.pk};
  for_each_form(label, Op::verify, valid.text, valid.pk, [&](Case& c, Impl impl, const Message& message) {
    if (control != nullptr) {
      const Interface form = message.hash != nullptr ? interfaces_of(impl, set).front() : message.interface;
      const Message plain = restated(set, control->text, valid.pk, form);
      expect(c, impl, call::verify(key, plain, control->sig), {}, true);
    }
    expect(c, impl, call::verify(key, message, valid.sig), {});
  });
}

void CaseBuilder::refuses(const Label& label, const Signed& invalid, Verdict otherwise) {
  for_each_form(label, Op::verify, invalid.text, invalid.pk, [&](Case& c, Impl impl, const Message& message) {
    c.refuse(impl, call::verify({Field::pk, invalid.pk}, message, invalid.sig), otherwise);
  });
}

void CaseBuilder::refuses_key(const Label& label, const Input& key) {
  const bool is_public = key.field == Field::pk;
  const Op use = set.is_kem() ? (is_public ? Op::encaps : Op::decaps) : Op::sign;
  add(label, [&](Case& c, Impl impl) { expect_key_check(c, impl, key, false, with(ordinary_call(impl, use), key)); });
  if (label.depth != Depth::quick) return;
  add({label.rule, fmt::format("{}/{}", label.name, name_of(use))}, [&](Case& c, Impl impl) {
    if (!impl->can(set.family, is_public ? Feature::check_pk : Feature::check_sk)) return;
    c.refuse(impl, with(ordinary_call(impl, use), key), if_accepted(set, use, key.field, true));
  });
}

}  // namespace pqtrial::edge
