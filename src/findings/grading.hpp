// What the bundle of `acvp check` or `acvp answer` says of each case of the prompt.
#pragma once

#include "evidence/bundle.hpp"

namespace pqtrial {

inline constexpr std::string_view kAcvpCheck = "acvp check", kAcvpAnswer = "acvp answer";

// The key of a note that their cases have: the expected result is the reference's, and no file's.
inline constexpr const char* kExpectedFrom = "expected-from";

[[nodiscard]] inline bool is_of_acvp(const Plan& plan) {
  return plan.command == kAcvpCheck || plan.command == kAcvpAnswer;
}

struct Grading {
  // `missing`: the response has no answer that can be read. `open`: the case has no steps, and says why.
  enum class Mark { right, wrong, missing, open };

  // Neighbours in one test group that are not right, for one cause.
  struct Span {
    Mark mark;
    std::string vector_set;  // "response.json, vsId 42"
    std::string group, first, last;
    const ParameterSet* set;
    std::string cause;

    // "response.json, vsId 42, test group 1, cases 3 to 5 (ML-KEM-512)"
    [[nodiscard]] std::string place() const;
  };

  std::map<Mark, std::uint64_t> counts;
  std::uint64_t randomised = 0;  // of the right answers: those that were used, and not compared
  std::vector<Span> spans;
  // Vector sets in which every computed answer is wrong, for no known cause.
  std::vector<std::string> all_wrong;

  [[nodiscard]] std::uint64_t count(Mark mark) const { return counts.contains(mark) ? counts.at(mark) : 0; }
};

[[nodiscard]] Grading grading_of(const Bundle& bundle);

}  // namespace pqtrial
