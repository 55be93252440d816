// The cache holds peers/NAME/.builds/VERSION-RECIPE for each install, and a link peers/NAME/VERSION that is made once
// the install is whole. A new recipe gets a new folder, so a run that uses the old one is not disturbed.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "peers/peer.hpp"
#include "peers/recipe.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;

Path home_of(const Peer& peer) { return cache_folder() / "peers" / peer.name; }

void add_with_sourced(const Path& script, std::set<Path>& scripts) {
  if (!scripts.insert(script).second) return;
  constexpr std::string_view kSource = ". \"$PEERS/";
  const MappedFile file(script);
  for (std::string_view rest = file.text(); !rest.empty();) {
    std::string_view line = take_line(rest);
    if (!line.starts_with(kSource)) continue;
    line.remove_prefix(kSource.size());
    add_with_sourced(share_folder() / "peers" / line.substr(0, line.find('"')), scripts);
  }
}

Recipe recipe_for(const Peer& peer, const std::string& version) {
  Recipe recipe{.goal = fmt::format("install {} {}", peer.name, version),
                .home = home_of(peer),
                .version = version,
                .script = share_folder() / "peers" / (peer.name + ".sh")};
  if (const auto release = peer.releases.find(version); release != peer.releases.end()) recipe.pins = release->second;
  add_with_sourced(recipe.script, recipe.files);
  for (const std::string& folder : peer.compiles) {
    for (fs::recursive_directory_iterator file(share_folder() / "adapters" / folder), end; file != end; ++file) {
      if (file->path().filename() == "target") file.disable_recursion_pending();
      if (file->is_regular_file()) recipe.files.insert(file->path());
    }
  }
  return recipe;
}

void require_tools(const Peer& peer) {
  for (const auto& [tool, provider] : peer.tools) {
    if (!find_program(tool))
      throw TrialError("{} needs `{}`, which is not on the PATH. Install {}", peer.name, tool, provider);
  }
}

}  // namespace

std::optional<Path> installed_prefix(const Peer& peer, const std::string& version) {
  std::error_code absent;
  Path prefix = fs::canonical(home_of(peer) / version, absent);
  return absent ? std::nullopt : std::optional{std::move(prefix)};
}

std::vector<std::string> installed_versions(const Peer& peer) {
  std::vector<std::string> versions;
  std::error_code absent;
  for (const auto& link : fs::directory_iterator(home_of(peer), absent)) {
    const std::string name = link.path().filename().string();
    if (!name.starts_with(".") && link.exists()) versions.push_back(name);
  }
  std::ranges::sort(versions);
  return versions;
}

bool is_current(const Peer& peer, const std::string& version) {
  const auto prefix = installed_prefix(peer, version);
  return prefix && prefix->filename() == recipe_for(peer, version).prefix().filename();
}

void install(const Peer& peer, const std::string& version) {
  const Recipe recipe = recipe_for(peer, version);
  const Path& home = recipe.home;
  make_folder(home);
  FolderLock lock(home);
  lock.lock();
  if (is_current(peer, version)) return;

  require_tools(peer);
  const Path prefix = recipe.build();
  fs::remove(home / ".link");
  fs::create_directory_symlink(".builds" / prefix.filename(), home / ".link");
  fs::rename(home / ".link", home / version);
}

void build_own(const Peer& peer, const std::string& version, const std::string& own_path, const Path& prefix) {
  require_tools(peer);
  Recipe recipe = recipe_for(peer, version);
  recipe.goal = fmt::format("use {} as {}", own_path, peer.name);
  recipe.build_own(own_path, prefix);
}

}  // namespace pqtrial
