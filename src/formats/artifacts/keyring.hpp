// All keys among a user's files, by their public key: what the files of one key have in common, whatever their names.
#pragma once

#include "formats/artifacts/sorting.hpp"

namespace pqtrial {

struct KnownKey {
  PublicKeyInfo key;
  std::vector<Found*> holders;  // of the public key
  std::vector<Found*> owners;   // the sound private keys
  // Raw files that are this public key, or a seed of it, if it is a key at all.
  std::vector<Found*> guesses;
  std::optional<Artifact> witness;  // a signature that it verifies
  std::string used_with;            // a file whose cases have it

  [[nodiscard]] const ParameterSet& set() const { return *key.algorithm.set; }
  // A secret, unless a file shows it.
  [[nodiscard]] Value pk() const { return holders.empty() ? secret(key.pk) : literal(key.pk); }
};

class Keyring {
 public:
  // Adds the private keys' artifacts to the inventory.
  Keyring(std::deque<Found>& found, const std::vector<const ParameterSet*>& sets, Inventory& inventory);

  // Null if there is none.
  [[nodiscard]] KnownKey* find(const ParameterSet* set, ByteView pk);
  // The same, but a key that no file holds is added.
  [[nodiscard]] KnownKey& obtain(const ParameterSet& set, ByteView pk);
  // The first key of the set that passes the test, starting with those of the file's name. Each test costs about
  // `cost` microseconds, and the search gives up once all searches together have used their allowance.
  [[nodiscard]] KnownKey* search(const Found& near, const ParameterSet& set, std::uint64_t cost,
                                 const std::function<bool(KnownKey&)>& test);
  // For one more file, so that the likeliest keys are always tried.
  void allow(std::uint64_t cost) { allowance_ += cost; }
  [[nodiscard]] bool is_exhausted() const { return is_exhausted_; }
  // Its guesses are keys after all, as `user` shows.
  void confirm(KnownKey& key, const std::string& user);

 private:
  bool spend(std::uint64_t cost);
  void recognise(Found& one, const std::vector<const ParameterSet*>& sets);
  void add_private_key(Found& one, Artifact key);
  KnownKey& index(Found& one, const ParameterSet& set, ByteView pk);

  Inventory& inventory_;
  std::map<const ParameterSet*, std::deque<KnownKey>> by_set_;
  std::map<std::pair<const ParameterSet*, Bytes>, KnownKey*> by_key_;
  std::multimap<std::string, KnownKey*> by_stem_;
  KnownKey* latest_ = nullptr;
  std::uint64_t allowance_ = 20'000'000;
  bool is_exhausted_ = false;
};

// Says which file the artifact is of, and which row of the hackathon's compatibility table it counts towards.
void note_file(Artifact& artifact, const StoredFile& file, std::string_view type = {});
// For an artifact that the reference refuses: says why, in it and in its file.
void note_invalid(Artifact& artifact, StoredFile& file, std::string_view otherwise, Explainer explain);

}  // namespace pqtrial
