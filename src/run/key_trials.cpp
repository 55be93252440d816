#include "run/key_trials.hpp"

#include <algorithm>

#include "run/trial.hpp"

namespace pqtrial {

Impl start_checker(Plan& plan, Pool& pool) {
  const auto named = std::ranges::find(plan.implementations, "reference", &Implementation::spec);
  return named != plan.implementations.end() ? &*named : start_partner(plan, pool);
}

Artifact key_in_form(const ParameterSet& set, KeyForm form, ByteView seed, ByteView sk) {
  const Bytes der = write_pkcs8(set, write_private_key(set, form, seed, sk));
  StoredFile file{std::string(name_of(form))};
  return private_key_artifact(read_pkcs8(der).value(), der, file);
}

Record KeyTrials::use(const Artifact& key, Impl library) {
  return workers_.run(replay_cases(plan_, {library, key}, library, checker_)).records.at(0);
}

FormsRead KeyTrials::forms_read(const std::vector<Artifact>& artifacts) {
  std::set<const ParameterSet*> sets;
  for (const Artifact& artifact : artifacts) {
    if (artifact.kind == Artifact::Kind::private_key && artifact.set->family->traits.has_seed_keys)
      sets.insert(artifact.set);
  }
  FormsRead forms;
  for (const ParameterSet* set : sets) {
    const Bytes seed = generated(plan_.seed, "replay/forms", set->seed_size).bytes();
    const Bytes sk = reference::keygen(*set, seed).value().sk;
    for (const KeyForm form : kStandardForms) {
      const Artifact key = key_in_form(*set, form, seed, sk);
      for (const Impl library : subjects(plan_)) {
        if (use(key, library).judgement.verdict != Verdict::pass) continue;
        std::string& names = forms[{library, set}];
        names.append(names.empty() ? "" : " ").append(name_of(form));
      }
    }
  }
  return forms;
}

}  // namespace pqtrial
