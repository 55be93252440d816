#include "formats/artifacts/keyring.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/system.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

std::string_view type_of(const PrivateKeyInfo& key) {
  const KeyForm form = key.form();
  return form == KeyForm::library_default ? "priv" : form == KeyForm::expanded ? "expandedkey" : name_of(form);
}

Artifact artifact_of(Found& one) {
  Artifact key = private_key_artifact(*one.private_key, one.der, one.file);
  note_file(key, one.file, one.der.empty() ? "" : type_of(*one.private_key));
  return key;
}

void take_as_key(Found& one, const ParameterSet& set, Field field) {
  one.file = {one.file.name, Fate::replayed, field == Field::pk ? "public key" : "private key", algorithm_of(set)};
  if (field == Field::pk) {
    one.public_key = {one.file.algorithm, *one.raw};
    return;
  }
  one.private_key = {one.file.algorithm};
  (field == Field::seed ? one.private_key->seed : one.private_key->sk) = *one.raw;
}

}  // namespace

Keyring::Keyring(std::deque<Found>& found, const std::vector<const ParameterSet*>& sets, Inventory& inventory)
    : inventory_(inventory) {
  for (Found& one : found) {
    if (one.is_loose()) recognise(one, sets);
    const ParameterSet* set = one.public_key ? one.public_key->algorithm.set : nullptr;
    if (set && one.is_wanted()) index(one, *set, one.public_key->pk).holders.push_back(&one);
  }
  // Side by side, because checking a key can take as long as making one.
  run_in_order(found.size(), core_count(), [&]() -> Lane {
    return [&](std::size_t position) -> Product {
      Found& one = found[position];
      if (!one.is_wanted() || !one.private_key) return {[] {}};
      return {[this, &one, key = artifact_of(one)] { add_private_key(one, key); }};
    };
  });
  for (auto& [set, keys] : by_set_) {
    for (KnownKey& key : keys) {
      const auto differs = [&](const Found* one) { return one->raw != key.guesses.front()->raw; };
      if (!key.holders.empty() || !key.owners.empty() || std::ranges::any_of(key.guesses, differs)) confirm(key, "");
    }
  }
}

// An expanded key proves itself, and so does a KEM's public key. Any bytes are a seed, or a signer's public key.
void Keyring::recognise(Found& one, const std::vector<const ParameterSet*>& sets) {
  for (const auto& [set, field] : values_of_size(one.raw->size())) {
    if (!std::ranges::count(sets, set)) continue;
    allow(set->is_slow() ? 0 : cost_of(*set, Op::keygen));
    const auto can_check = [&, set = set] { return one.file.may_hold_key && spend(cost_of(*set, Op::keygen)); };
    if (field == Field::sk && can_check() && reference::check_sk(*set, *one.raw)) return take_as_key(one, *set, field);
    if (field == Field::pk && set->is_kem()) {
      if (can_check() && reference::check_pk(*set, *one.raw)) return take_as_key(one, *set, field);
    } else if (field == Field::pk) {
      index(one, *set, *one.raw).guesses.push_back(&one);
    } else if (field == Field::seed && spend(cost_of(*set, Op::keygen))) {
      index(one, *set, reference::keygen(*set, *one.raw).value().pk).guesses.push_back(&one);
    }
  }
}

void Keyring::add_private_key(Found& one, Artifact key) {
  inventory_.artifacts.push_back(key);
  if (key.standing == Artifact::Standing::inconsistent) return;
  index(one, *key.set, key.parts.at(Field::pk).payload->bytes()).owners.push_back(&one);
  one.opened = std::move(key);
}

void Keyring::confirm(KnownKey& key, const std::string& user) {
  if (key.used_with.empty()) key.used_with = user;
  for (Found* one : std::exchange(key.guesses, {})) {
    if (!one->is_loose()) continue;
    const bool is_public = one->raw == key.key.pk;
    take_as_key(*one, key.set(), is_public ? Field::pk : Field::seed);
    is_public ? key.holders.push_back(one) : add_private_key(*one, artifact_of(*one));
  }
}

KnownKey* Keyring::find(const ParameterSet* set, ByteView pk) {
  const auto found = by_key_.find({set, to_bytes(pk)});
  return found == by_key_.end() ? nullptr : found->second;
}

KnownKey& Keyring::obtain(const ParameterSet& set, ByteView pk) {
  KnownKey*& key = by_key_[{&set, to_bytes(pk)}];
  if (!key) key = &by_set_[&set].emplace_back(KnownKey{{algorithm_of(set), to_bytes(pk)}});
  return *key;
}

KnownKey& Keyring::index(Found& one, const ParameterSet& set, ByteView pk) {
  KnownKey& key = obtain(set, pk);
  by_stem_.emplace(one.stem, &key);
  return key;
}

bool Keyring::spend(std::uint64_t cost) {
  const bool can = cost <= allowance_;
  allowance_ -= can ? cost : 0;
  is_exhausted_ = is_exhausted_ || !can;
  return can;
}

KnownKey* Keyring::search(const Found& near, const ParameterSet& set, std::uint64_t cost,
                          const std::function<bool(KnownKey&)>& test) {
  std::set<const KnownKey*> tried;
  bool can_go_on = true;
  const auto passes = [&](KnownKey* key) {
    if (!key || &key->set() != &set || !tried.insert(key).second) return false;
    can_go_on = spend(cost);
    return can_go_on && test(*key);
  };
  for (auto [at, end] = by_stem_.equal_range(near.stem); at != end && can_go_on; ++at)
    if (passes(at->second)) return latest_ = at->second;
  if (passes(latest_)) return latest_;
  for (auto at = by_set_[&set].begin(); at != by_set_[&set].end() && can_go_on; ++at)
    if (passes(&*at)) return latest_ = &*at;
  return nullptr;
}

void note_file(Artifact& artifact, const StoredFile& file, std::string_view type) {
  artifact.notes.push_back({"file", file.name});
  if (!type.empty())
    artifact.notes.insert(artifact.notes.end(), {{"oid", file.algorithm.oid}, {"type", std::string(type)}});
  if (!file.flaw.empty()) artifact.notes.push_back({"flaw", file.flaw});
}

void note_invalid(Artifact& artifact, StoredFile& file, std::string_view otherwise, Explainer explain) {
  const auto explanation = explain(artifact);
  file.flaw = "invalid: " + (explanation ? explanation->why : std::string(otherwise));
  file.remedy = explanation ? explanation->remedy : "Check that the files belong together, and get a good copy";
  if (explanation) artifact.notes.push_back({"cause", explanation->why});
}

}  // namespace pqtrial
