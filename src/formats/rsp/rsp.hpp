// Known answers as text, as NIST's PQCgenKAT programs and their descendants write them. docs/vectors.md has the
// dialects.
#pragma once

#include "formats/vectors/vector.hpp"

namespace pqtrial::rsp {

struct File {
  std::vector<VectorSet> sets;       // one for each operation; none for another algorithm's file
  std::size_t unsigned_entries = 0;  // they have a private key and a signature, but not the randomness that made it
};

[[nodiscard]] bool has_its_suffix(std::string_view name);
// Whether it has a line of the form `name = value`, near its start.
[[nodiscard]] bool looks_like_one(std::string_view text);
[[nodiscard]] File read_file(std::string_view text);

}  // namespace pqtrial::rsp
