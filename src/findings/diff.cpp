#include "findings/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "findings/expect.hpp"
#include "findings/labels.hpp"
#include "findings/retrials.hpp"

namespace pqtrial {
namespace {

using Kind = Change::Kind;

// Each stored case's verdict, by the hash of its id.
class Verdicts {
 public:
  explicit Verdicts(const Bundle& bundle) {
    bundle.for_each_record([&](const Record& record) {
      entries_.emplace_back(sha256(as_bytes(record.trial.id)), record.judgement.verdict);
    });
    std::ranges::sort(entries_);
  }

  [[nodiscard]] std::optional<Verdict> find(std::string_view id) const {
    const Digest digest = sha256(as_bytes(id));
    const auto entry = std::ranges::lower_bound(entries_, std::pair{digest, Verdict{}});
    return entry != entries_.end() && entry->first == digest ? std::optional{entry->second} : std::nullopt;
  }

 private:
  std::vector<std::pair<Digest, Verdict>> entries_;
};

using CellKey = std::tuple<std::string_view, const ParameterSet*, std::string>;

template <class CaseOrCell>
CellKey key_of(const CaseOrCell& c) {
  return {c.suite, c.set, labels_of(c.impls)};
}

using Changes = std::map<std::tuple<Kind, std::string_view, std::string, std::string>, Change>;

void add_change(Changes& changes, Kind kind, const CellKey& cell, const std::string& what, std::uint64_t cases,
                const std::string& example) {
  const auto& [suite, set, labels] = cell;
  Change fresh{kind, std::string(suite), labels, what, {}, 0, example};
  Change& change = changes.try_emplace({kind, suite, labels, what}, std::move(fresh)).first->second;
  change.sets.insert(set);
  change.cases += cases;
}

// How many cases of each cell and rule apply. Where a bundle does not give the rules, the whole cell is one.
class Applied {
 public:
  Applied(const Tally& tally, bool by_rule) : by_rule_(by_rule) {
    for (const Cell& cell : tally.cells()) {
      for (const auto& [rule, counts] : cell.rules) counts_[key(key_of(cell), rule)] += counts.applied();
    }
  }

  [[nodiscard]] std::uint64_t of(const CellKey& cell, std::string_view rule) const {
    const auto found = counts_.find(key(cell, rule));
    return found == counts_.end() ? 0 : found->second;
  }
  [[nodiscard]] const auto& all() const { return counts_; }

 private:
  [[nodiscard]] std::pair<CellKey, std::string_view> key(const CellKey& cell, std::string_view rule) const {
    return {cell, by_rule_ ? rule : ""};
  }

  bool by_rule_;
  std::map<std::pair<CellKey, std::string_view>, std::uint64_t> counts_;
};

// Another seed draws another sample of each rule, so with that only a rule that is lost whole counts.
void add_lost_rules(const Applied& before, const Applied& after, bool same_seed, Changes& changes) {
  for (const auto& [key, was] : before.all()) {
    const auto& [cell, rule] = key;
    const std::uint64_t now = after.of(cell, rule);
    if (rule == kStaysAlive.id || now >= was || (now > 0 && !same_seed)) continue;
    add_change(changes, Kind::lost, cell, now > 0 ? "fewer cases apply" : "rules no longer apply", was - now, "");
  }
}

// With another seed, a case that keeps its id must still apply, if others of its rule do.
void add_inapplicable(const Bundle& before, const Bundle& after, const Applied& applied, Changes& changes) {
  const Verdicts earlier(before);
  after.for_each_record([&](const Record& record) {
    const auto& [c, judgement] = record;
    if (judgement.verdict != Verdict::not_applicable || judgement.step < 0) return;
    if (c.steps[judgement.step]->reply.status != Status::unsupported || applied.of(key_of(c), c.rule.id) == 0) return;
    if (earlier.find(c.id).value_or(Verdict::not_applicable) == Verdict::not_applicable) return;
    add_change(changes, Kind::lost, key_of(c), "no longer applicable", 1, c.id);
  });
}

void add_worse(const Bundle& before, const Bundle& after, Changes& changes) {
  const Verdicts earlier(before);
  after.for_each_record([&](const Record& record) {
    const Verdict now = record.judgement.verdict;
    if (now < Verdict::lenient) return;
    const Verdict was = earlier.find(record.trial.id).value_or(Verdict::pass);
    if (was == now || (now == Verdict::lenient && is_failure(was))) return;
    add_change(changes, is_failure(now) ? Kind::failing : Kind::lenient, key_of(record.trial),
               fmt::format("{} in {}", name_of(now), record.trial.rule.id), 1, record.trial.id);
  });
}

void add_fixed_and_lost(const Bundle& before, const Bundle& after, const Applied& was_applied, const Applied& applied,
                        Changes& changes) {
  const Verdicts later(after);
  const bool all_kept = before.plan().keep_all && after.plan().keep_all;
  before.for_each_record([&](const Record& record) {
    const Case& c = record.trial;
    const Verdict was = record.judgement.verdict;
    // A worker's unexplained death is a record with no check, and no case of the plan.
    if (was == Verdict::not_applicable || c.checks.empty()) return;
    std::optional<Verdict> now = later.find(c.id);
    // A record that was not kept passed, unless its rule has lost cases: then there is no telling.
    const bool has_fewer = applied.of(key_of(c), c.rule.id) < was_applied.of(key_of(c), c.rule.id);
    if (!now && !after.plan().keep_all && !has_fewer) now = Verdict::pass;
    if (!now || now == Verdict::not_applicable) {
      if (all_kept) add_change(changes, Kind::lost, key_of(c), now ? "no longer applicable" : "no longer run", 1, c.id);
    } else if (was >= Verdict::lenient && !is_failure(*now) && now != was) {
      add_change(changes, Kind::fixed, key_of(c), fmt::format("was {} in {}", name_of(was), c.rule.id), 1, c.id);
    }
  });
}

// The later findings that break a rule, or on a set, that the earlier ones did not; and the earlier that have gone.
void add_findings(const std::vector<Finding>& earlier, const std::vector<Finding>& later, Difference& result) {
  result.later_findings = later.size();
  const Expectations known = expectations_of(earlier, {});
  std::set<std::string_view> seen;
  for (const Finding& finding : later) {
    const auto [lines, new_rules] = match(finding, known);
    std::set<const ParameterSet*> sets;
    for (const auto* line : lines) {
      seen.insert(line->first);
      sets.insert(line->second.sets.begin(), line->second.sets.end());
    }
    // With one seed the cases tell whether it got worse, and a part of a finding may be mended.
    const bool is_new = result.same_seed ? lines.empty() : !new_rules.empty();
    if (is_new || !std::ranges::includes(sets, finding.sets)) result.fresh.push_back(finding);
  }
  std::ranges::copy_if(earlier, std::back_inserter(result.gone),
                       [&](const Finding& finding) { return !seen.contains(finding.id); });
}

// Whether the later run set out to test something that applied in the earlier one.
bool overlap(const Tally& before, const Plan& after) {
  return std::ranges::any_of(before.cells(), [&](const Cell& cell) {
    const auto is_on_trial = [&](Impl impl) {
      const Impl now = after.labelled(impl->label);
      return impl->role == Implementation::Role::subject && now && now->role == impl->role;
    };
    return cell.counts.applied() > 0 && std::ranges::any_of(cell.impls, is_on_trial) &&
           std::ranges::count(after.suites, cell.suite) > 0 && std::ranges::count(after.sets, cell.set) > 0;
  });
}

}  // namespace

std::uint64_t Difference::cases(Kind kind) const {
  std::uint64_t count = 0;
  for (const Change& change : changes) count += change.kind == kind ? change.cases : 0;
  return count;
}

Difference difference_of(const Bundle& before, const Bundle& after) {
  Difference result{
      .before = tally_of(before), .after = tally_of(after), .same_seed = before.plan().seed == after.plan().seed};
  result.overlaps = overlap(result.before, after.plan());
  add_findings(with_retrials(findings_of(result.before), before), with_retrials(findings_of(result.after), after),
               result);

  Changes changes;
  const bool by_rule = result.before.knows_coverage() && result.after.knows_coverage();
  const Applied was_applied(result.before, by_rule);
  const Applied applied(result.after, by_rule);
  if (result.same_seed) {
    add_worse(before, after, changes);
    add_fixed_and_lost(before, after, was_applied, applied, changes);
  } else {
    add_inapplicable(before, after, applied, changes);
  }
  if (!result.same_seed || !before.plan().keep_all || !after.plan().keep_all) {
    add_lost_rules(was_applied, applied, result.same_seed, changes);
  }
  result.changes = mapped(changes, &Changes::value_type::second);
  return result;
}

}  // namespace pqtrial
