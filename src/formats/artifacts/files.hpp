// A user's folder or archive of keys, certificates, ciphertexts and signatures. docs/replay.md says what is read.
#pragma once

#include "base/file.hpp"
#include "formats/artifacts/artifact.hpp"
#include "formats/keys/password.hpp"

namespace pqtrial {

inline constexpr std::string_view kMismatch = "mismatch: it is not the key of ";

// One file, or one of several things in a file.
struct StoredFile {
  // `unusable`: no library that follows the standards can use it, so none is asked.
  enum class Fate { replayed, other_algorithm, other_set, encrypted, unused, unknown, unusable };

  std::string name;
  Fate fate = Fate::unknown;
  std::string kind;
  Algorithm algorithm;
  std::string flaw;    // a finding about the file
  std::string remark;  // why it, or part of it, is not replayed
  std::string remedy;  // for either
  std::string not_before, not_after;
  std::string sha256;         // only of a file that holds nothing secret
  bool may_hold_key = false;  // it is not recognised, but may hold a key, a ciphertext or a signature of our families
  std::string part_of;        // the file, if it holds several things
  std::string container;      // that pqtrial opens, and no library gets: "PKCS#12"
  std::string used_with;      // of a message or the like: the file whose cases it is part of

  [[nodiscard]] const std::string& file_name() const { return part_of.empty() ? name : part_of; }
  [[nodiscard]] bool is_unrelated() const { return fate == Fate::unknown && !may_hold_key; }
  // No library got it, so a replay cannot say that all is well.
  [[nodiscard]] bool needs_examining() const {
    return fate == Fate::encrypted || fate == Fate::unused || (fate == Fate::unknown && may_hold_key);
  }
  void set_aside(Fate why, std::string because, std::string_view what_to_do) {
    fate = why;
    may_hold_key = why == Fate::unknown;
    (why == Fate::unusable ? flaw : remark) = std::move(because);
    remedy = what_to_do;
  }
};

template <>
inline constexpr auto kNames<StoredFile::Fate> =
    spelled("replayed", "other algorithm", "left out by --set", "encrypted", "nothing to use it with", "not recognised",
            "unusable");

// Its texts, with their names in files.json.
inline constexpr std::pair<const char*, std::string StoredFile::*> kFileTexts[] = {
    {"kind", &StoredFile::kind},           {"flaw", &StoredFile::flaw},       {"remark", &StoredFile::remark},
    {"remedy", &StoredFile::remedy},       {"sha256", &StoredFile::sha256},   {"not_before", &StoredFile::not_before},
    {"not_after", &StoredFile::not_after}, {"part_of", &StoredFile::part_of}, {"container", &StoredFile::container},
    {"used_with", &StoredFile::used_with}};

struct Inventory {
  std::vector<StoredFile> files;
  std::vector<Artifact> artifacts;
  // By the key's OID: whether the private keys and the certificate of one name all have one public key.
  std::map<std::string, bool> consistent;
};

// How a signature or a shared secret that the reference refuses was made.
struct StoredCause {
  std::string why, remedy;
  const Prehash* prehash = nullptr;  // with which the signature is valid
};
// Nothing if no known way gives it.
using Explainer = std::optional<StoredCause> (*)(const Artifact&);

struct ReadingOptions {
  std::vector<const ParameterSet*> sets;
  Password& password;
  Explainer explain;
};

[[nodiscard]] Inventory read_artifacts(const Path& path, const ReadingOptions& options);

}  // namespace pqtrial
