// The deployment figures: sizes, certificates, security targets, workloads, and others' published times.
#pragma once

#include "bench/inputs.hpp"
#include "findings/labels.hpp"
#include "findings/tally.hpp"
#include "report/text/table.hpp"

namespace pqtrial {

// Bytes for all of a certificate but its key and its signature.
inline constexpr std::uint64_t kDefaultAllowance = 300;

// A set's sizes are the measured ones where there are any, and else its specification's.
[[nodiscard]] Section artifact_sizes(const Sets& sets, const std::vector<bench::Sizes>& measured);
[[nodiscard]] Section certificate_sizes(const Sets& sets, const std::vector<bench::Sizes>& measured,
                                        std::uint64_t allowance);

// Two scales, which are never shown as one.
[[nodiscard]] Section nist_categories(const Sets& sets);
[[nodiscard]] Section classical_estimates(const Sets& sets);

[[nodiscard]] Section published_section(const std::vector<bench::Published>& figures, const bench::Results& results);

// A bundle of any kind.
struct GivenBundle {
  std::string folder;
  const Bundle& bundle;
  const Plan& plan;
  Tally tally;
  bench::Results results;  // empty unless it is a benchmark
};

// Evidence counts for one build only, whatever its label.
[[nodiscard]] std::string build_of(const Implementation& impl);

// Five questions, what the bundles say to each, and what stays open. It has no score.
[[nodiscard]] std::string deployment_checklist(const std::vector<GivenBundle>& given, bool has_workload);

}  // namespace pqtrial
