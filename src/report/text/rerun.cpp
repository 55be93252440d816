#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/wire.hpp"
#include "findings/grading.hpp"
#include "findings/retrials.hpp"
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

std::string impl_option(const Implementation& impl) {
  const bool has_own_label = impl.label != impl.spec.substr(0, impl.spec.find(':'));
  return option("impl", (has_own_label ? impl.label + '=' : "") + impl.spec);
}

// The evidence holds no values, so they come from the user's shell, which stops if one is not set.
std::string env_options(const Implementation& impl) {
  std::string words;
  for (const std::string& name : impl.environment) {
    words += option("env", fmt::format("{}={}=", impl.label, name));
    if (is_variable_name(name)) words += fmt::format("\"${{{}?}}\"", name);
  }
  return words;
}

std::string options_for(const Implementation& impl) {
  const std::string prefix = impl.label + '=';
  std::string words = impl_option(impl);
  if (!impl.launcher.empty()) words += option("launcher", prefix + impl.launcher);
  if (impl.slowness != 1) words += option("slowness", prefix + std::to_string(impl.slowness));
  return words + env_options(impl);
}

std::string command_for(const Plan& plan, const std::set<Impl>& impls, const std::vector<CaseName>& cases,
                        const std::string& main_id) {
  if (is_of_acvp(plan)) return {};
  std::set<std::string> suites;
  std::set<std::string_view> sets;
  for (const CaseName& c : cases) {
    if (std::ranges::count(suite_names(), c.suite) == 0) return {};
    suites.insert(c.suite);
    sets.insert(c.set->name);
  }
  std::string command = "pqtrial run";
  for (const Implementation& impl : plan.implementations)
    if (impls.contains(&impl)) command += options_for(impl);
  command += option("suite", joined(suites, ",")) + option("set", joined(sets, ",")) +
             option("profile", name_of(plan.profile)) + option("seed", plan.seed);
  if (plan.cases > 0) command += option("cases", std::to_string(plan.cases));
  const bool reads_vectors =
      std::ranges::any_of(suites, [](const auto& one) { return suite_named(one).reads_vectors; });
  for (const std::string& path : plan.vector_paths) command += reads_vectors ? option("vectors", path) : "";
  command += (plan.strict ? " --strict" : "") + option("only", main_id);
  for (const CaseName& c : cases) command += c.id == main_id ? "" : option("with", c.id);
  return command;
}

}  // namespace

std::string rerun_command(const Plan& plan, const Case& c) {
  const std::set<Impl> needed = needed_for(plan, c);
  const auto is_recorded = [](Impl impl) { return impl->role == Implementation::Role::recorded; };
  if (c.rule.id == kStaysAlive.id || std::ranges::any_of(needed, is_recorded)) return {};
  return command_for(plan, needed, {{c.id, std::string(c.suite), c.set}}, c.id);
}

std::string rerun_command(const Plan& plan, const Finding& finding) {
  const Retrial* retrial = finding.retrial.get();
  if (retrial == nullptr || retrial->recurs == Retrial::Recurs::alone ||
      retrial->recurs == Retrial::Recurs::now_and_then)
    return rerun_command(plan, finding.smallest->trial);
  if (retrial->sequence.empty()) return {};
  const std::vector<Impl> all = subjects(plan);
  const bool has_own_case = std::ranges::count(retrial->sequence, retrial->case_id, &CaseName::id) > 0;
  return command_for(plan, {all.begin(), all.end()}, retrial->sequence,
                     has_own_case ? retrial->case_id : retrial->sequence.back().id);
}

std::string requests_behind(const Record& record) {
  const auto& [c, judgement] = record;
  const bool died = judgement.verdict == Verdict::crash || judgement.verdict == Verdict::timeout;
  if (!died || judgement.step < 0 || c.rule.id == kStaysAlive.id) return {};
  const Step& last = *c.steps[judgement.step];
  std::string frames;
  std::uint64_t id = 0;
  for (const auto& step : std::span(c.steps).first(judgement.step + 1)) {
    if (step.get() != &last && !step->shares_session_with(last)) continue;
    const auto is_at_hand = [&](const Input& input) {
      return !c.is_secret(input.value) && c.has(input.value) && c.size_of(input.value) <= wire::kMaxBody;
    };
    if (!std::ranges::all_of(step->call.inputs, is_at_hand) || frames.size() > wire::kMaxBody) return {};
    wire::append_request(frames, c, step->call, ++id);
  }
  if (last.call.session > 0) wire::append_end(frames, last.call, ++id);
  return frames;
}

std::vector<std::string> debug_commands(const Record& record, const std::string& folder) {
  const Impl impl = deciding_impl(record);
  // gdb would debug the launcher.
  if (!impl->launcher.empty() || requests_behind(record).empty()) return {};
  return {fmt::format("pqtrial explain --out case -- {} {}", shell_quoted(folder), shell_quoted(record.trial.id)),
          fmt::format("pqtrial debug{}{} case/{}", impl_option(*impl), env_options(*impl), kRequestFile)};
}

}  // namespace pqtrial
