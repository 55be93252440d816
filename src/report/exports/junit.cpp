// One cause is one failing test, and a test fails only if it stands against the answer. Each finding is a test case,
// and so is each other reason, and each cell of the tally that has no failure.
#include <algorithm>

#include "base/text.hpp"
#include "report/html/markup.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

struct Test {
  enum class State { passed, skipped, failed };
  std::string group, name;
  State state;
  std::string_view type;
  std::string message, text;
};

using State = Test::State;

std::vector<Test> findings(const View& view) {
  std::vector<Test> tests;
  for (const Finding& finding : view.findings) {
    const std::string* reason = view.answer.excuse(finding);
    const std::string_view type = name_of(finding.verdict);
    tests.push_back({"findings", finding.id, view.answer.against.contains(finding.id) ? State::failed : State::skipped,
                     type, (reason ? "Known (" + *reason + ")" : std::string(type)) + ": " + finding.title,
                     joined(std::vector{fmt::format("Severity: {}", name_of(finding.impact.severity)),
                                        finding.in_short(), finding.clause, finding.detail, set_names(finding.sets),
                                        counted(finding.cases, "case"), view.reproducer(finding)},
                            " · ")});
  }
  for (const Answer::Reason& reason : view.answer.reasons) {
    if (reason.has_finding) continue;
    const bool is_gone = view.answer.known && std::ranges::count(view.answer.known->gone, reason.subject) > 0;
    const std::string_view type = is_gone ? "GONE" : reason.kind == Answer::Kind::no ? "FAIL" : "NOT_APPLICABLE";
    tests.push_back({is_gone ? "findings" : "answer", reason.subject, State::failed, type, reason.text});
  }
  return tests;
}

// A file that stands against the answer has a failing test already, as a finding or another reason.
void add_files(const FileTable& table, std::vector<Test>& tests) {
  for (const FileRow& row : table.rows) {
    for (std::size_t i = 0; i < row.results.size(); ++i) {
      const FileResult& result = row.results[i];
      const std::string words = result.in_full();
      const bool works = result.state == FileResult::State::works;
      tests.push_back(
          {"files." + table.libraries[i]->label, row.name, works ? State::passed : State::skipped, "", words, words});
    }
  }
}

}  // namespace

std::string junit_report(const View& view) {
  std::vector<Test> tests = findings(view);
  if (view.files()) add_files(*view.files(), tests);
  for (const Cell& cell : view.tally.cells()) {
    const auto has_fault = [&](Verdict verdict) { return cell.counts[verdict] > 0 && is_fault(verdict, view.plan); };
    if (std::ranges::any_of(all_of<Verdict>(), has_fault)) continue;
    tests.push_back({std::string(cell.suite) + '.' + std::string(cell.set->name), labels_of(cell.impls),
                     cell.counts.applied() > 0 ? State::passed : State::skipped, "", "No case applies",
                     listed(cell.counts)});
  }

  Markup xml;
  xml("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pqtrial\"");
  const auto failures = std::ranges::count(tests, State::failed, &Test::state);
  // Jenkins's xUnit schema allows `skipped` on a suite, but not on the root.
  xml(R"( tests="{}" failures="{}" errors="0">)", tests.size(), failures);
  xml("\n<testsuite name=\"pqtrial {}\" timestamp=\"{}\"", view.plan.command, view.plan.created);
  xml(R"( tests="{}" failures="{}" errors="0" skipped="{}">)", tests.size(), failures,
      std::ranges::count(tests, State::skipped, &Test::state));
  xml("\n<properties>\n<property name=\"answer\" value=\"{}\"/>\n", view.answer.sentence);
  xml("<property name=\"profile\" value=\"{}\"/>\n", name_of(view.plan.profile));
  for (const Implementation& impl : view.plan.implementations) {
    xml("<property name=\"library {}\" value=\"{} {}\"/>\n", impl.label, impl.library, impl.version);
  }
  for (const LibraryVerdict& library : view.answer.libraries) {
    xml("<property name=\"verdict {}\" value=\"{}: {}\"/>\n", library.impl->label, name_of(library.state),
        library.totals());
  }
  for (const std::string& omission : view.plan.omissions) xml("<property name=\"left out\" value=\"{}\"/>\n", omission);
  xml("</properties>\n");
  for (const Test& test : tests) {
    xml(R"(<testcase classname="{}" name="{}">)", test.group, test.name);
    if (test.state == State::failed) {
      xml(R"(<failure type="{}" message="{}">{}</failure>)", test.type, test.message, test.text);
    } else {
      if (test.state == State::skipped) xml(R"(<skipped message="{}"/>)", test.message);
      xml("<system-out>{}</system-out>", test.text);
    }
    xml("</testcase>\n");
  }
  xml("</testsuite>\n</testsuites>\n");
  return xml.take();
}

}  // namespace pqtrial
