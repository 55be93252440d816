// X-Wing, the hybrid of ML-KEM-768 and X25519: draft-connolly-cfrg-xwing-kem-10.
#pragma once

#include "families/x_wing/reference/x_wing.hpp"
#include "suites/edge/generators.hpp"

namespace pqtrial::x_wing {

using namespace edge;
namespace hybrid = reference::x_wing;

[[nodiscard]] Family family();
[[nodiscard]] inline bool is_family(const Family& family) { return family.reference == &hybrid::kFunctions; }

}  // namespace pqtrial::x_wing
