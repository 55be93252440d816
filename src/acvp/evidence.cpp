#include "acvp/evidence.hpp"

#include <fmt/core.h>

#include "findings/grading.hpp"
#include "suites/vectors/vectors.hpp"

namespace pqtrial::acvp {

std::string Batch::id() const {
  return fmt::format("vectors/{}/{}", vectors()[0].set->name, name_of_case(vectors()[0]));
}

Case Batch::case_for(const Vector& vector, Impl impl) const {
  Case c = std::move(vector_cases(*source, vector, name_of_case(vector), {impl}).front());
  if (source->vs_id) c.notes.push_back({"vsId", *source->vs_id});
  c.notes.push_back({kExpectedFrom, "reference"});
  return c;
}

std::vector<Batch> batches_of(const std::vector<const VectorSet*>& sets) {
  constexpr std::size_t kMost = 25;
  std::vector<Batch> batches;
  VectorNames names;
  for (const VectorSet* set : sets) {
    const std::vector<Vector>& vectors = set->vectors;
    const auto name = names.next(*set);
    for (std::size_t at = 0; at < vectors.size(); ++at) {
      const bool goes_on = at > 0 && !vectors[at].set->is_slow() && batches.back().count < kMost;
      if (!goes_on) batches.push_back({set, at, 0, name});
      ++batches.back().count;
    }
  }
  return batches;
}

Case left_open(Case c, std::string reason) {
  c.steps.clear();
  c.checks.clear();
  c.declined = std::move(reason);
  return c;
}

Plan plan_for(std::string_view command, TrialOptions& options) {
  options.profile = name_of(Profile::full);
  Plan plan = new_plan(std::string(command), options);
  plan.suites = {"vectors"};
  return plan;
}

void add_sets(Plan& plan, const std::vector<Batch>& batches) {
  std::set<const ParameterSet*> sets;
  for (const Batch& batch : batches)
    for (const Vector& vector : batch.vectors()) sets.insert(vector.set);
  plan.sets = {sets.begin(), sets.end()};
}

}  // namespace pqtrial::acvp
