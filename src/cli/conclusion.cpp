#include "cli/conclusion.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/html/page.hpp"
#include "report/text/bench.hpp"
#include "report/text/comparison.hpp"
#include "report/text/terminal.hpp"

namespace pqtrial::cli {
namespace {

void print_comparison(const Summary& summary, const Answer& answer, const std::string& folder) {
  const Counts& counts = summary.tally.counts();
  print(comparison_text(summary.comparison.value(), answer));
  print(
      fmt::format("\nTested with the {} profile: {}, of which {} FAIL and {} LENIENT against the standards. Evidence, "
                  "and what was left out: {}\n",
                  name_of(summary.plan.profile), counted(counts.total(), "case"), with_commas(counts.failures()),
                  with_commas(counts[Verdict::lenient]), printable(folder)));
}

void print_trial(const View& view) {
  print(terminal_report(view));
  if (view.timings) print(format_sections(bench_sections(view.plan, *view.timings)));
  print(fmt::format("\nReport: {}\n{} Evidence: {}\n", printable((Path(view.folder) / kReportFile).string()),
                    printable(view.answer.sentence), printable(view.folder)));
}

}  // namespace

Exit conclude(const Plan& plan, RunResult& result, const std::string& folder,
              const std::optional<Expectations>& expected) {
  const Manifest& manifest = result.writer->close(result.tally.counts());
  const Bundle bundle(folder, plan);
  const Summary summary(bundle, std::move(result.tally));
  Answer answer = summary.answer();
  if (summary.comparison) result.writer->attach("comparison.json", comparison_json(*summary.comparison, answer));
  // The page moves with its folder, so its commands do not name that.
  result.writer->attach(kReportFile, html_report(view_of(summary, manifest, answer, ".")));
  result.writer->seal();

  if (expected) answer = summary.answer(expected);
  summary.comparison ? print_comparison(summary, answer, folder)
                     : print_trial(view_of(summary, manifest, answer, folder));
  return exit_for(answer);
}

Exit exit_for(const Answer& answer) {
  if (answer.kind == Answer::Kind::cannot_say) tell("error: " + answer.first_reasons(answer.kind));
  return static_cast<Exit>(answer.exit_status());
}

Option expect_option(std::string& path) {
  return {"--expect", "FILE", "Known findings, with reasons: a new one fails, and so does one that has gone", &path};
}

}  // namespace pqtrial::cli
