// `peers list`, `install` and `toolchain`.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "peers/peer.hpp"
#include "peers/spec.hpp"
#include "run/commands.hpp"

namespace pqtrial {
namespace {

// The default release, and then the others from the newest. Those named after a second package come last.
std::vector<std::string> listed_versions(const Peer& peer, bool with_known) {
  std::vector<std::string> versions = installed_versions(peer);
  for (const auto& [version, pins] : peer.releases) {
    if (with_known && std::ranges::count(versions, version) == 0) versions.push_back(version);
  }
  std::erase(versions, peer.version);
  std::ranges::sort(versions, [](const std::string& a, const std::string& b) {
    const auto is_number = [](const std::string& version) { return version[0] <= '9'; };
    return is_number(a) != is_number(b) ? is_number(a) : is_older(b, a);
  });
  versions.insert(versions.begin(), peer.version);
  return versions;
}

}  // namespace

Exit list_peers(const std::string& only, bool as_json) {
  std::string table;
  std::string text;
  JsonWriter json(text, 2);
  json.array();
  for (const std::string& name : only.empty() ? peer_names() : std::vector{only}) {
    const Peer peer = load_peer(name);
    for (const std::string& version : listed_versions(peer, !only.empty())) {
      const bool pinned = peer.releases.contains(version);
      const auto prefix = installed_prefix(peer, version);
      const char* state = !prefix ? "not installed" : is_current(peer, version) ? "installed" : "outdated";
      json.object().member("name", name).member("version", version).key("path");
      prefix ? json.value(peer.expand(peer.path, *prefix)) : json.raw("null");
      json.member("state", state).member("default", version == peer.version).member("summary", peer.summary);
      json.member("pinned", pinned).member("own", peer.own).list("lineage", peer.lineage).end_object();
      const std::string remark = version == peer.version ? peer.summary : pinned ? "" : "not pinned";
      table += printable_line(trimmed(fmt::format("{:<13} {:<13} {:<14} {}", name, version, state, remark)));
    }
  }
  json.end_array();
  write_stdout(as_json ? text + '\n' : table);
  return Exit::ok;
}

Exit install_peers(const std::vector<std::string>& names) {
  std::vector<std::pair<Peer, std::string>> wanted;
  for (const std::string& given : names) {
    for (const std::string& name : given == "all" ? peer_names() : std::vector{given}) {
      const Spec spec = parse_spec(name);
      if (!spec.path.empty()) throw InputError("your own build needs no install: use --impl {}", name);
      const Peer peer = load_peer(spec.name);
      wanted.emplace_back(peer, spec.version.empty() ? peer.version : spec.version);
    }
  }
  std::vector<std::string> missing;
  for (const auto& [peer, version] : wanted) {
    try {
      if (!is_current(peer, version)) log_to_stderr("installing {} {} ...", peer.name, version);
      install(peer, version);
      write_stdout(fmt::format("{} {} is installed\n", peer.name, version));
    } catch (const TrialError& error) {
      log_to_stderr("error: {}", error.what());
      missing.push_back(version == peer.version ? peer.name : fmt::format("{}@{}", peer.name, version));
    }
  }
  if (!missing.empty() && wanted.size() > 1) log_to_stderr("not installed: " + joined(missing));
  return missing.empty() ? Exit::ok : Exit::cannot_say;
}

Exit print_toolchain(const std::string& program) {
  write_stdout(find_tool(program).parent_path().string() + '\n');
  return Exit::ok;
}

}  // namespace pqtrial
