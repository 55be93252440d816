#include "findings/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "answer/diff_answer.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/bench_diff.hpp"
#include "cli/conclusion.hpp"
#include "findings/labels.hpp"
#include "verify/audit.hpp"

namespace pqtrial::cli {
namespace {

using Kind = Change::Kind;

constexpr std::size_t kMaxLines = 30;

struct DiffOptions {
  std::string before, after;
  double threshold = 10;
};

void say_list(std::string_view title, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  say(title);
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), kMaxLines))) say("  " + line);
  if (lines.size() > kMaxLines) say(fmt::format("  and {} more", with_commas(lines.size() - kMaxLines)));
  say("");
}

std::vector<std::string> lines_of(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const Finding& finding : findings) {
    lines.push_back(fmt::format("{}  {} ({}) · {}", outcome_of(finding.verdict), finding.title, finding.clause,
                                set_names(finding.sets)));
  }
  return lines;
}

std::vector<std::string> lines_of(const std::vector<Change>& changes, Kind kind) {
  std::vector<std::string> lines;
  for (const Change& change : changes) {
    if (change.kind != kind) continue;
    lines.push_back(fmt::format("{}, {}: {} · {} · {}{}", change.labels, change.suite, change.what,
                                set_names(change.sets), counted(change.cases, "case"),
                                change.example.empty() ? "" : ", such as " + change.example));
  }
  return lines;
}

std::vector<std::string> notes_on(const Plan& before, const Plan& after) {
  std::vector<std::string> notes;
  for (const Implementation& old : before.implementations) {
    const Impl now = after.labelled(old.label);
    if (!now) {
      notes.push_back(fmt::format(
          "The later run has no {}. Runs pair by label: name both builds as in --impl mine=SPEC.", old.label));
    } else if (now->fingerprint() != old.fingerprint() || now->version != old.version) {
      notes.push_back(fmt::format("{} was {} (sha256 {:.12}), and is {} (sha256 {:.12}).", old.label, old.version,
                                  old.fingerprint(), now->version, now->fingerprint()));
    }
  }
  if (before.seed != after.seed)
    notes.emplace_back("The seeds differ, so findings and rules are compared in place of cases.");
  if (before.profile != after.profile) notes.emplace_back("The profiles differ.");
  if (before.tool_version != after.tool_version) notes.emplace_back("The releases of pqtrial differ.");
  if (!before.keep_all || !after.keep_all)
    notes.emplace_back("Not all records were kept, so coverage is compared by counts.");
  return notes;
}

void say_changes(const Difference& d) {
  say_list("New findings, or known ones on new sets or rules:", lines_of(d.fresh));
  say_list("New failures:", lines_of(d.changes, Kind::failing));
  say_list("Newly LENIENT:", lines_of(d.changes, Kind::lenient));
  say_list("Lost coverage:", lines_of(d.changes, Kind::lost));
  say_list("Fixed:", lines_of(d.changes, Kind::fixed));
  say_list("Findings that are no longer seen:", lines_of(d.gone));
}

Exit diff(const DiffOptions& options) {
  for (const std::string& folder : {options.before, options.after}) {
    const Audit result = full_audit(folder);
    if (result.problems.empty()) continue;
    tell(fmt::format("error: {} does not verify: {}", folder, result.problems[0]));
    return Exit::failed;
  }
  const Bundle before(options.before);
  const Bundle after(options.after);
  if (bench::is_benchmark(before.plan()) != bench::is_benchmark(after.plan())) {
    throw InputError("only one of the bundles is a benchmark. Name two runs, or two benchmarks");
  }
  if (bench::is_benchmark(before.plan())) return bench_diff(before, after, options.threshold);

  const Difference d = difference_of(before, after);
  say_list("Notes:", notes_on(before.plan(), after.plan()));
  const Answer answer = answer_diff(d, after.plan().strict);
  if (d.overlaps) say_changes(d);
  say(answer.sentence);
  return exit_for(answer);
}

const Registered kDiff(85, [] {
  auto o = std::make_shared<DiffOptions>();
  return Command{"diff",
                 "Show new failures, fixes and lost coverage between two runs, or two benchmarks' changes",
                 {{"BEFORE", "DIR", "The earlier bundle", &o->before, kRequired},
                  {"AFTER", "DIR", "The later bundle", &o->after, kRequired},
                  {"--threshold", "PERCENT", "For benchmarks, the slowdown that fails (default: 10)", &o->threshold}},
                 [o] { return diff(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
