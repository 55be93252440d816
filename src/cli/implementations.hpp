// The options that name implementations, for every command that starts workers.
#pragma once

#include "cli/command.hpp"
#include "engine/worker_set.hpp"
#include "model/plan.hpp"

namespace pqtrial::cli {

struct ImplOptions {
  std::vector<std::string> specs, launchers, environment, wraps, slowness;
  double timeout = Limits{}.timeout;
  std::uint64_t memory_mib = Limits{}.memory >> 20;

  // With --impl, a command also reads pqtrial.toml.
  [[nodiscard]] std::vector<Option> describe(bool with_impl = true);
  [[nodiscard]] Limits limits() const;
};

// Adds the named implementations to the plan, starts a worker for each, and waits for their hellos.
void start_workers(const ImplOptions& options, Plan& plan, Pool& pool);
// Adds the reference, if the plan has just one library that claims the standards and that is not the reference.
void start_partner(Plan& plan, Pool& pool);

}  // namespace pqtrial::cli
