// Parses the command line, runs one command, and turns errors into exit statuses.
#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "base/console.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "report/text/style.hpp"

namespace pqtrial::cli {
namespace {

constexpr const char* kDefaultConfig = "pqtrial.toml";

void declare(CLI::App& app, const Option& option) {
  CLI::Option* declared = std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          return app.add_flag(option.name, *target, option.help);
        } else {
          return app.add_option(option.name, *target, option.help)->type_name(option.placeholder);
        }
      },
      option.target);
  if (option.name.starts_with("-")) declared->allow_extra_args(false);
  if ((option.traits & kRequired) != 0) declared->required();
  if ((option.traits & kCommaSeparated) != 0) declared->delimiter(',');
  if (std::holds_alternative<std::uint64_t*>(option.target)) {
    declared->check([](const std::string& text) { return parse_count(text) ? "" : text + " is not a whole number"; });
  }
  if (!option.choices.empty()) {
    declared->description(option.help + ": " + joined(option.choices));
    declared->check([&option](const std::string& text) {
      const bool known = std::ranges::find(option.choices, text) != option.choices.end();
      return known ? "" : '"' + text + "\" is not one of " + joined(option.choices);
    });
  }
}

void declare(CLI::App& app, const Command& command, std::string& config) {
  for (const Option& option : command.options) declare(app, option);
  if (command.reads_config()) {
    app.add_option("--config", config, "Read options from this file. Without --impl, ./pqtrial.toml is read")
        ->type_name("FILE");
  }
  for (const Command& inner : command.commands) declare(*app.add_subcommand(inner.name, inner.help), inner, config);
  if (!command.commands.empty()) app.require_subcommand(0, 1);
}

// The words with `help COMMAND` as `COMMAND --help`. Refuses a word that should be a command, and is none.
std::vector<std::string> checked_words(std::span<char*> given, const Command& root) {
  std::vector<std::string> words(given.begin(), given.end());
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Command* command = &root;
  for (const std::string& word : words) {
    if (command->commands.empty() || word.starts_with('-')) break;
    const auto found = std::ranges::find(command->commands, word, &Command::name);
    if (found == command->commands.end()) {
      const auto names = mapped(command->commands, &Command::name);
      throw InputError("{} has no command `{}`.{} It has {}", command->name, word, suggestion_for(word, names),
                       joined(names));
    }
    command = &*found;
  }
  return words;
}

// The command that the words name, as far as they were parsed.
struct Chosen {
  const CLI::App* app;
  const Command* command;
  std::string name;  // "peers install"

  Chosen(const CLI::App& parsed, const Command& root) : app(&parsed), command(&root) {
    while (!app->get_subcommands().empty()) {
      app = app->get_subcommands().front();
      command = &*std::ranges::find(command->commands, app->get_name(), &Command::name);
      name += (name.empty() ? "" : " ") + command->name;
    }
  }

  [[nodiscard]] std::string help() const {
    constexpr std::size_t kIndent = 30;  // of CLI11's descriptions
    const std::string parent = name.empty() ? "" : "pqtrial" + (' ' + name).substr(0, name.rfind(' ') + 1);
    const std::string usage = app->help(parent);
    std::string text = examples_of(name);
    for (std::string_view rest = usage; !rest.empty();) {
      const std::string_view line = take_line(rest);
      const bool is_long = line.starts_with(' ') && line.size() > kColumns;
      text += is_long ? wrapped(line.substr(kIndent), kIndent).replace(0, kIndent, line.substr(0, kIndent))
                      : std::string(line) + '\n';
    }
    return text;
  }

  [[nodiscard]] std::string suggestion() const {
    const auto options =
        filtered(mapped(command->options, &Option::name), [](auto& one) { return one.starts_with('-'); });
    for (const std::string& word : app->remaining()) {
      if (word.starts_with('-')) return suggestion_for(word.substr(0, word.find('=')), options);
    }
    return {};
  }
};

// The others write files, or answer by their exit status.
bool only_prints(const Command& command) {
  const std::set<std::string> names{"register", "report", "explain", "estimate", "list", "toolchain", "manual"};
  return names.contains(command.name);
}

// An error would repeat the word.
void require_no_secret(std::span<char* const> words) {
  for (const std::string_view word : words) {
    if (trimmed(word).starts_with("-----BEGIN") || word.find("key=-----BEGIN") != std::string_view::npos)
      throw InputError("an argument is PEM text. Give the name of a file that holds it, or a pipe");
    if (word == "--password" || word.starts_with("--password="))
      throw InputError("a password is never an argument. Set PQTRIAL_PASSWORD, or give --password-file");
  }
}

Exit dispatch(int argc, char** argv, bool has_output) {
  require_no_secret(std::span(argv, argc));
  const Command root = root_command();
  CLI::App app(root.help, root.name);
  std::string config;
  app.set_version_flag("--version", "pqtrial " + std::string(program_version()));
  declare(app, root, config);
  std::vector<std::string> words = checked_words(std::span(argv, argc).subspan(std::min(argc, 1)), root);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    write_stdout(Chosen(app, root).help());
    return Exit::ok;
  } catch (const CLI::Success& request) {
    return static_cast<Exit>(app.exit(request));
  } catch (const CLI::ParseError& error) {
    throw InputError("{}.{} See --help", error.what(), Chosen(app, root).suggestion());
  }

  const Chosen chosen(app, root);
  const Command* command = chosen.command;
  if (!command->run) {
    std::cerr << chosen.help();
    return Exit::wrong_call;
  }
  if (!has_output && only_prints(*command)) throw TrialError("standard output is closed, so the result would be lost");
  if (command->reads_config()) {
    std::set<std::string> given;
    for (const Option& option : command->options)
      if (chosen.app->count(option.name) > 0) given.insert(option.name);
    if (config.empty() && !given.contains("--impl") && std::filesystem::exists(kDefaultConfig)) config = kDefaultConfig;
    if (!config.empty()) apply_config(config, root, *command, given);
  }
  return command->run();
}

Exit report(const std::exception& error, Exit status) {
  log_to_stderr(std::string("error: ") + error.what());
  return status;
}

}  // namespace
}  // namespace pqtrial::cli

int main(int argc, char** argv) {
  using namespace pqtrial;
  try {
    const bool has_output = ::fcntl(STDOUT_FILENO, F_GETFD) >= 0;
    prepare_process();
    return static_cast<int>(cli::dispatch(argc, argv, has_output));
  } catch (const InputError& error) {
    return static_cast<int>(cli::report(error, Exit::wrong_call));
  } catch (const std::exception& error) {
    return static_cast<int>(cli::report(error, Exit::cannot_say));
  }
}
