// One build of a library, as a run knows it: what the user named, what its worker declared, and what it loaded.
#pragma once

#include <map>
#include <set>

#include "model/operations.hpp"

namespace pqtrial {

struct HashedFile {
  std::string path;
  std::string sha256;  // hex; empty for a file that a launcher put out of pqtrial's reach
};

inline constexpr std::uint64_t kMaxSlowness = 100'000;

// A worker's hello.
struct Identity {
  std::string library, version, variant, wraps;
  std::vector<HashedFile> files;
  std::vector<std::string> adapter_paths;  // files or folders; not in the evidence
  std::set<const ParameterSet*> sets;
  std::set<std::pair<const Family*, Feature>> features;
  std::map<std::string, std::string, std::less<>> gaps;  // subject → reason
  std::vector<std::string> unknown;  // sets and abilities that this pqtrial does not know; not in the evidence
  std::uint64_t slowness = 1;
  bool parses_outside = false;
  bool threads = false;
  bool sessions = false;

  // The SHA-256 of its one file, or of its files' hashes in hex, one to a line. Empty if it has no hashed file.
  [[nodiscard]] std::string fingerprint() const;
  [[nodiscard]] bool offers(const ParameterSet& set) const { return sets.contains(&set); }
  [[nodiscard]] bool can(const Family* family, Feature feature) const { return features.contains({family, feature}); }
  [[nodiscard]] std::string why_not(const ParameterSet& set) const;
  [[nodiscard]] std::string why_not(const Family* family, Feature feature) const;
  // Why the worker must not get this call, going by what it declared.
  [[nodiscard]] std::optional<std::string> declines(const ParameterSet& set, const Call& call) const;
};

// What starts a worker, beside the library. None of it is in the evidence, since a path can come from a secret value.
struct Setup {
  std::vector<HashedFile> code;      // the adapter, its interpreter, wrappers and launchers
  std::vector<HashedFile> settings;  // configuration files, which may hold secrets
  // Words and values, with hashes in place of the paths of those files.
  std::string public_words, secret_words;
};

struct Implementation : Identity {
  enum class Role {
    subject,   // on trial
    partner,   // the reference, there only to give a lone subject something to exchange with
    recorded,  // the producer of stored artifacts; it has no worker
  };

  std::string label;
  std::string spec;  // NAME[@VERSION][:PATH]
  Role role = Role::subject;
  std::string launcher;
  std::vector<std::string> environment;  // names only: the values may be secret
  std::vector<std::string> lineage;
  std::map<std::string, std::string> build;  // where pqtrial installed it: purl, compiler, flags, pinned
  Setup setup;
  // In hex, of the setup's code and public words. Empty where it has none, or the bundle is older than these fields.
  std::string adapter_sha256, arguments_sha256;

  [[nodiscard]] bool is_relative_of(const Implementation& other) const;
};

template <>
inline constexpr auto kNames<Implementation::Role> = spelled("subject", "partner", "recorded");

// Implementations outlive the cases that name them.
using Impl = const Implementation*;

}  // namespace pqtrial
