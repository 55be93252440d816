#include "model/coverage.hpp"

#include <algorithm>

namespace pqtrial {
namespace {

enum class InputKind { valid, invalid, other };

bool has_right_lengths(const Case& c, const Call& call) {
  const auto is_right = [&](const Input& input) {
    const auto resizes = [](const Edit& edit) {
      return edit.kind == Edit::Kind::cut || edit.kind == Edit::Kind::append || edit.kind == Edit::Kind::skip;
    };
    if (std::ranges::any_of(input.value.edits, resizes)) return false;
    const Payload* payload = c.is_secret(input.value) ? nullptr : c.payload_of(input.value);
    return payload == nullptr || is_right_size(c.set_of(call), input.field, payload->size());
  };
  return std::ranges::all_of(call.inputs, is_right);
}

InputKind input_of(const Case& c, int index) {
  const Step& step = *c.steps[index];
  const Call& call = step.call;
  if (call.interface && call.interface != Interface::pure && step.impl->can(c.set_of(call).family, Feature::pure)) {
    return InputKind::other;
  }
  const auto check = std::ranges::find_if(
      c.checks, [&](const Check& one) { return one.step == index && one.kind != Check::Kind::at_most; });
  if (check == c.checks.end()) return InputKind::other;
  // Implicit rejection answers a changed ciphertext with a secret, not with a refusal.
  const bool rejects_implicitly =
      call.op == Op::decaps && c.success == Verdict::expected_reject && index + 1 == std::ssize(c.steps);
  if (check->kind == Check::Kind::accepted && !rejects_implicitly) return InputKind::valid;
  return is_failure(check->otherwise) && has_right_lengths(c, call) ? InputKind::invalid : InputKind::other;
}

bool is_declared(const Case& c, const Step& step) {
  // A hello that declares a key format promises to write it or to read it, not both.
  if (step.call.op == Op::export_key || step.call.input(Field::spki) || step.call.input(Field::pkcs8)) return false;
  return !step.impl->declines(c.set_of(step.call), step.call);
}

}  // namespace

std::array<Op, 3> main_operations(const ParameterSet& set) {
  return set.is_kem() ? std::array{Op::keygen, Op::encaps, Op::decaps} : std::array{Op::keygen, Op::sign, Op::verify};
}

bool is_main_operation(const ParameterSet& set, Op op) { return std::ranges::count(main_operations(set), op) > 0; }

void Coverage::add(const Record& record) {
  const auto& [c, judgement] = record;
  for (int i = 0; i < std::ssize(c.steps); ++i) {
    const Step& step = *c.steps[i];
    const Op op = step.call.op;
    Operations& operations = of(step.impl, &c.set_of(step.call));
    const Status status = step.reply.status;
    const bool is_answered =
        judgement.verdict != Verdict::not_applicable && status != Status::unsupported && status != Status::skipped;
    if (is_answered) operations.answered.insert(op);
    const InputKind input = input_of(c, i);
    if (input == InputKind::other) continue;
    std::set<Op>& asked = input == InputKind::valid ? operations.asked : operations.asked_invalid;
    if (!asked.contains(op) && is_declared(c, step)) asked.insert(op);
    if (is_answered) (input == InputKind::valid ? operations.accepted : operations.judged_invalid).insert(op);
  }
}

void Coverage::add(const Coverage& other) {
  for (const auto& [key, theirs] : other.entries_) {
    for (const auto& [name, list] : kOperationLists)
      (entries_[key].*list).insert((theirs.*list).begin(), (theirs.*list).end());
  }
}

const Coverage::Operations& Coverage::of(Impl impl, const ParameterSet* set) const {
  static const Operations none;
  const auto found = entries_.find({impl->label, set});
  return found == entries_.end() ? none : found->second;
}

bool Coverage::is_untested(Impl impl, const ParameterSet* set, Op op) const {
  const Operations& operations = of(impl, set);
  return operations.asked.contains(op) && !operations.accepted.contains(op);
}

bool Coverage::is_untested_on_invalid(Impl impl, const ParameterSet* set, Op op) const {
  const Operations& operations = of(impl, set);
  return operations.asked_invalid.contains(op) && !operations.judged_invalid.contains(op);
}

bool Coverage::is_shown(Impl impl, const std::vector<const ParameterSet*>& sets, const Family* family, Op op) const {
  return std::ranges::any_of(
      sets, [&](const ParameterSet* set) { return set->family == family && of(impl, set).accepted.contains(op); });
}

}  // namespace pqtrial
