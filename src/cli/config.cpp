// pqtrial.toml: the options of a command line, in a file.
#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

namespace pqtrial::cli {
namespace {

constexpr std::uint64_t kMaxSize = 1 << 20;

const Option* option_for(const Command& command, std::string_view key) {
  return command.option(fmt::format("--{}", key));
}

bool is_known(const Command& command, std::string_view key) {
  return option_for(command, key) ||
         std::ranges::any_of(command.commands, [&](const Command& inner) { return is_known(inner, key); });
}

std::string text_of(const Json& value) { return value.is_integer() ? value.minified() : std::string(value.text()); }

// A table stands for KEY=VALUE texts, so `[env.mine] A = "1"` is `--env mine=A=1`.
void collect(const Json& value, const std::string& prefix, bool commas, std::vector<std::string>& into) {
  if (value.is_array()) {
    for (const Json& item : value.items()) collect(item, prefix, commas, into);
  } else if (value.is_object()) {
    for (const Json& member : value.members())
      collect(member, fmt::format("{}{}=", prefix, member.key()), commas, into);
  } else {
    std::string text = prefix + text_of(value);
    for (std::size_t comma = 0; commas && (comma = text.find(',')) != std::string::npos; text.erase(0, comma + 1)) {
      into.push_back(text.substr(0, comma));
    }
    into.push_back(text);
  }
}

void assign(const Option& option, const Json& value) {
  std::vector<std::string> texts;
  if (const auto* flag = std::get_if<bool*>(&option.target)) **flag = value.boolean();
  if (const auto* count = std::get_if<std::uint64_t*>(&option.target)) **count = value.count();
  if (const auto* number = std::get_if<double*>(&option.target)) **number = value.number();
  if (const auto* text = std::get_if<std::string*>(&option.target)) texts = {** text = text_of(value)};
  if (const auto* list = std::get_if<std::vector<std::string>*>(&option.target)) {
    collect(value, "", (option.traits & kCommaSeparated) != 0, texts);
    **list = texts;
  }
  for (const std::string& text : texts) {
    if (!option.choices.empty() && std::ranges::find(option.choices, text) == option.choices.end()) {
      throw InputError("\"{}\" is \"{}\", but must be one of {}", value.key(), text, joined(option.choices));
    }
  }
}

}  // namespace

void apply_config(const std::string& path, const Command& root, const Command& command,
                  const std::set<std::string>& given) {
  const std::string text = read_file(path, kMaxSize);
  try {
    JsonDocument document;
    const Json top = document.parse_toml(text);
    std::vector<Json> settings;
    std::vector<Json> own;
    for (const Json& entry : top.members()) {
      const bool is_section =
          entry.is_object() && std::ranges::find(root.commands, entry.key(), &Command::name) != root.commands.end();
      if (is_section && entry.key() == command.name) own = entry.members();
      if (!is_section && !is_known(root, entry.key())) throw InputError("no command has an option \"{}\"", entry.key());
      if (!is_section && option_for(command, entry.key())) settings.push_back(entry);
    }
    settings.insert(settings.end(), own.begin(), own.end());
    for (const Json& setting : settings) {
      const Option* option = option_for(command, setting.key());
      if (!option) throw InputError("`{}` has no option \"{}\"", command.name, setting.key());
      if (!given.contains(option->name)) assign(*option, setting);
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

}  // namespace pqtrial::cli
