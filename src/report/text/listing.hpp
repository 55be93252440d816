// Lists that the terminal and the page both show, worded once. All of their text is raw: whoever shows it escapes it.
#pragma once

#include "answer/answer.hpp"
#include "report/text/table.hpp"

namespace pqtrial {

// Either entries under a title, or a table.
struct Listing {
  struct Entry {
    std::string text;
    const Finding* finding = nullptr;  // that it is about
  };

  std::string title;
  std::vector<Entry> entries;
  Table table;               // row 0 is the head
  bool is_verbatim = false;  // its entries are to be copied, so they are never broken
};

[[nodiscard]] Listing listing_of(std::string title, const std::vector<std::string>& lines);
[[nodiscard]] std::vector<Listing> without_empty(std::vector<Listing> listings);
[[nodiscard]] std::string format_listings(const std::vector<Listing>& listings);

// In a comparison's table, of a set whose artifacts one side cannot use.
inline constexpr std::string_view kBreaks = "BREAKS";

// The first is the table of sets, with the result of upgrade and rollback for each.
[[nodiscard]] std::vector<Listing> comparison_listings(const Comparison& comparison);
// Where the --expect file and the run differ.
[[nodiscard]] std::vector<Listing> expectation_listings(const Answer& answer, const Plan& plan);

// For a replay of files. Row 0 is the head.
[[nodiscard]] Table results_table(const FileTable& files, std::size_t most_rows, bool with_reasons);
// Sentences on the files that the table leaves out, and on the certificates' dates. `now` is in ISO 8601.
[[nodiscard]] std::vector<std::string> census_of(const std::vector<StoredFile>& files, std::string_view now);
// What is wrong with the files themselves.
[[nodiscard]] std::vector<std::string> flaws_of(const std::vector<StoredFile>& files);

}  // namespace pqtrial
