// Keeping other processes out of a timing. docs/benchmarks.md gives the reasoning.
#pragma once

#include <cstdint>
#include <optional>

#include "model/call.hpp"

namespace pqtrial::bench {

// How much of a timed reply's `ns` went on waiting for a CPU. Absent if the worker does not report its scheduling.
[[nodiscard]] std::optional<std::uint64_t> time_lost_in(const Reply& reply, std::uint64_t ns);

// Keeps this thread busy for a moment, and gives the share of that moment in which it had no CPU.
[[nodiscard]] double probe_contention();

}  // namespace pqtrial::bench
