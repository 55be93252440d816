#include "cli/conclusion.hpp"
#include "report/exports/exports.hpp"
#include "report/html/page.hpp"
#include "verify/audit.hpp"

namespace pqtrial::cli {
namespace {

struct ReportOptions {
  std::string bundle, format = "html", expect;
};

Exit report(const ReportOptions& options) {
  const auto expected = read_expectations(options.expect);
  if (const Audit result = full_audit(options.bundle); !result.problems.empty()) {
    tell("error: " + options.bundle + " does not verify, so it gets no report: " + result.problems[0]);
    return Exit::failed;
  }
  const Bundle bundle(options.bundle);
  if (options.format == "csv") {
    const auto timings = bench::is_benchmark(bundle.plan()) ? std::optional{bench::read_results(bundle)} : std::nullopt;
    csv_report(bundle, timings ? &*timings : nullptr, print);
    return Exit::ok;
  }

  const Manifest manifest = bundle.manifest();
  const Summary summary(bundle, tally_of(bundle));
  const Answer answer = summary.answer(expected);
  const View view = view_of(summary, manifest, answer, options.format == "html" ? "." : options.bundle);
  const std::map<std::string, std::string (*)(const View&)> writers{
      {"html", html_report},
      {"junit", junit_report},
      {"markdown", markdown_report},
      {"json", json_report},
      {"cyclonedx", cyclonedx_report},
      {"expect", [](const View& whole) { return expectations_file(whole.findings, whole.plan.profile); }}};
  print(writers.at(options.format)(view));
  return Exit::ok;
}

const Registered kReport(55, [] {
  auto o = std::make_shared<ReportOptions>();
  return Command{"report",
                 "Verify a bundle, and print its report",
                 {{"BUNDLE", "DIR", "The bundle's folder", &o->bundle, kRequired},
                  {"--format",
                   "NAME",
                   "What to print (default: html)",
                   &o->format,
                   0,
                   {"html", "junit", "markdown", "csv", "json", "cyclonedx", "expect"}},
                  expect_option(o->expect)},
                 [o] { return report(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
