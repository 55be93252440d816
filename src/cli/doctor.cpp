#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/implementations.hpp"
#include "report/view.hpp"
#include "suites/adapter_check.hpp"

namespace pqtrial::cli {
namespace {

struct Complaint {
  std::string feature, reason, advice;
  std::set<const ParameterSet*> sets;
};

std::optional<std::string> complaint_about(const Record& record) {
  if (is_failure(record.judgement.verdict)) return record.judgement.reason;
  const Step& last = *record.trial.steps.back();
  const bool untimed =
      last.call.repeat.measure && last.reply.status == Status::ok && !last.reply.observed(Observation::ns);
  return untimed ? std::optional<std::string>("the reply has no ns") : std::nullopt;
}

bool examine(const Implementation& impl, Pool& pool) {
  say(fmt::format("{}: {} {} offers {}", impl.label, impl.library, impl.version, counted(impl.sets.size(), "set")));
  const std::vector<std::string> faults = hello_faults(impl);
  for (const std::string& fault : faults) say("  wrong  hello: " + fault);
  if (impl.files.empty()) say("  note   hello: it names no `file`, so the evidence cannot say which build was tried");
  if (!impl.variant.empty()) {
    say(fmt::format("  note   its {} variant has no known answers", impl.variant));
    return faults.empty();
  }

  WorkerSet workers(pool);
  std::vector<Complaint> complaints;
  std::uint64_t right = 0;
  for (const ParameterSet* set : impl.sets) {
    if (!set->is_standard()) continue;
    for (const Record& record : workers.run(adapter_check_cases(&impl, *set)).records) {
      const Rule& rule = record.trial.rule;
      const std::optional<std::string> reason = complaint_about(record);
      if (!reason && record.judgement.verdict != Verdict::not_applicable) ++right;
      if (!reason) continue;
      const std::string feature = fmt::format("{} {}", name_of(set->family), rule.id);
      auto complaint = std::ranges::find(complaints, feature, &Complaint::feature);
      if (complaint == complaints.end())
        complaint = complaints.insert(complaint, {feature, *reason, std::string(rule.about)});
      complaint->sets.insert(set);
    }
  }
  for (const Complaint& complaint : complaints) {
    say(fmt::format("  wrong  {}: {} ({})", complaint.feature, complaint.reason, set_names(complaint.sets)));
    say("         " + complaint.advice);
  }
  const bool sound = faults.empty() && complaints.empty() && right > 0;
  say(fmt::format(
      "  {} right. {}", counted(right, "check"),
      sound ? "The adapter is ready for `pqtrial run`."
            : "If the adapter does all that, the fault is the library's, and `pqtrial run` will diagnose it."));
  return sound;
}

Exit doctor(const ImplOptions& options) {
  Plan plan;
  Pool pool(options.limits());
  start_workers(options, plan, pool);
  bool sound = true;
  for (const Implementation& impl : plan.implementations) sound = examine(impl, pool) && sound;
  return sound ? Exit::ok : Exit::failed;
}

const Registered kDoctor(100, [] {
  auto o = std::make_shared<ImplOptions>();
  return Command{"doctor", "Check an adapter with known answers, and say what is wrong with it", o->describe(),
                 [o] { return doctor(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
