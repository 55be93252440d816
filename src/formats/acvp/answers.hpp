// A module's answers to one vector set. What is wrong with one of them costs only that one.
#pragma once

#include "formats/acvp/acvp.hpp"

namespace pqtrial::acvp {

struct GivenAnswer {
  Vector vector;      // the question, with the module's answer and no other
  std::string fault;  // why there is none
};

struct GivenAnswers {
  std::vector<GivenAnswer> answers;  // one for each question
  std::vector<std::string> strays;   // the places of answers to no question, and of entries with no readable id
};

[[nodiscard]] GivenAnswers read_answers(const Questions& questions, const Json& set);

}  // namespace pqtrial::acvp
