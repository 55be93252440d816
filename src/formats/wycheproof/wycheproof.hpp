// Project Wycheproof's files. Each names its schema, which fixes the operation and the fields.
#pragma once

#include <map>
#include "base/json.hpp"
#include "formats/vectors/vector.hpp"
#include "model/case.hpp"

namespace pqtrial::wycheproof {

[[nodiscard]] bool is_file(const Json& document);
// Empty for another algorithm's file. Its groups have no ids, so they count from 1.
[[nodiscard]] std::optional<VectorSet> read_file(const Json& document);

// Cases as test vectors, by the schemas for their family.
struct Export {
  std::map<std::string, std::string> files;  // by name
  std::size_t tests = 0;
  std::size_t left_out = 0;  // cases that no schema can hold
};

// `cases` are of one set. Of each, the last step becomes a test, and its rule a flag. `origin` goes into the headers.
[[nodiscard]] Export export_cases(const ParameterSet& set, const std::vector<Case>& cases, std::string_view origin);

}  // namespace pqtrial::wycheproof
