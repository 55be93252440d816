// What `compare`, `replay` and --expect ask beside the findings.
#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/text/listing.hpp"

namespace pqtrial {
namespace {

void write_listed_table(Markup& html, const Table& table) {
  html(R"(<div class="wide"><table class="list"><thead><tr>)");
  for (const std::string& head : table[0]) html("<th>{}</th>", head);
  html("</tr></thead><tbody>");
  for (const auto& row : std::span(table).subspan(1)) {
    html("<tr>");
    for (const std::string& text : row) html(R"(<td class="{}">{}</td>)", text == kBreaks ? "fail" : "", clipped(text));
    html("</tr>\n");
  }
  html("</tbody></table></div>");
}

void write_listing(Markup& html, const Listing& listing) {
  if (!listing.table.empty()) return write_listed_table(html, listing.table);
  if (listing.entries.empty()) return;
  std::string_view title = listing.title;
  if (title.ends_with(':')) title.remove_suffix(1);
  html("<h3>{}</h3><ul>", title);
  const std::size_t left = html.some(listing.entries, kShortListBytes / 4, [&](const Listing::Entry& entry) {
    html("<li>");
    if (entry.finding) {
      write_finding_link(html, *entry.finding, entry.text);
      html("<br><small>{}<br>{}</small>", clipped(entry.finding->detail), clipped(entry.finding->in_short()));
    } else {
      listing.is_verbatim ? write_copyable(html, entry.text) : html("{}", clipped(entry.text));
    }
    html("</li>\n");
  });
  html("</ul>");
  write_left_out(html, left, "more line", "the bundle");
}

void write_comparison(Markup& html, const Comparison& comparison) {
  const std::string& before = comparison.before.impl->label;
  const std::string& after = comparison.after.impl->label;
  html(R"(<section id="comparison"><h2>Can {} replace {}?</h2><p class="note">Upgrade: {} uses what {} stored. )"
       R"(Rollback: the other way round.</p><div class="beside">)",
       after, before, after, before);
  const std::vector<Listing> listings = comparison_listings(comparison);
  write_listing(html, listings.front());
  html("<div>");
  for (const Listing& listing : std::span(listings).subspan(1)) write_listing(html, listing);
  html("</div></div></section>\n");
}

void write_consumer(Markup& html, Impl impl, const Usability::Consumer& consumer) {
  html("<h3>{} uses {}{}{}</h3>", impl->label, counted(consumer.usable, "artifact"),
       consumer.bare > 0 ? " (" + with_commas(consumer.bare) + " only without the container)" : "",
       consumer.unusable.empty() ? "" : ", and cannot use these");
  if (consumer.unusable.empty()) return;
  html(R"(<table class="list stacked unusable"><tbody>)");
  const std::size_t left = html.some(consumer.unusable, kShortListBytes, [&](const auto& named) {
    const auto& [name, entry] = named;
    html("<tr><th>{} of {}</th><td>{}</td></tr>\n", with_commas(entry.count), clipped(name),
         clipped(entry.first.reason));
  });
  html("</tbody></table>");
  write_left_out(html, left, "more row", kJsonReport);
}

void write_files(Markup& html, const Plan& plan, const Usability& usability) {
  const FileTable& table = usability.table;
  html(R"(<div class="wide"><table class="list files"><thead><tr><th>File</th>)");
  for (const Impl library : table.libraries) html("<th>{}</th>", library->label);
  html("</tr></thead><tbody>");
  const std::size_t left = html.some(table.rows, 8 * kShortListBytes, [&](const FileRow& row) {
    html("<tr><th>{}<br><small>{}</small></th>", clipped(row.name), clipped(row.holds));
    for (const FileResult& result : row.results) {
      html(R"(<td><b class="{}">{}</b><br><small>{}</small></td>)",
           spelled("ok", "lenient", "fail").at(static_cast<std::size_t>(result.state)), name_of(result.state),
           clipped(result.in_words()));
    }
    html("</tr>\n");
  });
  html("</tbody></table></div>");
  write_left_out(html, left, "more file", kJsonReport);
  for (const std::string& sentence : census_of(usability.files, plan.created)) html("<p>{}</p>", clipped(sentence));
  write_listing(html, listing_of("What is wrong with the files themselves", flaws_of(usability.files)));
}

void write_replay(Markup& html, const Plan& plan, const Usability& usability) {
  html(R"(<section id="replay"><h2>What each library can use</h2>)");
  if (usability.of_files) {
    write_files(html, plan, usability);
  } else {
    const std::size_t left = html.some(plan.implementations, 2 * kShortListBytes, [&](const Implementation& impl) {
      if (usability.consumers.contains(&impl)) write_consumer(html, &impl, usability.consumers.at(&impl));
    });
    write_left_out(html, left, "more implementation", kJsonReport);
  }
  html("</section>\n");
}

}  // namespace

void write_questions(Markup& html, const View& view) {
  if (view.comparison) write_comparison(html, *view.comparison);
  if (view.usability) write_replay(html, view.plan, *view.usability);
  if (!view.answer.known) return;
  html(R"(<section id="expected"><h2>Against the list of known findings</h2><p>The list covers {} of {}.</p>)",
       with_commas(view.answer.known->reasons.size()), counted(view.findings.size(), "finding"));
  for (const Listing& listing : expectation_listings(view.answer, view.plan)) write_listing(html, listing);
  html("</section>\n");
}

}  // namespace pqtrial
