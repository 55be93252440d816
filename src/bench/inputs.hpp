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
  bool is_rate = false;  // `count` is for each second
};

// Each text is [SET:]NAME=COUNT, or a rate such as sign=500/s. All of them name a set or none does, and likewise all
// are rates or none is.
[[nodiscard]] std::vector<Term> parse_mix(const std::vector<std::string>& texts);

// With rates, it is one second's.
struct Workload {
  Impl impl;
  const ParameterSet* set;  // null if the mix names its sets
  double ns = 0, bytes = 0;
  std::optional<Interval> interval;  // of `ns`
  Clock clock = Clock::own;          // wall if any of its rows has that
};

// Whether the bytes are those that its calls make or take. They are, for rates that name no pk, ct or sig.
[[nodiscard]] bool implies_bytes(const std::vector<Term>& mix);

// One for each implementation, or implementation and set, that has every figure that the mix needs.
[[nodiscard]] std::vector<Workload> workloads(const std::vector<Term>& mix, const Results& results);

}  // namespace pqtrial::bench
