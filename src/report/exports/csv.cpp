// RFC 4180.
#include <fmt/core.h>

#include "base/text.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kPieceBytes = 1 << 16;

void append_field(std::string& out, std::string_view raw) {
  const std::string text = printable(raw);
  const bool quoted = text.find_first_of("\",; ") != std::string::npos;
  if (quoted) out += '"';
  // A spreadsheet would take it for a formula.
  if (trimmed(text).find_first_of("=+-@") == 0) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (quoted) out += '"';
}

void append_row(std::string& out, const std::vector<std::string_view>& fields) {
  for (const std::string_view& field : fields) {
    if (&field != fields.data()) out += ',';
    append_field(out, field);
  }
  out += "\r\n";
}

std::string figure(std::optional<double> ns) { return ns ? fmt::format("{:.1f}", *ns) : ""; }
std::string count(std::optional<std::uint64_t> number) { return number ? std::to_string(*number) : ""; }

std::string timing_rows(const bench::Results& results) {
  std::string out;
  append_row(out,
             {"impl", "library", "version", "set", "op", "batches", "mean_ns", "half_width_ns", "median_ns", "sd_ns",
              "min_ns", "max_ns", "latency_p95_ns", "latency_p99_ns", "heap_bytes", "stack_bytes", "clock"});
  for (const bench::Row& row : results.rows) {
    const bench::Statistics& time = row.time;
    append_row(out, {row.impl->label, row.impl->library, row.impl->version, row.set->name, name_of(row.op),
                     count(time.n), figure(time.mean), figure(time.half_width), figure(time.median), figure(time.sd),
                     figure(time.min), figure(time.max), figure(row.latency.p95), figure(row.latency.p99),
                     count(row.heap), count(row.stack), name_of(row.clock)});
  }
  return out;
}

// The table of a replay of files, in the columns after a record's.
void append_files(std::string& out, const FileTable& table) {
  for (const FileRow& row : table.rows) {
    for (std::size_t i = 0; i < row.results.size(); ++i) {
      const FileResult& result = row.results[i];
      append_row(out, {"", "", "", "", table.libraries[i]->label, "", "", "", "", result.reason, row.name,
                       name_of(result.state), result.remedy});
    }
  }
}

}  // namespace

void csv_report(const Bundle& bundle, const bench::Results* timings,
                const std::function<void(std::string_view)>& emit) {
  if (timings) return emit(timing_rows(*timings));
  std::string out;
  const Usability usability = bundle.plan().command == "replay" ? usability_of(bundle) : Usability{};
  std::vector<std::string_view> head{"id",      "suite", "set",  "impl",   "consumer",
                                     "outcome", "class", "rule", "clause", "reason"};
  if (usability.of_files) head.insert(head.end(), {"file", "result", "remedy"});
  append_row(out, head);
  append_files(out, usability.table);
  bundle.for_each_record([&](const Record& record) {
    const auto& [c, judgement] = record;
    const std::string file = usability.of_files ? file_of(c) : "";
    std::vector<std::string_view> fields{c.id,
                                         c.suite,
                                         c.set->name,
                                         c.impls.front()->label,
                                         c.impls.size() > 1 ? std::string_view(c.impls.back()->label) : "",
                                         outcome_of(judgement.verdict),
                                         is_failure(judgement.verdict) ? name_of(judgement.verdict) : "",
                                         c.rule.id,
                                         c.rule.clause,
                                         judgement.reason,
                                         file};
    fields.resize(head.size());
    append_row(out, fields);
    if (out.size() > kPieceBytes) emit(std::exchange(out, {}));
  });
  emit(out);
}

}  // namespace pqtrial
