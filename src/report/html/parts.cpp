#include "report/html/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace pqtrial {

std::size_t number_of(const Plan& plan, Impl impl) {
  const auto& all = plan.implementations;
  return std::ranges::find_if(all, [&](const Implementation& other) { return &other == impl; }) - all.begin();
}

std::string numbers_of(const Sets& sets) {
  return joined(mapped(sets, [](const ParameterSet* set) { return std::to_string(number_of(set)); }), " ");
}

std::string in_address(std::string_view name) {
  std::string encoded;
  for (const unsigned char c : clipped(name)) {
    const bool is_plain =
        std::isalnum(c) != 0 || std::string_view("-_.!~*'()/@").find(static_cast<char>(c)) != std::string_view::npos;
    encoded += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

std::string address_of(const Finding& finding) { return "finding/" + in_address(finding.id); }

void write_table(Markup& html, const Table& table, std::size_t left_columns) {
  if (table.empty()) return;
  html(R"(<div class="wide"><table class="list"><thead><tr>)");
  const auto align = [&](std::size_t column) { return column < left_columns ? "" : "n"; };
  for (std::size_t i = 0; i < table[0].size(); ++i) html(R"(<th class="{}">{}</th>)", align(i), table[0][i]);
  html("</tr></thead><tbody>");
  const std::size_t left = html.some(std::span(table).subspan(1), kListBytes, [&](const auto& row) {
    const bool goes_on = !row.empty() && !(&row - 1)->empty() && row[0] == (&row - 1)->front();
    html(R"(<tr class="{}">)", goes_on ? "more" : "");
    for (std::size_t i = 0; i < row.size(); ++i) html(R"(<td class="{}">{}</td>)", align(i), clipped(row[i]));
    html("</tr>\n");
  });
  html("</tbody></table></div>\n");
  write_left_out(html, left, "more row", "the bundle");
}

void write_left_out(Markup& html, std::size_t left, std::string_view noun, std::string_view file) {
  if (left > 0) html("<p class=\"note\">This page leaves {} to {}.</p>\n", counted(left, noun), file);
}

void write_finding_link(Markup& html, const Finding& finding, std::string_view text) {
  const std::string_view severity = name_of(finding.impact.severity);
  html(R"(<span class="badge {}">{}</span> <a href="#{}">{}</a>)", severity, severity, address_of(finding),
       clipped(text));
}

void write_copyable(Markup& html, std::string_view text) {
  // Part of a command could do something else than the whole.
  constexpr std::size_t kLongest = 8000;
  if (text.size() > kLongest) return html("<i>It is too long for this page.</i>");
  html(R"(<span class="copyable"><code>{}</code></span>)", text);
}

}  // namespace pqtrial
