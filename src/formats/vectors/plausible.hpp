// Whether a file's answers are the standard's at all. If they are not, a sound library would fail them, and one with
// the file's fault would pass.
#pragma once

#include "formats/vectors/vector.hpp"

namespace pqtrial {

// The vector has its answer.
[[nodiscard]] bool reference_agrees(const Vector& vector);

// Throws an InputError that names the draft, or other known deviation, that gives the answers. It tries one vector of
// each set and task.
void require_standard(std::span<const VectorSet> sets);

// The first of a few answers, if the reference disagrees with them all. Null for a set with too few to tell.
[[nodiscard]] const Vector* implausible_answer(const VectorSet& set);

}  // namespace pqtrial
