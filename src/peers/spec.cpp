#include "peers/spec.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "peers/peer.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;

bool is_version(const std::string& text) {
  return !text.empty() && std::isalnum(static_cast<unsigned char>(text[0])) != 0 &&
         std::ranges::all_of(text,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '+'; });
}

std::string existing(const Spec& spec) {
  // No shell expands a tilde after a colon.
  const std::string path = spec.path.starts_with("~/") ? shell_words("~").at(0) + spec.path.substr(1) : spec.path;
  if (!fs::exists(path)) throw TrialError("{}: {} does not exist", spec.label, path);
  return fs::absolute(path).lexically_normal().string();
}

void resolve_peer(const Spec& spec, Resolved& resolved) {
  const Peer peer = load_peer(spec.name);
  const std::string version = spec.version.empty() ? peer.version : spec.version;
  const std::string own_path = spec.path.empty() ? "" : existing(spec);
  Path prefix;
  if (own_path.empty()) {
    const auto installed = installed_prefix(peer, version);
    if (!installed) {
      throw TrialError("{0} is not installed. Run `pqtrial peers install {0}`, or name your build: --impl {1}:PATH",
                       spec.without_label(), spec.name);
    }
    prefix = *installed;
    resolved.implementation.build = build_facts(prefix);
    resolved.implementation.build["release"] = version;
    resolved.implementation.build["pinned"] = peer.releases.contains(version) ? "yes" : "no";
  } else if (peer.build_own) {
    const auto scratch = std::make_shared<const ScratchFolder>();
    prefix = scratch->path();
    resolved.keep_alive = scratch;
    build_own(peer, version, own_path, prefix);
  }
  resolved.implementation.lineage = peer.lineage;
  for (const std::string& word : peer.command) {
    resolved.launch.command.push_back(peer.expand(word, prefix, own_path));
    // The rest are the library, which its worker names, and the runtime, which differs between machines.
    if (glob_matches("*{prefix}*", word) || glob_matches("*{adapters}*", word) || glob_matches("*{libexec}*", word))
      add_code_in(resolved.implementation.setup, resolved.launch.command.back());
  }
  for (const auto& [name, value] : peer.environment)
    resolved.launch.environment[name] = peer.expand(value, prefix, own_path);
}

}  // namespace

std::string Spec::without_label() const {
  return name + (version.empty() ? "" : "@" + version) + (path.empty() ? "" : ":" + path);
}

Spec parse_spec(const std::string& text) {
  const auto wrong = [&](std::string_view why) {
    return InputError("\"{}\" {}. The form is [LABEL=]NAME[@VERSION][:PATH]", text, why);
  };
  Spec spec;
  const std::size_t colon = text.find(':');
  if (colon != std::string::npos) spec.path = text.substr(colon + 1);
  if (colon != std::string::npos && spec.path.empty()) throw wrong("has an empty path");
  const std::size_t equals = text.substr(0, colon).rfind('=');
  spec.name = text.substr(0, colon).substr(equals + 1);
  spec.label = equals == std::string::npos ? spec.name : text.substr(0, equals);
  if (const std::size_t at = spec.name.find('@'); at != std::string::npos) {
    spec.version = spec.name.substr(at + 1);
    spec.name.resize(at);
    if (!is_version(spec.version)) throw wrong("has no proper version");
  }
  if (spec.name.empty() || spec.label.empty()) throw wrong("has an empty name");
  if (valid_utf8(spec.label) != spec.label) throw wrong("has a label that is not UTF-8");
  return spec;
}

Resolved resolve(const Spec& spec) {
  Resolved resolved;
  resolved.implementation.label = spec.label;
  resolved.implementation.spec = spec.without_label();
  std::vector<std::string>& command = resolved.launch.command;
  const bool takes_path = spec.name == "exec" || spec.name == "modulewrapper";
  if (takes_path && spec.path.empty()) throw InputError("name the program: --impl {}:PATH", spec.name);
  if (spec.name == "reference") {
    if (spec.without_label() != spec.name) throw InputError("the reference takes no version and no path");
    command = {(libexec_folder() / "pqtrial-reference").string()};
  } else if (spec.name == "exec") {
    command = fs::is_regular_file(spec.path) ? std::vector{existing(spec)} : shell_words(spec.path);
    if (command.empty()) throw InputError("name the program: --impl exec:PATH");
    add_command(resolved.implementation.setup, spec.path, command);
  } else if (spec.name == "modulewrapper") {
    command = {(libexec_folder() / "pqtrial-modulewrapper").string(), existing(spec)};
    add_code_in(resolved.implementation.setup, command[0]);
  } else {
    resolve_peer(spec, resolved);
  }
  return resolved;
}

}  // namespace pqtrial
