#include "findings/joining.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "suites/rules.hpp"
#include "base/text.hpp"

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

// The failures of one finding in one operation.
using Node = std::tuple<FindingKey, Op, FailureKind>;

struct Member {
  const Diagnosis& d;
  Node node;
  bool is_alone;  // nothing explains it
};

// Each node depends on one other at most: the first that is named for it.
using Dependencies = std::map<Node, Node>;

// A corner case is ordinary in all respects but one. So where an operation fails on ordinary input, its failures on
// corners cannot be told apart from that. One accepted forgery does not explain a missing check, though.
void add_corners(const std::vector<Member>& members, Dependencies& dependencies) {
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
    if (!d.is_general && is_alone && operation.sets.contains(d.set)) operation.corners.insert(node);
  }
  for (const auto& [key, operation] : operations) {
    // If ordinary input fails only now and then, and just one corner fails, that input is meeting the corner by chance.
    if (operation.corners.size() == 1 && !operation.is_systematic) {
      dependencies.emplace(operation.node, *operation.corners.begin());
    } else {
      for (const Node& corner : operation.corners) dependencies.emplace(corner, operation.node);
    }
  }
}

// A rule that repeats an operation's work depends on that operation's wrong results.
void add_repetitions(const std::vector<Member>& members, Dependencies& dependencies) {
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
    if (source != wrong.end() && is_alone && d.failure == FailureKind::wrong)
      dependencies.emplace(node, source->second);
  }
}

// A key file or a certificate is seen only through key generation and the operation that it is used in.
void add_containers(const std::vector<Member>& members, Dependencies& dependencies) {
  std::map<std::tuple<Impl, const Family*, Op>, Node> broken;
  for (const auto& [d, node, is_alone] : members) {
    const bool is_plain_deviation = d.proven() != nullptr && d.properties == std::vector{rules::kEmptyContext};
    const bool is_wrong = d.is_general && d.failure == FailureKind::wrong && (d.is_systematic || is_plain_deviation);
    if (is_wrong || d.rule == rules::kRejection) broken.try_emplace({d.culprit, d.set->family, d.op}, node);
  }
  for (const auto& [d, node, is_alone] : members) {
    if (!d.in_container || d.failure != FailureKind::wrong || !is_alone) continue;
    for (const Op op : {Op::keygen, d.op == Op::issue ? Op::sign : d.op == Op::verify_cert ? Op::verify : d.op}) {
      if (const auto found = broken.find({d.culprit, d.set->family, op}); found != broken.end())
        dependencies.emplace(node, found->second);
    }
  }
}

FindingKey root_of(Node node, const Dependencies& dependencies) {
  // The count ends a cycle, which only a forged bundle could make.
  for (std::size_t i = 0; i < dependencies.size() && dependencies.contains(node); ++i) node = dependencies.at(node);
  return std::get<FindingKey>(node);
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
  std::vector<Member> members;
  for (const Diagnosis& d : symptoms) {
    auto& [own, explained, root] = all[members.size()];
    const auto names =
        explained == own && d.proven() == nullptr ? better_names(d, symptoms) : std::vector<FindingKey>{};
    if (const auto name = std::ranges::find_first_of(names, findings); name != names.end()) explained = *name;
    members.push_back({d, {explained, d.op, d.failure}, explained == own && d.proven() == nullptr});
  }
  Dependencies dependencies;
  for (const auto add : {add_corners, add_repetitions, add_containers}) add(members, dependencies);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].root = root_of(members[i].node, dependencies);
  return all;
}

}  // namespace pqtrial
