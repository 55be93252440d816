#include "model/case.hpp"

#include <algorithm>

namespace pqtrial {
namespace {

// What a session answers depends on all that it was asked before, so no two cases may share its steps.
void copy_ordered_steps(Case& c) {
  for (auto& step : std::span(c.steps).last(c.ordered_steps().size())) step = std::make_shared<Step>(*step);
}

}  // namespace

Case::Case(std::string_view suite, const ParameterSet& set, std::vector<Impl> impls, std::string_view name,
           const Rule& rule)
    : suite(suite), set(&set), impls(std::move(impls)), rule(rule.in(*set.family)) {
  id.reserve(80);
  id.append(suite).append("/").append(set.name);
  for (std::size_t i = 0; i < this->impls.size(); ++i) id.append(i == 0 ? "/" : ">").append(this->impls[i]->label);
  id.append("/").append(name);
}

Case Case::fork(std::vector<Impl> impls, std::string_view name, const Rule& rule) const {
  Case c(suite, *set, std::move(impls), name, rule);
  c.success = success;
  c.notes = notes;
  c.steps = steps;
  c.checks = checks;
  copy_ordered_steps(c);
  return c;
}

StepRef Case::share(const Case& other) {
  for (Check check : other.checks) {
    check.step += static_cast<int>(steps.size());
    checks.push_back(std::move(check));
  }
  steps.insert(steps.end(), other.steps.begin(), other.steps.end());
  copy_ordered_steps(*this);
  return {static_cast<int>(steps.size()) - 1};
}

StepRef Case::add(Impl impl, Call call) {
  const bool took_secret = std::ranges::any_of(call.inputs, [&](const Input& in) { return is_secret(in.value); });
  Step step{impl, std::move(call), {}, took_secret};
  // A session may have kept the secret of an earlier step.
  for (const auto& earlier : steps) step.took_secret |= earlier->took_secret && earlier->shares_session_with(step);
  steps.push_back(std::make_shared<Step>(std::move(step)));
  return {static_cast<int>(steps.size()) - 1};
}

StepRef Case::accept(Impl impl, Call call, Verdict otherwise, std::string_view why) {
  const StepRef step = add(impl, std::move(call));
  checks.push_back({.kind = Check::Kind::accepted, .otherwise = otherwise, .step = step.index, .why = why});
  return step;
}

StepRef Case::refuse(Impl impl, Call call, Verdict otherwise) {
  const StepRef step = add(impl, std::move(call));
  checks.push_back({.kind = Check::Kind::refused, .otherwise = otherwise, .step = step.index});
  success = Verdict::expected_reject;
  return step;
}

void Case::expect_equal(Value actual, Value expected, Verdict otherwise, std::string_view why) {
  checks.push_back({Check::Kind::equals, otherwise, -1, std::move(actual), std::move(expected), {}, 0, why});
}

void Case::expect_different(Value actual, Value other, Verdict otherwise, std::string_view why) {
  checks.push_back({Check::Kind::differs, otherwise, -1, std::move(actual), std::move(other), {}, 0, why});
}

void Case::expect_at_most(StepRef step, Observation what, std::uint64_t limit, Verdict otherwise) {
  checks.push_back({Check::Kind::at_most, otherwise, step.index, {}, {}, what, limit});
}

std::string Note::text() const {
  const auto* words = std::get_if<std::string>(&value);
  return words != nullptr ? *words : std::to_string(std::get<std::int64_t>(value));
}

std::string Case::note(std::string_view key) const {
  const auto found = std::ranges::find(notes, key, &Note::key);
  return found == notes.end() ? "" : found->text();
}

std::span<const std::shared_ptr<Step>> Case::ordered_steps() const {
  return {std::ranges::find_if(steps, [](const auto& step) { return step->call.session > 0; }), steps.end()};
}

bool Case::is_secret(const Value& value) const {
  const auto holds_secret = [&](const Value& part) { return is_secret(part); };
  return value.is_output() ? steps[value.step]->took_secret
                           : value.secret || std::ranges::any_of(value.parts, holds_secret);
}

const Payload* Case::payload_of(const Value& value) const {
  if (!value.is_output()) return value.payload.get();
  const Output* output = steps[value.step]->reply.output(value.field);
  return output ? output->payload.get() : nullptr;
}

bool Case::has(const Value& value) const {
  return !value.any_source([&](const Value& source) { return payload_of(source) == nullptr; });
}

std::size_t Case::size_of(const Value& value) const {
  std::size_t size = value.is_join() ? 0 : payload_of(value)->size();
  for (const Value& part : value.parts) size += size_of(part);
  return size;
}

ByteView Case::view_of(const Value& value, Bytes& scratch) const {
  const ByteView base = value.is_join() ? ByteView() : payload_of(value)->bytes();
  if (!value.is_join() && value.edits.empty()) return base;
  scratch.assign(base.begin(), base.end());
  for (const Value& part : value.parts) {
    Bytes own;
    const ByteView bytes = view_of(part, own);
    scratch.insert(scratch.end(), bytes.begin(), bytes.end());
  }
  for (const Edit& edit : value.edits) edit.apply(scratch);
  return scratch;
}

std::optional<Bytes> Case::bytes_of(const Value& value) const {
  Bytes scratch;
  return has(value) ? std::optional{to_bytes(view_of(value, scratch))} : std::nullopt;
}

}  // namespace pqtrial
