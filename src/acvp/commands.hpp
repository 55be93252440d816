// `acvp answer`, `acvp check` and `acvp register`. Each prints its result, and returns its exit status.
#pragma once

#include "run/trial.hpp"

namespace pqtrial::acvp {

struct AnswerOptions : ImplOptions {
  std::string prompt, out, bundle;
  bool partial = false;
};
Exit answer_prompt(const AnswerOptions& options);

struct CheckOptions : TrialOptions {
  std::string prompt, response;
};
Exit check_response(CheckOptions options);

Exit print_registration(const ImplOptions& options, const std::vector<std::string>& set_patterns);

}  // namespace pqtrial::acvp
