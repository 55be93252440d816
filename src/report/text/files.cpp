// The files of a replay: their table by libraries, and what became of the others.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "findings/labels.hpp"
#include "report/reports.hpp"
#include "report/text/listing.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

constexpr std::size_t kBriefRows = 14, kBriefLines = 8, kBriefNames = 6, kMostAlgorithms = 6, kWidestHolding = 44;

std::string validity(const std::vector<StoredFile>& files, std::string_view now) {
  std::uint64_t all = 0;
  std::uint64_t expired = 0;
  std::uint64_t early = 0;
  for (const StoredFile& file : files) {
    if (file.not_after.empty() || !file.algorithm.set || file.fate == Fate::other_set) continue;
    ++all;
    expired += file.not_after < now ? 1 : 0;
    early += file.not_before > now ? 1 : 0;
  }
  if (all == 0) return {};
  return fmt::format("Dates are reported, not judged: of {}, {} expired and {} not yet valid.",
                     counted(all, "certificate"), expired, early);
}

}  // namespace

std::vector<std::string> census_of(const std::vector<StoredFile>& files, std::string_view now) {
  std::set<std::string> algorithms;
  for (const StoredFile& file : files) {
    if (file.fate == Fate::other_algorithm)
      algorithms.insert(file.algorithm.name.empty() ? file.algorithm.oid : file.algorithm.name);
  }
  const Passed passed = passed_over(files);
  std::vector<std::string> parts;
  if (passed.unrelated > 0) parts.push_back(counted(passed.unrelated, "unrelated file"));
  if (passed.other_set > 0) parts.push_back(counted(passed.other_set, "file") + " that --set leaves out");
  if (passed.other_algorithm > 0) {
    parts.push_back(fmt::format("{} of other algorithms ({})", counted(passed.other_algorithm, "file"),
                                in_words({algorithms.begin(), algorithms.end()}, kMostAlgorithms)));
  }
  std::vector<std::string> sentences{parts.empty() ? "" : "Passed over: " + joined(parts, "; ") + '.',
                                     validity(files, now)};
  std::erase(sentences, "");
  return sentences;
}

std::vector<std::string> flaws_of(const std::vector<StoredFile>& files) {
  std::vector<std::string> flaws;
  for (const StoredFile& file : files)
    if (!file.flaw.empty()) flaws.push_back(fmt::format("{}: {}", file.name, file.flaw));
  return flaws;
}

Table results_table(const FileTable& files, std::size_t most_rows, bool with_reasons) {
  Table table{{"file", "holds"}};
  for (const Impl library : files.libraries) table[0].push_back(library->label);
  for (const FileRow& row : first_few(most_rows, files.rows)) {
    auto& cells =
        table.emplace_back(std::vector{row.name, with_reasons ? row.holds : clipped(row.holds, kWidestHolding)});
    for (const FileResult& result : row.results) {
      cells.push_back(with_reasons ? result.in_full() : std::string(name_of(result.state)));
    }
  }
  return table;
}

namespace {

// One for each reason, with all files that it holds for.
std::vector<std::string> explanations(const FileTable& table, bool verbose) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  std::map<std::string, std::size_t> places;
  for (const FileRow& row : table.rows) {
    std::map<std::string, std::vector<std::string>> libraries;
    for (std::size_t i = 0; i < row.results.size(); ++i) {
      const FileResult& result = row.results[i];
      const bool matters = (result.state != FileResult::State::works && !row.is_companion) ||
                           result.reason.find(kMismatch) != std::string::npos;
      if (matters || (verbose && !result.reason.empty()))
        libraries[result.in_words()].push_back(table.libraries[i]->label);
    }
    for (const auto& [words, labels] : libraries) {
      const std::string text =
          fmt::format("{}: {}", labels.size() == row.results.size() ? "" : " in " + in_words(labels), words);
      const auto [place, is_new] = places.try_emplace(text, groups.size());
      if (is_new) groups.emplace_back(text, std::vector<std::string>{});
      groups[place->second].second.push_back(row.name);
    }
  }
  return mapped(groups, [&](const auto& group) {
    return in_words(group.second, verbose ? SIZE_MAX : kBriefNames) + group.first;
  });
}

}  // namespace

std::string files_text(const Usability& usability, std::string_view now, const TextStyle& style) {
  const std::vector<FileRow>& rows = usability.table.rows;
  const std::size_t most_rows = style.verbose ? SIZE_MAX : kBriefRows;
  const std::size_t most_lines = style.verbose ? SIZE_MAX : kBriefLines;
  std::string text = '\n' + format_table(results_table(usability.table, most_rows, false), SIZE_MAX);
  if (rows.size() > most_rows) {
    const auto works =
        std::ranges::count(std::span(rows).subspan(most_rows), FileResult::State::works, &FileRow::worst);
    text += printable_line("and {} more, of which {} work everywhere", with_commas(rows.size() - most_rows),
                           with_commas(works));
  }
  for (const std::string& sentence : census_of(usability.files, now)) text += wrapped(sentence);
  const std::vector<std::string> flaws = flaws_of(usability.files);
  if (!flaws.empty()) text += '\n' + printable_lines(abridged(flaws, most_lines), "FILE  ");
  const std::vector<std::string> lines = explanations(usability.table, style.verbose);
  if (!lines.empty()) text += "\nWhy, and what to do:\n";
  for (const std::string& line : abridged(lines, most_lines)) {
    // A command stays on one line, so that it can be copied.
    const std::size_t command = line.rfind(": pqtrial convert ");
    text += wrapped(line.substr(0, command), 4).erase(0, 2);
    if (command != std::string::npos) text += printable_line("      {}", line.substr(command + 2));
  }
  return text;
}

}  // namespace pqtrial
