// What every report shows: a finished bundle, summed up.
#pragma once

#include "answer/answer.hpp"
#include "findings/labels.hpp"
#include "report/text/table.hpp"

namespace pqtrial {

inline constexpr std::string_view kReportFile = "report.html";
inline constexpr std::string_view kReasonsTitle = "Why this is no pass";
inline constexpr std::string_view kUnownedTitle = "No single library on trial";
inline constexpr std::string_view kDisclaimer =
    "A pass shows that these builds gave the specified results on these cases. It is no certification, and no proof "
    "of security.";

struct View {
  const Plan& plan;
  const Manifest& manifest;
  const Tally& tally;
  const std::vector<Finding>& findings;
  const Answer& answer;
  std::string folder;                       // as the user would type it
  const bench::Results* timings = nullptr;  // of a benchmark
  const Comparison* comparison = nullptr;   // of `compare`
  const Usability* usability = nullptr;     // of `replay`

  [[nodiscard]] std::string reproducer(const Finding& finding) const;
  // Null unless it is a replay of files.
  [[nodiscard]] const FileTable* files() const {
    return usability && usability->of_files ? &usability->table : nullptr;
  }
  // Those that stand in no library's verdict.
  [[nodiscard]] std::vector<const Finding*> unowned_findings() const;
};

[[nodiscard]] View view_of(const Summary& summary, const Manifest& manifest, const Answer& answer, std::string folder);

// Its title without the library's name, if it stands in that library's verdict.
[[nodiscard]] std::string statement_of(const Finding& finding);
// As the plan has them.
[[nodiscard]] std::vector<Impl> in_order(const Plan& plan, const std::set<Impl>& impls);
// "sm3 variant, partner only"
[[nodiscard]] std::string remarks_on(const Implementation& impl);
// "12 PASS, 3 CRASH"
[[nodiscard]] std::string listed(const Counts& counts);
// Outcomes by suite. Row 0 is the head.
[[nodiscard]] Table suite_table(const Tally& tally);
// The largest first.
[[nodiscard]] std::vector<const Gap*> gaps_by_size(const Tally& tally);
// The start of a long text, such as a library's last words.
[[nodiscard]] std::string clipped(std::string_view text, std::size_t limit = 1000);

}  // namespace pqtrial
