// The libraries that pqtrial can install: their manifests, and their place in the cache. See docs/peers.md.
#pragma once

#include <map>

#include "base/file.hpp"

namespace pqtrial {

struct Peer {
  using Table = std::map<std::string, std::string>;
  std::string name, summary, version, own, path;
  std::vector<std::string> lineage, command;
  std::vector<std::string> compiles;  // folders of adapters/ that the script builds into the install
  bool build_own = false;
  std::string runtime;  // PROGRAM@OLDEST_VERSION, which {runtime} stands for
  Table tools, environment;
  std::map<std::string, Table> releases;

  // Replaces {prefix}, {adapters}, {libexec}, {runtime} and {path}. An empty `own_path` is the installed copy.
  [[nodiscard]] std::string expand(std::string text, const Path& prefix, const std::string& own_path = {}) const;
};

[[nodiscard]] std::vector<std::string> peer_names();
// By their numbers. A release candidate is older than its release.
[[nodiscard]] bool is_older(std::string version, std::string other);
// Throws an InputError that lists the known names.
[[nodiscard]] Peer load_peer(const std::string& name);

// The folder of a finished install.
[[nodiscard]] std::optional<Path> installed_prefix(const Peer& peer, const std::string& version);
[[nodiscard]] std::vector<std::string> installed_versions(const Peer& peer);
// Whether the install was made from today's script, pins and adapter.
[[nodiscard]] bool is_current(const Peer& peer, const std::string& version);

// Does nothing if the install is current. Tells each step on standard error, and throws a TrialError with the cause.
void install(const Peer& peer, const std::string& version);
// Builds the adapter for a user's own copy, into `prefix`.
void build_own(const Peer& peer, const std::string& version, const std::string& own_path, const Path& prefix);
// What the script wrote to build.txt.
[[nodiscard]] Peer::Table build_facts(const Path& prefix);

// `wanted` is PROGRAM or PROGRAM@OLDEST_VERSION. Fetches the program's toolchain if it has to, and says so.
// Throws an InputError if no toolchain has such a program, and a TrialError if the fetch fails.
[[nodiscard]] Path find_tool(const std::string& wanted);

}  // namespace pqtrial
