#include "answer/answer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {

void Answer::count(const Finding& finding, Kind weight) {
  against.insert(finding.id);
  kind = std::max(kind, weight);
}

void Answer::add(Reason reason) {
  kind = std::max(kind, reason.kind);
  reasons.push_back(std::move(reason));
}

void Answer::say(std::string_view rest, bool any_case_applied) {
  result = kind == Kind::yes  ? "Passed"
           : kind == Kind::no ? "Failed"
           : any_case_applied ? "Cannot say"
                              : "Nothing shown";
  sentence = fmt::format("{}{}", result, rest);
}

const std::string* Answer::excuse(const Finding& finding) const {
  return known && known->reasons.contains(finding.id) ? &known->reasons.at(finding.id) : nullptr;
}

std::string Answer::first_reasons(Kind weight) const {
  constexpr std::size_t kMost = 2;
  std::vector<std::string> texts;
  std::size_t count = 0;
  for (const Reason& reason : reasons) {
    if (reason.kind == weight && ++count <= kMost) texts.push_back(reason.text);
  }
  if (count > kMost) texts.push_back(fmt::format("and {} more", with_commas(count - kMost)));
  return joined(texts, "; ");
}

}  // namespace pqtrial
