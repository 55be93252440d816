// One step of a record, with its values as plain bytes, so that it can be put to the reference.
#pragma once

#include "model/case.hpp"

namespace pqtrial {

struct StepValues {
  // Larger inputs are left out: a few bytes of a bundle can stand for 64 MiB.
  static constexpr std::size_t kMaxInput = 1 << 20;

  StepValues(const Case& c, int index);

  const ParameterSet& set;
  const Call& call;
  Status status;
  // Without secrets, so that a run and a later report say the same, and neither says anything about a secret.
  std::map<Field, Bytes> inputs, outputs;
  // The set is a standard's, the keys are in its encodings, and no input is left out.
  bool is_whole;

  [[nodiscard]] bool has(Field input) const { return inputs.contains(input); }
  // Empty if absent.
  [[nodiscard]] ByteView in(Field field) const;
  [[nodiscard]] ByteView out(Field field) const;
  [[nodiscard]] bool has_message() const { return call.op == Op::sign || call.op == Op::verify; }
};

// What is visibly wrong with the inputs, or null. The ids are those of the edge suite's rules for the same flaws.
[[nodiscard]] const Rule* flaw_of(const StepValues& q);
// Where an ML-DSA signature's z is out of range, and where its verifier meets a hint on a zero low part. Each gives the
// first such place, or nothing.
[[nodiscard]] std::string z_out_of_range(const StepValues& q);
[[nodiscard]] std::string hint_on_zero(const StepValues& q);
// The ids of the edge suite's rules for the unusual but valid things that the inputs have, the rarest first.
[[nodiscard]] std::vector<std::string_view> features_of(const StepValues& q);

}  // namespace pqtrial
