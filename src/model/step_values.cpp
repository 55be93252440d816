#include "model/step_values.hpp"

namespace pqtrial {
namespace {

ByteView lookup(const std::map<Field, Bytes>& values, Field field) {
  const auto found = values.find(field);
  return found == values.end() ? ByteView{} : found->second;
}

}  // namespace

StepValues::StepValues(const Case& c, int index)
    : set(c.set_of(c.steps[index]->call)),
      call(c.steps[index]->call),
      status(c.steps[index]->reply.status),
      is_whole(set.has_reference()) {
  const auto take = [&](std::map<Field, Bytes>& into, Field field, const Value& value) {
    const Payload* payload = c.is_secret(value) ? nullptr : c.payload_of(value);
    if (payload != nullptr && payload->size() <= kMaxInput) into[field] = *c.bytes_of(value);
    is_whole = is_whole && into.contains(field);
  };
  for (const Input& input : call.inputs) take(inputs, input.field, input.value);
  for (const Output& output : c.steps[index]->reply.outputs) take(outputs, output.field, StepRef{index}[output.field]);
  is_whole = is_whole && call.op <= Op::check && !has(Field::spki) && !has(Field::pkcs8);
  // Only a forged bundle fails these.
  is_whole = is_whole && (has_message() ? !set.is_kem() && call.interface : call.interface == std::nullopt);
  is_whole = is_whole && (call.interface != Interface::prehash || call.hash != nullptr);
  is_whole = is_whole && (set.is_kem() || (call.op != Op::encaps && call.op != Op::decaps));
}

StepValues::StepValues(const ParameterSet& of_set, const Call& made, std::map<Field, Bytes> results)
    : set(of_set), call(made), status(Status::ok), outputs(std::move(results)), is_whole(true) {
  for (const Input& input : call.inputs) inputs[input.field] = input.value.bytes();
}

ByteView StepValues::in(Field field) const { return lookup(inputs, field); }
ByteView StepValues::out(Field field) const { return lookup(outputs, field); }

std::optional<Rule> flaw_of(const StepValues& q) {
  const auto flaws = q.set.has_reference() ? detected(Rule::Kind::invalid_input, q) : std::vector<Rule>{};
  return flaws.empty() ? std::nullopt : std::optional{flaws.front()};
}

}  // namespace pqtrial
