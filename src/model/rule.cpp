#include "model/rule.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/step_values.hpp"

namespace pqtrial {
namespace {

std::vector<std::pair<FamilyFilter, Rule>>& declared_rules() {
  static std::vector<std::pair<FamilyFilter, Rule>> rules;
  return rules;
}

}  // namespace

Rule Rule::reworded(std::string_view subject, Citation source) const {
  Rule rule = *this;
  rule.about = subject;
  if (source != nullptr) rule.cites = source;
  return rule;
}

Rule Rule::in(const Family& family) const {
  Rule rule = *this;
  if (cites != nullptr) rule.clause = family.clauses.*cites;
  if (about.find("{}") == std::string_view::npos) return rule;
  // Every case comes through here, and `interned` takes a lock.
  thread_local std::map<std::pair<const char*, const Family*>, std::string_view> wordings;
  std::string_view& wording = wordings[{about.data(), &family}];
  if (wording.empty()) wording = interned(fmt::format(fmt::runtime(about), family.name));
  rule.about = wording;
  return rule;
}

Rule declare(FamilyFilter families, std::string_view id, std::variant<std::string_view, Citation> clause,
             std::string_view about, Rule behaviour) {
  Rule& rule = declared_rules().emplace_back(families, behaviour).second;
  std::tie(rule.id, rule.about) = std::tie(id, about);
  if (const auto* text = std::get_if<std::string_view>(&clause)) rule.clause = *text;
  if (const auto* citation = std::get_if<Citation>(&clause)) rule.cites = *citation;
  return rule;
}

Rule stored_rule(const Family& family, std::string_view id, std::string_view clause, std::string_view about) {
  const auto found = std::ranges::find_if(
      declared_rules(), [&](const auto& entry) { return entry.second.id == id && entry.first(family); });
  Rule rule = found == declared_rules().end() ? Rule{id} : found->second;
  std::tie(rule.clause, rule.about, rule.cites) = std::tuple(clause, about, nullptr);
  return rule;
}

std::vector<Rule> detected(Rule::Kind kind, const StepValues& step) {
  std::vector<Rule> rules;
  const Family& family = *step.set.family;
  for (const auto& [applies, rule] : declared_rules()) {
    if (rule.kind == kind && rule.detect != nullptr && applies(family) && rule.detect(step))
      rules.push_back(rule.in(family));
  }
  return rules;
}

}  // namespace pqtrial
