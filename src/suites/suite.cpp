#include "suites/suite.hpp"
#include "base/text.hpp"
#include "reference/reference.hpp"
#include "suites/rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pqtrial {
namespace {

std::vector<Impl> offering(std::vector<Impl> impls, std::string_view suite, const ParameterSet& set,
                           Schedule& schedule) {
  std::vector<Case> cases;
  for (const Impl impl : impls) {
    if (!impl->offers(set)) cases.push_back(not_applicable(suite, set, {impl}, "all", impl->why_not(set)));
  }
  if (!cases.empty()) schedule.add(fmt::format("{}/{}/not-offered", suite, set.name), std::move(cases));
  return filtered(std::move(impls), [&](Impl impl) { return impl->offers(set); });
}

// Calls `use` with the reference's view of a message.
template <class Use>
auto as_reference(const Message& message, Use use) {
  const Bytes body = message.body.bytes();
  const Bytes ctx = message.context ? message.context->bytes() : Bytes{};
  return use(reference::Message{message.interface, body, ctx, message.hash, body});
}

}  // namespace

void Schedule::add(std::string id, std::vector<Case> cases, std::uint64_t cost) {
  groups.push_back({std::move(id), cost, [cases = std::move(cases)] { return cases; }});
}

void Schedule::omit(std::string sentence) {
  if (std::ranges::find(omissions, sentence) == omissions.end()) omissions.push_back(std::move(sentence));
}

std::vector<const ParameterSet*> testable_sets(const Plan& plan) {
  return filtered(plan.sets, &ParameterSet::has_reference);
}

std::vector<Impl> subjects(const Plan& plan) {
  std::vector<Impl> impls;
  for (const Implementation& impl : plan.implementations) {
    if (impl.role == Implementation::Role::subject && impl.variant.empty()) impls.push_back(&impl);
  }
  return impls;
}

std::vector<Impl> subjects_for(const Plan& plan, std::string_view suite, const ParameterSet& set, Schedule& schedule) {
  return offering(subjects(plan), suite, set, schedule);
}

std::vector<Impl> parties_for(const Plan& plan, std::string_view suite, const ParameterSet& set, Schedule& schedule) {
  std::vector<Impl> impls = subjects_for(plan, suite, set, schedule);
  for (const Implementation& impl : plan.implementations) {
    if (impl.role == Implementation::Role::partner && !impls.empty()) impls.push_back(&impl);
  }
  return impls;
}

Case not_applicable(std::string_view suite, const ParameterSet& set, std::vector<Impl> impls, std::string_view name,
                    std::string reason) {
  Case c(suite, set, std::move(impls), name, {});
  c.declined = std::move(reason);
  return c;
}

std::size_t affordable(Impl impl, std::uint64_t cost, std::size_t count, std::uint64_t budget) {
  return std::min<std::uint64_t>(count, std::max<std::uint64_t>(1, budget / (cost * impl->slowness + 1)));
}

bool is_sampled(std::size_t index, std::size_t kept, std::size_t count) {
  if (index == 0 || kept >= count) return kept > 0;
  return kept > 1 && index * (kept - 1) / (count - 1) != (index - 1) * (kept - 1) / (count - 1);
}

std::uint64_t cost_on(const std::vector<Impl>& impls, const ParameterSet& set, Op op) {
  std::uint64_t total = 0;
  for (const Impl impl : impls) total += impl->slowness * cost_of(set, op);
  return total;
}

Input private_key(Impl impl, const ParameterSet& set, const Value& seed, const Value& sk) {
  return impl->can(set.family, Feature::key_expanded) ? Input{Field::sk, sk} : Input{Field::seed, seed};
}

Input private_key_from_seed(Case& c, Impl impl, const Value& seed) {
  if (impl->can(c.set->family, Feature::key_seed)) return {Field::seed, seed};
  return {Field::sk, c.accept(impl, call::keygen(seed))[Field::sk]};
}

Verdict if_accepted(const ParameterSet& set, Op op, Field field, bool is_whole) {
  const FamilyTraits& traits = set.family->traits;
  const bool must_refuse =
      op == Op::check ? field == Field::pk || traits.defines_sk_check
      : field == Field::pk
          ? (op == Op::verify ? traits.verifier_checks_pk_length : is_whole && traits.encaps_checks_key)
          : field == Field::sig || field == Field::ctx || (field == Field::ct && traits.decaps_checks_ct_length);
  return must_refuse ? Verdict::accepted_invalid : Verdict::lenient;
}

void expect_key_check(Case& c, Impl impl, const Input& key, bool valid, Call use) {
  const bool has_check = impl->can(c.set->family, key.field == Field::pk ? Feature::check_pk : Feature::check_sk);
  Call call = has_check ? call::check(key) : std::move(use);
  if (valid) {
    c.accept(impl, std::move(call));
  } else {
    const Verdict otherwise = if_accepted(*c.set, call.op, key.field, true);
    c.refuse(impl, std::move(call), otherwise);
  }
}

Signing repeatable_signing(Impl impl, const ParameterSet& set, const Value& rnd) {
  if (impl->can(set.family, Feature::deterministic)) return {.deterministic = true};
  return impl->can(set.family, Feature::hedged) ? Signing{.rnd = rnd} : Signing{};
}

StepRef accept_message(Case& c, Impl impl, Call call, Verdict otherwise) {
  if (call.hash && c.set->is_stronger_than(*call.hash)) {
    return c.accept(impl, std::move(call), Verdict::not_applicable, "refuses a prehash weaker than the parameter set");
  }
  return c.accept(impl, std::move(call), otherwise);
}

bool is_plainly_crafted(const ParameterSet& set, Field field, ByteView key) {
  if (field == Field::sk && !reference::check_pairwise(set, key)) return true;
  const auto is_crafted = set.family->hints->is_crafted;
  return is_crafted != nullptr && is_right_size(set, field, key.size()) && is_crafted(set, field, key);
}

std::vector<Value> repaired_signatures(const ParameterSet& set, const Call& sign) {
  const auto repaired = set.family->hints->repaired_signatures;
  return repaired != nullptr ? repaired(set, sign) : std::vector<Value>{};
}

void allow_repaired(Case& c, const std::vector<Value>& repaired) {
  const Check exact = c.checks.back();
  c.checks.pop_back();
  for (const Value& signature : repaired) {
    if (signature.bytes() == exact.expected.bytes()) continue;
    c.expect_different(exact.actual, signature, Verdict::not_applicable, c.set->family->hints->how_repaired);
  }
  c.checks.push_back(exact);
}

Detection rules::has_wrong_length(const StepValues& step, std::initializer_list<Field> fields) {
  for (const Field field : fields) {
    if (!step.has(field) || step.has_whole(field)) continue;
    const auto size = size_of(step.set, field);
    return fmt::format("{} has {}, {}", name_of(field), counted(step.in(field).size(), "byte"),
                       size ? "not " + with_commas(*size) : "and may have 255 at most");
  }
  return std::nullopt;
}

const Rule& rules::of_operation(Op op) {
  const std::array all{&kKeygen, &kEncaps, &kDecaps, &kSign, &kVerify};
  return *all.at(static_cast<std::size_t>(underlying(op)));
}

Detection rules::needs_implicit_rejection(const StepValues& step) {
  if (step.call.op != Op::decaps) return std::nullopt;
  const auto keys = reference::keygen(step.set, step.in(Field::seed));
  const ByteView sk = keys ? keys->sk : step.in(Field::sk);
  const auto ss = reference::decaps(step.set, sk, step.in(Field::ct));
  return found_if(ss && ss == reference::rejection_secret(step.set, sk, step.in(Field::ct)));
}

Keys Keys::from_seed(const ParameterSet& set, const Value& seed) {
  auto keys = *reference::keygen(set, seed.bytes());
  return {seed, literal(std::move(keys.pk)), literal(std::move(keys.sk))};
}

Input Keys::private_input(Impl impl, const ParameterSet& set) const {
  return seed ? private_key(impl, set, *seed, sk) : Input{Field::sk, sk};
}

Bytes framed(const Message& message) {
  return as_reference(message, [](const reference::Message& m) { return *reference::m_prime(m); });
}

Value reference_signature(const ParameterSet& set, const Keys& keys, const Message& message,
                          const std::optional<Value>& rnd) {
  const std::optional<Bytes> given = rnd ? std::optional{rnd->bytes()} : std::nullopt;
  return literal(as_reference(
      message, [&](const reference::Message& m) { return *reference::sign(set, keys.sk.bytes(), m, given); }));
}

Sent reference_encapsulation(const ParameterSet& set, const Value& pk, const Value& m) {
  auto [ct, ss] = reference::encaps(set, pk.bytes(), m.bytes()).value();
  return {literal(std::move(ct)), literal(std::move(ss))};
}

std::optional<Value> if_taken(Impl impl, const ParameterSet& set, Feature feature, const Value& value) {
  return impl->can(set.family, feature) ? std::optional{value} : std::nullopt;
}

}  // namespace pqtrial
