// A known-answer vector as a case.
#pragma once

#include "formats/vectors/vector.hpp"
#include "suites/suite.hpp"

namespace pqtrial {

// One case for each implementation. Its last step is the one that the vector asks for. The vector must have its answer.
[[nodiscard]] std::vector<Case> vector_cases(const VectorSet& source, const Vector& vector, std::string_view name,
                                             const std::vector<Impl>& impls);

// The last part of the ids of one run's vectors: MODE/GROUP/CASE.
class VectorNames {
 public:
  // Ask once for each vector set, in order.
  [[nodiscard]] std::function<std::string(const Vector&)> next(const VectorSet& source);

 private:
  std::map<std::string, int> uses_;
};

}  // namespace pqtrial
