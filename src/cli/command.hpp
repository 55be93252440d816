// The command line as data. A command is its options, which fill static variables, and one call.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"

namespace pqtrial::cli {

inline constexpr unsigned kRequired = 1;
inline constexpr unsigned kCommaSeparated = 2;
// On --impl: a file that happens to lie in the working folder must not choose who gets a private key.
inline constexpr unsigned kNoConfig = 4;

struct Option {
  std::string name;         // "--seed", or "BUNDLE" for a positional argument
  std::string placeholder;  // "TEXT"
  std::string help;
  // What the target holds beforehand is the default. A bool is a flag, and a vector may be repeated.
  std::variant<bool*, std::string*, std::uint64_t*, double*, std::vector<std::string>*> target;
  unsigned traits = 0;
  std::vector<std::string> choices;
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  Exit (*run)() = nullptr;  // null for a command that only holds others
  std::vector<Command> commands;

  // Null if there is none.
  [[nodiscard]] const Option* option(std::string_view option_name) const;
  [[nodiscard]] bool reads_config() const { return option("--impl") && (option("--impl")->traits & kNoConfig) == 0; }
};

[[nodiscard]] Command root_command();

// A block of them for a command such as "peers install", or for "" the questions that newcomers have. It may be empty.
[[nodiscard]] std::string examples_of(const std::string& command);
// " Did you mean `run`?", or nothing if no name is near.
[[nodiscard]] std::string suggestion_for(std::string_view typed, const std::vector<std::string>& names);

// The man page and Bash's completion, both drawn from the commands' own descriptions. `form` is "man" or "bash".
Exit print_manual(const std::string& form);

// Reads a pqtrial.toml into the options of `command` that are not among those `given`. A key at the top serves every
// command that has such an option; a table named after a command serves that one.
void apply_config(const std::string& path, const Command& root, const Command& command,
                  const std::set<std::string>& given);

}  // namespace pqtrial::cli
