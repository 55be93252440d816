#include "findings/expect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "evidence/reading.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxSize = 4 << 20;

// A JSON string is a TOML string too.
std::string toml_string(std::string_view text) {
  std::string out;
  JsonWriter(out).value(text);
  return out;
}

template <class Texts>
std::string toml_array(const Texts& texts) {
  return '[' + joined(mapped(texts, toml_string)) + ']';
}

void read_detail(const Json& detail, Expectation& into) {
  const std::string_view key = detail.key();
  if (key == "reason") {
    into.reason = detail.text();
  } else if (key == "profile") {
    into.profile = read_name<Profile>(detail);
  } else if (key == "rules" || key == "suites") {
    for (const std::string& text : detail.texts()) (key == "rules" ? into.rules : into.suites).emplace(trimmed(text));
  } else if (key == "sets") {
    for (const std::string& name : detail.texts()) into.sets.insert(known(find_set(trimmed(name)), name, key));
  } else {
    throw InputError("\"{}\" is not one of reason, rules, profile, suites, sets", key);
  }
}

Expectation read_expectation(std::string_view id, const Json& entry) {
  Expectation expectation{entry.is_text() ? std::string(entry.text()) : "",
                          {std::string(id.substr(id.rfind('/') + 1))}};
  for (const Json& detail : entry.is_object() ? entry.members() : std::vector<Json>{})
    within([&] { return fmt::format("\"{}\"", id); }, [&] { read_detail(detail, expectation); });
  if (trimmed(expectation.reason).empty()) throw InputError("\"{}\" has no reason", id);
  return expectation;
}

}  // namespace

std::optional<Expectations> read_expectations(const std::string& path) {
  if (path.empty()) return std::nullopt;
  const std::string text = read_file(path, kMaxSize);
  Expectations expected;
  try {
    JsonDocument document;
    for (const Json& entry : document.parse_toml(text).members()) {
      const std::string_view id = trimmed(entry.key());
      expected.emplace(id, read_expectation(id, entry));
    }
  } catch (const InputError& error) {
    throw InputError(
        R"({}: {}. Each line must be "ID" = "the reason", with the quotes, or as `report --format expect` writes it)",
        path, error.what());
  }
  return expected;
}

Expectation expectation_of(const Finding& finding, Profile profile) {
  Expectation expectation{printable(finding.title), {std::string(finding.cause())}, profile, {}, finding.sets};
  for (const BrokenRule& rule : finding.rules) {
    expectation.rules.insert(rule.id);
    if (rule.is_explained) expectation.rules.insert(rule.symptom);
  }
  for (const Symptom* symptom : finding.symptoms) expectation.suites.emplace(symptom->smallest.trial.suite);
  return expectation;
}

Expectations expectations_of(const std::vector<Finding>& findings, Profile profile) {
  Expectations expected;
  for (const Finding& finding : findings) expected.emplace(finding.id, expectation_of(finding, profile));
  return expected;
}

std::string expectation_line(const std::string& id, const Expectation& expectation) {
  return fmt::format(R"({} = {{ reason = {}, rules = {}, profile = "{}", suites = {}, sets = {} }})", toml_string(id),
                     toml_string(expectation.reason), toml_array(expectation.rules),
                     name_of(expectation.profile.value_or(Profile::standard)), toml_array(expectation.suites),
                     toml_array(mapped(expectation.sets, &ParameterSet::name)));
}

std::string expectations_file(const std::vector<Finding>& findings, Profile profile) {
  std::string text =
      "# Known findings, for `pqtrial run --expect`. Give each your own reason, such as a link to its bug.\n";
  for (const Finding& finding : findings) text += expectation_line(finding.id, expectation_of(finding, profile)) + '\n';
  return text;
}

Match match(const Finding& finding, const Expectations& expected) {
  Match result;
  std::set<BrokenRule> unlisted = finding.rules;
  const std::string subject(finding.subject());
  for (auto line = expected.lower_bound(subject); line != expected.end() && line->first.starts_with(subject); ++line) {
    const std::set<std::string>& rules = line->second.rules;
    const auto is_listed = [&](const BrokenRule& rule) {
      return rules.contains(rule.id) || rules.contains(rule.symptom);
    };
    const bool is_own = line->first == finding.id;
    if (!is_own && std::ranges::none_of(finding.rules, is_listed)) continue;
    result.lines.insert(is_own ? result.lines.begin() : result.lines.end(), &*line);
    std::erase_if(unlisted, is_listed);
    // An operation that is known to fail on most input has no corner left that could be news.
    if (is_own && rules.contains(std::string(finding.cause()).append(kMostly))) unlisted.clear();
  }
  for (const BrokenRule& rule : unlisted) result.new_rules.insert(rule.id);
  return result;
}

}  // namespace pqtrial
