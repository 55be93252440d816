// One step of a record, with its values as plain bytes, so that it can be put to the reference.
#pragma once

#include "model/case.hpp"

namespace pqtrial {

struct StepValues {
  // Larger inputs are left out: a few bytes of a bundle can stand for 64 MiB.
  static constexpr std::size_t kMaxInput = 1 << 20;

  StepValues(const Case& c, int index);
  // Of a call that would succeed with these outputs. It takes all inputs, secrets too, so none may be a step's output.
  StepValues(const ParameterSet& of_set, const Call& made, std::map<Field, Bytes> results);

  const ParameterSet& set;
  const Call& call;
  Status status;
  // Without secrets, so that a run and a later report say the same, and neither says anything about a secret.
  std::map<Field, Bytes> inputs, outputs;
  // The set has a reference, the keys are in its own encodings, and no input is left out.
  bool is_whole;

  [[nodiscard]] bool has(Field input) const { return inputs.contains(input); }
  // Empty if absent.
  [[nodiscard]] ByteView in(Field field) const;
  [[nodiscard]] ByteView out(Field field) const;
  [[nodiscard]] bool has_whole(Field input) const { return has(input) && is_right_size(set, input, in(input).size()); }
  [[nodiscard]] bool has_message() const { return call.op == Op::sign || call.op == Op::verify; }
};

// The first thing that is visibly wrong with the inputs.
[[nodiscard]] std::optional<Rule> flaw_of(const StepValues& q);

}  // namespace pqtrial
