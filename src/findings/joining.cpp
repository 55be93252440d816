#include "findings/joining.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "suites/rules.hpp"

namespace pqtrial {
namespace {

std::string id_for(Impl culprit, const Member& m, std::string_view name, FailureKind failure) {
  // In the order of Manner.
  constexpr auto kEndings = spelled("", "", "-lenient", "", "", "-crash", "-hang", "-adapter");
  return fmt::format("{}/{}/{}{}", culprit != nullptr ? culprit->label : "pair", name_of(m.set()->family), name,
                     kEndings[static_cast<std::size_t>(failure)]);
}

std::string id_for(const Member& m, const Cause& cause) { return id_for(m.culprit, m, cause.id, FailureKind::wrong); }

std::set<std::string> ids_of(const Members& members) {
  std::set<std::string> ids;
  for (const Member& m : members) ids.insert(m.id);
  return ids;
}

using DeviationKey = std::tuple<std::string, std::string, std::optional<Interface>>;

// A draft is in the internal functions, so it shows through every interface. Each interface has its own framing.
DeviationKey key_of(const Member& m, const Deviation& deviation) {
  return {id_for(m, *deviation.cause), deviation.how,
          deviation.cause == &kDraft ? std::nullopt : m.step->call.interface};
}

// A verifier that takes a dialect's signature may just take too much. It speaks the dialect only if it also signs in
// it, or refuses the standard's signature.
void doubt_acceptances(Members& members) {
  std::set<DeviationKey> backed;
  for (const Member& m : members) {
    if (m.failure == FailureKind::accepts) continue;
    for (const Deviation& deviation : m.deviations) backed.insert(key_of(m, deviation));
  }
  for (Member& m : members) {
    if (m.proven() != nullptr && !backed.contains(key_of(m, *m.proven()))) m.deviations.clear();
  }
}

// Any dialect would refuse a valid signature, so a refusal joins only one that another case has proven.
void join_proven_causes(Members& members) {
  std::set<DeviationKey> proofs;
  for (const Member& m : members) {
    if (m.proven() != nullptr) proofs.insert(key_of(m, *m.proven()));
  }
  const std::set<std::string> ids = ids_of(members);
  for (Member& m : members) {
    const auto deviation =
        std::ranges::find_if(m.deviations, [&](const Deviation& d) { return proofs.contains(key_of(m, d)); });
    if (deviation == m.deviations.end()) continue;
    // The drafts have no prefix either, and for ML-DSA-44 that is all that their signatures show.
    const bool is_draft = deviation->cause == &kInternalInterface && ids.contains(id_for(m, kDraft));
    m.id = id_for(m, is_draft ? kDraft : *deviation->cause);
  }
}

// A symptom that says little joins the first of `candidates` that is a finding anyway.
void join_namesakes(Members& members) {
  const std::set<std::string> ids = ids_of(members);
  for (Member& m : members) {
    if (!m.is_alone()) continue;
    std::vector<std::string> candidates;
    candidates.reserve(m.features.size());
    for (const std::string_view feature : m.features) candidates.push_back(id_for(m.culprit, m, feature, m.failure));
    if (m.failure == FailureKind::lenient) candidates.push_back(id_for(m.culprit, m, m.rule.id, FailureKind::accepts));
    if (m.culprit == nullptr) {
      const Case& c = m.record->trial;
      for (const Impl impl : c.impls) candidates.push_back(id_for(impl, m, m.rule.id, m.failure));
      for (const auto* written : {"spki-encoding", "pkcs8-encoding", "pem-layout"}) {
        if (c.steps[0]->call.op == Op::export_key) candidates.push_back(id_for(c.impls[0], m, written, m.failure));
      }
    }
    const auto found = std::ranges::find_if(candidates, [&](const std::string& id) { return ids.contains(id); });
    if (found != candidates.end()) m.id = *found;
  }
}

// Whether ordinary input fails in such a way that a corner's failure says nothing new. One accepted forgery does not
// explain a missing check; a verifier that accepts most of them does.
bool explains_corners(const Member& m, const Tally& tally) {
  if (m.failure != FailureKind::accepts) return true;
  const Counts& counts = tally.cells()[m.symptom->cell].counts;
  return m.record->trial.suite == "mutation" && 2 * counts[Verdict::accepted_invalid] > counts.total();
}

// A corner case is ordinary in all respects but one. So where an operation fails on ordinary input, its failures on
// corners cannot be told apart from that, and all become one finding.
void join_corners(Members& members, const Tally& tally) {
  struct Operation {
    std::string id;
    std::set<const ParameterSet*> sets;
    std::set<std::string> corners;
    bool fails_at_once = false;
  };
  std::map<std::tuple<Impl, Family, Op, FailureKind>, Operation> operations;
  const auto operation = [&](const Member& m) -> Operation& {
    return operations[{m.culprit, m.set()->family, m.op(), m.failure}];
  };
  for (const Member& m : members) {
    if (!m.is_general || !m.is_alone() || !explains_corners(m, tally)) continue;
    Operation& own = operation(m);
    own.id = m.id;
    own.sets.insert(m.set());
    own.fails_at_once = own.fails_at_once || m.failure == FailureKind::accepts || m.is_the_ordinary_case();
  }
  for (const Member& m : members) {
    if (!m.is_general && m.is_alone() && operation(m).sets.contains(m.set())) operation(m).corners.insert(m.id);
  }
  for (Member& m : members) {
    const auto& [id, sets, corners, fails_at_once] = operation(m);
    if (m.id != id && !corners.contains(m.id)) continue;
    // A single corner is what ordinary input meets now and then, and the better name.
    m.id = corners.size() == 1 && !fails_at_once ? *corners.begin() : id;
  }
}

// The operation whose work this one repeats: decapsulation encrypts again, and a seed or a key check generates keys.
std::optional<Op> repeated_by(const Member& m) {
  const bool is_kem = m.set()->is_kem();
  if (m.rule.id == "seed-key" || std::ranges::count(m.features, "seed-key") > 0) return Op::keygen;
  if (m.rule.id == "key-check" && !is_kem) return Op::keygen;
  return m.is_general && m.op() == Op::decaps ? std::optional{Op::encaps} : std::nullopt;
}

void join_consequences(Members& members) {
  std::map<std::tuple<Impl, const ParameterSet*, std::optional<Op>>, std::string> wrong;
  for (const Member& m : members) {
    if (m.is_general && m.failure == FailureKind::wrong && m.step->reply.status == Status::ok) {
      wrong.emplace(std::tuple{m.culprit, m.set(), m.op()}, m.id);
    }
  }
  std::map<std::string, std::string> moved;
  for (const Member& m : members) {
    const auto source = wrong.find({m.culprit, m.set(), repeated_by(m)});
    if (source != wrong.end() && m.is_alone() && m.failure == FailureKind::wrong) moved.emplace(m.id, source->second);
  }
  for (Member& m : members) {
    if (const auto target = moved.find(m.id); target != moved.end()) m.id = target->second;
  }
}

// The formats suite sees a key or a certificate only through the operations that it is used in.
void join_formats(Members& members) {
  std::map<std::tuple<Impl, Family, Op>, std::string> broken;
  for (const Member& m : members) {
    const bool is_plain_dialect = m.proven() != nullptr && m.features == std::vector<std::string_view>{"empty-context"};
    const bool is_wrong =
        m.is_general && m.failure == FailureKind::wrong && (m.is_the_ordinary_case() || is_plain_dialect);
    if (is_wrong || m.rule.id == kChangedCiphertext.id)
      broken.emplace(std::tuple{m.culprit, m.set()->family, m.op()}, m.id);
  }
  for (Member& m : members) {
    if (m.record->trial.suite != "formats" || m.failure != FailureKind::wrong || !m.is_alone()) continue;
    const Op used = m.op() == Op::issue ? Op::sign : m.op() == Op::verify_cert ? Op::verify : m.op();
    for (const Op op : {used, Op::keygen}) {
      if (const auto found = broken.find({m.culprit, m.set()->family, op}); found != broken.end()) m.id = found->second;
    }
  }
}

}  // namespace

Members join_symptoms(const Tally& tally) {
  Oracle oracle;
  Members members;
  for (const Symptom& symptom : tally.symptoms()) {
    if (!symptom.file_is_wrong) members.push_back({diagnose(symptom.smallest, oracle), &symptom});
  }
  doubt_acceptances(members);
  for (Member& m : members) {
    m.id = m.own_id =
        m.proven() != nullptr ? id_for(m, *m.proven()->cause) : id_for(m.culprit, m, m.rule.id, m.failure);
  }
  join_proven_causes(members);
  join_namesakes(members);
  for (Member& m : members) m.explained_id = m.id;
  join_corners(members, tally);
  join_consequences(members);
  join_formats(members);
  return members;
}

}  // namespace pqtrial
