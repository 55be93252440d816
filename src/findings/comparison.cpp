#include "findings/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/keys/key.hpp"
#include "suites/catalogue.hpp"
#include "suites/formats/formats.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

using Side = Comparison::Side;

const std::string kSignatures(rules::kSignatureExchange.hands_over);
constexpr const char* kWithContext = "signatures with a context";

// What a pair's case hands to the side that takes this step. Empty for the cases that test something else.
std::string cargo_of(const Case& c, const Call& call) {
  if (call.op == Op::encaps && c.rule == rules::kKemExchange) return "public keys";
  const Value* context = call.input(Field::ctx);
  if (c.rule == rules::kSignatureExchange && context && context->payload && context->payload->size() > 0)
    return kWithContext;
  if (c.rule != formats::kPkcs8Import) return std::string(c.rule.hands_over);
  const KeyForm form = c.steps[0]->call.form.value_or(KeyForm::library_default);
  return form == KeyForm::library_default ? "PKCS#8 keys" : fmt::format("PKCS#8 keys in the {} form", name_of(form));
}

// Whether a call that is unsupported means that the artifact cannot be read, and not just that this test cannot be put.
bool reads_an_artifact(const Call& call) {
  return underlying(call.op) == Op::verify || call.op == Op::decrypt_cms || call.input(Field::spki) ||
         call.input(Field::pkcs8);
}

std::string describe_default(const Case& c) {
  const auto der = c.bytes_of(StepRef{0}[Field::data]);
  const auto key = der ? read_pkcs8(*der) : std::nullopt;
  if (!key || !key->algorithm.set) return "something that is not PKCS#8 for this set";
  if (!key->flaw.empty()) return fmt::format("{} (non-standard)", key->flaw);
  return key->form() == KeyForm::library_default ? "the standard form"
                                                 : fmt::format("the {} form", name_of(key->form()));
}

// A library that overwrites an input is at fault, but that verdict would hide whether the other side reads its output.
Record with_inputs_forgiven(Record record) {
  if (record.judgement.verdict != Verdict::misbehaved) return record;
  for (const auto& step : record.trial.steps) step->reply.changed.clear();
  record.judgement = judge(record.trial);
  return record;
}

bool is_about_layout(const Finding& finding) { return finding.cause() == formats::kPemLayout.id; }

// A worker's `unsupported` to a valid signature or ciphertext, under a key that is not contrived.
bool passes_over_valid_input(const Record& record) {
  const auto& [c, judgement] = record;
  if (judgement.verdict != Verdict::not_applicable || judgement.step < 0) return false;
  const Step& step = *c.steps[judgement.step];
  const Call& call = step.call;
  const bool reads = call.op == Op::decaps || (call.op == Op::verify && call.interface == Interface::pure);
  const bool is_plain = call.repeat.count == 0 && !call.encoding && c.success == Verdict::pass;
  const auto must_succeed = [&](const Check& check) {
    return check.kind == Check::Kind::accepted && check.step == record.judgement.step && is_failure(check.otherwise);
  };
  return reads && is_plain && step.reply.status == Status::unsupported && !step.impl->declines(*c.set, call) &&
         std::ranges::any_of(c.checks, must_succeed);
}

// Signatures with and without a context are told apart only where one kind works.
void name_broken_signatures(Passage& passage) {
  if (!passage.broken.contains(kSignatures)) return;
  if (passage.broken.erase(kWithContext) > 0 || !passage.read.contains(kWithContext)) return;
  auto entry = passage.broken.extract(kSignatures);
  if (!passage.read.contains(kSignatures)) entry.key() = "signatures with no context";
  passage.broken.insert(std::move(entry));
}

class Comparer {
 public:
  Comparer(const Plan& plan, const Tally& tally, const std::vector<Finding>& findings)
      : result_{{&plan.implementations.at(0)}, {&plan.implementations.at(1)}}, tally_(tally), findings_(findings) {
    for (const ParameterSet* set : plan.sets) {
      const bool offered = result_.before.impl->offers(*set) || result_.after.impl->offers(*set);
      if (set->has_reference() && offered) result_.sets.push_back(set);
    }
  }

  void add(Record record) {
    const Case& c = record.trial;
    if (c.steps.empty()) return;
    const Finding* finding =
        record.judgement.verdict >= Verdict::lenient ? finding_with(findings_, tally_.symptom_of(record)) : nullptr;
    if (c.impls.size() == 2) {
      if (is_new_failure(record, finding)) unmatched_.insert(finding);
      return add_exchange(with_inputs_forgiven(std::move(record)), finding);
    }
    if (suite_named(c.suite).uses_containers) add_form(record);
    add_result(record, finding);
  }

  Comparison finish() && {
    for (const auto& [side, finding, set, reason] : unverified_) {
      Passage& passage = side->reads[set];
      // The producer refuses all that this side signs, so that says nothing about the key.
      if (other(*side).reads[set].broken.contains(kSignatures)) continue;
      passage.broken.emplace("private keys", reason);
      if (finding) passage.causes.insert(finding);
    }
    const bool is_sampled = result_.before.impl->slowness > result_.after.impl->slowness;
    for (const auto& [name, result] : waiting_) {
      if (result.is_new_failure)
        (is_sampled && !result.is_death ? result_.unsampled : unmatched_).insert(result.finding);
    }
    for (const Finding* finding : unmatched_)
      if (!is_shared(*finding)) add_regression(finding);
    std::erase_if(result_.unsampled, [&](const Finding* finding) {
      return is_shared(*finding) || is_about_layout(*finding) || result_.regressions.contains(finding);
    });
    for (Side* side : {&result_.before, &result_.after}) {
      for (auto& [set, passage] : side->reads) name_broken_signatures(passage);
    }
    add_lacks(result_.before);
    add_lacks(result_.after);
    return std::move(result_);
  }

 private:
  // Of one side, on an input that the other side gets too.
  struct Result {
    Verdict verdict;
    const Finding* finding;
    bool is_new_failure;
    bool is_passed_over;
    bool is_death;  // of a worker, which no case explains
  };

  Side& side_of(Impl impl) { return impl == result_.before.impl ? result_.before : result_.after; }
  Side& other(const Side& side) { return &side == &result_.before ? result_.after : result_.before; }

  // A failure of the new side, in a case that the old side's hello does not rule out.
  [[nodiscard]] bool is_new_failure(const Record& record, const Finding* finding) const {
    if (!is_failure(record.judgement.verdict) || !finding || finding->culprit != result_.after.impl) return false;
    const Case& c = record.trial;
    if (c.rule == kStaysAlive) return true;
    const auto last = c.steps.begin() + record.judgement.step + 1;
    const auto own = std::find_if(std::reverse_iterator(last), c.steps.rend(),
                                  [&](const auto& step) { return step->impl == result_.after.impl; });
    if (own == c.steps.rend()) return true;
    // The suites choose the form of the key and of the randomness for each side, so those rule nothing out.
    const Call& call = (*own)->call;
    const Impl old = result_.before.impl;
    return old->offers(*c.set) &&
           (!call.interface || old->can(c.set->family, *named<Feature>(name_of(*call.interface)))) &&
           (call.op <= Op::verify || !old->declines(*c.set, call));
  }

  // Whether the old side breaks each of this finding's rules too.
  [[nodiscard]] bool is_shared(const Finding& finding) const {
    std::set<BrokenRule> rules = finding.rules;
    for (const Finding& theirs : findings_) {
      if (theirs.culprit != result_.before.impl || theirs.family != finding.family) continue;
      std::erase_if(rules, [&](const BrokenRule& rule) {
        return std::ranges::count(theirs.rules, rule.id, &BrokenRule::id) > 0;
      });
    }
    return rules.empty();
  }

  void add_regression(const Finding* finding) {
    (is_about_layout(*finding) ? result_.new_layouts : result_.regressions).insert(finding);
  }

  // A side that never answers an operation is not shown to be unable to read: it was not tested.
  [[nodiscard]] bool never_answers(const Step& step, const ParameterSet* set) const {
    return step.reply.status == Status::unsupported && tally_.coverage().is_untested(step.impl, set, step.call.op);
  }

  void add_exchange(const Record& record, const Finding* finding) {
    const Case& c = record.trial;
    const Judgement& judgement = record.judgement;
    const int first = static_cast<int>(std::ranges::find(c.steps, c.impls[1], &Step::impl) - c.steps.begin());
    const auto written = [](const auto& step) { return step->reply.status == Status::ok; };
    if (first == std::ssize(c.steps) || !std::all_of(c.steps.begin(), c.steps.begin() + first, written)) return;
    // An exchange of a secret goes both ways: the consumer takes a public key, and the producer then a ciphertext.
    const bool comes_back = c.rule == rules::kKemExchange && c.set->is_kem() && first + 1 < std::ssize(c.steps);
    if (!comes_back) return add_reading(record, finding, *c.steps[first]);
    const bool was_sent = written(c.steps[first]);
    if (was_sent) add_reading({c, {}}, nullptr, *c.steps[first]);
    if (was_sent || judgement.step == first) add_reading(record, finding, *c.steps[was_sent ? first + 1 : first]);
  }

  // `reading` is the step that takes what the other side wrote.
  void add_reading(const Record& record, const Finding* finding, const Step& reading) {
    const auto& [c, judgement] = record;
    const std::string cargo = cargo_of(c, reading.call);
    if (cargo.empty()) return;
    Side& side = side_of(reading.impl);
    const Step* step = judgement.step >= 0 ? c.steps[judgement.step].get() : nullptr;
    if (judgement.verdict == Verdict::not_applicable) {
      if (!step || step->impl != side.impl || never_answers(*step, c.set)) return;
      const bool writer_could = reads_an_artifact(step->call) && !other(side).impl->declines(*c.set, step->call);
      if (step->reply.status != Status::refused && !writer_could && !passes_over_valid_input(record)) return;
    }
    Passage& passage = side.reads[c.set];
    ++passage.tried;
    if (judgement.verdict <= Verdict::expected_reject) {
      passage.read.insert(cargo);
      return;
    }
    if (step && step->impl != side.impl) {
      // The writer checks what this side signed with its key. If the fault is the writer's, the key was read.
      if (!finding || finding->culprit != step->impl) unverified_.emplace_back(&side, finding, c.set, judgement.reason);
      return;
    }
    const Call& source = c.steps[0]->call;
    const bool is_default = source.form == KeyForm::library_default && source.encoding == Encoding::der;
    passage.broken.emplace(cargo, judgement.reason + (is_default ? "; they hold " + describe_default(c) : ""));
    if (finding) passage.causes.insert(finding);
  }

  void add_form(const Record& record) {
    const auto& [c, judgement] = record;
    const Step& step = *c.steps[0];
    KeyForms& forms = side_of(step.impl).forms[c.set->family];
    if (step.reply.status != Status::ok || step.call.encoding != Encoding::der) return;
    if (c.rule == formats::kPkcs8Encoding && step.call.form == KeyForm::library_default) {
      forms.by_default = describe_default(c);
    } else if (c.rule == formats::kPkcs8Encoding) {
      forms.writes.insert(*step.call.form);
    } else if (c.rule == formats::kPkcs8Import) {
      const KeyForm form = read_pkcs8(step.call.input(Field::pkcs8)->bytes()).value().form();
      (is_failure(judgement.verdict) ? forms.misreads : forms.reads).insert(form);
    }
  }

  // The two sides get the same input under the same name.
  void add_result(const Record& record, const Finding* finding) {
    const Case& c = record.trial;
    Side& side = side_of(c.impls[0]);
    const std::size_t label_end = c.suite.size() + c.set->name.size() + side.impl->label.size() + 2;
    const Result ours{record.judgement.verdict, finding, is_new_failure(record, finding),
                      passes_over_valid_input(record) && !never_answers(*c.steps[record.judgement.step], c.set),
                      c.rule == kStaysAlive};
    const auto [entry, is_first] = waiting_.try_emplace(
        fmt::format("{}/{}{}", c.suite, c.set->name, c.id.substr(std::min(label_end, c.id.size()))), ours);
    if (is_first) return;
    const Result theirs = entry->second;
    waiting_.erase(entry);
    disagree(c, side, ours, theirs);
    disagree(c, other(side), theirs, ours);
    const bool is_after = &side == &result_.after;
    const Result& before = is_after ? theirs : ours;
    const Result& after = is_after ? ours : theirs;
    // A library with a call that checks keys fails where one without is only LENIENT, though both take the key.
    const bool passed = before.verdict <= Verdict::expected_reject ||
                        (before.verdict == Verdict::lenient && after.verdict != Verdict::accepted_invalid);
    if (passed && is_failure(after.verdict) && after.finding) add_regression(after.finding);
  }

  void disagree(const Case& c, Side& taker, const Result& taken, const Result& refused) {
    const bool invalid = (taken.verdict == Verdict::lenient || taken.verdict == Verdict::accepted_invalid) &&
                         refused.verdict == Verdict::expected_reject;
    const bool valid = taken.verdict <= Verdict::expected_reject &&
                       (refused.verdict == Verdict::rejected_valid || refused.is_passed_over);
    if (!invalid && !valid) return;
    Side& refuser = other(taker);
    // Where all signatures break, each further one that is refused is no news.
    if (valid && refuser.reads[c.set].broken.contains(kSignatures)) return;
    Disagreement& entry = (invalid ? taker.invalid_accepted : taker.valid_accepted)[std::string(c.rule.about)];
    entry.sets.insert(c.set);
    if (entry.cases++ == 0) {
      entry.example = c.id;
      entry.example.replace(c.suite.size() + c.set->name.size() + 2, c.impls[0]->label.size(),
                            (invalid ? taker : refuser).impl->label);
    }
    if (invalid) return;
    // The other side may well have written such an input.
    Passage& passage = refuser.reads[c.set];
    ++passage.tried;
    passage.broken.emplace("some valid inputs", "refuses " + std::string(c.rule.about));
    if (refused.finding) passage.causes.insert(refused.finding);
  }

  void add_lacks(Side& side) {
    const Impl writer = other(side).impl;
    std::map<const Family*, std::vector<std::string_view>> missing;
    std::set<const Family*> shared;
    for (const ParameterSet* set : result_.sets) {
      if (!writer->offers(*set)) continue;
      Passage& passage = side.reads[set];
      if (!side.impl->offers(*set)) {
        missing[set->family].push_back(set->name);
        passage.broken = {{"any keys", side.impl->why_not(*set)}};
        continue;
      }
      shared.insert(set->family);
      // The suites fall back on a seed, or leave the case out, where these are missing.
      for (const auto& [feature, cargo] :
           {std::pair{Feature::key_expanded, "expanded private keys"}, {Feature::pkcs8, "PKCS#8 keys"}}) {
        if (writer->can(set->family, feature) && !side.impl->can(set->family, feature)) {
          passage.broken.emplace(cargo, side.impl->why_not(set->family, feature));
        }
      }
    }
    for (const auto& [family, sets] : missing) {
      const bool has_others = std::ranges::count(side.impl->sets, family, &ParameterSet::family) > 0;
      side.lacks.push_back(has_others ? joined(sets) : std::string(family->name));
    }
    for (const Family* family : shared) {
      std::vector<std::string> lost;
      for (const Feature feature : all_of<Feature>()) {
        if (writer->can(family, feature) && !side.impl->can(family, feature)) lost.emplace_back(name_of(feature));
      }
      const KeyForms& theirs = other(side).forms[family];
      const KeyForms& ours = side.forms[family];
      for (const KeyForm form : {KeyForm::seed, KeyForm::expanded, KeyForm::both}) {
        if (!side.impl->can(family, Feature::pkcs8)) break;
        if (theirs.reads.contains(form) && !ours.reads.contains(form)) {
          lost.push_back(fmt::format("reading the {} form", name_of(form)));
        }
        if (theirs.writes.contains(form) && !ours.writes.contains(form)) {
          lost.push_back(fmt::format("writing the {} form", name_of(form)));
        }
      }
      if (!lost.empty()) side.lacks.push_back(fmt::format("{}: {}", family->name, joined(lost)));
    }
  }

  Comparison result_;
  const Tally& tally_;
  const std::vector<Finding>& findings_;
  std::map<std::string, Result> waiting_;  // for the other side's
  // The new side's findings in cases that the old side did not get: those of a pair, or of a larger sample.
  std::set<const Finding*> unmatched_;
  std::vector<std::tuple<Side*, const Finding*, const ParameterSet*, std::string>> unverified_;
};

}  // namespace

bool Side::breaks() const {
  return std::ranges::any_of(reads, [](const auto& entry) { return !entry.second.broken.empty(); });
}

std::uint64_t Side::tried() const {
  std::uint64_t total = 0;
  for (const auto& [set, passage] : reads) total += passage.tried;
  return total;
}

Comparison compare(const Bundle& bundle, const Tally& tally, const std::vector<Finding>& findings) {
  Comparer comparer(bundle.plan(), tally, findings);
  bundle.for_each_record([&](Record&& record) { comparer.add(std::move(record)); });
  return std::move(comparer).finish();
}

}  // namespace pqtrial
