// What a benchmark bundle shows. Every figure is computed from its raw observations and its records. Times are in
// nanoseconds and sizes in bytes.
#pragma once

#include <span>

#include "base/json_writer.hpp"
#include "bench/statistics.hpp"
#include "evidence/bundle.hpp"

namespace pqtrial::bench {

enum class Clock {
  own,   // the wall clock, less the time that the library spent waiting for a CPU
  wall,  // also the clock of every bundle that names none
};

struct Laps {
  std::uint64_t launch = 0;
  std::vector<std::uint64_t> ns;
};

// One operation of one implementation on one set.
struct Row {
  Impl impl = nullptr;  // its `parses_outside` says whether key parsing is outside the timed call
  const ParameterSet* set = nullptr;
  Op op{};

  // Measured.
  Clock clock = Clock::wall;
  std::vector<Batch> batches;
  std::vector<Laps> laps;
  std::optional<std::uint64_t> heap, stack;  // of one call
  std::uint64_t warm_up = 0;                 // the fewest untimed calls that a launch made first
  bool reduced = false;                      // it is slow, and got fewer batches than the plan asks for
  bool given_randomness = false;             // the library has no call that draws its own

  // Derived.
  Statistics time;     // of the batches' time for each call
  Statistics latency;  // of single calls
};

// The same operation and set on two implementations.
struct Ratio {
  enum class Kind {
    library,  // over the first implementation that has the row
    variant,  // such as SM3, over the same library's standard build
    wrapper,  // over the library that it wraps
  };
  Kind kind;
  std::size_t row, base;  // indexes in `rows`
  Quotient quotient;
};

// A variant's ratios over all the sets and operations of a family.
struct FamilySummary {
  Impl impl, base;
  const Family* family;
  Statistics ratios;
};

// Measured on what the precheck's calls returned.
struct Sizes {
  Impl impl;
  const ParameterSet* set;
  std::uint64_t pk = 0, sk = 0;              // sk is the seed for a library that keeps no expanded key
  std::uint64_t output = 0;                  // the ciphertext or the signature
  std::optional<std::uint64_t> certificate;  // self-signed, DER, if the library can issue one
};

// A row that passed its precheck and still has no timing.
struct Untimed {
  Impl impl;
  const ParameterSet* set;
  Op op;
  bool failed;  // false if the worker only said that it cannot time the call
  std::string reason;
};

// The machine at the end of a launch.
struct Launch {
  double load = 0;
  std::optional<double> contention;  // the share of its time that a busy thread lost
};

// Rows are in the order of set, operation and implementation. All of it points into the bundle's plan.
struct Results {
  std::vector<Row> rows;
  std::vector<Ratio> ratios;
  std::vector<FamilySummary> families;
  std::vector<Sizes> sizes;  // one for each precheck that passed
  std::vector<Untimed> untimed;
  std::vector<Launch> launches;
  bool was_busy = false;  // other processes competed for the CPUs

  // Null if there is none.
  [[nodiscard]] const Row* find(Impl impl, const ParameterSet* set, Op op) const;
  [[nodiscard]] const Sizes* sizes_of(Impl impl, const ParameterSet* set) const;
  // Whether its times hold much that other processes took.
  [[nodiscard]] bool is_inflated(const Row& row) const { return was_busy && row.clock == Clock::wall; }
};

[[nodiscard]] inline bool is_benchmark(const Plan& plan) { return plan.command == "bench"; }

// Works once the writer has closed the evidence. What is malformed is an InputError.
[[nodiscard]] Results read_results(const Bundle& bundle);

// Orders the rows, and fills in their statistics, the ratios and the family summaries.
void derive(Results& results, const Plan& plan);

// The sum of some rows' means over that of as many others. Each side's rows are in the results given for it.
[[nodiscard]] Quotient quotient_of(std::span<const Row* const> rows, std::span<const Row* const> base,
                                   const Results& results, const Results& base_results);
// False if only one of the two calls parses its key, or draws its own randomness.
[[nodiscard]] bool do_the_same_work(const Row& a, const Row& b);

// Whether the interval excludes 1, and the means are 1% or more apart.
[[nodiscard]] bool shows_difference(const Quotient& quotient);
// "faster" or "slower" only if it shows a difference.
[[nodiscard]] std::string_view verdict_of(const Quotient& quotient);

// What was measured: the lines of measurements.jsonl that `read_results` reads.
[[nodiscard]] std::vector<std::string> observation_lines(const Results& results);
// What follows from it, for readers with other tools. `verify` computes these lines again.
[[nodiscard]] std::vector<std::string> derived_lines(const Results& results);
[[nodiscard]] bool is_derived(std::string_view kind);
// As members of the object that is open.
void write_statistics(JsonWriter& json, const Statistics& s);

}  // namespace pqtrial::bench

namespace pqtrial {
template <>
inline constexpr auto kNames<bench::Clock> = spelled("own", "wall");
template <>
inline constexpr auto kNames<bench::Ratio::Kind> = spelled("library", "variant", "wrapper");
}  // namespace pqtrial
