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
  const auto found = std::ranges::find(observations, what, &std::pair<Observation, std::uint64_t>::first);
  return found == observations.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace pqtrial
