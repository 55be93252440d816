// What users give to `bench` and `estimate`, as they type it: in any case, with spaces around it.
#pragma once

#include "bench/results.hpp"

namespace pqtrial::bench {

// Only the letters and digits, in lower case.
[[nodiscard]] std::string folded(std::string_view text);
// Null if there is none.
[[nodiscard]] const ParameterSet* typed_set(std::string_view text);
// One of the five that are timed.
[[nodiscard]] std::optional<Op> typed_operation(std::string_view text);
// Finite, with a decimal point.
[[nodiscard]] std::optional<double> typed_number(std::string_view text);

// Mean times that others have published, from a CSV file with the columns set, operation, mean_ms and source.
struct Published {
  const ParameterSet* set;
  Op op;
  double ns;
  std::string source;
};

// None for an empty path. An InputError names the line.
[[nodiscard]] std::vector<Published> read_published(const Path& path);

// A workload's time and bytes, to a first order: each mean time and each size, multiplied by how often it occurs.
struct Term {
  const ParameterSet* set;    // null for whichever set is being estimated
  std::optional<Op> op;       // a call,
  std::optional<Field> sent;  // or a pk, ct or sig that is sent
  double count;
};

// Each text is [SET:]NAME=COUNT. Either all of them name a set, or none does.
[[nodiscard]] std::vector<Term> parse_mix(const std::vector<std::string>& texts);

struct Workload {
  Impl impl;
  const ParameterSet* set;  // null if the mix names its sets
  double ns = 0, bytes = 0;
};

// One for each implementation, or implementation and set, that has every figure that the mix needs.
[[nodiscard]] std::vector<Workload> workloads(const std::vector<Term>& mix, const Results& results);

}  // namespace pqtrial::bench
