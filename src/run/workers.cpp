// From the options that name implementations to their running workers.
#include <fmt/core.h>

#include <algorithm>

#include "base/system.hpp"
#include "base/text.hpp"
#include "peers/spec.hpp"
#include "run/trial.hpp"

namespace pqtrial {
namespace {

using Settings = std::multimap<std::string, std::string>;

// LABEL=VALUE settings by label. Where `label_optional`, a text that starts with no label is for every implementation.
Settings by_label(const char* option, const std::vector<std::string>& texts, const std::vector<Spec>& specs,
                  bool label_optional) {
  Settings settings;
  for (const std::string& text : texts) {
    const auto spec = std::ranges::find_if(specs, [&](const Spec& s) { return text.starts_with(s.label + '='); });
    if (spec != specs.end()) {
      settings.emplace(spec->label, text.substr(spec->label.size() + 1));
    } else if (label_optional && text.find('=') >= text.find(' ')) {
      for (const Spec& each : specs) settings.emplace(each.label, text);
    } else {
      throw InputError("{} must start with an implementation's label and `=`, such as {}=", option, specs[0].label);
    }
  }
  return settings;
}

template <class Use>
void for_label(const Settings& settings, const std::string& label, Use use) {
  const auto [first, end] = settings.equal_range(label);
  std::for_each(first, end, [&](const auto& setting) { use(setting.second); });
}

std::vector<Spec> parse_specs(const std::vector<std::string>& texts) {
  if (texts.empty()) throw InputError("name a library with --impl, for example --impl liboqs or --impl reference");
  std::vector<Spec> specs;
  for (const std::string& text : texts) {
    Spec spec = parse_spec(text);
    if (std::ranges::find(specs, spec.label, &Spec::label) != specs.end()) {
      throw InputError("two implementations have the label {}. Give one its own: --impl other={}", spec.label,
                       spec.without_label());
    }
    specs.push_back(std::move(spec));
  }
  return specs;
}

void put_under_launcher(Resolved& resolved, const std::string& launcher) {
  std::vector<std::string>& command = resolved.launch.command;
  // An emulator does not search the PATH.
  if (const auto program = find_program(command[0])) command[0] = program->string();
  const std::vector<std::string> words = shell_words(launcher);
  command.insert(command.begin(), words.begin(), words.end());
  resolved.implementation.launcher = launcher;
  add_command(resolved.implementation.setup, launcher, words);
}

void set_variable(Resolved& resolved, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos) throw InputError("--env takes LABEL=NAME=VALUE");
  resolved.launch.environment[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  resolved.implementation.environment.push_back(assignment.substr(0, equals));
  add_variable_value(resolved.implementation.setup, assignment.substr(equals + 1));
}

}  // namespace

Limits ImplOptions::limits() const {
  if (!(timeout > 0) || memory_mib == 0) throw InputError("--timeout and --memory must be above 0");
  return {timeout, std::min<std::uint64_t>(memory_mib, 1 << 30) << 20};
}

std::vector<Resolved> resolve_all(const ImplOptions& options) {
  const std::vector<Spec> specs = parse_specs(options.specs);
  const Settings launchers = by_label("--launcher", options.launchers, specs, true);
  const Settings environment = by_label("--env", options.environment, specs, false);
  std::vector<Resolved> all;
  for (const Spec& spec : specs) {
    Resolved& resolved = all.emplace_back(resolve(spec));
    for_label(launchers, spec.label, [&](const std::string& launcher) { put_under_launcher(resolved, launcher); });
    for_label(environment, spec.label, [&](const std::string& assignment) { set_variable(resolved, assignment); });
  }
  return all;
}

void start_workers(const ImplOptions& options, Plan& plan, Pool& pool) {
  const std::vector<Spec> specs = parse_specs(options.specs);
  const Settings wraps = by_label("--wraps", options.wraps, specs, false);
  const Settings slowness = by_label("--slowness", options.slowness, specs, false);
  std::vector<Implementation*> started;
  for (Resolved& resolved : resolve_all(options)) {
    started.push_back(&plan.implementations.emplace_back(std::move(resolved.implementation)));
    pool.start(*started.back(), std::move(resolved.launch), std::move(resolved.keep_alive));
  }
  for (Implementation* impl : started) {
    pool.identify(*impl);
    for_label(wraps, impl->label, [&](const std::string& library) { impl->wraps = library; });
    for_label(slowness, impl->label, [&](const std::string& factor) {
      impl->slowness = parse_count(factor).value_or(0);
      if (impl->slowness < 1 || impl->slowness > kMaxSlowness)
        throw InputError("--slowness takes a whole number from 1 to 100000");
    });
  }
}

Impl start_partner(Plan& plan, Pool& pool) {
  start_workers({.specs = {plan.free_label("reference") + "=reference"}}, plan, pool);
  plan.implementations.back().role = Implementation::Role::partner;
  return &plan.implementations.back();
}

}  // namespace pqtrial
