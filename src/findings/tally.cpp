#include "findings/tally.hpp"

#include <fmt/core.h>

#include "findings/findings.hpp"
#include "model/step_values.hpp"

namespace pqtrial {
namespace {

// A library that words each reason differently must not fill the memory.
constexpr std::size_t kMaxGaps = 5000;

std::size_t size_of(const Case& c) {
  std::size_t size = 0;
  for (const auto& step : c.steps) {
    for (const Input& input : step->call.inputs) {
      const Payload* payload = c.is_secret(input.value) ? nullptr : c.payload_of(input.value);
      if (payload != nullptr) size += payload->size();
    }
  }
  return size;
}

}  // namespace

// Only a symptom's smallest record is diagnosed, so all that is cheap to see and may mean another cause goes in here.
std::string Tally::looks_of(const Record& record) const {
  const auto& [c, judgement] = record;
  if (wrong_vectors_.contains(c.id)) return "wrong vector";
  std::string looks = fmt::format("{} {} {}", name_of(judgement.verdict), c.rule.id, judgement.step);
  for (const Note& note : c.notes) {
    const auto* text = std::get_if<std::string>(&note.value);
    if (note.key == "flags" && text != nullptr) looks += ' ' + *text;
  }
  if (judgement.step < 0) return looks;
  const Step& step = *c.steps[judgement.step];
  const StepValues q(c, judgement.step);
  for (const Rule& property : detected(Rule::Kind::common_input, q)) looks.append(" ").append(property.id);
  return looks + fmt::format(" {} {} {} {} {} {}", step.impl->label, name_of(step.call.op), name_of(q.status),
                             step.call.interface ? name_of(*step.call.interface) : "", step.reply.changed,
                             flaw_of(q).value_or(Rule{}).id);
}

Impl deciding_impl(const Record& record) {
  return record.judgement.step >= 0 ? record.trial.steps[record.judgement.step]->impl : record.trial.impls.back();
}

std::size_t Tally::cell_of(std::string_view suite, const ParameterSet* set, const std::vector<Impl>& impls) {
  if (!cells_.empty()) {
    const Cell& last = cells_[last_cell_];
    if (last.set == set && last.impls == impls && last.suite == suite) return last_cell_;
  }
  const auto [entry, is_new] = cell_index_.try_emplace({suite, set, impls}, cells_.size());
  if (is_new) cells_.push_back({suite, set, impls});
  return last_cell_ = entry->second;
}

void Tally::add(const Record& record) {
  const Case& c = record.trial;
  const Verdict verdict = record.judgement.verdict;
  const std::size_t cell = cell_of(c.suite, c.set, c.impls);
  ++counts_[verdict];
  ++cells_[cell].rules[c.rule.id][verdict];
  coverage_.add(record);
  if (++cells_[cell].counts[verdict] <= kExamples) cells_[cell].examples.emplace_back(c.id, verdict);
  if (verdict >= Verdict::lenient) add_symptom(cell, record);
  if (verdict == Verdict::not_applicable) add_gap(cells_[cell], record);
}

void Tally::add_dropped(const GroupEntry& group) {
  if (group.dropped.empty()) return;
  for (const Dropped& dropped : group.dropped) {
    Cell& cell = cells_[cell_of(dropped.suite, dropped.set, dropped.impls)];
    for (Counts* counts : {&counts_, &cell.counts, &cell.rules[dropped.rule]})
      (*counts)[dropped.verdict] += dropped.count;
  }
  if (group.coverage) coverage_.add(*group.coverage);
  knows_coverage_ = knows_coverage_ && group.coverage;
}

void Tally::add_symptom(std::size_t cell, const Record& record) {
  const std::size_t size = size_of(record.trial);
  // Each vector is put to the reference: one wrong result in a file must not excuse its neighbours.
  const bool file_is_wrong = expects_wrongly(record);
  if (file_is_wrong) wrong_vectors_.insert(record.trial.id);
  const auto [entry, is_new] = symptom_index_.try_emplace({cell, looks_of(record)}, symptoms_.size());
  if (is_new) symptoms_.push_back({record, cell, size, 0, file_is_wrong});
  Symptom& symptom = symptoms_[entry->second];
  ++symptom.count;
  if (size < symptom.size) symptom = {record, cell, size, symptom.count, file_is_wrong};
}

const Symptom* Tally::symptom_of(const Record& record) const {
  const auto cell = cell_index_.find({record.trial.suite, record.trial.set, record.trial.impls});
  if (cell == cell_index_.end()) return nullptr;
  const auto symptom = symptom_index_.find({cell->second, looks_of(record)});
  return symptom == symptom_index_.end() ? nullptr : &symptoms_[symptom->second];
}

void Tally::add_gap(Cell& cell, const Record& record) {
  std::pair key{deciding_impl(record), record.judgement.reason};
  if (gaps_.size() >= kMaxGaps && !gap_index_.contains(key)) key.second = "other reasons; see records.jsonl";
  const auto [entry, is_new] = gap_index_.try_emplace(key, gaps_.size());
  if (is_new) gaps_.push_back({key.first, key.second});
  Gap& gap = gaps_[entry->second];
  gap.suites.insert(record.trial.suite);
  gap.sets.insert(record.trial.set);
  ++gap.count;
  if (cell.gaps.size() < kExamples || cell.gaps.contains(entry->second)) ++cell.gaps[entry->second];
}

Tally tally_of(const Bundle& bundle) {
  Tally tally;
  bundle.for_each_record([&](const Record& record) { tally.add(record); });
  bundle.for_each_group([&](const GroupEntry& group) { tally.add_dropped(group); });
  return tally;
}

}  // namespace pqtrial
