#include "findings/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "findings/details.hpp"
#include "findings/labels.hpp"
#include "suites/catalogue.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

FailureKind failure_of_step(const Judgement& judgement, const Step* step) {
  using enum Verdict;
  if (judgement.verdict == misbehaved && step != nullptr && !step->reply.changed.empty())
    return FailureKind::changes_input;
  static const std::map<Verdict, FailureKind> kKinds{
      {lenient, FailureKind::lenient},       {accepted_invalid, FailureKind::accepts},
      {misbehaved, FailureKind::misbehaves}, {crash, FailureKind::crashes},
      {timeout, FailureKind::hangs},         {adapter_error, FailureKind::breaks_adapter}};
  return kKinds.contains(judgement.verdict) ? kKinds.at(judgement.verdict) : FailureKind::wrong;
}

// The steps that the failed check looks at, and those that fed them: the last first.
std::vector<int> steps_behind(const Record& record) {
  const Case& c = record.trial;
  std::set<int, std::greater<>> steps{record.judgement.step};
  if (record.judgement.check >= 0) {
    const Check& check = c.checks[record.judgement.check];
    steps.insert({check.actual.step, check.expected.step});
  }
  steps.erase(-1);
  for (const int step : steps) {
    for (const Input& input : c.steps[step]->call.inputs)
      if (input.value.is_output()) steps.insert(input.value.step);
  }
  return {steps.begin(), steps.end()};
}

// A signer cannot make a valid signature under a key that is wrong, and only a slow key generation may show that.
bool had_a_broken_key(const StepValues& q, Oracle& oracle) {
  if (!q.set.family->traits.sk_starts_with_seed || q.call.op != Op::sign || !q.has_whole(Field::sk)) return false;
  const auto& keys = oracle.keys(q.set, q.in(Field::sk).first(q.set.seed_size));
  return keys && !same(keys->sk, q.in(Field::sk));
}

class Diagnoser {
 public:
  Diagnoser(const Record& record, Oracle& oracle) : record_(record), c_(record.trial), oracle_(oracle) {}

  Diagnosis diagnose() {
    d_ = {.record = &record_,
          .detail = failure_in(record_),
          .culprit = c_.impls.back(),
          .parties = c_.impls,
          .set = c_.set,
          .rule = c_.rule,
          .in_container = suite_.uses_containers};
    if (record_.judgement.step >= 0) blame(record_.judgement.step);
    d_.failure = failure_of_step(record_.judgement, d_.step);
    if (d_.step == nullptr) return d_;
    // A change to a wrong signature or ciphertext can make it right, and then its maker is at fault.
    const bool takes_anothers = d_.failure == FailureKind::accepts && c_.steps[0]->impl != d_.culprit;
    if (takes_anothers && oracle_.opinion(StepValues(c_, step_)).kind == Opinion::right)
      d_.failure = FailureKind::wrong;
    if (d_.failure == FailureKind::wrong) find_the_wrong_step();
    if (d_.failure == FailureKind::accepts) d_.deviations = deviations_of(StepValues(c_, step_), oracle_);
    const StepValues q(c_, step_);
    if (d_.failure == FailureKind::wrong && q.status == Status::ok) examine_output(q);
    name(q);
    add_inputs(q);
    d_.is_systematic = suite_.builds_on_ordinary && c_.rule.kind == Rule::Kind::operation && c_.steps.size() == 1;
    d_.reads_an_export = c_.steps[0]->call.op == Op::export_key;
    return d_;
  }

 private:
  void blame(int step) {
    step_ = step;
    d_.step = c_.steps[step].get();
    d_.culprit = d_.step->impl;
    d_.op = d_.step->call.op;
    d_.interface = d_.step->call.interface;
    d_.is_refusal = d_.step->reply.status != Status::ok;
  }

  // The last step whose reply is wrong for its own inputs. Those that the reference cannot vouch for become suspects.
  bool examine(Opinion (Oracle::*ask)(const StepValues&), std::vector<int>& suspects) {
    for (const int step : steps_behind(record_)) {
      if (c_.steps[step]->impl->spec == "reference") continue;
      const StepValues q(c_, step);
      const Opinion opinion = (oracle_.*ask)(q);
      if (opinion.kind == Opinion::unknown) suspects.push_back(step);
      if (opinion.kind != Opinion::wrong) continue;
      std::vector<Deviation> deviations = deviations_of(q, oracle_);
      if (deviations.empty() && q.status == Status::ok && had_a_broken_key(q, oracle_)) continue;
      blame(step);
      d_.deviations = std::move(deviations);
      d_.detail = q.status == Status::refused ? refusal_in(c_, step) : opinion.why;
      return true;
    }
    return false;
  }

  void find_the_wrong_step() {
    std::vector<int> suspects;
    if (examine(&Oracle::opinion, suspects)) return;
    if (suspects.empty() && examine(&Oracle::second_opinion, suspects)) return;
    if (suspects.empty() || c_.rule.kind == Rule::Kind::invalid_artifact) return blame_the_input();
    blame(suspects.front());
    if (std::ranges::any_of(suspects, [&](int step) { return c_.steps[step]->impl != d_.culprit; })) {
      d_.culprit = nullptr;
    } else {
      d_.deviations = deviations_of(StepValues(c_, step_), oracle_);
    }
  }

  // Every step is right, so what the case was given is wrong.
  void blame_the_input() {
    keeps_its_rule_ = true;
    if (c_.impls.front()->role != Implementation::Role::recorded) {
      if (c_.impls.size() > 1) d_.culprit = nullptr;
      return;
    }
    d_.culprit = c_.impls.front();
    d_.detail = c_.note("cause").empty() ? "the reference refuses what it stored too" : c_.note("cause");
    // Under which deviation would it be accepted?
    StepValues q(c_, step_);
    q.status = Status::ok;
    if (q.call.op == Op::verify) d_.deviations = deviations_of(q, oracle_);
  }

  void examine_output(const StepValues& q) {
    if (auto wrong = c_.rule.kind == Rule::Kind::encoding ? wrong_encoding(q, oracle_) : std::nullopt) {
      std::tie(d_.predicate, d_.detail, d_.holds_wrong_key) =
          std::tie(wrong->predicate, wrong->detail, wrong->holds_wrong_key);
    }
    const bool has_keys =
        q.is_whole && (q.call.op == Op::sign || (q.call.op == Op::keygen && q.has_whole(Field::seed)));
    const auto keys = has_keys ? oracle_.keys_used(q) : std::nullopt;
    if (!keys) return;
    if (q.call.op == Op::sign) {
      d_.is_unusable = !reference::verify(q.set, keys->pk, message_of(q), q.out(Field::sig));
      return;
    }
    d_.is_unusable = !same(q.out(Field::pk), keys->pk);
    has_right_public_key_ = !d_.is_unusable;
    d_.wrong_part = d_.is_unusable ? only_wrong_part(q.set, Field::pk, q.out(Field::pk), keys->pk)
                                   : only_wrong_part(q.set, Field::sk, q.out(Field::sk), keys->sk);
  }

  // What the inputs have that the detail should say, and that joining may go by.
  void add_inputs(const StepValues& q) {
    using enum FailureKind;
    // A rule's detector knows only its own family's sets.
    if (!q.set.has_reference() || q.set.family != c_.set->family) return;
    const bool ends_process = d_.failure == crashes || d_.failure == hangs;
    if (d_.failure == wrong || ends_process) {
      for (const auto kind : {Rule::Kind::common_input, Rule::Kind::rare_input, Rule::Kind::chance_input})
        std::ranges::move(detected(kind, q), std::back_inserter(d_.meets));
    }
    const bool is_about_message = d_.rule.is_about_framing && d_.failure == wrong && !d_.is_refusal;
    if (const std::string message = is_about_message ? message_in(c_, step_) : ""; !message.empty())
      d_.detail += ", for " + message;
    const bool has_place = d_.rule.detect != nullptr && (d_.failure <= lenient || ends_process);
    const std::string place = has_place ? d_.rule.detect(q).value_or("") : "";
    if (place.empty()) return;
    // That it was taken or refused is in the title.
    d_.detail = d_.failure == accepts || d_.failure == lenient || (d_.failure == wrong && d_.is_refusal)
                    ? place
                    : place + "; " + d_.detail;
  }

  [[nodiscard]] bool is_premise() const {
    return step_ + 1 < std::ssize(c_.steps) && std::ranges::any_of(c_.checks, [&](const Check& check) {
             return check.step == step_ && check.otherwise == Verdict::not_applicable;
           });
  }

  // A wrong signature that is valid for the message, or malformed, does not come from the way that M′ is built.
  [[nodiscard]] bool is_beside_the_point(const StepValues& q) {
    if (c_.rule.shapes_public_key && has_right_public_key_) return true;
    if (!c_.rule.is_about_framing || q.call.op != Op::sign || q.status != Status::ok) return false;
    const auto keys = oracle_.keys_used(q);
    if (!keys || d_.failure != FailureKind::wrong) return false;
    StepValues verifying = q;
    verifying.inputs[Field::sig] = to_bytes(q.out(Field::sig));
    return flaw_of(verifying) || reference::verify(q.set, keys->pk, message_of(q), q.out(Field::sig));
  }

  void name_after_operation(bool is_forgery) {
    d_.rule = rules::of_operation(d_.op).in(*c_.set->family);
    if (is_forgery) d_.rule = {"forgery", d_.rule.clause};
    d_.is_general = true;
  }

  // A constructed case knows what it is about. For the others, the inputs have to tell.
  void name(const StepValues& q) {
    if (d_.failure == FailureKind::changes_input) {
      const bool is_known = named<Field>(d_.step->reply.changed).has_value();
      d_.rule = {interned("changes-" + (is_known ? d_.step->reply.changed : "input"))};
      return;
    }
    // The control in a replayed artifact's case is about the verifier, and not about that artifact.
    if (suite_.replays && d_.failure == FailureKind::accepts && d_.op == Op::verify &&
        c_.rule.kind != Rule::Kind::invalid_artifact) {
      return name_after_operation(true);
    }
    if (keeps_its_rule_ || d_.culprit == nullptr || !q.is_whole || d_.failure == FailureKind::misbehaves) return;
    // A case that repeats a call on bad input may end at the first, for which that input's rule is the better name.
    const bool repeats_bad_input = q.call.repeat.count > 0 && flaw_of(q);
    if (suite_.is_constructed && c_.rule.kind != Rule::Kind::operation && !is_premise() && !repeats_bad_input &&
        !is_beside_the_point(q))
      return;
    const bool takes_bad_input = d_.failure == FailureKind::accepts || d_.failure == FailureKind::lenient;
    const bool is_forgery = takes_bad_input && d_.op == Op::verify;
    if (const auto flaw = flaw_of(q)) {
      d_.rule = *flaw;
    } else if (const auto rare = detected(Rule::Kind::rare_input, q); !rare.empty() && !is_forgery) {
      d_.rule = rare.front();
    } else if (is_forgery || (!takes_bad_input && d_.op != Op::check)) {
      name_after_operation(is_forgery);
      d_.properties = detected(Rule::Kind::common_input, q);
    }
  }

  const Record& record_;
  const Case& c_;
  const Suite& suite_ = suite_named(c_.suite);
  Oracle& oracle_;
  Diagnosis d_{};
  int step_ = -1;
  bool keeps_its_rule_ = false;
  bool has_right_public_key_ = false;
};

}  // namespace

Diagnosis diagnose(const Record& record, Oracle& oracle) { return Diagnoser(record, oracle).diagnose(); }

std::string difference_in(const Case& c, const Check& check) {
  if (check.kind != Check::Kind::equals || c.is_secret(check.actual) || c.is_secret(check.expected)) return {};
  const Payload* ours = c.payload_of(check.actual);
  const Payload* theirs = c.payload_of(check.expected);
  if (ours == nullptr || theirs == nullptr || std::max(ours->size(), theirs->size()) > StepValues::kMaxInput) return {};
  const Field field = check.actual.is_output() ? check.actual.field : check.expected.field;
  return first_difference(*c.set, field, *c.bytes_of(check.actual), *c.bytes_of(check.expected));
}

}  // namespace pqtrial
