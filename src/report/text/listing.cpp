#include "report/text/listing.hpp"

#include "base/text.hpp"
#include "report/text/style.hpp"

namespace pqtrial {

Listing listing_of(std::string title, const std::vector<std::string>& lines) {
  return {std::move(title), mapped(lines, [](const std::string& line) { return Listing::Entry{line}; })};
}

std::vector<Listing> without_empty(std::vector<Listing> listings) {
  std::erase_if(listings, [](const Listing& listing) { return listing.entries.empty() && listing.table.empty(); });
  return listings;
}

std::string format_listings(const std::vector<Listing>& listings) {
  std::string text;
  for (const auto& [title, entries, table, is_verbatim] : listings) {
    text += '\n' + (table.empty() ? printable_line(title) : format_table(table, table[0].size()));
    for (const auto& [line, finding] : entries) {
      text += is_verbatim ? printable_line("  " + line) : wrapped(line, 4).erase(0, 2);
      if (finding == nullptr) continue;
      text += wrapped(finding->detail, 6) +
              wrapped(fmt::format("{}: {}  {}", name_of(severity_in(finding)), finding->in_short(), finding->id), 6);
    }
  }
  return text;
}

std::vector<Listing> expectation_listings(const Answer& answer, const Plan& plan) {
  if (!answer.known) return {};
  const Answer::Known& known = *answer.known;
  auto listings = without_empty(
      {listing_of("New, or worse than listed. Mend them, or put these lines in the --expect file:", known.new_lines),
       listing_of("Gone: mended, or no longer tested for. Take them out of the --expect file:", known.gone),
       listing_of(plan.shard.count > 1 ? "Listed, but only `pqtrial merge --expect` can tell whether they have gone:"
                                       : "Listed, but this run may have left them out:",
                  known.not_tried)});
  for (Listing& listing : listings) listing.is_verbatim = true;
  return listings;
}

}  // namespace pqtrial
