// The summary that schemas/report.schema.json describes, and the bill of materials.
#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.hpp"
#include "bench/ranking.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

void write_finding(JsonWriter& json, const View& view, const Finding& finding) {
  json.object().member("id", finding.id).member("outcome", outcome_of(finding.verdict));
  if (is_failure(finding.verdict)) json.member("class", name_of(finding.verdict));
  json.member("severity", name_of(finding.impact.severity)).member("trigger", name_of(finding.impact.trigger));
  json.member("consequence", finding.impact.consequence).list("remarks", finding.remarks);
  if (finding.culprit) json.member("impl", finding.culprit->label);
  json.member("title", finding.title).member("clause", finding.clause).member("detail", finding.detail);
  json.list("sets", finding.sets, &ParameterSet::name);
  json.member("cases", finding.cases).member("example", finding.smallest->trial.id);
  if (const std::string* reason = view.answer.excuse(finding)) json.member("known", *reason);
  json.member("counts_against", view.answer.against.contains(finding.id));
  json.end_object();
}

void write_answer(JsonWriter& json, const Answer& answer) {
  json.member("answer", answer.sentence).member("verdict", name_of(answer.kind)).member("result", answer.result);
  json.member("exit_status", answer.exit_status()).key("reasons").array();
  for (const Answer::Reason& reason : answer.reasons) {
    json.object().member("verdict", name_of(reason.kind)).member("text", reason.text).end_object();
  }
  json.end_array().list("left_out", answer.left_out).key("libraries").array();
  for (const LibraryVerdict& library : answer.libraries) {
    json.object()
        .member("label", library.impl->label)
        .member("verdict", name_of(library.state))
        .key("severities")
        .object();
    for (const Severity severity : all_of<Severity>())
      json.member(name_of(severity), std::ranges::count(library.findings, severity, severity_in));
    json.end_object()
        .list("findings", library.findings, &Finding::id)
        .list("not_tested", library.not_tested)
        .end_object();
  }
  json.end_array();
}

void write_files(JsonWriter& json, const FileTable& table) {
  json.key("files").array();
  for (const FileRow& row : table.rows) {
    json.object().member("file", row.name).optional("holds", row.holds).key("results").array();
    for (std::size_t i = 0; i < row.results.size(); ++i) {
      const FileResult& result = row.results[i];
      json.object().member("impl", table.libraries[i]->label).member("result", name_of(result.state));
      json.optional("reason", result.reason).optional("remedy", result.remedy).end_object();
    }
    json.end_array().end_object();
  }
  json.end_array();
}

void write_ratio(JsonWriter& json, const bench::Quotient& quotient) {
  json.member("ratio", quotient.value);
  if (quotient.interval) json.member("low", quotient.interval->low).member("high", quotient.interval->high);
}

void write_ranking(JsonWriter& json, const bench::Results& results) {
  json.key("ranking").array();
  for (const auto& [set, places] : bench::ranking_of(results)) {
    for (const bench::Place& place : places) {
      json.object().member("set", set->name).member("impl", place.impl->label).member("rank", name_of(place.standing));
      json.optional("sum_ns", place.ns);
      if (place.quotient) write_ratio(json.member("over", places[0].impl->label), *place.quotient);
      json.end_object();
    }
  }
  json.end_array();
}

void write_timings(JsonWriter& json, const bench::Results& results) {
  const auto start = [&](const bench::Row& row) {
    json.object().member("impl", row.impl->label).member("set", row.set->name).member("op", name_of(row.op));
  };
  write_ranking(json, results);
  json.member("machine_was_busy", results.was_busy).key("timings").array();
  for (const bench::Row& row : results.rows) {
    start(row);
    json.member("clock", name_of(row.clock));
    bench::write_statistics(json.key("time_ns").object(), row.time);
    bench::write_statistics(json.end_object().key("latency_ns").object(), row.latency);
    json.end_object().optional("heap", row.heap).optional("stack", row.stack).end_object();
  }
  json.end_array().key("ratios").array();
  for (const auto& [kind, row, base, quotient] : results.ratios) {
    start(results.rows[row]);
    json.member("kind", name_of(kind)).member("over", results.rows[base].impl->label);
    write_ratio(json, quotient);
    json.end_object();
  }
  json.end_array();
}

void write_property(JsonWriter& json, std::string_view name, std::string_view value) {
  if (!value.empty()) json.object().member("name", fmt::format("pqtrial:{}", name)).member("value", value).end_object();
}

void write_hash(JsonWriter& json, std::string_view sha256) {
  if (sha256.empty()) return;
  json.key("hashes").array().object().member("alg", "SHA-256").member("content", sha256).end_object().end_array();
}

void write_library(JsonWriter& json, const Implementation& impl, const Counts& counts) {
  json.object().member("type", "library").member("bom-ref", "library:" + impl.label).member("name", impl.library);
  json.optional("version", clipped(impl.version));
  if (impl.build.contains("purl")) json.member("purl", impl.build.at("purl"));
  if (impl.files.size() == 1) write_hash(json, impl.files[0].sha256);
  json.key("properties").array();
  write_property(json, "label", impl.label);
  write_property(json, "remarks", remarks_on(impl));
  write_property(json, "fingerprint", impl.fingerprint());
  write_property(json, "cases", listed(counts));
  json.end_array().end_object();
}

void write_file_component(JsonWriter& json, const FileTable& table, const FileRow& row) {
  json.object()
      .member("type", "file")
      .member("name", row.name)
      .optional("description", row.holds)
      .key("properties")
      .array();
  for (std::size_t i = 0; i < row.results.size(); ++i) {
    write_property(json, "result:" + table.libraries[i]->label, row.results[i].in_full());
  }
  json.end_array().end_object();
}

void write_algorithm(JsonWriter& json, const ParameterSet& set) {
  json.object().member("type", "cryptographic-asset").member("bom-ref", set.name).member("name", set.name);
  if (set.is_draft()) json.member("description", fmt::format("A draft, and no standard: {}", set.family->document));
  json.key("cryptoProperties").object().member("assetType", "algorithm").optional("oid", set.oid);
  json.key("algorithmProperties").object().member("primitive", set.is_kem() ? "kem" : "signature");
  json.member("parameterSetIdentifier", set.name);
  if (set.category > 0) json.member("nistQuantumSecurityLevel", set.category);
  json.list("cryptoFunctions",
            set.is_kem() ? spelled("keygen", "encapsulate", "decapsulate") : spelled("keygen", "sign", "verify"));
  json.end_object().end_object().end_object();
}

}  // namespace

std::string printable_json(std::string json) {
  std::string out;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\xc2' && static_cast<unsigned char>(json[i + 1]) < 0xa0) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned char>(json[++i]));
    } else {
      out += json[i];
    }
  }
  return out + '\n';
}

std::string json_report(const View& view) {
  const Plan& plan = view.plan;
  std::string text;
  JsonWriter json(text, 2);
  json.object().member("format", kFormatVersion).member("pqtrial", plan.tool_version).member("command", plan.command);
  json.member("created", plan.created).member("profile", name_of(plan.profile)).member("seed", plan.seed);
  write_answer(json, view.answer);
  json.table("counts", view.tally.counts().outcomes()).key("implementations").array();
  for (const Implementation& impl : plan.implementations) {
    json.object().member("label", impl.label).member("library", impl.library).member("version", impl.version);
    json.member("role", name_of(impl.role)).optional("fingerprint", impl.fingerprint()).end_object();
  }
  json.end_array().key("findings").array();
  for (const Finding& finding : view.findings) write_finding(json, view, finding);
  json.end_array();
  if (const auto& known = view.answer.known) json.list("gone", known->gone).list("not_tried", known->not_tried);
  json.list("omissions", plan.omissions).key("not_applicable").array();
  for (const Gap* gap : gaps_by_size(view.tally)) {
    json.object().member("impl", gap->impl->label).member("reason", gap->reason).list("suites", gap->suites);
    json.list("sets", gap->sets, &ParameterSet::name).member("records", gap->count).end_object();
  }
  json.end_array().key("cells").array();
  for (const Cell& cell : view.tally.cells()) {
    json.object().member("suite", cell.suite).member("set", cell.set->name);
    json.list("impls", cell.impls, &Implementation::label).table("counts", cell.counts.outcomes()).end_object();
  }
  json.end_array();
  if (view.timings) write_timings(json, *view.timings);
  if (view.files()) write_files(json, *view.files());
  json.end_object();
  return printable_json(std::move(text));
}

std::string cyclonedx_report(const View& view) {
  std::map<Impl, Counts> counts;
  std::map<Impl, std::set<std::string_view>> provided;
  Sets sets;
  for (const Cell& cell : view.tally.cells()) {
    for (const Impl impl : std::set(cell.impls.begin(), cell.impls.end())) {
      counts[impl] += cell.counts;
      // A variant has the standard's sizes, but is not its algorithm.
      if (cell.counts.applied() == 0 || (cell.set->has_reference() && !impl->variant.empty())) continue;
      provided[impl].insert(cell.set->name);
      sets.insert(cell.set);
    }
  }

  const Plan& plan = view.plan;
  std::string text;
  JsonWriter json(text, 3);
  json.object().member("bomFormat", "CycloneDX").member("specVersion", "1.6").member("version", 1);
  json.key("metadata").object().member("timestamp", plan.created).key("tools").object().key("components").array();
  json.object().member("type", "application").member("name", "pqtrial").member("version", plan.tool_version);
  write_hash(json, plan.tool_sha256);
  json.end_object().end_array().end_object().key("properties").array();
  write_property(json, "result", view.answer.sentence);
  write_property(json, "profile", name_of(plan.profile));
  write_property(json, "records-sha256", to_hex(view.manifest.files.find(kRecordsFile)->second));
  json.end_array().end_object().key("components").array();
  for (const Implementation& impl : plan.implementations) write_library(json, impl, counts[&impl]);
  for (const ParameterSet* set : sets) write_algorithm(json, *set);
  if (const FileTable* table = view.files()) {
    for (const FileRow& row : table->rows) write_file_component(json, *table, row);
  }
  json.end_array().key("dependencies").array();
  for (const Implementation& impl : plan.implementations) {
    json.object().member("ref", "library:" + impl.label).list("provides", provided[&impl]).end_object();
  }
  json.end_array().end_object();
  return printable_json(std::move(text));
}

}  // namespace pqtrial
