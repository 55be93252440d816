#include "model/call.hpp"

#include <algorithm>

namespace pqtrial {
namespace {

Call with_message(Op op, Input key, const Message& message) {
  Call call{.op = op, .interface = message.interface, .hash = message.hash};
  call.inputs.reserve(4);
  call.inputs.push_back(std::move(key));
  call.inputs.push_back({message.interface == Interface::mu ? Field::mu : Field::msg, message.body});
  if (message.context) call.inputs.push_back({Field::ctx, *message.context});
  return call;
}

// By the number of hash calls in FIPS 205.
std::uint64_t slh_cost(const SlhParameters& p, Op op) {
  const std::uint64_t tree = (std::uint64_t{1} << p.h_prime()) * p.len() * 16;
  std::uint64_t calls = tree;
  if (op == Op::sign || op == Op::issue) calls = p.d * tree + p.k * (std::uint64_t{3} << p.a);
  if (op == Op::verify || op == Op::verify_cert) calls = p.d * p.len() * 8 + p.k * p.a;
  return p.shake ? calls / 2 : calls / 4;
}

}  // namespace

const Value* Call::input(Field field) const {
  const auto found = std::ranges::find(inputs, field, &Input::field);
  return found == inputs.end() ? nullptr : &found->value;
}

namespace call {

Call keygen(std::optional<Value> seed) {
  Call call{Op::keygen};
  if (seed) call.inputs.push_back({Field::seed, *std::move(seed)});
  return call;
}

Call encaps(Input key, std::optional<Value> m) {
  Call call{Op::encaps, {std::move(key)}};
  if (m) call.inputs.push_back({Field::m, *std::move(m)});
  return call;
}

Call decaps(Input key, Value ct) { return {Op::decaps, {std::move(key), {Field::ct, std::move(ct)}}}; }

Call sign(Input key, const Message& message, const Signing& signing) {
  Call call = with_message(Op::sign, std::move(key), message);
  call.deterministic = signing.deterministic;
  if (signing.rnd) call.inputs.push_back({Field::rnd, *signing.rnd});
  return call;
}

Call verify(Input key, const Message& message, Value sig) {
  Call call = with_message(Op::verify, std::move(key), message);
  call.inputs.push_back({Field::sig, std::move(sig)});
  return call;
}

Call check(Input key) { return {Op::check, {std::move(key)}}; }

Call in_session(std::uint64_t session, Call call) {
  call.session = session;
  return call;
}

}  // namespace call

const Output* Reply::output(Field field) const {
  const auto found = std::ranges::find(outputs, field, &Output::field);
  return found == outputs.end() ? nullptr : &*found;
}

std::optional<std::uint64_t> Reply::observed(Observation what) const {
  for (const auto& [kind, amount] : observations) {
    if (kind == what) return amount;
  }
  return std::nullopt;
}

std::uint64_t cost_of(const ParameterSet& set, Op op) {
  if (set.family == Family::slh_dsa) return slh_cost(set.slh, op);
  if (set.is_bench_only()) return op == Op::keygen ? 500'000 : 20'000;
  if (set.is_kem()) return set.pk_size / 20;
  return op == Op::sign || op == Op::issue ? set.pk_size / 3 : set.pk_size / 12;
}

}  // namespace pqtrial
