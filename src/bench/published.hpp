// Mean times that others have published, from a CSV file with the columns set, operation, mean_ms and source.
#pragma once

#include "base/file.hpp"
#include "model/family.hpp"

namespace pqtrial::bench {

struct Published {
  const ParameterSet* set;
  Op op;
  double ns;
  std::string source;
};

// An InputError names the line.
[[nodiscard]] std::vector<Published> read_published(const Path& path);

}  // namespace pqtrial::bench
