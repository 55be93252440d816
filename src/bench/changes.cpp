#include "bench/changes.hpp"

#include <algorithm>
#include <array>

namespace pqtrial::bench {

std::size_t Changes::count(RowChange::Kind kind) const { return std::ranges::count(rows, kind, &RowChange::kind); }

std::size_t Changes::paired() const { return rows.size() - std::ranges::count(rows, nullptr, &RowChange::after); }

Changes changes_of(const Results& before, const Results& after, const Bundle& bundle, double threshold_percent) {
  using Kind = RowChange::Kind;
  std::set<std::pair<Impl, const ParameterSet*>> failed_checks;
  bundle.for_each_record([&](const Record& record) {
    if (is_failure(record.judgement.verdict)) failed_checks.emplace(record.trial.impls[0], record.trial.set);
  });

  Changes changes{threshold_percent};
  for (const Row& old : before.rows) {
    const Impl impl = bundle.plan().labelled(old.impl->label);
    changes.overlaps = changes.overlaps || (impl && std::ranges::count(bundle.plan().sets, old.set) > 0);
    if (const Row* now = after.find(impl, old.set, old.op)) {
      const Quotient quotient = quotient_of(std::array{now}, std::array{&old}, after, before);
      const Kind kind = quotient.has_unlike_clocks                      ? Kind::incomparable
                        : quotient.value <= 1 + threshold_percent / 100 ? Kind::steady
                        : quotient.is_slower()                          ? Kind::regression
                                                                        : Kind::undecided;
      changes.rows.push_back({kind, &old, now, quotient});
      continue;
    }
    const auto went_wrong = [&](const Untimed& u) {
      return u.failed && u.impl == impl && u.set == old.set && u.op == old.op;
    };
    const bool failed = failed_checks.contains({impl, old.set}) || std::ranges::any_of(after.untimed, went_wrong);
    changes.rows.push_back({failed ? Kind::failed : Kind::lost, &old, nullptr, {}});
  }
  return changes;
}

}  // namespace pqtrial::bench
