// The known deviations, applied to the answer that a vector file gives.
#pragma once

#include "formats/vectors/vector.hpp"

namespace pqtrial {

// For a family's VectorCodec. `draft` names the version that its deviations of the kind kDraft belong to.
[[nodiscard]] std::optional<Departure> departure_of(const Vector& vector, std::string_view draft);

}  // namespace pqtrial
