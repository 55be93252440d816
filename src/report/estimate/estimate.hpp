// The deployment figures: sizes, certificates, security targets, workloads, and others' published times.
#pragma once

#include "bench/published.hpp"
#include "bench/workload.hpp"
#include "report/text/bench.hpp"

namespace pqtrial {

// Bytes for all of a certificate but its key and its signature.
inline constexpr std::uint64_t kDefaultAllowance = 300;

using Sets = std::set<const ParameterSet*>;

// A set's sizes are the measured ones where there are any, and else its specification's.
[[nodiscard]] Section artifact_sizes(const Sets& sets, const std::vector<bench::Sizes>& measured);
[[nodiscard]] Section certificate_sizes(const Sets& sets, const std::vector<bench::Sizes>& measured,
                                        std::uint64_t allowance);

// Two scales, which are never shown as one.
[[nodiscard]] Section nist_categories(const Sets& sets);
[[nodiscard]] Section classical_estimates(const Sets& sets);

[[nodiscard]] Section workload_section(const std::vector<bench::Workload>& workloads, std::uint64_t protocol_bytes);
[[nodiscard]] Section published_section(const std::vector<bench::Published>& figures, const bench::Results& results);

}  // namespace pqtrial
