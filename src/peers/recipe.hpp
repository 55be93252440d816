// What the installs of peers and of toolchains share: a script that fills a folder of the cache, once.
#pragma once

#include <map>
#include <set>

#include "base/file.hpp"

namespace pqtrial {

struct Recipe {
  using Variables = std::map<std::string, std::string>;
  std::string goal;  // finishes "cannot ...", such as "install noble 0.8.0"
  Path home;         // holds the builds, and the output of the last failure
  std::string version;
  Path script;
  Variables pins;        // each reaches the script in capitals
  std::set<Path> files;  // what else decides the result

  // A folder whose name changes with the script, the pins and the files.
  [[nodiscard]] Path prefix() const;
  [[nodiscard]] bool is_built() const;
  // Fills prefix() unless it is whole, tells the user each step, and returns it. The caller holds the lock on `home`.
  [[nodiscard]] Path build() const;
  // Runs the script for a user's own copy of a library. It tells only of toolchains that it has to fetch.
  void build_own(const std::string& own_path, const Path& prefix) const;
};

inline constexpr std::string_view kToolchainStep = "fetching the toolchain";

// A line on standard error. A script's own steps have the same form, so those of a nested install get through.
void log_step(std::string_view text);

}  // namespace pqtrial
