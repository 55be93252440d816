// Tables whose cells sum up cases, and open to show some of them.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

// With more implementations than this, the maps of single sets have marks and no figures.
constexpr std::size_t kMaxRoomy = 4;
// Of the cases that are no finding, about this many are listed, spread over the cells.
constexpr std::size_t kPlainExamples = 30'000;

// Some of the tally's cells, together.
struct Square {
  Counts counts;
  std::string cells;                // their numbers
  std::vector<std::string> breaks;  // sentences
};

// What a consumer cannot use of a producer's, by set. A comparison or a replay counts it even if no case fails.
using Breaks = std::map<std::tuple<Impl, Impl, const ParameterSet*>, std::vector<std::string>>;

Breaks breaks_in(const View& view) {
  Breaks breaks;
  const auto add = [&](Impl producer, Impl consumer, const ParameterSet* set, std::string_view what,
                       std::string_view why) {
    breaks[{producer, consumer, set}].push_back(
        fmt::format("{}: {} cannot use {}: {}.", set->name, consumer->label, what, why));
  };
  const auto add_side = [&](const Comparison::Side& reader, Impl writer) {
    for (const auto& [set, passage] : reader.reads)
      for (const auto& [cargo, reason] : passage.broken) add(writer, reader.impl, set, cargo, reason);
  };
  if (view.comparison) {
    add_side(view.comparison->after, view.comparison->before.impl);
    add_side(view.comparison->before, view.comparison->after.impl);
  }
  if (!view.usability) return breaks;
  for (const auto& [impl, consumer] : view.usability->consumers) {
    for (const auto& [name, entry] : consumer.unusable)
      if (entry.first.set) add(entry.first.producer, impl, entry.first.set, name, entry.first.reason);
  }
  return breaks;
}

// For each of the tally's cells: the findings by their position, and how many of its cases belong to each.
std::vector<std::map<std::size_t, std::uint64_t>> findings_by_cell(const View& view) {
  std::vector<std::map<std::size_t, std::uint64_t>> cells(view.tally.cells().size());
  for (std::size_t number = 0; number < view.findings.size(); ++number) {
    for (const Symptom* symptom : view.findings[number].symptoms) cells[symptom->cell][number] += symptom->count;
  }
  return cells;
}

// "3:12 7:1"
std::string as_pairs(const std::map<std::size_t, std::uint64_t>& counts) {
  return joined(mapped(counts, [](const auto& entry) { return fmt::format("{}:{}", entry.first, entry.second); }), " ");
}

using Squares = std::map<std::pair<const void*, Impl>, Square>;  // by row and column

struct Grid {
  Squares squares;
  std::set<Impl> producers, consumers;
  Sets sets;
  Counts counts;
  bool breaks = false;

  void add_breaks(Impl producer, Impl consumer, const std::vector<std::string>& sentences) {
    std::ranges::copy(sentences, std::back_inserter(squares[{producer, consumer}].breaks));
    producers.insert(producer);
    consumers.insert(consumer);
    breaks = true;
  }

  void add(const void* row, const Cell& cell, std::size_t number) {
    Square& square = squares[{row, cell.impls.back()}];
    square.counts += cell.counts;
    square.cells.append(std::to_string(number)).append(" ");
    producers.insert(cell.impls.front());
    consumers.insert(cell.impls.back());
    sets.insert(cell.set);
    counts += cell.counts;
  }
};

bool has_findings(const Counts& counts) { return counts.applied() > counts.as_specified(); }

class GridWriter {
 public:
  GridWriter(Markup& html, const Plan& plan) : html_(html), plan_(plan) {}

  // A null set is all sets together.
  void heat_map(const ParameterSet* set, const Grid& grid, const Grid& all) {
    const std::vector<Impl> impls = in_order(plan_, all.consumers);
    const bool crowded = impls.size() > kMaxRoomy;
    html_(
        R"(<figure class="f" data-s="{}" {}><table class="grid {} {}" data-name="{}"><caption>{}</caption><tr><th class="axes">{}</th>)",
        set ? std::to_string(number_of(set)) : "all", has_findings(grid.counts) || grid.breaks ? "data-bad" : "",
        crowded ? "crowded" : "", crowded && set ? "marks" : "", set ? in_address(set->name) : "all",
        set ? set->name : "All sets", "producer ↓ consumer →");
    columns(impls);
    for (const Impl producer : in_order(plan_, all.producers)) {
      html_(R"(<tr><th scope="row" data-name="{}">{}</th>)", in_address(producer->label), producer->label);
      for (const Impl consumer : impls) {
        square(grid, producer, consumer, producer != consumer && producer->is_relative_of(*consumer), !crowded || !set);
      }
      html_("</tr>\n");
    }
    html_("</table></figure>\n");
  }

  void suite(std::string_view name, const Grid& grid) {
    const std::vector<Impl> impls = in_order(plan_, grid.consumers);
    const std::string_view title = suite_named(name).heading.empty() ? name : suite_named(name).heading;
    const std::string_view about = suite_named(name).summary;
    html_(
        R"(<figure class="g"><table class="grid {}" data-name="{}"><caption>{} <small>{}</small></caption><tr><td></td>)",
        impls.size() > kMaxRoomy ? "crowded" : "", in_address(name), title, about);
    columns(impls);
    for (const ParameterSet* set : grid.sets) {
      const bool bad = std::ranges::any_of(impls, [&](Impl impl) {
        const auto found = grid.squares.find({set, impl});
        return found != grid.squares.end() && has_findings(found->second.counts);
      });
      html_(R"(<tr class="f" data-s="{}" {}><th scope="row" data-name="{}">{}</th>)", number_of(set),
            bad ? "data-bad" : "", in_address(set->name), set->name);
      for (const Impl impl : impls) square(grid, set, impl, false, true);
      html_("</tr>\n");
    }
    html_("</table></figure>\n");
  }

  // One line for the script to split at tabs, which escaped text never holds: the start of the cases' ids, the
  // implementations, the counts, how many cases there are, their findings, their gaps, and then a verdict and the rest
  // of an id for each example.
  void cases(const Cell& cell, const std::map<std::size_t, std::uint64_t>& findings, std::size_t plain_examples) {
    const std::string stem = std::string(cell.suite) + '/' + std::string(cell.set->name) + '/' + labels_of(cell.impls);
    html_("{}\t{} {}\t{}\t{}\t{}\t{}", stem, number_of(plan_, cell.impls.front()), number_of(plan_, cell.impls.back()),
          listed(cell.counts), cell.counts.total(), as_pairs(findings), as_pairs(cell.gaps));
    std::size_t plain = 0;
    for (const auto& [id, verdict] : cell.examples) {
      if (verdict < Verdict::lenient && ++plain > plain_examples) continue;
      const bool is_short = id.starts_with(stem + '/');
      html_("\t{} {}", name_of(verdict), clipped(std::string_view(id).substr(is_short ? stem.size() : 0)));
    }
    html_("\n");
  }

 private:
  void columns(const std::vector<Impl>& impls) {
    for (const Impl impl : impls)
      html_(R"(<th scope="col" data-name="{}"><span>{}</span></th>)", in_address(impl->label), impl->label);
    html_("</tr>\n");
  }

  void square(const Grid& grid, const void* row, Impl column, bool relatives, bool with_figure) {
    const auto found = grid.squares.find({row, column});
    if (found == grid.squares.end()) return html_("<td></td>");
    const Counts& counts = found->second.counts;
    const std::uint64_t failures = counts.failures();
    const std::uint64_t lenient = counts[Verdict::lenient];
    const std::vector<std::string>& breaks = found->second.breaks;
    const auto [style, mark, figure] =
        failures > 0           ? std::tuple(2 * failures >= counts.applied() ? "fail most" : "fail", "✕", failures)
        : !breaks.empty()      ? std::tuple("fail", with_figure ? "✕ breaks" : "✕", std::uint64_t{0})
        : lenient > 0          ? std::tuple("lenient", "!", lenient)
        : counts.applied() > 0 ? std::tuple("ok", "✓", counts.applied())
                               : std::tuple("na", "–", std::uint64_t{0});
    html_(R"(<td class="{}" data-c="{}")", style, found->second.cells);
    if (!breaks.empty()) html_(R"( data-why="{}")", clipped(joined(breaks, " ")));
    html_(">{}{}{}</td>", mark, with_figure && figure > 0 ? " " + with_commas(figure) : "",
          relatives && figure > 0 ? "~" : "");
  }

  Markup& html_;
  const Plan& plan_;
};

}  // namespace

void write_grids(Markup& html, const View& view) {
  const std::vector<Cell>& cells = view.tally.cells();
  std::map<const ParameterSet*, Grid> maps;
  Grid all;
  std::vector<std::pair<std::string_view, Grid>> suites;
  for (std::size_t number = 0; number < cells.size(); ++number) {
    const Cell& cell = cells[number];
    if (cell.impls.size() > 1 || suite_named(cell.suite).is_matrix) {
      all.add(cell.impls.front(), cell, number);
      maps[cell.set].add(cell.impls.front(), cell, number);
      continue;
    }
    auto suite = std::ranges::find(suites, cell.suite, [](const auto& entry) { return entry.first; });
    if (suite == suites.end()) suite = suites.insert(suite, {cell.suite, {}});
    suite->second.add(cell.set, cell, number);
  }
  for (const auto& [where, sentences] : breaks_in(view)) {
    const auto& [producer, consumer, set] = where;
    for (Grid* grid : {&all, &maps[set]}) grid->add_breaks(producer, consumer, sentences);
  }

  GridWriter writer(html, view.plan);
  html(R"(<section id="results"><h2>Results</h2>)");
  write_table(html, suite_table(view.tally), 1);
  html(
      R"(<p class="legend"><span><b class="ok">✓</b> cases, all as specified</span> <span><b class="fail">✕</b> cases that FAIL</span> )"
      R"(<span><b class="fail most">✕</b> half or more FAIL</span> <span><b class="lenient">!</b> LENIENT</span> )"
      R"(<span><b class="na">–</b> none applies</span> <span><b>~</b> relatives</span> {})"
      R"(<i hidden>A cell says why, and who is at fault. Arrow keys move in a table, and Enter opens.</i></p>)",
      all.breaks ? "Breaks: the consumer cannot use all that was stored." : "");
  if (!maps.empty()) {
    html(R"(<div class="g"><h3>Exchanges between libraries</h3><div class="grids">)");
    if (maps.size() > 1) writer.heat_map(nullptr, all, all);
    const std::size_t left =
        html.some(maps, 3 * kListBytes, [&](const auto& map) { writer.heat_map(map.first, map.second, all); });
    html("</div></div>");
    write_left_out(html, left, "more set", kRecordsFile);
  }
  html(R"(<div class="g">)");
  if (!suites.empty()) html("<h3>Each library by itself</h3>");
  html(R"(<div class="grids">)");
  const std::size_t tables =
      html.some(suites, kListBytes, [&](const auto& suite) { writer.suite(suite.first, suite.second); });
  html("</div></div>");
  write_left_out(html, tables, "more suite", kRecordsFile);

  html(R"(<template id="cases">)");
  const auto findings = findings_by_cell(view);
  const std::size_t unlisted = html.some(cells, 9 * kListBytes, [&](const Cell& cell) {
    writer.cases(cell, findings[&cell - cells.data()], kPlainExamples / cells.size());
  });
  html(
      R"(</template><dialog aria-labelledby="cell-title"><form method="dialog"><button>Close</button></form><div></div></dialog>)");
  write_left_out(html, unlisted, "more cell", kRecordsFile);
  html("</section>\n");
}

}  // namespace pqtrial
