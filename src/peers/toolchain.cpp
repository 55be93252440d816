// Compilers, runtimes and installers: the machine's own if it is good, or else a pinned one in the cache.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/process.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "peers/peer.hpp"
#include "peers/recipe.hpp"

namespace pqtrial {
namespace {

struct Toolchain {
  std::string name, size;
  std::string version_argument;  // makes the wanted program print its version
  Recipe recipe;
};

Toolchain toolchain_with(const std::string& program) {
  const Path folder = share_folder() / "peers/toolchains";
  std::vector<std::string> programs;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".toml") continue;
    JsonDocument document;
    const Json json = document.parse_toml(MappedFile(file.path()).text());
    for (const Json& entry : json["programs"].members()) {
      programs.emplace_back(entry.key());
      if (entry.key() != program) continue;
      const std::string name = file.path().stem().string();
      const std::string version(json["version"].text());
      return {name,
              json.text_or("size"),
              std::string(entry.text()),
              {.goal = fmt::format("fetch {} {}", name, version),
               .home = cache_folder() / "toolchains" / name,
               .version = version,
               .script = folder / json.text_or("script", "conda.sh"),
               .pins = {{"specs", json.text_or("specs")}, {"packages", json.text_or("packages")}}}};
    }
  }
  std::ranges::sort(programs);
  throw InputError("no toolchain has a program called \"{}\". Name one of {}", program, joined(programs));
}

// The first number that the program prints. Empty if it fails, as rustup's programs do until it has a toolchain.
std::string version_printed_by(const Path& program, const std::string& argument) {
  // In the root folder no project's files choose another version.
  const Finished asked = run_to_end({{program.string(), argument}, {{"JAVA_TOOL_OPTIONS", ""}}, "/"});
  const std::string text = asked.output + asked.errors;
  const std::size_t start = text.find_first_of("0123456789");
  if (!asked.ending.succeeded() || start == std::string::npos) return "";
  return text.substr(start, text.find_first_not_of("0123456789.", start) - start);
}

}  // namespace

Path find_tool(const std::string& wanted) {
  const std::size_t at = wanted.find('@');
  const std::string program = wanted.substr(0, at);
  const std::string oldest = at == std::string::npos ? "" : wanted.substr(at + 1);
  const Toolchain toolchain = toolchain_with(program);
  const Recipe& recipe = toolchain.recipe;

  std::string reason = fmt::format("there is no {} on the PATH", program);
  if (const auto present = find_program(program)) {
    Path path = std::filesystem::absolute(*present);
    if (oldest.empty()) return path;
    const std::string version = version_printed_by(path, toolchain.version_argument);
    if (!version.empty() && !is_older(version, oldest)) return path;
    reason = version.empty() ? fmt::format("{} does not run", path.string())
                             : fmt::format("{} is {}, older than {}", path.string(), version, oldest);
  }
  if (!oldest.empty() && is_older(recipe.version, oldest)) {
    throw InputError("{}, and the pinned {} is only {}. Install {} or later", reason, toolchain.name, recipe.version,
                     oldest);
  }
  if (recipe.is_built()) return recipe.prefix() / "env/bin" / program;
  log_step(fmt::format("{} {} {} ({}) into {}, because {}", kToolchainStep, toolchain.name, recipe.version,
                       toolchain.size, recipe.home.string(), reason));
  make_folder(recipe.home);
  FolderLock lock(recipe.home);
  lock.lock();
  return recipe.build() / "env/bin" / program;
}

}  // namespace pqtrial
