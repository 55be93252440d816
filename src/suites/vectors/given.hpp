// Answers that a file gives, as the replies of an implementation that has no worker.
#pragma once

#include "formats/vectors/vector.hpp"
#include "model/case.hpp"

namespace pqtrial {

// It declares every feature, so each vector is one step that asks just what the vector does.
[[nodiscard]] Implementation answers_in_a_file(std::string label);

// An answer of "false" is a refusal.
[[nodiscard]] Reply reply_in(const Vector& answered);

}  // namespace pqtrial
