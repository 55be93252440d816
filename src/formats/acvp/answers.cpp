#include "formats/acvp/answers.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <utility>

#include "formats/vectors/json.hpp"

namespace pqtrial::acvp {
namespace {

struct AnswerEntry {
  Json test;
  std::optional<Json> group_key;  // the group's public key
  std::size_t copies = 0;
};

// By tcId, and then tgId.
using AnswerEntries = std::map<std::pair<std::int64_t, std::int64_t>, AnswerEntry>;

void unless_unreadable(const std::string& place, std::vector<std::string>& strays, const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    strays.push_back(fmt::format("{} ({})", place, error.what()));
  }
}

AnswerEntries entries_of(const Json& set, const Questions& questions, std::vector<std::string>& strays) {
  const std::string_view key_name = field_name(questions.set.vectors.front().set->family, Field::pk);
  AnswerEntries entries;
  std::size_t cases = 0;
  const auto add_group = [&](const Json& group) {
    Members members(group);
    const std::int64_t id = members.need("tgId").integer();
    if (questions.faulty_groups.contains(id)) return;
    const std::optional<Json> key = members.take(key_name);
    const std::vector<Json> tests = members.need("tests").items();
    require_few_cases(cases += tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
      unless_unreadable(fmt::format("test group {}, case number {}", id, i + 1), strays, [&] {
        ++entries.try_emplace({tests[i]["tcId"].integer(), id}, AnswerEntry{tests[i], key}).first->second.copies;
      });
    }
  };
  const std::vector<Json> groups = Members(set).need("testGroups").items();
  for (std::size_t i = 0; i < groups.size(); ++i)
    unless_unreadable(fmt::format("test group number {}", i + 1), strays, [&] { add_group(groups[i]); });
  return entries;
}

void require_size(const Vector& vector, Field field) {
  const std::size_t size = vector[field]->size();
  if (is_right_size(*vector.set, field, size)) return;
  throw InputError("\"{}\" has {} bytes, but {} needs {}", field_name(vector.set->family, field), size,
                   vector.set->name, size_of(*vector.set, field).value());
}

// Other fields, such as those that repeat the question, cannot change what was asked.
Vector with_answer(Vector vector, const AnswerEntry& entry) {
  if (entry.copies > 1) throw InputError("the response has {} answers to it", entry.copies);
  Members members(entry.test);
  const Family* family = vector.set->family;
  const auto outputs = outputs_of(vector.task);
  for (const Field field : outputs) vector[field] = members.need_hex(field_name(family, field));
  const auto passed = outputs.empty() ? members.need("testPassed") : members.take("testPassed");
  vector.validity = !passed || passed->boolean() ? Validity::valid : Validity::invalid;
  if (vector.task == Task::sign && !vector[Field::sk] && !vector[Field::seed]) {
    const std::string_view name = field_name(family, Field::pk);
    vector[Field::pk] = entry.group_key && !members.has(name) ? hex_in(*entry.group_key) : members.need_hex(name);
    require_size(vector, Field::pk);
  }
  // Such an answer is not compared with one of the right size.
  if (vector.is_randomised && vector.task == Task::encaps) require_size(vector, Field::ct);
  return vector;
}

GivenAnswer take_entry(const Vector& question, AnswerEntries& entries) {
  const auto entry = entries.extract({question.id, question.group});
  if (!entry) return {question, "the response has no answer"};
  try {
    return {with_answer(question, entry.mapped())};
  } catch (const InputError& error) {
    return {question, error.what()};
  }
}

}  // namespace

GivenAnswers read_answers(const Questions& questions, const Json& set) {
  GivenAnswers given;
  if (questions.set.vectors.empty()) return given;
  AnswerEntries entries = entries_of(set, questions, given.strays);
  for (const Vector& question : questions.set.vectors) given.answers.push_back(take_entry(question, entries));
  for (const auto& [ids, entry] : entries) given.strays.push_back(place_of({.group = ids.second, .id = ids.first}));
  return given;
}

}  // namespace pqtrial::acvp
