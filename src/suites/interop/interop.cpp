// Every ordered pair of distinct implementations, as producer and consumer of each other's keys and outputs.
#include <fmt/core.h>

#include <algorithm>

#include "suites/interop/interop.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

// What one side of one cell may cost under `standard`, in microseconds.
constexpr std::uint64_t kProducerBudget = 400'000;
constexpr std::uint64_t kConsumerBudget = 80'000;
constexpr std::uint64_t kGroupCost = 100'000;
constexpr std::size_t kGroupSize = 64;

struct Cell {
  Impl consumer;
  std::size_t cases;
};

class Exchange {
 public:
  Exchange(const Plan& plan, const ParameterSet& set, Impl producer, std::size_t index)
      : plan_(plan), set_(set), producer_(producer), name_(std::to_string(index)) {
    start_.suite = "interop";
    start_.set = &set;
    label_ = fmt::format("interop/{}/{}/{}/", set.name, producer->label, index);
    const auto seed = can(Feature::keygen_seed) ? std::optional{draw("seed", set.seed_size)} : std::nullopt;
    const StepRef keys = start_.accept(producer, call::keygen(seed));
    pk_ = {Field::pk, keys[Field::pk]};
    sk_ = private_key(producer, set, seed.value_or(keys[Field::seed]), keys[Field::sk]);
    randomness_ = draw("randomness", set.randomness_size);
    if (set.is_kem()) return;
    message_ = Message::pure(draw("msg", exchange_message_size(index)),
                             draw("ctx", can(Feature::context) ? exchange_context_size(index) : 0));
    start_.accept(producer, call::sign(sk_, message_, repeatable_signing(producer, set, randomness_)));
  }

  [[nodiscard]] Case with(Impl consumer) const {
    Case c = start_.fork({producer_, consumer}, name_, set_.is_kem() ? rules::kKemExchange : rules::kSignatureExchange);
    if (set_.is_kem()) {
      const auto m = if_taken(consumer, set_, Feature::encaps_given, randomness_);
      const StepRef sent = c.accept(consumer, call::encaps(pk_, m), Verdict::interop_failure);
      const StepRef received = c.accept(producer_, call::decaps(sk_, sent[Field::ct]), Verdict::interop_failure);
      c.expect_equal(received[Field::ss], sent[Field::ss], Verdict::interop_failure);
    } else {
      c.accept(consumer, call::verify(pk_, message_, StepRef{1}[Field::sig]), Verdict::interop_failure);
    }
    return c;
  }

 private:
  [[nodiscard]] bool can(Feature feature) const { return producer_->can(set_.family, feature); }
  [[nodiscard]] Value draw(const char* what, std::size_t size) const {
    return generated(plan_.seed, label_ + what, size);
  }

  const Plan& plan_;
  const ParameterSet& set_;
  Impl producer_;
  std::string name_, label_;
  Case start_;  // the producer's steps, which all consumers share
  Input pk_{}, sk_{};
  Value randomness_;
  Message message_{};
};

void plan_exchanges(const Plan& plan, const ParameterSet& set, Impl producer, const std::vector<Impl>& parties,
                    Schedule& schedule) {
  const std::size_t wanted = plan.cases > 0 ? plan.cases : by_profile(plan, 8, 100, 1000);
  const bool sampled = set.is_slow() || (plan.cases == 0 && traits_of(plan.profile).samples_exchanges);
  const auto within = [&](Impl impl, std::uint64_t cost, std::uint64_t budget) {
    return sampled ? affordable(impl, cost, wanted, budget * wanted / 100) : wanted;
  };
  const std::uint64_t making = cost_of(set, Op::keygen) + cost_of(set, set.is_kem() ? Op::decaps : Op::sign);
  const std::uint64_t using_it = cost_of(set, set.is_kem() ? Op::encaps : Op::verify);

  std::vector<Cell> cells;
  for (const Impl consumer : parties) {
    if (consumer == producer) continue;
    cells.push_back(
        {consumer, std::min(within(producer, making, kProducerBudget), within(consumer, using_it, kConsumerBudget))});
    if (cells.back().cases < wanted) {
      schedule.omit(
          "interop: cells with a slow set or a slow library have fewer than {} exchanges, and at least "
          "one; the matrix gives each count.",
          wanted);
    }
  }
  const auto cost_at = [&](std::size_t index) {
    std::uint64_t cost = 0;
    for (const Cell& cell : cells) cost += index < cell.cases ? using_it * cell.consumer->slowness : 0;
    return cost == 0 ? 0 : cost + making * producer->slowness;
  };
  for (std::size_t first = 0, end = 0; cost_at(first) > 0; first = end) {
    std::uint64_t cost = 0;
    while (cost_at(end) > 0 && cost < kGroupCost && end - first < kGroupSize) cost += cost_at(end++);
    const auto build = [&plan, &set, producer, cells, first, end] {
      std::vector<Case> cases;
      cases.reserve((end - first) * cells.size());
      for (std::size_t index = first; index < end; ++index) {
        const Exchange exchange(plan, set, producer, index);
        for (const Cell& cell : cells)
          if (index < cell.cases) cases.push_back(exchange.with(cell.consumer));
      }
      return cases;
    };
    schedule.groups.push_back({fmt::format("interop/{}/{}/{}", set.name, producer->label, first), cost, build});
  }
}

}  // namespace

void interop_groups(const Plan& plan, Schedule& schedule) {
  for (const ParameterSet* set : testable_sets(plan)) {
    const std::vector<Impl> parties = parties_for(plan, "interop", *set, schedule);
    if (parties.size() == 1) {
      schedule.add(
          fmt::format("interop/{}/alone", set->name),
          {not_applicable("interop", *set, parties, "all", "no other implementation in the run offers this set")});
    }
    if (parties.size() < 2) continue;
    for (const Impl producer : parties) plan_exchanges(plan, *set, producer, parties, schedule);
    if (!traits_of(plan.profile).compares_outputs) {
      schedule.omit("interop: no comparison of keys or signatures, no moved private keys, and no prehash.");
    } else {
      agreement_groups(plan, *set, parties, schedule);
    }
  }
}

}  // namespace pqtrial
