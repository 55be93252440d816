#include "findings/joining.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "suites/rules.hpp"

namespace pqtrial {
namespace {

FindingKey key_for(Impl culprit, const Diagnosis& d, std::string_view cause, FailureKind failure) {
  // In the order of FailureKind.
  constexpr auto kEndings = spelled("", "", "-lenient", "", "", "-crash", "-hang", "-adapter");
  return {culprit, d.set->family, cause, kEndings[static_cast<std::size_t>(failure)]};
}

FindingKey key_for(const Diagnosis& d, const Cause& cause) {
  return key_for(d.culprit, d, cause.id, FailureKind::wrong);
}

// A draft is in the internal functions, so it shows through every interface. Each interface has its own framing.
auto identity_of(const Diagnosis& d, const Deviation& deviation) {
  return std::tuple(key_for(d, *deviation.cause), deviation.how,
                    deviation.cause == &kDraft ? std::nullopt : d.interface);
}
using DeviationSet = std::set<std::tuple<FindingKey, std::string, std::optional<Interface>>>;

// A verifier that takes a deviant signature may just take too much. It has the deviation only if it also signs in that
// way, or refuses the standard's signature.
void doubt_acceptances(std::span<Diagnosis> symptoms) {
  DeviationSet backed;
  for (const Diagnosis& d : symptoms) {
    if (d.failure == FailureKind::accepts) continue;
    for (const Deviation& deviation : d.deviations) backed.insert(identity_of(d, deviation));
  }
  for (Diagnosis& d : symptoms) {
    if (d.proven() != nullptr && !backed.contains(identity_of(d, *d.proven()))) d.deviations.clear();
  }
}

// Any deviation would refuse a valid signature, so a refusal joins only one that another case has proven.
std::optional<FindingKey> proven_cause(const Diagnosis& d, const DeviationSet& proofs) {
  const auto found =
      std::ranges::find_if(d.deviations, [&](const Deviation& one) { return proofs.contains(identity_of(d, one)); });
  if (found == d.deviations.end()) return std::nullopt;
  // The drafts have no prefix either, and in some sets that is all that their signatures show.
  const bool is_draft = found->cause == &kInternalInterface && std::ranges::any_of(proofs, [&](const auto& proof) {
                          return std::get<FindingKey>(proof) == key_for(d, kDraft);
                        });
  return key_for(d, is_draft ? kDraft : *found->cause);
}

// A symptom that says little joins the first of these that is a finding anyway.
std::vector<FindingKey> better_names(const Diagnosis& d, std::span<const Diagnosis> symptoms) {
  auto keys = mapped(d.properties, [&](const Rule& rule) { return key_for(d.culprit, d, rule.id, d.failure); });
  if (d.failure == FailureKind::lenient) keys.push_back(key_for(d.culprit, d, d.rule.id, FailureKind::accepts));
  if (d.culprit != nullptr) return keys;
  for (const Impl impl : d.parties) keys.push_back(key_for(impl, d, d.rule.id, d.failure));
  for (const Diagnosis& other : d.reads_an_export ? symptoms : symptoms.first(0)) {
    if (other.rule.kind == Rule::Kind::encoding) keys.push_back(key_for(d.parties[0], d, other.rule.id, d.failure));
  }
  return keys;
}

bool meets(const Diagnosis& d, const Rule& rule) { return std::ranges::count(d.meets, rule) > 0; }

// The inputs that tell a library's ordinary failures from its ordinary successes: one for each failure, or none at all.
std::vector<Rule> telling_inputs(const std::vector<const Diagnosis*>& failures) {
  std::uint64_t exchanges = 0;
  for (const Diagnosis* d : failures) exchanges += d->odd_exchanges;
  // The ordinary case can meet a corner too.
  const auto ordinary = std::ranges::find_if(failures, &Diagnosis::is_systematic);
  if (ordinary == failures.end() || !(*ordinary)->passes_exchanges) return {};
  for (const Rule& rule : (*ordinary)->meets) {
    const bool is_shared = std::ranges::all_of(failures, [&](const Diagnosis* d) { return meets(*d, rule); });
    if (is_shared && rule.kind == Rule::Kind::chance_input) return {failures.size(), rule};
  }
  if (exchanges < kEnoughCases) return {};
  // A library that takes an empty input for a missing one may do so with both.
  std::vector<Rule> inputs;
  for (const Diagnosis* d : failures) {
    const Rule& empty = meets(*d, rules::kEmptyContext) ? rules::kEmptyContext : rules::kEmptyMessage;
    if (!meets(*d, empty)) return {};
    inputs.push_back(empty);
  }
  return inputs;
}

// Where the ordinary case fails, the corner cases that build on it do not run, and so cannot name the failure.
void name_by_inputs(std::span<const Diagnosis> symptoms, std::vector<Joined>& all) {
  std::map<std::tuple<Impl, const Family*, FailureKind>, std::vector<const Diagnosis*>> failures;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Diagnosis& d = symptoms[i];
    if (d.is_general && d.proven() == nullptr && all[i].explained == all[i].own)
      failures[{d.culprit, d.set->family, d.failure}].push_back(&d);
  }
  for (const auto& [key, some] : failures) {
    const std::vector<Rule> inputs = telling_inputs(some);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Diagnosis& d = *some[i];
      all[&d - symptoms.data()].explained = key_for(d.culprit, d, inputs[i].id, d.failure);
    }
  }
}

// The failures of one finding in one operation.
using Node = std::tuple<FindingKey, Op, FailureKind>;

struct Member {
  const Diagnosis& d;
  Node node;
  bool is_alone;  // nothing explains it
};
using Members = std::vector<Member>;

class Dependencies {
 public:
  // Each node depends on one other at most: the first that is named for it and makes no cycle.
  void add(const Node& node, const Node& source) {
    if (end_of(source) != node) sources_.emplace(node, source);
  }
  [[nodiscard]] bool has(const Node& node) const { return sources_.contains(node); }
  [[nodiscard]] Node end_of(Node node) const {
    while (has(node)) node = sources_.at(node);
    return node;
  }

 private:
  std::map<Node, Node> sources_;
};

// A case is about one thing, but its input has others. If all failures of a rule have an input whose own cases fail
// too, they are that input's: a wrong prehash fails each corner case that is prehashed.
void add_shared_inputs(const Members& members, Dependencies& dependencies) {
  std::map<Node, std::vector<Rule>> shared;
  std::set<Node> tested;
  for (const auto& [d, node, is_alone] : members) {
    if (!d.is_general || !is_alone) tested.insert(node);
    std::vector<Rule>& inputs = shared.try_emplace(node, d.meets).first->second;
    const bool is_named_by_input = std::ranges::count(d.meets, std::get<FindingKey>(node).cause, &Rule::id) > 0;
    std::erase_if(inputs, [&](const Rule& rule) { return !(is_alone || is_named_by_input) || !meets(d, rule); });
  }
  for (const auto& [node, inputs] : shared) {
    const auto& [key, op, failure] = node;
    for (const Rule& input : inputs) {
      const FindingKey its{key.culprit, key.family, input.id, key.ending};
      if (its == key) continue;
      if (tested.contains({its, op, failure})) dependencies.add(node, {its, op, failure});
      // An operation makes the same checks of a key as the call that does nothing else.
      if (tested.contains({its, Op::check, failure})) dependencies.add(node, {its, Op::check, failure});
    }
  }
}

// A corner case is ordinary in all respects but one. So where an operation fails on ordinary input, its failures on
// corners cannot be told apart from that. One accepted forgery does not explain a missing check, though.
void add_corners(const Members& members, Dependencies& dependencies) {
  struct Operation {
    Node node;
    std::set<const ParameterSet*> sets;
    std::set<Node> corners;
    bool is_systematic = false;
  };
  std::map<std::tuple<Impl, const Family*, Op, FailureKind>, Operation> operations;
  for (const auto& [d, node, is_alone] : members) {
    if (!d.is_general || !is_alone || (d.failure == FailureKind::accepts && !d.is_systematic)) continue;
    Operation& operation = operations[{d.culprit, d.set->family, d.op, d.failure}];
    operation.node = node;
    operation.sets.insert(d.set);
    operation.is_systematic = operation.is_systematic || d.is_systematic;
  }
  for (const auto& [d, node, is_alone] : members) {
    Operation& operation = operations[{d.culprit, d.set->family, d.op, d.failure}];
    if (!d.is_general && is_alone && operation.sets.contains(d.set) && !dependencies.has(node))
      operation.corners.insert(node);
  }
  // If ordinary input fails only now and then, and just one corner fails, that input is meeting the corner by chance.
  std::set<FindingKey> met;
  for (const auto& [key, operation] : operations) {
    if (operation.corners.size() == 1 && !operation.is_systematic)
      met.insert(std::get<FindingKey>(*operation.corners.begin()));
  }
  for (const auto& [key, operation] : operations) {
    // What one operation meets by chance, so can another, and in its other corner cases too.
    for (const Node& corner : operation.corners) {
      if (!operation.is_systematic && met.contains(std::get<FindingKey>(corner)))
        dependencies.add(operation.node, corner);
    }
    for (const Node& corner : operation.corners) dependencies.add(corner, operation.node);
  }
}

// Two rules that test the same code fail together, and the one that says so is the better name.
void add_same_code(const Members& members, Dependencies& dependencies) {
  for (const Member& source : members) {
    if (source.d.rule.explains.empty() || !source.is_alone) continue;
    for (const auto& [d, node, is_alone] : members) {
      const bool fails_alike = d.failure == source.d.failure ||
                               (d.failure == FailureKind::lenient && source.d.failure == FailureKind::accepts);
      if (is_alone && fails_alike && d.rule.id == source.d.rule.explains && d.culprit == source.d.culprit &&
          d.set == source.d.set)
        dependencies.add(node, source.node);
    }
  }
}

// A rule that repeats an operation's work depends on that operation's wrong results.
void add_repetitions(const Members& members, Dependencies& dependencies) {
  std::map<std::tuple<Impl, const ParameterSet*, std::optional<Op>>, Node> wrong;
  for (const auto& [d, node, is_alone] : members) {
    if (d.is_general && d.failure == FailureKind::wrong && !d.is_refusal)
      wrong.try_emplace({d.culprit, d.set, d.op}, node);
  }
  for (const auto& [d, node, is_alone] : members) {
    const auto property =
        std::ranges::find_if(d.properties, [](const Rule& rule) { return rule.depends_on.has_value(); });
    const auto source =
        wrong.find({d.culprit, d.set, (property != d.properties.end() ? *property : d.rule).depends_on});
    if (source != wrong.end() && is_alone && d.failure == FailureKind::wrong) dependencies.add(node, source->second);
  }
}

// The operations of a set are built from the same hashes and samplers. A library that makes keys or signatures that
// nobody can use, and also fails the ordinary case of a later operation, computes some other function throughout.
void add_other_functions(const Members& members, Dependencies& dependencies) {
  std::map<std::tuple<Impl, const ParameterSet*, Op>, const Member*> broken;
  for (const Member& member : members) {
    const Diagnosis& d = member.d;
    // A refusal to work says nothing about the function, and a signature that is valid has a fault of its own.
    const bool differs = d.op == Op::keygen || d.op == Op::sign ? d.is_unusable : d.is_refusal == (d.op == Op::verify);
    if (member.is_alone && d.is_general && d.is_systematic && d.failure == FailureKind::wrong && differs)
      broken.try_emplace({d.culprit, d.set, d.op}, &member);
  }
  for (const auto& [key, member] : broken) {
    const auto& [culprit, set, op] = key;
    const auto source = broken.find({culprit, set, op == Op::verify ? Op::sign : Op::keygen});
    if (source != broken.end()) dependencies.add(member->node, source->second->node);
  }
}

// A key file or a certificate is seen only through key generation and the operation that it is used in.
void add_containers(const Members& members, Dependencies& dependencies) {
  std::map<std::tuple<Impl, const Family*, Op>, Node> broken;
  std::map<std::pair<Impl, const ParameterSet*>, Node> wrong_keys;
  for (const auto& [d, node, is_alone] : members) {
    const bool is_plain_deviation = d.proven() != nullptr && d.properties == std::vector{rules::kEmptyContext};
    const bool is_wrong = d.is_general && d.failure == FailureKind::wrong;
    if ((is_wrong && (d.is_systematic || is_plain_deviation)) || d.rule == rules::kRejection)
      broken.try_emplace({d.culprit, d.set->family, d.op}, node);
    if (is_wrong && d.op == Op::keygen && !d.is_refusal) wrong_keys.try_emplace({d.culprit, d.set}, node);
  }
  for (const auto& [d, node, is_alone] : members) {
    if (!d.in_container || d.failure != FailureKind::wrong || !is_alone) continue;
    // Key generation that fails only now and then explains a wrong key, but not a wrong container.
    if (const auto found = wrong_keys.find({d.culprit, d.set}); d.holds_wrong_key && found != wrong_keys.end())
      dependencies.add(node, found->second);
    for (const Op op : {Op::keygen, underlying(d.op)}) {
      if (const auto found = broken.find({d.culprit, d.set->family, op}); found != broken.end())
        dependencies.add(node, found->second);
    }
  }
}

// The reference cannot tell a fault in CMS from one in the algorithm below it. So where that algorithm fails in the
// same way on ordinary input, even rarely, it is taken for the cause.
void add_messages(const Members& members, Dependencies& dependencies) {
  std::map<std::tuple<Impl, const Family*, Op, FailureKind>, Node> broken;
  for (const auto& [d, node, is_alone] : members) {
    if (d.rule == rules::kRejection) broken.try_emplace({d.culprit, d.set->family, d.op, FailureKind::accepts}, node);
    if (!d.in_container && d.is_general) broken.try_emplace({d.culprit, d.set->family, d.op, d.failure}, node);
  }
  for (const auto& [d, node, is_alone] : members) {
    if (d.op < Op::sign_cms || d.op > Op::decrypt_cms || !is_alone) continue;
    // The two that take a private key generate it from a seed.
    const bool has_seed = d.step != nullptr && d.step->call.input(Field::seed) != nullptr;
    for (const Op op : {underlying(d.op), has_seed ? Op::keygen : underlying(d.op)}) {
      if (const auto found = broken.find({d.culprit, d.set->family, op, d.failure}); found != broken.end())
        dependencies.add(node, found->second);
    }
  }
}

}  // namespace

std::string FindingKey::id() const {
  return fmt::format("{}/{}/{}", culprit != nullptr ? culprit->label : "pair", family->name, name());
}

std::vector<Joined> join(std::span<Diagnosis> symptoms) {
  doubt_acceptances(symptoms);
  DeviationSet proofs;
  for (const Diagnosis& d : symptoms)
    if (d.proven() != nullptr) proofs.insert(identity_of(d, *d.proven()));
  std::vector<Joined> all;
  std::set<FindingKey> findings;
  for (const Diagnosis& d : symptoms) {
    const FindingKey own =
        d.proven() != nullptr ? key_for(d, *d.proven()->cause) : key_for(d.culprit, d, d.rule.id, d.failure);
    findings.insert(all.emplace_back(Joined{own, proven_cause(d, proofs).value_or(own)}).explained);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    auto& [own, explained, root] = all[i];
    if (explained != own || symptoms[i].proven() != nullptr) continue;
    const auto names = better_names(symptoms[i], symptoms);
    if (const auto name = std::ranges::find_first_of(names, findings); name != names.end()) explained = *name;
  }
  name_by_inputs(symptoms, all);
  Members members;
  for (const Diagnosis& d : symptoms) {
    const auto& [own, explained, root] = all[members.size()];
    members.push_back({d, {explained, d.op, d.failure}, explained == own && d.proven() == nullptr});
  }
  Dependencies dependencies;
  for (const auto add : {add_shared_inputs, add_corners, add_same_code, add_repetitions, add_other_functions,
                         add_containers, add_messages})
    add(members, dependencies);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].root = std::get<FindingKey>(dependencies.end_of(members[i].node));
  return all;
}

}  // namespace pqtrial
