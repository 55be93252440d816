// `doctor`: checks adapters with known answers.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/text.hpp"
#include "findings/labels.hpp"
#include "run/commands.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

struct Complaint {
  std::string feature, reason, advice;
  Sets sets;
};

std::optional<std::string> complaint_about(const Record& record) {
  if (is_failure(record.judgement.verdict)) return record.judgement.reason;
  const Step& last = *record.trial.steps.back();
  const bool untimed =
      last.call.repeat.measure && last.reply.status == Status::ok && !last.reply.observed(Observation::ns);
  return untimed ? std::optional<std::string>("the reply has no ns") : std::nullopt;
}

bool check_hello(const Implementation& impl) {
  const std::vector<std::string> faults = hello_faults(impl);
  std::string text =
      printable_line("{}: {} {} offers {}", impl.label, impl.library, impl.version, counted(impl.sets.size(), "set"));
  text += printable_lines(faults, "  wrong  hello: ");
  if (impl.files.empty())
    text += "  note   hello: it names no `file`, so the evidence cannot say which build was tried\n";
  if (!impl.unknown.empty())
    text +=
        printable_line("  note   hello: passed over, since this pqtrial does not know them: " + joined(impl.unknown));
  if (!impl.variant.empty()) text += printable_line("  note   its {} variant has no known answers", impl.variant);
  write_stdout(text);
  return faults.empty();
}

bool check_adapter(const Implementation& impl, Pool& pool) {
  const bool has_sound_hello = check_hello(impl);
  if (!impl.variant.empty()) return has_sound_hello;

  WorkerSet workers(pool);
  std::vector<Complaint> complaints;
  std::uint64_t right = 0;
  for (const ParameterSet* set : impl.sets) {
    if (!set->has_reference()) continue;
    for (const Record& record : workers.run(adapter_check_cases(&impl, *set)).records) {
      const Rule& rule = record.trial.rule;
      const std::optional<std::string> reason = complaint_about(record);
      if (!reason && record.judgement.verdict != Verdict::not_applicable) ++right;
      if (!reason) continue;
      const std::string feature = fmt::format("{} {}", set->family->name, rule.id);
      auto complaint = std::ranges::find(complaints, feature, &Complaint::feature);
      if (complaint == complaints.end())
        complaint = complaints.insert(complaint, {feature, *reason, std::string(rule.about)});
      complaint->sets.insert(set);
    }
  }
  for (const Complaint& complaint : complaints) {
    write_stdout(printable_lines(
        {fmt::format("  wrong  {}: {} ({})", complaint.feature, complaint.reason, set_names(complaint.sets)),
         "         " + complaint.advice}));
  }
  const bool sound = has_sound_hello && complaints.empty() && right > 0;
  write_stdout(fmt::format(
      "  {} right. {}\n", counted(right, "check"),
      sound ? "The adapter is ready for `pqtrial run`."
            : "If the adapter does all that, the fault is the library's, and `pqtrial run` will diagnose it."));
  return sound;
}

}  // namespace

Exit check_adapters(const ImplOptions& options) {
  Plan plan;
  Pool pool(options.limits());
  start_workers(options, plan, pool);
  bool sound = true;
  for (const Implementation& impl : plan.implementations) sound = check_adapter(impl, pool) && sound;
  return sound ? Exit::ok : Exit::failed;
}

}  // namespace pqtrial
