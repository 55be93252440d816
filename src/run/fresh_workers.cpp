#include "run/fresh_workers.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

// Estimates, in microseconds.
constexpr std::uint64_t kNativeStart = 5'000;
constexpr std::uint64_t kRuntimeStart = 100'000;
constexpr std::uint64_t kEmulatedSlowness = 20;
// Under an emulator, a sanitizer's address space becomes real memory.
constexpr std::uint64_t kEmulatedMemory = 512 << 20;

// With no replies. Steps that cases share stay shared.
std::vector<Case> unanswered(const std::vector<const Case*>& cases) {
  std::map<const Step*, std::shared_ptr<Step>> copies;
  std::vector<Case> result;
  for (const Case* c : cases) {
    for (std::shared_ptr<Step>& step : result.emplace_back(*c).steps) {
      std::shared_ptr<Step>& copy = copies[step.get()];
      if (!copy) copy = std::make_shared<Step>(Step{step->impl, step->call, {}, step->took_secret});
      step = copy;
    }
  }
  return result;
}

std::map<Impl, std::uint64_t> costs_by_worker(const CaseGroups& groups, const Pool& pool) {
  std::map<Impl, std::uint64_t> costs;
  std::set<const Step*> seen;
  for (const auto& group : groups) {
    for (const Case* c : group) {
      for (const auto& step : c->steps) {
        if (!seen.insert(step.get()).second) continue;
        const auto [cost, is_new] = costs.try_emplace(step->impl);
        if (is_new) cost->second = is_native_code(step->impl, pool) ? kNativeStart : kRuntimeStart;
        cost->second += expected_micros({c, step.get()});
      }
    }
  }
  return costs;
}

}  // namespace

bool is_native_code(Impl impl, const Pool& pool) {
  if (!impl->launcher.empty()) return false;
  const std::string& program = pool.launch_of(impl).command.at(0);
  const auto is_the_program = [&](const std::string& path) {
    std::error_code unreadable;
    return std::filesystem::equivalent(path, program, unreadable);
  };
  // An interpreter is native code too, but it is not the adapter. Go's and Rust's SDKs name their program as a library.
  const auto code = impl->adapter_paths.empty() ? mapped(impl->files, &HashedFile::path) : impl->adapter_paths;
  if (std::ranges::none_of(code, is_the_program)) return false;
  constexpr std::size_t kMachineAt = 18;
  constexpr char kAmd64 = 62;
  const std::string header = start_of_file(program, kMachineAt + 1);
  return header.starts_with("\177ELF") && header.size() > kMachineAt && header[kMachineAt] == kAmd64;
}

std::optional<std::vector<Record>> FreshWorkers::run(const CaseGroups& groups, const Variation& variation) {
  const bool is_emulated = !variation.emulator.empty();
  Limits limits = pool_.limits();
  if (is_emulated) limits.memory = std::min(limits.memory, kEmulatedMemory);
  Pool pool(limits);
  std::uint64_t total = 0;
  for (const auto& [impl, cost] : costs_by_worker(groups, pool_)) {
    Launch launch = pool_.launch_of(impl);
    if (impl == variation.impl) {
      launch.command.insert(launch.command.begin(), variation.emulator.begin(), variation.emulator.end());
      for (const auto& [name, value] : variation.environment) launch.environment[name] = value;
    }
    pool.add(impl, std::move(launch));
    total += impl == variation.impl && is_emulated ? kEmulatedSlowness * cost : cost;
  }
  if (total > budget_) return std::nullopt;
  budget_ -= total;

  std::vector<Record> records;
  try {
    WorkerSet workers(pool);
    for (const auto& group : groups) {
      std::ranges::move(workers.run(unanswered(group)).records, std::back_inserter(records));
      if (std::ranges::none_of(records, [](const Record& one) { return one.judgement.verdict == Verdict::timeout; }))
        continue;
      budget_ = 0;
      return std::nullopt;
    }
  } catch (const Error&) {
    // The run has its results already, and these trials must not cost it them.
    return std::nullopt;
  }
  return records;
}

std::optional<Record> FreshWorkers::run(const Case& c, const Variation& variation) {
  auto records = run(CaseGroups{{&c}}, variation);
  return records ? std::optional{std::move(records->front())} : std::nullopt;
}

}  // namespace pqtrial
