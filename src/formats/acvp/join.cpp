// Joins a prompt to its expected results.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/acvp/acvp.hpp"
#include "formats/vectors/json.hpp"
#include "formats/vectors/plausible.hpp"

namespace pqtrial::acvp {
namespace {

[[noreturn]] void foreign(const Vector& vector, std::string_view why) {
  throw InputError("{}: {}. Give the expected results that belong to this prompt", place_of(vector), why);
}

void take_answer(Vector& question, Vector answer) {
  for (const Field field : outputs_of(question.task)) question[field] = std::exchange(answer[field], nullptr);
  question.validity = answer.validity;
  require_answer(question);
  for (std::size_t i = 0; i < answer.values.size(); ++i) {
    if (answer.values[i] && (!question.values[i] || *answer.values[i] != *question.values[i])) {
      throw InputError("the expected result has \"{}\", which the prompt does not ask for",
                       field_name(question.set->family, static_cast<Field>(i)));
    }
  }
}

}  // namespace

std::string describe(const VectorSet& set) {
  std::string words = set.vs_id ? fmt::format("vsId {}", *set.vs_id) : "no vsId";
  for (const std::string& word : {set.algorithm, set.mode, set.revision})
    if (!word.empty()) words += ", " + word;
  return words;
}

bool are_counterparts(const VectorSet& a, const VectorSet& b) {
  const auto agree = [](const std::string& x, const std::string& y) { return x.empty() || y.empty() || x == y; };
  return a.vs_id == b.vs_id && agree(a.algorithm, b.algorithm) && agree(a.mode, b.mode) &&
         agree(a.revision, b.revision);
}

void join(VectorSet& prompt, const VectorSet& answers) {
  if (!are_counterparts(prompt, answers)) {
    foreign(prompt.vectors.front(),
            fmt::format("the prompt has {}, but the expected results have {}", describe(prompt), describe(answers)));
  }
  std::map<std::pair<std::int64_t, std::int64_t>, const Vector*> unused;
  for (const Vector& answer : answers.vectors) unused[{answer.group, answer.id}] = &answer;
  for (Vector& question : prompt.vectors) {
    const auto answer = unused.extract({question.group, question.id});
    if (!answer) foreign(question, "it has no expected result");
    within([&] { return place_of(question); }, [&] { take_answer(question, *answer.mapped()); });
  }
  if (!unused.empty()) foreign(*unused.begin()->second, "it has an expected result, but is not in the prompt");
  require_standard({&prompt, 1});
  // NIST's releases repeat their ids, so ids that match prove little.
  if (const Vector* first = implausible_answer(prompt))
    foreign(*first, "the ids match, but the reference disagrees with this answer and all others it tried");
  prompt.kind = VectorSet::Kind::complete;
}

}  // namespace pqtrial::acvp
