#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/reports.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

bool is_variable_name(std::string_view name) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 && std::ranges::all_of(name, fits);
}

// The partner comes by itself. A mutation sweep's places follow from the run's fastest implementation.
std::set<Impl> needed_for(const Plan& plan, const Case& c) {
  std::set<Impl> needed(c.impls.begin(), c.impls.end());
  Impl fastest = c.impls.front();
  for (const Impl impl : subjects(plan)) {
    if (suite_named(c.suite).sweeps_changes && impl->offers(*c.set) && impl->slowness < fastest->slowness)
      fastest = impl;
  }
  needed.insert(fastest);
  std::erase_if(needed, [](Impl impl) { return impl->role == Implementation::Role::partner; });
  return needed;
}

std::string option(std::string_view name, std::string_view value) {
  // Joined by `=`, a value cannot be taken for another option.
  return fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_quoted(value));
}

std::string options_for(const Implementation& impl) {
  const bool has_own_label = impl.label != impl.spec.substr(0, impl.spec.find(':'));
  const std::string prefix = impl.label + '=';
  std::string words = option("impl", (has_own_label ? prefix : "") + impl.spec);
  if (!impl.launcher.empty()) words += option("launcher", prefix + impl.launcher);
  if (impl.slowness != 1) words += option("slowness", prefix + std::to_string(impl.slowness));
  // The evidence holds no values, so they come from the user's shell, which stops if one is not set.
  for (const std::string& name : impl.environment) {
    words += option("env", fmt::format("{}{}=", prefix, name));
    if (is_variable_name(name)) words += fmt::format("\"${{{}?}}\"", name);
  }
  return words;
}

}  // namespace

std::string rerun_command(const Plan& plan, const Case& c) {
  const std::set<Impl> needed = needed_for(plan, c);
  const auto is_recorded = [](Impl impl) { return impl->role == Implementation::Role::recorded; };
  if (std::ranges::count(suite_names(), c.suite) == 0 || std::ranges::any_of(needed, is_recorded)) return {};
  std::string command = "pqtrial run";
  for (const Implementation& impl : plan.implementations)
    if (needed.contains(&impl)) command += options_for(impl);
  command += option("suite", c.suite) + option("set", c.set->name) + option("profile", name_of(plan.profile)) +
             option("seed", plan.seed);
  if (plan.cases > 0) command += option("cases", std::to_string(plan.cases));
  for (const std::string& path : plan.vector_paths)
    command += suite_named(c.suite).reads_vectors ? option("vectors", path) : "";
  return command + (plan.strict ? " --strict" : "") + option("only", c.id);
}

}  // namespace pqtrial
