// The lengths in the interop suite's exchange of a given number. The floor in benchmarks/ uses them too.
#pragma once

#include "model/family.hpp"

namespace pqtrial {

// Every third length lies at the edge of a hash block or of a length byte.
[[nodiscard]] inline std::size_t exchange_message_size(std::size_t index) {
  constexpr std::size_t kEdges[] = {32, 0, 1, 70, 71, 72, 135, 136, 137, 255, 256, 1000};
  return index % 3 == 0 ? kEdges[index / 3 % std::size(kEdges)] : index * 37 % 300;
}

[[nodiscard]] inline std::size_t exchange_context_size(std::size_t index) {
  return index % 2 == 0 ? 0 : index % 8 == 1 ? 255 : index * 7 % 64;
}

}  // namespace pqtrial
