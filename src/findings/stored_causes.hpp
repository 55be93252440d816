// How a user's signature or shared secret was made, if the reference refuses it.
#pragma once

#include "formats/artifacts/files.hpp"

namespace pqtrial {

// An Explainer. It runs while the files are at hand, since the evidence may not hold them, and it quotes no value.
[[nodiscard]] std::optional<StoredCause> explain_stored(const Artifact& artifact);

}  // namespace pqtrial
