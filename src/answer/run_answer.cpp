// The answer of `run`.
#include <fmt/core.h>

#include <algorithm>

#include "answer/questions.hpp"
#include "base/text.hpp"
#include "formats/vectors/cache.hpp"
#include "model/selection.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

using Kind = Answer::Kind;

constexpr std::size_t kMostNamedSets = 3;

bool reads_vectors(const Plan& plan) { return std::ranges::any_of(plan.suites, &Suite::reads_vectors, suite_named); }

bool ran_vectors(const Tally& tally) {
  return std::ranges::any_of(tally.cells(), [&](const Cell& cell) {
    return suite_named(cell.suite).reads_vectors && cell.counts.applied() > 0;
  });
}

// The other profiles test what they can. This one stands for a fixed selection, which vectors are part of.
void add_missing_vectors(const Summary& summary, Answer& answer) {
  const Plan& plan = summary.plan;
  if (!traits_of(plan.profile).needs_vectors || !reads_vectors(plan) || !plan.only.empty()) return;
  const auto is_missing = [&](const PinnedFile& file) {
    return file.release == traits_of(plan.profile).vector_release &&
           std::ranges::count(plan.inputs, file.sha256, &HashedFile::sha256) == 0;
  };
  if (plan.vector_paths.empty() && std::ranges::any_of(pinned_files(), is_missing)) {
    answer.add({Kind::cannot_say, "vectors", "the selected profile needs NIST's vectors: run `pqtrial vectors fetch`"});
  } else if (!ran_vectors(summary.tally)) {
    answer.add({Kind::cannot_say, "vectors", "the selected profile needs vectors, and none of those given applied"});
  }
}

void add_gaps(const Summary& summary, Answer& answer) {
  const Plan& plan = summary.plan;
  if (summary.tally.counts().applied() == 0) {
    answer.add({Kind::cannot_say, "cases",
                plan.only.empty()                    ? "no case applied"
                : summary.tally.counts().total() > 0 ? plan.only + " did not apply; `pqtrial explain` says why"
                                                     : "no case has the id " + plan.only});
  } else if (plan.only.empty()) {
    for (const Impl impl : subjects(plan)) {
      if (sets_tested(summary.tally, impl).empty()) {
        answer.add({Kind::cannot_say, impl->label, "no case applied to " + impl->label});
      } else {
        untested_operations(summary, impl).add_to(answer, impl, "which it declares");
      }
    }
  }
  add_missing_vectors(summary, answer);
}

// "ML-KEM", "ML-DSA-44, -65" or "4 SLH-DSA sets"
std::string sets_in_scope(const Sets& sets) {
  const Family* family = (*sets.begin())->family;
  if (sets.size() > 1 && std::ssize(sets) == std::ranges::count(parameter_sets(), family, &ParameterSet::family))
    return std::string(family->name);
  return sets.size() <= kMostNamedSets ? set_names(sets) : fmt::format("{} {} sets", sets.size(), family->name);
}

// What was tested of one or more implementations.
struct Scope {
  std::map<const Family*, Sets> sets;
  std::map<const Family*, std::set<Op>> ops;

  void add(const Tally& tally, Impl impl) {
    for (const ParameterSet* set : sets_tested(tally, impl)) {
      sets[set->family].insert(set);
      const std::set<Op>& answered = tally.coverage().of(impl, set).answered;
      ops[set->family].insert(answered.begin(), answered.end());
      if (!tally.knows_coverage())
        std::ranges::copy(main_operations(*set), std::inserter(ops[set->family], ops[set->family].end()));
    }
  }

  // Empty if it has all the main ones.
  [[nodiscard]] std::string few_operations(const Family* family) const {
    const auto main = main_operations(**sets.at(family).begin());
    std::set<Op> own = ops.at(family);
    const auto is_main = [&](Op op) { return std::ranges::count(main, op) > 0; };
    if (std::ranges::any_of(own, is_main)) std::erase_if(own, std::not_fn(is_main));
    return own.size() == main.size() ? "" : operation_names(own);
  }

  // Empty if that is everything.
  [[nodiscard]] std::string words() const {
    std::vector<std::string> parts;
    std::size_t count = 0;
    bool has_all_operations = true;
    for (const auto& [family, some] : sets) {
      const std::string operations = few_operations(family);
      parts.push_back(sets_in_scope(some) + (operations.empty() ? "" : ' ' + operations));
      count += std::ranges::count_if(some, &ParameterSet::is_standard);
      has_all_operations = has_all_operations && operations.empty();
    }
    const bool has_all_sets =
        std::cmp_equal(count, std::ranges::count_if(parameter_sets(), &ParameterSet::is_standard));
    return has_all_sets && has_all_operations ? "" : in_words(parts);
  }
};

// ", for ML-DSA verification only"
std::string scope_of(const Summary& summary) {
  const Plan& plan = summary.plan;
  if (plan.shard.count > 1) return fmt::format(", for shard {} of {} only", plan.shard.index, plan.shard.count);
  if (!plan.only.empty()) return selects_several(plan) ? ", for the named cases only" : ", for one case only";
  Scope all;
  for (const Impl impl : subjects(plan)) all.add(summary.tally, impl);
  std::vector<std::string> narrower;
  for (const Impl impl : subjects(plan)) {
    Scope own;
    own.add(summary.tally, impl);
    const auto is_narrower = [&](const auto& entry) {
      return own.few_operations(entry.first) != all.few_operations(entry.first);
    };
    if (std::ranges::any_of(own.sets, is_narrower))
      narrower.push_back(fmt::format("{} for {} only", impl->label, own.words()));
  }
  std::vector<std::string> parts;
  if (const std::string words = all.words(); !words.empty()) parts.push_back(fmt::format(", for {} only", words));
  if (!narrower.empty()) parts.push_back(fmt::format(" ({})", joined(narrower, "; ")));
  if (reads_vectors(plan) && !ran_vectors(summary.tally)) parts.emplace_back(", with no vectors");
  for (const Implementation& impl : plan.implementations) {
    if (!impl.variant.empty()) parts.push_back(fmt::format(", and not for {}, which is a variant", impl.label));
  }
  return joined(parts, "");
}

// "1 high and 2 low findings in 1,200 cases". Those that --expect covers are counted apart.
std::string totals_of(const Summary& summary, const Answer& answer) {
  const auto all = mapped(summary.findings, [](const Finding& finding) { return &finding; });
  const auto fresh = filtered(all, [&](const Finding* finding) { return answer.excuse(*finding) == nullptr; });
  std::string findings = count_by_severity(fresh) + (fresh.size() == 1 ? " finding" : " findings");
  if (const std::size_t comma = findings.rfind(','); comma != std::string::npos) findings.replace(comma, 1, " and");
  if (fresh.empty()) findings = fresh == all ? "no findings" : "no new findings";
  std::string text = fmt::format("{} in {}", findings, counted(summary.tally.counts().total(), "case"));
  if (!answer.known) return text;
  const auto& [reasons, new_lines, gone, not_tried] = *answer.known;
  text += fmt::format("; {} known, {} new, {} gone", counted(reasons.size(), "finding"), new_lines.size(), gone.size());
  return not_tried.empty() ? text : text + fmt::format(", {} not tried", not_tried.size());
}

// Where no finding is the cause of the answer, the sentence starts with what is.
void word_result(const Summary& summary, std::string_view scope, Answer& answer) {
  const std::string totals = totals_of(summary, answer);
  const std::string cause = answer.kind == Kind::no && !answer.against.empty() ? "" : answer.first_reasons(answer.kind);
  answer.set_sentence(cause.empty() ? fmt::format("{}: {}.", answer.kind == Kind::yes ? scope : "", totals)
                                    : fmt::format(": {} ({}).", cause, totals),
                      summary.tally.counts().applied() > 0);
}

void add_unanswered(Impl impl, const std::map<Op, Sets>& unanswered, std::string_view but, Answer& answer) {
  static const std::vector<const ParameterSet*> all_sets = whole_plan(Profile::full).sets;
  std::map<Sets, std::set<Op>> by_sets;
  for (const auto& [op, sets] : unanswered) by_sets[sets].insert(op);
  for (const auto& [sets, ops] : by_sets) {
    const std::string what = fmt::format("{} for {}", operation_names(ops), set_names(sets, all_sets));
    answer.add({Kind::cannot_say, fmt::format("{}: {}, {}", impl->label, what, but),
                fmt::format("{} was never tested in {}, {}", impl->label, what, but)});
  }
}

}  // namespace

void count_findings(const Summary& summary, Answer& answer) {
  for (const Finding& finding : summary.findings) {
    if (!is_fault(finding.verdict, summary.plan) || answer.excuse(finding)) continue;
    answer.count(finding, finding.blames_file ? Kind::cannot_say : Kind::no);
    if (!finding.blames_file) continue;
    answer.add({Kind::cannot_say, finding.id,
                fmt::format("the reference sides with the library against {} for {}",
                            counted(finding.cases, "expected result"), finding.family->name),
                true});
  }
  for (const std::string& id : answer.known ? answer.known->gone : std::vector<std::string>{}) {
    answer.add({Kind::no, id, fmt::format("{} is listed as known, but has gone", id)});
  }
}

Sets sets_tested(const Tally& tally, Impl impl) {
  Sets sets;
  for (const Cell& cell : tally.cells()) {
    if (cell.counts.applied() > 0 && std::ranges::count(cell.impls, impl) > 0) sets.insert(cell.set);
  }
  return sets;
}

void Untested::add_to(Answer& answer, Impl impl, std::string_view why_expected) const {
  add_unanswered(impl, at_all, why_expected, answer);
  add_unanswered(impl, on_invalid_input, "on input that it must reject", answer);
}

Untested untested_operations(const Summary& summary, Impl impl) {
  if (!summary.tally.knows_coverage()) return {};
  const Coverage& coverage = summary.tally.coverage();
  Untested untested;
  for (const ParameterSet* set : summary.plan.sets) {
    for (const Op op : all_of<Op>()) {
      if (coverage.is_untested(impl, set, op)) {
        // A hello offers each set's main operations, but the others only for some set of the family.
        if (is_main_operation(*set, op) || !coverage.is_shown(impl, summary.plan.sets, set->family, op))
          untested.at_all[op].insert(set);
      } else if (coverage.of(impl, set).accepted.contains(op) && coverage.is_untested_on_invalid(impl, set, op)) {
        untested.on_invalid_input[op].insert(set);
      }
    }
  }
  return untested;
}

void answer_run(const Summary& summary, Answer& answer) {
  count_findings(summary, answer);
  // One shard may get none of a library's cases.
  if (summary.plan.shard.count == 1) add_gaps(summary, answer);
  word_result(summary, scope_of(summary), answer);
}

}  // namespace pqtrial
