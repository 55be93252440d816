#include "suites/replay/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "suites/formats/formats.hpp"

namespace pqtrial {
namespace {

using Kind = Artifact::Kind;
using Standing = Artifact::Standing;

constexpr std::uint64_t kReplayGroupCost = 100'000;
constexpr std::size_t kReplayGroupSize = 64;
constexpr Verdict kBroken = Verdict::build_replay_failure;

// For each kind of artifact, its rule where the reference takes it, and where it does not.
const auto kStoredRules = [] {
  std::map<std::pair<Kind, bool>, Rule> rules;
  for (const Kind kind : all_of<Kind>()) {
    std::string id = fmt::format("stored-{}", name_of(kind));
    std::ranges::replace(id, ' ', '-');
    const std::string about = fmt::format("stored {{}} {}s", name_of(kind));
    rules[{kind, true}] = {interned(id), {}, interned(about)};
    rules[{kind, false}] =
        declare(every_family, interned("invalid-" + id), "", interned(about + " that the reference refuses"),
                {.kind = Rule::Kind::invalid_artifact});
  }
  return rules;
}();

Rule rule_for(const Artifact& artifact) {
  if (artifact.standing == Standing::inconsistent && artifact.kind == Kind::private_key) {
    return artifact.has(Field::seed) ? formats::kInconsistentKey : formats::kInconsistentSk;
  }
  Rule rule = kStoredRules.at({artifact.kind, artifact.standing < Standing::inconsistent});
  rule.cites = &Clauses::stored;
  if (artifact.has(Field::spki)) rule.cites = &Clauses::spki;
  if (artifact.has(Field::pkcs8)) rule.cites = &Clauses::pkcs8;
  if (artifact.has(Field::cert)) rule.cites = &Clauses::certificates;
  if (artifact.has(Field::cms)) rule.cites = &Clauses::cms;
  return rule;
}

// The field that holds the artifact's container, if it has one.
std::optional<std::pair<Field, Feature>> container_of(const Artifact& artifact) {
  const Feature cms = artifact.set->is_kem() ? Feature::cms_decrypt : Feature::cms_verify;
  for (const auto& container :
       {std::pair{Field::cms, cms}, std::pair{Field::spki, Feature::spki}, std::pair{Field::pkcs8, Feature::pkcs8},
        std::pair{Field::cert, Feature::x509_verify}}) {
    if (artifact.has(container.first)) return container;
  }
  return std::nullopt;
}

// A library with no parser gets the bare key or signature instead. That would hide what is wrong with a bad key.
bool gets_bare(const Artifact& artifact, Impl consumer) {
  const auto container = container_of(artifact);
  return container && consumer->offers(*artifact.set) && !consumer->can(artifact.set->family, container->second) &&
         artifact.standing != Standing::inconsistent;
}

Op costliest_op(const Artifact& artifact) {
  if (artifact.set->is_kem()) return Op::decaps;
  return artifact.kind == Kind::private_key ? Op::sign : Op::verify;
}

// The cases of one artifact and one consumer.
class Consumption {
 public:
  Consumption(const Plan& plan, const Stored& stored, Impl consumer, Impl checker)
      : plan_(plan),
        artifact_(stored.artifact),
        set_(*artifact_.set),
        consumer_(consumer),
        checker_(checker),
        bare_(gets_bare(artifact_, consumer)),
        gets_key_file_(artifact_.has(Field::pkcs8) && (!bare_ || consumer->can(set_.family, Feature::pkcs8))),
        parts_(artifact_.parts),
        c_("replay", set_, {stored.producer, consumer}, artifact_.name, rule_for(artifact_)) {
    c_.notes = artifact_.notes;
    if (bare_) c_.notes.push_back({"given", "bare"});
    for (const auto& [key, impl] : {std::pair{"producer_sha256", stored.producer}, {"consumer_sha256", consumer}}) {
      if (std::string hash = impl->fingerprint(); !hash.empty()) c_.notes.push_back({key, std::move(hash)});
    }
    if (!stored.origin) return;
    c_.steps.push_back(std::make_shared<Step>(*stored.origin));
    for (const Output& output : stored.origin->reply.outputs) parts_[output.field] = StepRef{0}[output.field];
  }

  void add_to(std::vector<Case>& cases) {
    if (set_.is_kem()) {
      artifact_.kind == Kind::public_key ? encapsulate() : decapsulate();
    } else {
      artifact_.kind == Kind::private_key ? sign() : verify();
    }
    cases.push_back(c_);
    const bool takes_certificates = consumer_->offers(set_) && !bare_;
    if (artifact_.kind != Kind::certificate || !takes_certificates || artifact_.standing != Standing::standard) return;
    cases.push_back(formats::with_tampered_certificate(c_, artifact_.name));
  }

 private:
  [[nodiscard]] bool has(Field field) const { return parts_.contains(field); }
  [[nodiscard]] Input part(Field field) const { return {field, parts_.at(field)}; }
  [[nodiscard]] std::optional<Value> optional(Field field) const {
    return has(field) ? std::optional{parts_.at(field)} : std::nullopt;
  }
  [[nodiscard]] Value randomness() const {
    return generated(plan_.seed, "replay/" + artifact_.name, set_.randomness_size);
  }

  [[nodiscard]] Input public_key() const { return part(has(Field::spki) && !bare_ ? Field::spki : Field::pk); }

  Input private_key() {
    if (gets_key_file_) return part(Field::pkcs8);
    const bool by_seed = has(Field::seed) && artifact_.standing != Standing::inconsistent &&
                         !(has(Field::sk) && consumer_->can(set_.family, Feature::key_expanded));
    return by_seed ? private_key_from_seed(c_, consumer_, parts_.at(Field::seed))
                   : part(has(Field::sk) ? Field::sk : Field::seed);
  }

  [[nodiscard]] Message message(Value body) const {
    if (artifact_.interface == Interface::internal) return Message::internal(std::move(body));
    return {artifact_.interface, std::move(body), has(Field::ctx) ? parts_.at(Field::ctx) : literal({}),
            artifact_.prehash};
  }

  // The step that takes the artifact.
  StepRef consume(Call call) {
    call = formats::in_encoding(std::move(call), artifact_.encoding);
    if (artifact_.standing == Standing::inconsistent) return c_.refuse(consumer_, std::move(call), Verdict::lenient);
    if (artifact_.standing == Standing::invalid) {
      return c_.accept(consumer_, std::move(call), kBroken, "the reference refuses it too: the artifact is at fault");
    }
    if (artifact_.standing == Standing::standard || (bare_ && !gets_key_file_))
      return accept_message(c_, consumer_, std::move(call), kBroken);
    return c_.accept(consumer_, std::move(call), Verdict::not_applicable,
                     artifact_.prehash ? "refuses keys or certificates with a prehash identifier, as it may"
                                       : "refuses a non-standard encoding, as it may");
  }

  void encapsulate() {
    const bool given = consumer_->can(set_.family, Feature::encaps_given);
    const StepRef sent = consume(call::encaps(public_key(), given ? std::optional{randomness()} : std::nullopt));
    if (artifact_.standing == Standing::inconsistent) return;
    if (!given) {
      if (!has(Field::sk)) return;
      const StepRef got = c_.accept(checker_, call::decaps(part(Field::sk), sent[Field::ct]), kBroken);
      return c_.expect_equal(got[Field::ss], sent[Field::ss], kBroken);
    }
    const auto expected = reference::encaps(set_, parts_.at(Field::pk).bytes(), randomness().bytes()).value();
    c_.expect_equal(sent[Field::ct], literal(expected.ct), kBroken);
    c_.expect_equal(sent[Field::ss], literal(expected.ss), kBroken);
  }

  void decapsulate() {
    if (artifact_.standing == Standing::inconsistent) {
      consume(call::decaps(private_key(), literal(Bytes(set_.output_size))));
      return;
    }
    if (artifact_.kind == Kind::private_key) {
      const auto sent = reference::encaps(set_, parts_.at(Field::pk).bytes(), randomness().bytes()).value();
      const auto keep = parts_.at(Field::pk).secret ? secret : literal;
      parts_[Field::ct] = keep(sent.ct);
      parts_[Field::ss] = keep(sent.ss);
    }
    if (has(Field::cms) && !bare_) {
      const StepRef got = consume(formats::decrypt_cms(
          parts_.at(Field::cms), part(has(Field::pkcs8) ? Field::pkcs8 : Field::seed), optional(Field::cert)));
      return c_.expect_equal(got[Field::data], parts_.at(Field::data), kBroken);
    }
    const StepRef got = consume(call::decaps(private_key(), parts_.at(Field::ct)));
    if (artifact_.standing == Standing::invalid) {
      c_.expect_equal(got[Field::ss], parts_.at(Field::ss), kBroken,
                      "the reference does not get this secret either: the artifact is at fault");
      c_.expect_different(got[Field::ss], parts_.at(Field::ss), Verdict::accepted_invalid);
    } else {
      c_.expect_equal(got[Field::ss], parts_.at(Field::ss), kBroken);
    }
  }

  void sign() {
    const Input key = private_key();
    // Two deterministic signatures of one message give the key away if one signer is faulty. So each case has a message
    // of its own, and a user's key signs with the library's own randomness.
    const Message text = message(literal(to_bytes(as_bytes(fmt::format("{} {}", kTestMessage, c_.id)))));
    const Signing signing = c_.is_secret(key.value) ? Signing{} : repeatable_signing(consumer_, set_, randomness());
    const StepRef made = consume(call::sign(key, text, signing));
    if (artifact_.standing == Standing::inconsistent) return;
    c_.accept(checker_, call::verify(part(Field::pk), text, made[Field::sig]), kBroken,
              "it takes the key, but the reference does not verify what it signs");
  }

  // With the first bit of the signature as it is, or changed.
  [[nodiscard]] Call verification(bool changed) const {
    const auto at = [&](Field field, std::size_t offset) {
      return changed ? edited(parts_.at(field), Edit::flip(static_cast<std::int64_t>(offset), 1)) : parts_.at(field);
    };
    if (!has(Field::cms) || bare_) return call::verify(public_key(), message(parts_.at(Field::msg)), at(Field::sig, 0));
    // BER may cut a signature into pieces.
    const std::string_view start = as_text(parts_.at(Field::sig).payload->bytes()).substr(0, 16);
    const std::size_t offset = as_text(parts_.at(Field::cms).payload->bytes()).rfind(start);
    return formats::verify_cms(at(Field::cms, offset), parts_.at(Field::cert), optional(Field::data));
  }

  void verify() {
    const bool takes_certificate = artifact_.kind == Kind::certificate && !bare_;
    const StepRef step =
        consume(takes_certificate ? formats::verify_certificate(parts_.at(Field::cert), parts_.at(Field::issuer))
                                  : verification(false));
    // What was never valid must not pass, whichever way the consumer answers.
    if (artifact_.standing == Standing::invalid) {
      c_.checks.push_back({.kind = Check::Kind::refused, .otherwise = Verdict::accepted_invalid, .step = step.index});
    } else if (!takes_certificate) {
      // A verifier that accepts anything has not used the signature. A certificate has a case of its own for this.
      const StepRef control = c_.add(consumer_, formats::in_encoding(verification(true), artifact_.encoding));
      c_.checks.push_back(
          {.kind = Check::Kind::refused, .otherwise = Verdict::accepted_invalid, .step = control.index});
    }
  }

  const Plan& plan_;
  const Artifact& artifact_;
  const ParameterSet& set_;
  Impl consumer_, checker_;
  bool bare_, gets_key_file_;
  std::map<Field, Value> parts_;
  Case c_;
};

}  // namespace

std::vector<Case> replay_cases(const Plan& plan, const Stored& stored, Impl consumer, Impl checker) {
  std::vector<Case> cases;
  Consumption(plan, stored, consumer, checker).add_to(cases);
  return cases;
}

void replay_groups(const Plan& plan, Impl checker, std::vector<Stored> stored, Schedule& schedule,
                   const FormsRead& forms) {
  const std::vector<Impl> consumers = subjects(plan);
  for (const Impl consumer : consumers) {
    if (std::ranges::any_of(stored, [&](const Stored& one) { return gets_bare(one.artifact, consumer); })) {
      schedule.omit(
          "replay: where {} has no parser for a key file, certificate or CMS message, it got the bare key, signature "
          "or ciphertext inside.",
          consumer->label);
    }
  }
  std::ranges::sort(
      stored, {}, [](const Stored& one) { return std::tie(one.artifact.set, one.producer->label, one.artifact.name); });
  for (auto first = stored.begin(), end = first; first != stored.end(); first = end) {
    const ParameterSet& set = *first->artifact.set;
    std::uint64_t cost = 0;
    for (; end != stored.end() && end->artifact.set == &set && cost < kReplayGroupCost &&
           end - first < std::ptrdiff_t{kReplayGroupSize};
         ++end) {
      cost += cost_on(consumers, set, costliest_op(end->artifact));
    }
    const auto some = std::make_shared<std::vector<Stored>>(std::move_iterator(first), std::move_iterator(end));
    const auto build = [&plan, consumers, checker, some, forms] {
      std::vector<Case> cases;
      for (Stored& one : *some) {
        if (one.prepare) one.prepare(one.artifact);
        for (const Impl consumer : consumers) {
          const auto reads = forms.find({consumer, one.artifact.set});
          for (Case& c : replay_cases(plan, one, consumer, checker)) {
            if (reads != forms.end() && !c.note("form").empty()) c.notes.push_back({"reads", reads->second});
            cases.push_back(std::move(c));
          }
        }
      }
      return cases;
    };
    schedule.groups.push_back({fmt::format("replay/{}/{}", set.name, first - stored.begin()), cost, build});
  }
}

}  // namespace pqtrial
