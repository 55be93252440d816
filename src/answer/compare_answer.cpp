// The answer of `compare`.
#include <fmt/core.h>

#include <algorithm>

#include "answer/questions.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

using Kind = Answer::Kind;

// "ciphertexts of ML-KEM-512; prehash signatures and some signatures of ML-DSA"
std::string add_breaks(const Comparison& comparison, Answer& answer) {
  const Impl reader = comparison.after.impl;
  std::map<std::string, Sets> cargoes;
  std::set<std::string> partly_read;
  for (const auto& [set, passage] : comparison.after.reads) {
    for (const Finding* cause : passage.causes) answer.count(*cause);
    for (const auto& [cargo, reason] : passage.broken) {
      const std::string kind = cargo.substr(0, cargo.find(" in the "));
      const bool is_partly_read =
          std::ranges::any_of(passage.read, [&](const std::string& read) { return read.starts_with(kind); });
      if (is_partly_read) partly_read.insert(kind);
      cargoes[kind].insert(set);
    }
  }
  std::map<Sets, std::vector<std::string>> by_sets;
  for (const auto& [cargo, sets] : cargoes)
    by_sets[sets].push_back((partly_read.contains(cargo) ? "some " : "") + cargo);
  std::vector<std::string> parts;
  for (const auto& [sets, kinds] : by_sets) {
    const std::string names = set_names(sets, comparison.sets);
    parts.push_back(fmt::format("{} of {}", in_words(kinds), names));
    answer.add({Kind::no, "upgrade: " + parts.back(),
                fmt::format("of what {} stored for {}, {} cannot use {}", comparison.before.impl->label, names,
                            reader->label, in_words(kinds))});
  }
  return joined(parts, "; ");
}

// The operations that the new side declares, and the main ones that the old side has.
void add_unanswered_operations(const Summary& summary, const Comparison& comparison, Answer& answer) {
  const Coverage& coverage = summary.tally.coverage();
  const Impl before = comparison.before.impl;
  const Impl after = comparison.after.impl;
  Untested untested;
  for (const ParameterSet* set : comparison.sets) {
    if (!after->offers(*set)) continue;
    const Coverage::Operations& now = coverage.of(after, set);
    for (const Op op : coverage.of(before, set).accepted) {
      const bool is_main = is_main_operation(*set, op);
      // A slow library may not be asked at all, where the samples are small.
      const bool lacks_it = !coverage.is_shown(after, comparison.sets, set->family, op);
      if (is_main ? !now.accepted.contains(op) && (now.asked.contains(op) || lacks_it)
                  : now.asked.contains(op) && lacks_it) {
        untested.at_all[op].insert(set);
      } else if (coverage.of(before, set).judged_invalid.contains(op) &&
                 coverage.is_untested_on_invalid(after, set, op)) {
        untested.on_invalid_input[op].insert(set);
      }
    }
  }
  untested.add_to(answer, after, fmt::format("which {} has", before->label));
}

void add_unsampled(const Comparison& comparison, Answer& answer) {
  for (const Finding* finding : comparison.unsampled) {
    answer.count(*finding, Kind::cannot_say);
    answer.add(
        {Kind::cannot_say, finding->id,
         fmt::format("{0}, in cases that the slower {1} did not get: add --slowness {2} to give it all", finding->title,
                     comparison.before.impl->label, shell_quoted(comparison.before.impl->label + "=1")),
         true});
  }
}

// What a yes must not hide.
std::string other_findings(const Summary& summary, const Comparison& comparison) {
  const auto count = std::ranges::count_if(summary.findings, [&](const Finding& finding) {
    return finding.culprit == comparison.after.impl && is_failure(finding.verdict) &&
           !comparison.new_layouts.contains(&finding);
  });
  std::vector<std::string> parts;
  if (!comparison.new_layouts.empty())
    parts.push_back(counted(comparison.new_layouts.size(), "new finding") + " about layout");
  if (count > 0)
    parts.push_back(
        fmt::format("{} where {} does not pass either", counted(count, "finding"), comparison.before.impl->label));
  return parts.empty() ? "" : fmt::format(" It has {}.", in_words(parts));
}

}  // namespace

void answer_compare(const Summary& summary, Answer& answer) {
  const Comparison& comparison = summary.comparison.value();
  const Comparison::Side& before = comparison.before;
  const Comparison::Side& after = comparison.after;
  const std::string& old_label = before.impl->label;
  const std::string& new_label = after.impl->label;

  std::vector<std::string> faults;
  if (const std::string breaks = add_breaks(comparison, answer); !breaks.empty()) {
    faults.push_back(fmt::format("of what {} stored, {} cannot use {}", old_label, new_label, breaks));
  }
  for (const Finding* finding : comparison.regressions) answer.count(*finding);
  if (const std::size_t count = comparison.regressions.size(); count > 0) {
    faults.push_back(fmt::format("{} fails where {} passes ({}{})", new_label, old_label,
                                 (*comparison.regressions.begin())->title,
                                 count > 1 ? ", and " + counted(count - 1, "more finding") : ""));
  }
  add_unanswered_operations(summary, comparison, answer);
  add_unsampled(comparison, answer);
  if (after.tried() == 0) {
    answer.add({Kind::cannot_say, "upgrade",
                fmt::format("{} wrote nothing that {} could be tested on", old_label, new_label)});
  }

  Sets sound;
  Sets untested;
  for (const ParameterSet* set : comparison.sets) {
    const auto passage = after.reads.find(set);
    if (passage == after.reads.end() || !passage->second.broken.empty()) continue;
    (passage->second.tried > 0 ? sound : untested).insert(set);
  }
  std::string rest = fmt::format(" Rollback {}.", before.breaks()      ? "breaks"
                                                  : before.tried() > 0 ? "works"
                                                                       : "was not tested");
  if (!untested.empty()) rest += fmt::format(" Not tested: {}.", set_names(untested, comparison.sets));

  answer.set_sentence(fmt::format(": {}.{}", answer.first_reasons(Kind::cannot_say), rest),
                      summary.tally.counts().applied() > 0);
  if (answer.kind == Kind::no) answer.sentence = fmt::format("No: {}.{}", joined(faults, ". Also, "), rest);
  if (answer.kind == Kind::yes) {
    answer.sentence = fmt::format(
        "Yes, as far as tested: {} reads all that {} wrote in {} on {}, and fails nowhere that it passes.{}{}",
        new_label, old_label, counted(after.tried(), "case"), counted(sound.size(), "parameter set"),
        other_findings(summary, comparison), rest);
  }
}

}  // namespace pqtrial
