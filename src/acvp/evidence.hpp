// What the bundles of `acvp check` and `acvp answer` share.
#pragma once

#include "formats/vectors/vector.hpp"
#include "run/trial.hpp"

namespace pqtrial::acvp {

// Neighbours in one vector set, which are run together.
struct Batch {
  const VectorSet* source;
  std::size_t first, count;
  std::function<std::string(const Vector&)> name_of_case;

  [[nodiscard]] std::span<const Vector> vectors() const { return std::span(source->vectors).subspan(first, count); }
  [[nodiscard]] std::string id() const;
  // Its case, with the place in the prompt. The vector has the answer to expect.
  [[nodiscard]] Case case_for(const Vector& vector, Impl impl) const;
};

[[nodiscard]] std::vector<Batch> batches_of(const std::vector<const VectorSet*>& sets);

// With no steps, and the reason why.
[[nodiscard]] Case left_open(Case c, std::string reason);

// The plan runs all of the prompt's cases.
[[nodiscard]] Plan plan_for(std::string_view command, TrialOptions& options);
void add_sets(Plan& plan, const std::vector<Batch>& batches);

}  // namespace pqtrial::acvp
