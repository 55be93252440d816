// A benchmark's plots. Each is a table whose rows hold marks on a logarithmic axis, beside the figures.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/text/table.hpp"

namespace pqtrial {
namespace {

struct Line {
  Impl impl;
  const ParameterSet* set;
  std::string_view op;
  double low, high;                          // a bar joins them
  std::vector<std::optional<double>> marks;  // each position has its own shape
  std::string figures;
};

struct Plot {
  std::string_view title, evidence;
  std::vector<std::string_view> legend;
  std::string (*unit)(double);
  std::vector<Line> lines;
};

std::string as_time(double ns) {
  if (ns < 999.5) return fmt::format("{:.3g} ns", ns);
  if (ns < 999.5e3) return fmt::format("{:.3g} µs", ns / 1e3);
  return ns < 999.5e6 ? fmt::format("{:.3g} ms", ns / 1e6) : fmt::format("{:.3g} s", ns / 1e9);
}

std::string as_size(double bytes) { return with_commas(static_cast<std::uint64_t>(bytes)) + " B"; }

void write_plot(Markup& html, const Plan& plan, const Plot& plot) {
  if (plot.lines.empty()) return;
  const auto exponent = [](double value) { return std::log10(std::max(value, 1.0)); };
  double least = INFINITY;
  double most = 0;
  for (const Line& line : plot.lines) {
    for (const auto& mark : line.marks) least = std::min(least, mark.value_or(least));
    most = std::max(most, line.high);
  }
  const int first = static_cast<int>(exponent(least));
  const int decades = std::max(1, static_cast<int>(std::ceil(exponent(most))) - first);
  const auto place = [&](double value) { return std::max(0.0, 100 * (exponent(value) - first) / decades); };
  const auto percent = [](double share) { return fmt::format("{:.1f}%", share); };

  html(R"(<div class="g"><h3>{} <small>{}; logarithmic axis</small></h3><p class="legend">)", plot.title,
       plot.evidence);
  for (std::size_t i = 0; i < plot.legend.size(); ++i) html(R"(<b class="m m{}"></b> {} )", i, plot.legend[i]);
  html(
      R"(</p><div class="wide"><table class="plot" style="--decades:{}"><thead><tr><td colspan="3"></td><td class="track">)",
      decades);
  for (int i = 0; i <= decades; ++i) {
    html(R"(<span style="left:{}">{}</span>)", percent(100.0 * i / decades), plot.unit(std::pow(10, first + i)));
  }
  html("</td><td></td></tr></thead><tbody>");
  const Line* previous = nullptr;
  const std::size_t left = html.some(plot.lines, kListBytes, [&](const Line& line) {
    const bool goes_on = previous && previous->set == line.set && previous->op == line.op;
    previous = &line;
    html(R"(<tr class="f {}" data-i="{}" data-s="{}"><th>{}</th><th>{}</th><td>{}</td>)", goes_on ? "more" : "",
         number_of(plan, line.impl), number_of(line.set), line.set->name, line.op, line.impl->label);
    html(R"(<td class="track"><i style="left:{};right:{}"></i>)", percent(place(line.low)),
         percent(100 - place(line.high)));
    for (std::size_t i = 0; i < line.marks.size(); ++i) {
      if (line.marks[i]) html(R"(<b class="m m{}" style="left:{}"></b>)", i, percent(place(*line.marks[i])));
    }
    html("</td><td class=\"n\">{}</td></tr>\n", line.figures);
  });
  html("</tbody></table></div></div>");
  write_left_out(html, left, "more row", kMeasurementsFile);
}

Plot mean_times(const bench::Results& results) {
  Plot plot{"Time for each call", "derived from measured batches", {"mean, with its 95% interval"}, as_time};
  for (const bench::Row& row : results.rows) {
    const bench::Statistics& time = row.time;
    const double low = time.mean - time.half_width, high = time.mean + time.half_width;
    const std::string figures = as_time(time.mean) + " ± " + as_time(time.half_width);
    plot.lines.push_back({row.impl, row.set, name_of(row.op), low, high, {time.mean}, figures});
  }
  return plot;
}

Plot tails(const bench::Results& results) {
  Plot plot{"Latency tails",
            "derived from measured single calls",
            {"median", "95th percentile", "99th percentile", "slowest"},
            as_time};
  for (const bench::Row& row : results.rows) {
    const bench::Statistics& calls = row.latency;
    if (calls.n == 0) continue;
    const std::vector<std::optional<double>> marks{calls.median, calls.p95, calls.p99, calls.max};
    const std::string figures = as_time(calls.median) + " to " + as_time(calls.max);
    plot.lines.push_back({row.impl, row.set, name_of(row.op), calls.median, calls.max, marks, figures});
  }
  return plot;
}

Plot sizes(const Plan& plan, const bench::Results& results) {
  Plot plot{"Sizes", "measured", {"public key", "private key", "ciphertext or signature"}, as_size};
  for (const bench::Sizes& s : results.sizes) {
    const std::vector<std::optional<double>> marks{s.pk, s.sk, s.output};
    const auto [low, high] = std::ranges::minmax(marks);
    plot.lines.push_back({s.impl, s.set, "", *low, *high, marks,
                          fmt::format("{} / {} / {}", with_commas(s.pk), with_commas(s.sk), with_commas(s.output))});
  }
  std::ranges::sort(plot.lines, {}, [&](const Line& line) { return std::pair(line.set, number_of(plan, line.impl)); });
  return plot;
}

void write_ratio(Markup& html, const bench::Quotient& quotient) {
  const char* style = quotient.is_faster() ? "faster" : quotient.is_slower() ? "slower" : "na";
  const bool far = std::abs(std::log2(quotient.value)) >= 1;
  html(R"(<td class="{} {}">{} {}×<br><small>{}</small></td>)", style, far ? "most" : "",
       quotient.is_faster()   ? "▼"
       : quotient.is_slower() ? "▲"
                              : "≈",
       fmt::format("{:.2f}", quotient.value),
       quotient.interval ? fmt::format("{:.2f} to {:.2f}", quotient.interval->low, quotient.interval->high)
                         : "no interval");
}

// Such as SM3 over SHAKE: a map for each variant and family.
void write_variants(Markup& html, const bench::Results& results) {
  if (results.families.empty()) return;
  html(
      R"(<h3>A variant's time over the standard build's <small>derived; with 95% intervals</small></h3>)"
      R"(<p class="legend"><span class="faster">▼</span> faster <span class="slower">▲</span> slower )"
      R"(<span class="na">≈</span> no difference shown. Darker is by a factor of two or more.</p><div class="grids">)");
  for (const bench::FamilySummary& family : results.families) {
    std::map<const ParameterSet*, std::map<Op, bench::Quotient>> rows;
    std::set<Op> ops;
    for (const bench::Ratio& ratio : results.ratios) {
      const bench::Row& row = results.rows[ratio.row];
      if (ratio.kind != bench::Ratio::Kind::variant || row.impl != family.impl || row.set->family != family.family)
        continue;
      rows[row.set][row.op] = ratio.quotient;
      ops.insert(row.op);
    }
    html(R"(<figure class="g"><table class="grid"><caption>{} <small>{} over {}</small></caption><tr><td></td>)",
         family.family->name, family.impl->label, family.base->label);
    for (const Op op : ops) html(R"(<th scope="col">{}</th>)", name_of(op));
    for (const auto& [set, quotients] : rows) {
      html(R"(</tr><tr class="f" data-s="{}"><th scope="row">{}</th>)", number_of(set), set->name);
      for (const Op op : ops) quotients.contains(op) ? write_ratio(html, quotients.at(op)) : html("<td></td>");
    }
    html("</tr></table></figure>\n");
  }
  html("</div>");
}

void write_section(Markup& html, const Section& section) {
  write_table(html, section.table, section.left_columns);
  for (const std::string& note : section.notes) html(R"(<p class="note">{}</p>)", clipped(note));
}

}  // namespace

void write_ranking(Markup& html, const Plan& plan, const bench::Results& results) {
  const Section ranking = bench_ranking(plan, results);
  if (ranking.table.size() < 2) return;
  html(R"(<section id="ranking"><h2>{} <small>{}</small></h2>)", ranking.title, ranking.evidence);
  write_section(html, ranking);
  html("</section>\n");
}

void write_timings(Markup& html, const Plan& plan, const bench::Results& results) {
  html(R"(<section id="timings"><h2>Timings</h2>)");
  write_plot(html, plan, mean_times(results));
  write_variants(html, results);
  write_plot(html, plan, tails(results));
  write_plot(html, plan, sizes(plan, results));
  html("<h3>All figures</h3>");
  for (const Section& section : bench_sections(plan, results)) {
    html("<details><summary>{} <small>{}</small></summary>", section.title, section.evidence);
    write_section(html, section);
    html("</details>\n");
  }
  html("</section>\n");
}

}  // namespace pqtrial
