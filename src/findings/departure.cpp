#include "findings/departure.hpp"

#include "findings/deviations.hpp"
#include "suites/vectors/given.hpp"
#include "suites/vectors/vectors.hpp"

namespace pqtrial {

std::optional<Departure> departure_of(const Vector& vector, std::string_view draft) {
  const std::size_t size = vector[Field::sig] ? vector[Field::sig]->size() : 0;
  if (std::string old = older_size(*vector.set, Field::sig, size); !old.empty())
    return Departure{"an earlier version", std::move(old)};
  const Implementation author = answers_in_a_file("file");
  const Case c = std::move(vector_cases({}, vector, "", {&author}).front());
  c.steps[0]->reply = reply_in(vector);
  Oracle oracle;
  const Deviations deviations = deviations_of(StepValues(c, 0), oracle);
  if (deviations.empty() || !deviations[0].proven) return std::nullopt;
  return Departure{deviations[0].cause == &kDraft ? draft : "", deviations[0].how};
}

}  // namespace pqtrial
