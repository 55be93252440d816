#include "peers/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

// As `step` and `fail` in peers/fetch.sh write them.
constexpr std::string_view kStepMark = "==> ";
constexpr std::string_view kFailMark = "failed: ";
constexpr std::string_view kWholeMark = ".whole";

// In the words of compilers, CMake, cargo, pip, npm, Maven, micromamba, apt and the go command.
bool reports_error(std::string_view line) {
  const auto starts = [&](std::string_view words) { return line.starts_with(words); };
  const auto holds = [&](std::string_view words) { return line.find(words) != std::string_view::npos; };
  constexpr std::string_view kStarts[] = {"error",     "ERROR",    "[ERROR]", "CMake Error",
                                          "npm error", "npm ERR!", "E: ",     "critical"};
  constexpr std::string_view kParts[] = {
      ": error",       ": fatal error",      "Error: ", ".go:", "\"Error\"", "command not found", "undefined reference",
      "No space left", "Segmentation fault", " Killed "};
  return std::ranges::any_of(kStarts, starts) || std::ranges::any_of(kParts, holds);
}

// In one line: the script's `fail` sentence, and the first error that a tool printed in its last step.
std::string cause_of_failure(std::string_view output) {
  constexpr std::size_t kErrorLines = 3;  // tools often give the reason after the line that says "error"
  constexpr std::size_t kLineLength = 300;
  std::string_view sentence;
  std::string_view last_line;
  std::vector<std::string_view> error;
  while (!output.empty()) {
    const std::string_view line = trimmed(take_line(output));
    if (line.starts_with(kStepMark)) {
      error.clear();
      last_line = {};
    } else if (line.starts_with(kFailMark)) {
      if (sentence.empty()) sentence = line.substr(kFailMark.size());
    } else if (!line.empty()) {
      last_line = line;
      if (error.empty() ? reports_error(line) : error.size() < kErrorLines) error.push_back(line);
    }
  }
  for (std::string_view& line : error) line = line.substr(0, kLineLength);
  if (sentence.empty()) return error.empty() ? std::string(last_line) : joined(error, " ");
  return error.empty() ? std::string(sentence) : fmt::format("{} Cause: {}", sentence, joined(error, " "));
}

enum class Steps { all, toolchains_only };

// Passes the script's steps on as they come. A terminal also gets a sign of life during a long step.
Finished run_with_progress(const Launch& launch, Steps steps) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds kQuietLimit(20);
  std::size_t seen = 0;
  const auto start = Clock::now();
  auto last_told = start;
  return run_to_end(launch, [&](std::string_view output) {
    for (std::size_t end = 0; (end = output.find('\n', seen)) != std::string::npos; seen = end + 1) {
      const std::string_view line = output.substr(seen, end - seen);
      if (!line.starts_with(kStepMark)) continue;
      const std::string_view text = line.substr(kStepMark.size());
      if (steps == Steps::toolchains_only && !text.starts_with(kToolchainStep)) continue;
      log_step(text);
      last_told = Clock::now();
    }
    if (errors_go_to_terminal() && Clock::now() - last_told > kQuietLimit) {
      last_told = Clock::now();
      log_to_stderr("    still working, after {} s", (last_told - start) / std::chrono::seconds(1));
    }
  });
}

void run_script(const Recipe& recipe, const Path& prefix, const std::string& own_path) {
  Recipe::Variables variables{{"PREFIX", prefix.string()},
                              {"VERSION", recipe.version},
                              {"OWN", own_path},
                              {"ADAPTERS", std::filesystem::canonical(share_folder() / "adapters").string()},
                              {"PEERS", std::filesystem::canonical(share_folder() / "peers").string()},
                              {"PQTRIAL", program_path().string()},
                              {"PQTRIAL_CACHE", cache_folder().string()}};
  for (const auto& [key, value] : recipe.pins) {
    std::string name = key;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    variables.emplace(name, value);
  }
  const ScratchFolder scratch;
  // One stream, so that the output keeps its order.
  const Launch launch{
      {"bash", "-c", "exec bash -euo pipefail \"$0\" 2>&1", recipe.script.string()}, variables, scratch.path()};
  const Finished script = run_with_progress(launch, own_path.empty() ? Steps::all : Steps::toolchains_only);
  if (script.ending.succeeded()) return;

  // The install of a toolchain that the script asked for has given its own cause, and kept its own output.
  constexpr std::string_view kNested = "\nerror: cannot fetch ";
  if (const std::size_t at = script.output.rfind(kNested); at != std::string::npos) {
    throw TrialError("cannot {}: it cannot fetch {}", recipe.goal,
                     trimmed(std::string_view(script.output).substr(at + kNested.size())));
  }
  const Path log = recipe.home / ".failed.log";
  make_folder(recipe.home);
  write_file(log, script.output);
  const std::string cause = script.ending.signal == 0 ? cause_of_failure(script.output) : "";
  throw TrialError("cannot {}: {} (all output: {})", recipe.goal,
                   cause.empty() ? "its script " + script.ending.describe() : cause, log.string());
}

}  // namespace

Path Recipe::prefix() const {
  Sha256 hash;
  hash.update(sha256_of_file(script));
  for (const Path& file : files) hash.update(sha256_of_file(file));
  for (const auto& [key, value] : pins) hash.update(as_bytes(key + value));
  // A build records where it is, so the name must not lead through a link that may go.
  return std::filesystem::weakly_canonical(home) / ".builds" /
         fmt::format("{}-{}", version, to_hex(hash.digest()).substr(0, 12));
}

bool Recipe::is_built() const { return std::filesystem::exists(prefix() / kWholeMark); }

Path Recipe::build() const {
  Path folder = prefix();
  if (std::filesystem::exists(folder / kWholeMark)) return folder;
  std::filesystem::remove_all(folder);
  make_folder(folder);
  try {
    run_script(*this, folder, "");
  } catch (const TrialError&) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    throw;
  }
  write_file(folder / kWholeMark, "");
  return folder;
}

void Recipe::build_own(const std::string& own_path, const Path& prefix) const { run_script(*this, prefix, own_path); }

void log_step(std::string_view text) { log_to_stderr("{}{}", kStepMark, text); }

}  // namespace pqtrial
