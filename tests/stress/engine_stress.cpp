// Runs the engine and the bundle writer on many threads while workers are being killed, for ThreadSanitizer to watch.
// Its argument is the reference's worker.
#include <fmt/core.h>

#include "base/lazy.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "engine/worker_set.hpp"
#include "evidence/bundle_writer.hpp"
#include "verify/audit.hpp"

using namespace pqtrial;

namespace {

constexpr std::size_t kGroups = 400;
constexpr std::size_t kCases = 8;

std::vector<Case> exchanges(const Plan& plan, const Lazy<Value>& seed, std::size_t group) {
  const Impl producer = &plan.implementations[group % 2];
  const Impl consumer = &plan.implementations[1 - group % 2];
  std::vector<Case> cases;
  for (std::size_t i = 0; i < kCases; ++i) {
    Case& c = cases.emplace_back("stress", *find_set("ML-KEM-512"), std::vector{producer, consumer},
                                 fmt::format("{}.{}", group, i), Rule{});
    const StepRef keys = c.accept(producer, call::keygen(*seed));
    const StepRef sent = c.accept(consumer, call::encaps({Field::pk, keys[Field::pk]}, generated(plan.seed, c.id, 32)));
    const StepRef got = c.accept(producer, call::decaps({Field::sk, keys[Field::sk]}, sent[Field::ct]));
    c.expect_equal(got[Field::ss], sent[Field::ss], Verdict::interop_failure);
  }
  return cases;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  prepare_process();
  Plan plan;
  plan.groups = plan.shard_groups = kGroups;
  Pool pool({});
  pool.start(plan.implementations.emplace_back(), {{argv[1]}});
  pool.start(plan.implementations.emplace_back(), {{"timeout", "--signal", "KILL", "0.3", argv[1]}});
  plan.implementations[0].label = "steady";
  plan.implementations[1].label = "mortal";
  for (Implementation& impl : plan.implementations) pool.identify(impl);

  const ScratchFolder folder;
  BundleWriter writer(folder.path(), plan);
  const Lazy<Value> seed([&] { return generated(plan.seed, "seed", 64); });
  Counts counts;
  std::size_t interruptions = 0;
  run_in_order(kGroups, 6, [&]() -> Lane {
    return [&, workers = std::make_shared<WorkerSet>(pool)](std::size_t group) -> Product {
      const auto results = std::make_shared<Results>(workers->run(exchanges(plan, seed, group)));
      return {[&, results, encoded = encode_group(group, "stress", results->records, true)] {
        writer.append(encoded);
        for (const Record& record : results->records) ++counts[record.judgement.verdict];
        interruptions += results->interruptions.size();
      }};
    };
  });
  writer.close(counts);
  writer.seal();
  const Audit result = audit(folder.path(), 4);
  fmt::print("{} of {} cases passed through {} kills, and {} were judged again\n", counts[Verdict::pass],
             kGroups * kCases, interruptions, result.judged);
  return counts[Verdict::pass] == kGroups * kCases && result.judged == counts.total() && result.problems.empty() ? 0
                                                                                                                 : 1;
}
