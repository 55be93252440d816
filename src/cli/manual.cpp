// The man page and Bash's completion.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

namespace pqtrial::cli {
namespace {

// Each command by its whole name, such as "pqtrial peers install", a parent before its children.
void flatten(const Command& command, const std::string& name, std::vector<Command>& into) {
  into.push_back(command);
  into.back().name = name;
  if (command.reads_config()) {
    into.back().options.push_back(
        {"--config", "FILE", "Read options from this file", static_cast<std::string*>(nullptr)});
  }
  for (const Command& inner : command.commands) flatten(inner, name + ' ' + inner.name, into);
}

bool is_positional(const Option& option) { return !option.name.starts_with("-"); }

std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char c : text)
    out += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : c == '`' ? "\\(ga" : std::string(1, c);
  return out;
}

std::string man_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH PQTRIAL 1 \"\" \"pqtrial {}\"\n.nh\n.ad l\n.SH NAME\npqtrial \\- test post-quantum libraries\n.SH SYNOPSIS\n"
      ".B pqtrial\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      program_version(), roff(commands[0].help));
  for (const Command& command : commands) {
    if (!command.run) continue;
    std::string usage = command.name;
    for (const Option& option : command.options) usage += is_positional(option) ? ' ' + option.name : "";
    page += fmt::format(".SS {}\n{}.\n", roff(usage), roff(command.help));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}.{}\n", roff(option.name),
                          roff(is_positional(option) ? "" : option.placeholder), roff(option.help),
                          option.choices.empty() ? "" : ": " + roff(joined(option.choices)),
                          (option.traits & kRequired) != 0 && !is_positional(option) ? " Required." : "");
    }
  }
  return page + R"(.SH EXIT STATUS
.IP 0
All is as specified.
.IP 1
There is a FAIL, or a bundle does not verify.
.IP 2
The call is wrong, or an input cannot be read.
.IP 3
The trial could not be held.
.SH ENVIRONMENT
.TP
.B PQTRIAL_CACHE
The folder for peers and vectors. The default is pqtrial in $XDG_CACHE_HOME, or in \(ti/.cache.
.SH SEE ALSO
The manual, in share/doc/pqtrial under the installation's prefix.
)";
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string values;
  std::string words;
  for (const Command& command : commands) {
    if (&command != commands.data()) names.push_back(shell_quoted(command.name));
    std::vector<std::string> plain = mapped(command.commands, &Command::name);
    std::vector<std::string> flags{"--help"};
    for (const Option& option : command.options) {
      if (is_positional(option)) {
        plain.insert(plain.end(), option.choices.begin(), option.choices.end());
        continue;
      }
      flags.push_back(option.name);
      if (option.choices.empty()) continue;
      values += fmt::format("    {}) words={} ;;\n", shell_quoted(command.name + ' ' + option.name),
                            shell_quoted(joined(option.choices, " ")));
    }
    words += fmt::format("    {}) words={} flags={} ;;\n", shell_quoted(command.name), shell_quoted(joined(plain, " ")),
                         shell_quoted(joined(flags, " ")));
  }
  return fmt::format(R"(# shellcheck shell=bash
_pqtrial() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} path=pqtrial word words flags
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$path $word" in {}) path+=" $word" ;; esac
  done
  case $path in
{}  esac
  case "$path ${{COMP_WORDS[COMP_CWORD-1]}}" in
{}  esac
  [[ $current != -* ]] || words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _pqtrial pqtrial
)",
                     joined(names, "|"), words, values);
}

}  // namespace

Exit print_manual(const std::string& form) {
  std::vector<Command> commands;
  flatten(root_command(), "pqtrial", commands);
  write_stdout(form == "man" ? man_page(commands) : bash_completion(commands));
  return Exit::ok;
}

}  // namespace pqtrial::cli
