// The reports on a finished bundle. docs/reports.md describes each.
#pragma once

#include "report/text/style.hpp"
#include "report/view.hpp"

namespace pqtrial {

[[nodiscard]] std::string junit_report(const View& view);
[[nodiscard]] std::string markdown_report(const View& view);
[[nodiscard]] std::string json_report(const View& view);
// Ready to print. JSON allows the controls from U+0080 to U+009F in its strings, and a terminal may obey them.
[[nodiscard]] std::string printable_json(std::string json);
// The libraries and the algorithms that were tried, in CycloneDX 1.6.
[[nodiscard]] std::string cyclonedx_report(const View& view);
// A row for each stored record, or in a benchmark for each timing. It comes in pieces, so its size is no matter.
void csv_report(const Bundle& bundle, const bench::Results* timings, const std::function<void(std::string_view)>& emit);
// What the bundle's signature file said when a page was drawn. A key is named by its SHA-256.
struct Signers {
  std::string checked;               // the user's key, whose signature holds
  std::vector<std::string> claimed;  // the others that the file names, which anyone could have written there
  bool is_unreadable = false;
};

// One page that needs no network, and reads well with no script. It is under 10 MB whatever the number of records, and
// says what it leaves to the bundle.
[[nodiscard]] std::string html_report(const View& view, const Signers& signers = {});
// The verdicts first and the answer last, except that a comparison starts with its answer.
[[nodiscard]] std::string terminal_report(const View& view, const TextStyle& style);
// A line for each finding, with its id.
[[nodiscard]] std::string list_of_findings(const std::vector<Finding>& findings, const std::string& folder);

// Its first line is the answer.
[[nodiscard]] std::string comparison_text(const Comparison& comparison, const Answer& answer);
[[nodiscard]] std::string comparison_json(const Comparison& comparison, const Answer& answer);

// One case of a bundle, in full, for a terminal. `finding` is the one that the case belongs to, if any.
[[nodiscard]] std::string explain(const Bundle& bundle, const Record& record, const Finding* finding);

// The command that runs this one case again, for a POSIX shell. Empty if `run` cannot.
[[nodiscard]] std::string rerun_command(const Plan& plan, const Case& c);
// The same for its smallest case, together with the cases that its failure depends on. Empty if those are not known.
[[nodiscard]] std::string rerun_command(const Plan& plan, const Finding& finding);

inline constexpr std::string_view kRequestFile = "request.bin";
// The request behind a crash or a hang as the worker got it, with the rest of its session. Empty for another record,
// and where it took a secret.
[[nodiscard]] std::string requests_behind(const Record& record);
// The commands that run that request under gdb, if there is one. `folder` is the bundle's.
[[nodiscard]] std::vector<std::string> debug_commands(const Record& record, const std::string& folder);

// File names with their contents: each step's inputs, its outputs and what was expected of them. No secrets.
[[nodiscard]] std::map<std::string, Value> files_of(const Case& c);

// Views of a replay of files: what became of each file, and the IETF hackathon's compatibility table.
// For a terminal. `now` is in ISO 8601.
[[nodiscard]] std::string files_text(const Usability& usability, std::string_view now, const TextStyle& style);
[[nodiscard]] std::string inventory_json(const Inventory& inventory);

// The R5 format, for each consumer in the bundle.
[[nodiscard]] std::map<Impl, std::string> compatibility_tables(const Bundle& bundle, const Inventory& inventory);

}  // namespace pqtrial
