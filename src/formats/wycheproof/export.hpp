// Writes cases as Wycheproof test vectors, by its schemas for their family.
#pragma once

#include <map>

#include "model/case.hpp"

namespace pqtrial::wycheproof {

struct Export {
  std::map<std::string, std::string> files;  // by name
  std::size_t tests = 0;
  std::size_t left_out = 0;  // cases that no schema can hold
};

// `cases` are of one set. Of each, the last step becomes a test, and its rule a flag. `origin` goes into the headers.
[[nodiscard]] Export export_cases(const ParameterSet& set, const std::vector<Case>& cases, std::string_view origin);

}  // namespace pqtrial::wycheproof
