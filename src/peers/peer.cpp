#include "peers/peer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxSize = 1 << 20;

Peer::Table table_of(const std::vector<Json>& entries) {
  Peer::Table table;
  for (const Json& entry : entries) table.emplace(entry.key(), entry.text());
  return table;
}

Peer read_peer(const std::string& name, const Json& json) {
  Peer peer{.name = name, .summary = json.text_or("summary"), .own = json.text_or("own")};
  peer.version = json["version"].text();
  peer.path = json["path"].text();
  peer.lineage = json["lineage"].texts();
  peer.command = json["command"].texts();
  if (const auto compiles = json.find("compiles")) peer.compiles = compiles->texts();
  if (const auto build_own = json.find("build_own")) peer.build_own = build_own->boolean();
  peer.runtime = json.text_or("runtime");
  peer.tools = table_of(json.members_of("tools"));
  peer.environment = table_of(json.members_of("environment"));
  for (const Json& one : json.members_of("releases")) peer.releases.emplace(one.key(), table_of(one.members()));
  return peer;
}

}  // namespace

std::string Peer::expand(std::string text, const Path& prefix, const std::string& own_path) const {
  if (text == "{runtime}") return find_tool(runtime).string();
  const std::pair<std::string_view, std::string> values[] = {
      {"{prefix}", prefix.string()},
      {"{adapters}", (share_folder() / "adapters").string()},
      {"{libexec}", libexec_folder().string()},
      {"{path}", own_path.empty() && text != path ? expand(path, prefix) : own_path}};
  for (const auto& [name, value] : values) {
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += value.size()) {
      text.replace(at, name.size(), value);
    }
  }
  return text;
}

std::vector<std::string> peer_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(share_folder() / "peers")) {
    if (file.path().extension() == ".toml") names.push_back(file.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

bool is_older(std::string version, std::string other) {
  // So that the hyphen sorts before the end, and the end before a dot.
  for (std::string* text : {&version, &other}) {
    std::ranges::replace(*text, '-', '!');
    *text += '#';
  }
  return ::strverscmp(version.c_str(), other.c_str()) < 0;
}

Peer load_peer(const std::string& name) {
  if (name == "reference" || name == "exec" || name == "modulewrapper")
    throw InputError("{} is part of pqtrial, and needs no install. Name it with --impl", name);
  const Path manifest = share_folder() / "peers" / (name + ".toml");
  if (name.find('/') != std::string::npos || !std::filesystem::exists(manifest)) {
    throw InputError(
        "there is no library called \"{}\". Name one of {}; or reference, exec:COMMAND or modulewrapper:PATH", name,
        joined(peer_names()));
  }
  const auto place = [&] { return manifest.string(); };
  JsonDocument document;
  return within(place, [&] { return read_peer(name, document.parse_toml(read_file(manifest, kMaxSize))); });
}

Peer::Table build_facts(const Path& prefix) {
  Peer::Table facts;
  if (!std::filesystem::exists(prefix / "build.txt")) return facts;
  const std::string text = read_file(prefix / "build.txt", kMaxSize);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t equals = line.find('=');
    std::string& value = facts[std::string(line.substr(0, equals))];
    value.append(value.empty() ? "" : " ").append(line.substr(equals + 1));
  }
  return facts;
}

}  // namespace pqtrial
