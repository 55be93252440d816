// The answer of `acvp check`, and of the bundle that `acvp answer` leaves.
#include <fmt/core.h>

#include "answer/questions.hpp"
#include "base/text.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

using Mark = Grading::Mark;

// "2 wrong answers and 1 missing answer", or empty.
std::string faults_in(const Grading& grading) {
  std::vector<std::string> parts;
  if (grading.count(Mark::wrong) > 0) parts.push_back(counted(grading.count(Mark::wrong), "wrong answer"));
  if (grading.count(Mark::missing) > 0) parts.push_back(counted(grading.count(Mark::missing), "missing answer"));
  return in_words(parts);
}

void add_grades(const Summary& summary, Answer& answer) {
  const Grading& grading = *summary.grading;
  for (const std::string& name : grading.all_wrong) {
    if (summary.plan.command != kAcvpCheck) break;
    answer.add({Answer::Kind::no, name,
                name + ": no computed answer is right, so this may be the response to another prompt with these ids"});
  }
  for (const Grading::Span& span : grading.spans) {
    const std::string place = span.place();
    answer.add({span.mark == Mark::open ? Answer::Kind::cannot_say : Answer::Kind::no, place,
                fmt::format("{}: {}", place, span.cause)});
  }
  // These commands leave out only what they cannot grade.
  for (const std::string& omission : summary.plan.omissions) {
    const std::string text = omission.ends_with('.') ? omission.substr(0, omission.size() - 1) : omission;
    answer.add({Answer::Kind::cannot_say, text, text});
  }
  if (grading.counts.empty() && answer.reasons.empty())
    answer.add({Answer::Kind::cannot_say, "cases", "no case was graded"});
}

void add_graded_library(const Summary& summary, Impl impl, Answer& answer) {
  using State = LibraryVerdict::State;
  // In the order of Answer::Kind.
  constexpr std::array kStates{State::passed, State::unclear, State::failed};
  LibraryVerdict verdict{impl, kStates[static_cast<std::size_t>(answer.kind)], {}, {}, faults_in(*summary.grading)};
  if (summary.tally.counts().applied() == 0 && verdict.state != State::failed) verdict.state = State::not_tested;
  for (const Finding& finding : summary.findings)
    if (finding.culprit == impl) verdict.findings.push_back(&finding);
  answer.libraries.push_back(std::move(verdict));
}

}  // namespace

void answer_acvp(const Summary& summary, Answer& answer) {
  const Grading& grading = *summary.grading;

  for (const Finding& finding : summary.findings) answer.count(finding);
  add_grades(summary, answer);
  Sets sets;
  for (const Impl impl : subjects(summary.plan)) {
    add_graded_library(summary, impl, answer);
    sets.merge(sets_tested(summary.tally, impl));
  }
  const std::uint64_t right = grading.count(Mark::right);
  if (answer.kind == Answer::Kind::yes) {
    const std::string used = grading.randomised == 0
                                 ? ""
                                 : fmt::format(" ({} checked by verifying, as the prompt fixes no randomness)",
                                               with_commas(grading.randomised));
    answer.set_sentence(fmt::format(", for {}: the right answer to each of the prompt's cases, {} in all{}.",
                                    set_names(sets, whole_plan(Profile::full).sets), with_commas(right), used));
  } else if (answer.kind == Answer::Kind::no) {
    answer.set_sentence(
        fmt::format(": {} in {}.", faults_in(grading), counted(summary.tally.counts().total(), "case")));
  } else {
    answer.set_sentence(fmt::format(": {} ({}).", answer.first_reasons(answer.kind), counted(right, "right answer")),
                        right > 0);
  }
}

}  // namespace pqtrial
