// Runs cases again, each time on workers that have had no request before, within a budget.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "engine/worker_set.hpp"

namespace pqtrial {

// A worker gets these one after the other, as it gets a run's groups.
using CaseGroups = std::vector<std::vector<const Case*>>;

// How one worker is started differently.
struct Variation {
  Impl impl = nullptr;
  std::vector<std::string> emulator;
  std::map<std::string, std::string> environment;
};

// Whether its worker is one program for x86-64, with no interpreter or launcher.
[[nodiscard]] bool is_native_code(Impl impl, const Pool& pool);

class FreshWorkers {
 public:
  // The budget is in microseconds, and is spent by estimates, never by a clock.
  FreshWorkers(const Pool& pool, std::uint64_t budget) : pool_(pool), budget_(budget) {}

  // The records of all the cases. Empty if they would cost more than is left, or a worker cannot be started. A hang
  // spends all that is left.
  [[nodiscard]] std::optional<std::vector<Record>> run(const CaseGroups& groups, const Variation& variation = {});
  // The record of this one.
  [[nodiscard]] std::optional<Record> run(const Case& c, const Variation& variation = {});

  [[nodiscard]] std::uint64_t budget() const { return budget_; }

 private:
  const Pool& pool_;
  std::uint64_t budget_;
};

// False also for a trial that could not be made.
[[nodiscard]] inline bool passed(const std::optional<Record>& record) {
  return record && record->judgement.verdict <= Verdict::expected_reject;
}

[[nodiscard]] inline bool uses_threads(const Case& c) {
  return std::ranges::any_of(c.steps, [](const auto& step) { return step->call.repeat.threads > 0; });
}

// Whether it is a failure of the same kind, at the same step and check.
[[nodiscard]] inline bool fails_alike(const Judgement& one, const Judgement& other) {
  return one.verdict == other.verdict && one.step == other.step && one.check == other.check;
}

}  // namespace pqtrial
