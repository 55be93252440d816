// `report`, `explain` and `estimate`, which only read bundles.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/text.hpp"
#include "findings/retrials.hpp"
#include "report/estimate/costs.hpp"
#include "report/reports.hpp"
#include "run/commands.hpp"
#include "verify/audit.hpp"
#include "verify/signature.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxSuggested = 20;
constexpr std::uint64_t kMaxWritten = 1 << 30;

[[noreturn]] void no_such_id(const Bundle& bundle, const std::string& id, const std::vector<Finding>& findings) {
  const auto ids = mapped(first_few(kMaxSuggested, findings), &Finding::id);
  throw InputError("{} has no case and no finding with the id \"{}\". The cases' ids are in its records.jsonl{}. {}",
                   bundle.folder().string(), id,
                   bundle.plan().keep_all ? "" : ", where this run kept only FAIL and LENIENT",
                   ids.empty() ? "It has no findings" : "Among its findings are " + joined(ids));
}

void write_values(const Record& record, const Path& folder, Readers readers) {
  const Case& c = record.trial;
  const std::map<std::string, Value> files = files_of(c);
  std::uint64_t size = 0;
  for (const auto& [name, value] : files) size += c.payload_of(value)->size();
  if (size > kMaxWritten) throw InputError("the case's values take more than the limit of 1 GiB");
  make_folder(folder, readers);
  for (const auto& [name, value] : files) write_file(folder / name, as_text(*c.bytes_of(value)), readers);
  const std::string requests = requests_behind(record);
  if (!requests.empty()) write_file(folder / kRequestFile, requests, readers);
  write_stdout(
      printable_line("Wrote {} to {}.", counted(files.size() + (requests.empty() ? 0 : 1), "file"), folder.string()));
}

constexpr std::uint64_t kMaxAllowance = 1 << 24;

// Those named, else those that were timed, else those of the standards.
Sets sets_to_show(const EstimateOptions& options, const std::vector<bench::Sizes>& measured) {
  Sets sets;
  for (const ParameterSet* set : choose_sets(options.sets)) {
    const bool is_measured = std::ranges::find(measured, set, &bench::Sizes::set) != measured.end();
    if (!options.sets.empty() || is_measured || (measured.empty() && set->is_standard())) sets.insert(set);
  }
  return sets;
}

bench::Results results_for(const Bundle& bundle, const std::vector<const ParameterSet*>& sets) {
  if (!bench::is_benchmark(bundle.plan())) return {};
  bench::Results all = bench::read_results(bundle);
  const auto is_unwanted = [&](const auto& item) { return std::ranges::find(sets, item.set) == sets.end(); };
  std::erase_if(all.rows, is_unwanted);
  std::erase_if(all.sizes, is_unwanted);
  return {.rows = std::move(all.rows),
          .sizes = std::move(all.sizes),
          .launches = std::move(all.launches),
          .was_busy = all.was_busy};
}

Signers signers_of(const Bundle& bundle, const std::optional<Signer>& checked) {
  const auto claimed = claimed_signers(bundle);
  Signers signers{checked ? checked->id() : "", claimed.value_or(std::vector<std::string>{}), !claimed};
  if (checked) std::erase(signers.claimed, signers.checked);
  return signers;
}

}  // namespace

Exit print_report(const ReportOptions& options) {
  const auto& [folder, format, expect, key_file] = options;
  const auto expected = read_expectations(expect);
  const auto key = key_file != kNoKey ? std::optional{Signer::read(key_file)} : std::nullopt;
  Audit result = full_audit(folder);
  if (key && result.problems.empty()) check_signature(Bundle(folder), *key, result);
  if (!result.problems.empty()) {
    log_to_stderr("error: " + folder + " does not verify, so it gets no report: " + result.problems[0]);
    return Exit::failed;
  }
  const Bundle bundle(folder);
  if (format == "csv") {
    const auto timings = bench::is_benchmark(bundle.plan()) ? std::optional{bench::read_results(bundle)} : std::nullopt;
    csv_report(bundle, timings ? &*timings : nullptr, write_stdout);
    return Exit::ok;
  }

  const Manifest manifest = bundle.manifest();
  const Summary summary(bundle, tally_of(bundle));
  const Answer answer = summary.answer(expected);
  const View view = view_of(summary, manifest, answer, format == "html" ? "." : folder);
  const std::map<std::string, std::string (*)(const View&)> writers{
      {"text", [](const View& whole) { return terminal_report(whole, style_for_output(true)); }},
      {"junit", junit_report},
      {"markdown", markdown_report},
      {"json", json_report},
      {"cyclonedx", cyclonedx_report},
      {"expect", [](const View& whole) { return expectations_file(whole.findings, whole.plan.profile); }}};
  write_stdout(format == "html" ? html_report(view, signers_of(bundle, key)) : writers.at(format)(view));
  return Exit::ok;
}

Exit explain_case(const std::string& folder, const std::string& id, const std::string& out) {
  if (!out.empty()) require_vacant(out);
  const Bundle bundle(folder);
  if (id.empty()) {
    if (!out.empty()) throw InputError("--out needs the ID of the case whose values it is to hold");
    const Summary summary(bundle, tally_of(bundle));
    write_stdout(list_of_findings(summary.findings, folder));
    return Exit::ok;
  }
  std::optional<Record> record = bundle.find_record(id);
  // Only a finding needs all the records.
  const Tally tally = !record || record->judgement.verdict >= Verdict::lenient ? tally_of(bundle) : Tally{};
  const std::vector<Finding> findings = with_retrials(findings_of(tally), bundle);
  const Finding* finding = record ? finding_with(findings, tally.symptom_of(*record)) : nullptr;
  if (!record) {
    const auto named = std::ranges::find(findings, id, &Finding::id);
    if (named == findings.end()) no_such_id(bundle, id, findings);
    finding = &*named;
    record = *finding->smallest;
  }
  write_stdout(explain(bundle, *record, finding));
  if (!out.empty()) write_values(*record, out, bundle.plan().readers());
  return Exit::ok;
}

Exit print_estimate(const EstimateOptions& options) {
  if (options.allowance > kMaxAllowance) throw InputError("--allowance is at most {}", kMaxAllowance);
  const std::vector<bench::Term> mix = bench::parse_mix(options.mix);
  if (options.as_json && (mix.empty() || !options.published.empty()))
    throw InputError("--json gives the table of --mix and no other. Use it with --mix, and without --published");
  const auto published = bench::read_published(options.published);
  std::deque<Bundle> bundles;
  std::vector<GivenBundle> given;
  std::vector<bench::Sizes> measured;
  for (const std::string& folder : options.bundles) {
    require_sound(folder);
    const Bundle& bundle = bundles.emplace_back(folder);
    given.push_back({folder, bundle, bundle.plan(), tally_of(bundle), results_for(bundle, choose_sets(options.sets))});
    measured.insert(measured.end(), given.back().results.sizes.begin(), given.back().results.sizes.end());
  }
  if (measured.empty() && !(mix.empty() && published.empty())) {
    throw InputError("--mix and --published need timings of the sets. Give a bundle from `pqtrial bench`");
  }

  const Costs costs = costs_of(mix, options.protocol_bytes, given);
  if (!mix.empty() && costs.rows.empty()) {
    throw InputError(
        "no library in these bundles was timed on all that --mix names. For a KEM together with a "
        "signature, name their sets: ML-KEM-768:decaps=1,ML-DSA-65:sign=1");
  }
  if (options.as_json) {
    write_stdout(costs_json(costs));
    return Exit::ok;
  }

  const Sets sets = sets_to_show(options, measured);
  std::vector<Section> sections{costs_section(costs), artifact_sizes(sets, measured),
                                certificate_sizes(sets, measured, options.allowance), nist_categories(sets),
                                classical_estimates(sets)};
  // Timings of different runs are never pooled.
  for (const GivenBundle& one : given) {
    if (one.results.sizes.empty()) continue;
    sections.push_back(published_section(published, one.results));
    sections.back().title += ", from " + one.folder;
  }
  write_stdout(format_sections(sections) + deployment_checklist(given, !mix.empty()));
  return Exit::ok;
}

}  // namespace pqtrial
