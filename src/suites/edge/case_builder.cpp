// A builder's bookkeeping: what it includes, and what it leaves out for a slow implementation.
#include "suites/edge/case_builder.hpp"

#include <algorithm>

namespace pqtrial::edge {
namespace {

// Of the case's own work: its premise is shared. A refusal is taken to cost no more than a verification.
std::uint64_t case_cost(const Case& c, std::size_t premise_steps) {
  std::uint64_t total = 0;
  for (const auto& step : std::span(c.steps).subspan(premise_steps)) {
    const Call& call = step->call;
    std::uint64_t cost = cost_of(*c.set, c.success == Verdict::expected_reject ? Op::verify : call.op);
    if (const Value* msg = call.input(Field::msg)) cost += msg->payload->size() / 400;
    total += cost * std::max<std::uint64_t>(1, call.repeat.count) * std::max<std::uint64_t>(1, call.repeat.threads);
  }
  return total * c.impls[0]->slowness;
}

std::optional<std::string> declined(const Case& c) {
  for (const auto& step : c.steps)
    if (auto reason = step->impl->declines(*c.set, step->call)) return reason;
  return std::nullopt;
}

}  // namespace

Call with(Call call, const Input& input) {
  const bool is_private = input.field == Field::sk;
  std::erase_if(call.inputs,
                [&](const Input& old) { return old.field == input.field || (is_private && old.field == Field::seed); });
  call.inputs.push_back(input);
  call.deterministic = call.deterministic && input.field != Field::rnd;
  return call;
}

CaseBuilder::CaseBuilder(const Plan& plan, const ParameterSet& set, std::vector<Impl> impls, Ordinary ordinary,
                         std::string id, int part)
    : set(set),
      ordinary(std::move(ordinary)),
      part(part),
      plan_(plan),
      impls_(std::move(impls)),
      id_(std::move(id)),
      depth_(by_profile(plan, Depth::quick, Depth::sweep, Depth::full)),
      allowance_(by_profile<std::uint64_t>(plan, 30'000, 350'000, 8'000'000)) {}

std::uint64_t CaseBuilder::budget(const Plan& plan) {
  return by_profile<std::uint64_t>(plan, 200'000, 2'500'000, 60'000'000);
}

std::size_t CaseBuilder::count(std::size_t quick, std::size_t standard, std::size_t full) const {
  return by_profile(plan_, quick, standard, full);
}

bool CaseBuilder::affords(Op op, std::uint64_t calls) {
  if (!set.is_slow()) return true;
  const std::uint64_t cost = calls * cost_of(set, op);
  if (cost > allowance_) return false;
  allowance_ -= cost;
  return true;
}

Value CaseBuilder::random(std::string_view label, std::size_t size) const {
  return generated(plan_.seed, fmt::format("{}/{}", id_, label), size);
}

Bytes CaseBuilder::random_bytes(std::string_view label, std::size_t size) const { return random(label, size).bytes(); }

Case& CaseBuilder::start(const Label& label, Impl impl, Op op, Interface interface, std::string_view suffix) {
  const std::string name = fmt::format("{}/{}{}", label.rule.id, label.name, suffix);
  if (!label.premised) return entries_.emplace_back(Entry{{"edge", set, {impl}, name, label.rule}, label.depth}).trial;
  const auto [premise, is_new] =
      premises_.try_emplace({impl, op, interface}, "edge", set, std::vector{impl}, "", Rule{});
  if (is_new) write_premise(premise->second, impl, op, interface);
  return entries_
      .emplace_back(Entry{premise->second.fork({impl}, name, label.rule), label.depth, premise->second.steps.size()})
      .trial;
}

void CaseBuilder::add(const Label& label, const std::function<void(Case&, Impl)>& write) {
  if (!wants(label.depth)) return;
  Label plain = label;
  plain.premised = false;
  for (const Impl impl : impls_) {
    Case& c = start(plain, impl, {});
    write(c, impl);
    if (c.steps.empty()) entries_.pop_back();
  }
}

// Cases are taken by depth, and within one in an order that the seed shuffles, until the budget is spent. Each rule
// keeps one case for each side, operation and interface, and as many of those that the implementation declines.
void CaseBuilder::sample(Impl impl, std::vector<bool>& kept) const {
  const Bytes lots = random_bytes("sample", 4 * entries_.size());
  std::vector<std::tuple<Depth, std::uint32_t, std::size_t>> order;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const auto& [trial, depth, premise_steps] = entries_[i];
    const std::uint32_t lot = depth == Depth::quick ? 0 : read_u32(ByteView(lots).subspan(4 * i));
    if (trial.impls[0] == impl) order.emplace_back(depth, lot, i);
  }
  std::ranges::sort(order);
  std::set<std::tuple<std::string_view, Verdict, Op, std::optional<Interface>, std::string>> seen;
  std::uint64_t spent = 0;
  for (const auto& [depth, lot, i] : order) {
    const Case& c = entries_[i].trial;
    const auto reason = declined(c);
    const std::uint64_t cost = reason ? 0 : case_cost(c, entries_[i].premise_steps);
    if (cost > 8 * budget(plan_)) continue;
    const Call& call = c.steps.back()->call;
    const bool is_first = seen.emplace(c.rule.id, c.success, call.op, call.interface, reason.value_or("")).second;
    kept[i] = is_first || (!reason && spent + cost <= budget(plan_));
    if (kept[i]) spent += cost;
  }
}

std::vector<Case> CaseBuilder::finish() {
  std::vector<bool> kept(entries_.size());
  for (const Impl impl : impls_) sample(impl, kept);
  std::vector<Case> cases;
  for (std::size_t i = 0; i < entries_.size(); ++i)
    if (kept[i]) cases.push_back(std::move(entries_[i].trial));
  return cases;
}

}  // namespace pqtrial::edge
