// A user's folder or archive of keys, certificates, ciphertexts and signatures. docs/migration.md gives the layouts.
#pragma once

#include "base/archive.hpp"
#include "formats/artifacts/artifact.hpp"

namespace pqtrial {

inline constexpr std::uint64_t kMaxArtifactBytes = 256 << 20;

inline constexpr std::string_view kMismatch = "mismatch: it is not the key of ";

// One file, or one block of a PEM file.
struct StoredFile {
  enum class Fate { replayed, other_algorithm, other_set, encrypted, unused, unknown };

  std::string name;
  Fate fate = Fate::unknown;
  std::string kind;
  Algorithm algorithm;
  std::string flaw;    // a finding about the file
  std::string remark;  // why it, or part of it, is not replayed
  std::string not_before, not_after;
  std::string sha256;         // only of a file that holds nothing secret
  bool may_hold_key = false;  // it is not recognised, but may hold a key, a ciphertext or a signature of our families

  // No library got it, so a replay cannot say that all is well.
  [[nodiscard]] bool needs_examining() const {
    return fate == Fate::encrypted || fate == Fate::unused || (fate == Fate::unknown && may_hold_key);
  }
};

template <>
inline constexpr auto kNames<StoredFile::Fate> = spelled("replayed", "other algorithm", "left out by --set",
                                                         "encrypted", "nothing to use it with", "not recognised");

struct Inventory {
  std::vector<StoredFile> files;
  std::vector<Artifact> artifacts;
  // By the key's OID: whether the private keys and the certificate of one name all have one public key.
  std::map<std::string, bool> consistent;
};

[[nodiscard]] Inventory read_artifacts(const Path& path, const std::vector<const ParameterSet*>& sets);

// Adds what an artifacts.toml describes. `entries` are the files around it. Returns the names of those that it used.
[[nodiscard]] std::set<std::string> add_described(const Entry& description, const std::vector<Entry>& entries,
                                                  const std::vector<const ParameterSet*>& sets, Inventory& inventory);

}  // namespace pqtrial
