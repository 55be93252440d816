// Project Wycheproof's files. Each names its schema, which fixes the operation and the fields.
#pragma once

#include "base/json.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial::wycheproof {

[[nodiscard]] bool is_file(const Json& document);
// Empty for another algorithm's file. Its groups have no ids, so they count from 1.
[[nodiscard]] std::optional<VectorSet> read_file(const Json& document);

}  // namespace pqtrial::wycheproof
