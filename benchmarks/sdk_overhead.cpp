// sdk_overhead PEER: prints what the harness adds, evidence included, to the time that ML-DSA-65 cases spend in the
// library. The worker times each call. Where it parses the key first, that counts as the harness's.
#include <fmt/core.h>

#include "base/system.hpp"
#include "engine/worker_set.hpp"
#include "evidence/bundle_writer.hpp"
#include "peers/spec.hpp"
#include "suites/suite.hpp"

using namespace pqtrial;

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kWarmUpRounds = 10;
constexpr int kRounds = 40;

const ParameterSet& set() { return *find_set("ML-DSA-65"); }

Call timed(Call call) {
  call.repeat = {1, Measure::time};
  return call;
}

std::vector<Case> exchanges(Impl impl, int round, std::size_t count) {
  std::vector<Case> cases;
  for (std::size_t i = 0; i < count; ++i) {
    Case& c = cases.emplace_back("overhead", set(), std::vector{impl}, fmt::format("{}.{}", round, i), Rule{});
    const Value seed = generated("", c.id, set().seed_size);
    const Message message = Message::pure(generated("msg", c.id, 100), generated("ctx", c.id, 0));
    const StepRef keys = c.accept(impl, timed(call::keygen(seed)));
    const Input key = private_key(impl, set(), seed, keys[Field::sk]);
    const StepRef signing = c.accept(impl, timed(call::sign(key, message, {.deterministic = true})));
    c.accept(impl, timed(call::verify({Field::pk, keys[Field::pk]}, message, signing[Field::sig])));
  }
  return cases;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  prepare_process();
  Resolved resolved = resolve(parse_spec(argv[1]));
  Plan plan;
  Implementation& impl = plan.implementations.emplace_back(resolved.implementation);
  Pool pool({});
  pool.start(impl, resolved.launch);
  pool.identify(impl);
  const ScratchFolder folder;
  BundleWriter writer(folder.path(), plan);
  WorkerSet workers(pool);

  const std::size_t count = affordable(&impl, cost_of(set(), Op::sign), 64, 100'000);
  double whole = 0;
  double library = 0;
  for (int round = -kWarmUpRounds; round < kRounds; ++round) {
    const auto start = Clock::now();
    const Results results = workers.run(exchanges(&impl, round, count));
    writer.append(encode_group(0, "overhead", results.records, true));
    if (round < 0) continue;
    whole += std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    for (const Record& record : results.records) {
      for (const auto& step : record.trial.steps)
        library += static_cast<double>(step->reply.observed(Observation::ns).value());
    }
  }
  fmt::print("{:.1f}%\n", 100 * (whole / library - 1));
}
