#include "report/text/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "evidence/bundle_writer.hpp"

namespace pqtrial::cli {
namespace {

constexpr std::size_t kMaxSuggested = 20;
constexpr std::uint64_t kMaxWritten = 1 << 30;

struct ExplainOptions {
  std::string bundle, id, out;
};

[[noreturn]] void no_such_id(const ExplainOptions& options, const Plan& plan, const std::vector<Finding>& findings) {
  std::vector<std::string_view> ids;
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMaxSuggested))) {
    ids.emplace_back(finding.id);
  }
  throw InputError(
      fmt::format("{} has no case and no finding with the id \"{}\". The cases' ids are in its records.jsonl{}. {}",
                  options.bundle, options.id, plan.keep_all ? "" : ", where this run kept only FAIL and LENIENT",
                  ids.empty() ? "It has no findings" : "Among its findings are " + joined(ids)));
}

void write_values(const Case& c, const Path& folder, Readers readers) {
  const std::map<std::string, Value> files = files_of(c);
  std::uint64_t size = 0;
  for (const auto& [name, value] : files) size += c.payload_of(value)->size();
  if (size > kMaxWritten) throw InputError("the case's values take more than the limit of 1 GiB");
  make_folder(folder, readers);
  for (const auto& [name, value] : files) write_file(folder / name, as_text(*c.bytes_of(value)), readers);
  print(printable(fmt::format("Wrote {} to {}.", counted(files.size(), "file"), folder.string())) + '\n');
}

Exit explain_case(const ExplainOptions& options) {
  if (!options.out.empty()) require_vacant(options.out);
  const Bundle bundle(options.bundle);
  std::optional<Record> record = bundle.find_record(options.id);
  // Only a finding needs all the records.
  const Tally tally = !record || record->judgement.verdict >= Verdict::lenient ? tally_of(bundle) : Tally{};
  const std::vector<Finding> findings = findings_of(tally);
  const Finding* finding = record ? finding_with(findings, tally.symptom_of(*record)) : nullptr;
  if (!record) {
    const auto named = std::ranges::find(findings, options.id, &Finding::id);
    if (named == findings.end()) no_such_id(options, bundle.plan(), findings);
    finding = &*named;
    record = *finding->smallest;
  }
  print(explain(bundle.plan(), *record, finding));
  if (!options.out.empty()) write_values(record->trial, options.out, bundle.plan().readers());
  return Exit::ok;
}

const Registered kExplain(15, [] {
  auto o = std::make_shared<ExplainOptions>();
  return Command{"explain",
                 "Show one case step by step, with its diagnosis and the command that runs it again",
                 {{"BUNDLE", "DIR", "The bundle's folder", &o->bundle, kRequired},
                  {"ID", "TEXT", "A case's id, or a finding's for its smallest case", &o->id, kRequired},
                  {"--out", "DIR", "Write the case's inputs and outputs to this new or empty folder", &o->out}},
                 [o] { return explain_case(*o); }};
});

}  // namespace
}  // namespace pqtrial::cli
