// A known-answer vector as a case.
#pragma once

#include "formats/vectors/vector.hpp"
#include "suites/suite.hpp"

namespace pqtrial {

// One case for each implementation. Its last step is the one that the vector asks for. The vector must have its answer.
[[nodiscard]] std::vector<Case> vector_cases(const VectorSet& source, const Vector& vector, std::string_view name,
                                             const std::vector<Impl>& impls);

}  // namespace pqtrial
