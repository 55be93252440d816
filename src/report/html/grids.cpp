// Tables whose cells sum up cases, and open to show some of them.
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
  std::string cells;  // their numbers
};

using Squares = std::map<std::pair<const void*, Impl>, Square>;  // by row and column

struct Grid {
  Squares squares;
  std::set<Impl> producers, consumers;
  Sets sets;
  Counts counts;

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
        R"(<figure class="f" data-s="{}" {}><table class="grid {} {}"><caption>{}</caption><tr><th class="axes">{}</th>)",
        set ? std::to_string(number_of(set)) : "all", has_findings(grid.counts) ? "data-bad" : "",
        crowded ? "crowded" : "", crowded && set ? "marks" : "", set ? set->name : "All sets", "producer ↓ consumer →");
    columns(impls);
    for (const Impl producer : in_order(plan_, all.producers)) {
      html_(R"(<tr><th scope="row">{}</th>)", producer->label);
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
    html_(R"(<figure><table class="grid {}"><caption>{} <small>{}</small></caption><tr><td></td>)",
          impls.size() > kMaxRoomy ? "crowded" : "", title, about);
    columns(impls);
    for (const ParameterSet* set : grid.sets) {
      const bool bad = std::ranges::any_of(impls, [&](Impl impl) {
        const auto found = grid.squares.find({set, impl});
        return found != grid.squares.end() && has_findings(found->second.counts);
      });
      html_(R"(<tr class="f" data-s="{}" {}><th scope="row">{}</th>)", number_of(set), bad ? "data-bad" : "",
            set->name);
      for (const Impl impl : impls) square(grid, set, impl, false, true);
      html_("</tr>\n");
    }
    html_("</table></figure>\n");
  }

  // One line for the script to split at tabs, which escaped text never holds: the start of the cases' ids, the
  // implementations, the counts, how many cases there are, and then a verdict and the rest of an id for each example.
  void cases(const Cell& cell, std::size_t plain_examples) {
    const std::string stem = std::string(cell.suite) + '/' + std::string(cell.set->name) + '/' + labels_of(cell.impls);
    html_("{}\t{} {}\t{}\t{}", stem, number_of(plan_, cell.impls.front()), number_of(plan_, cell.impls.back()),
          listed(cell.counts), cell.counts.total());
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
    for (const Impl impl : impls) html_(R"(<th scope="col"><span>{}</span></th>)", impl->label);
    html_("</tr>\n");
  }

  void square(const Grid& grid, const void* row, Impl column, bool relatives, bool with_figure) {
    const auto found = grid.squares.find({row, column});
    if (found == grid.squares.end()) return html_("<td></td>");
    const Counts& counts = found->second.counts;
    const std::uint64_t failures = counts.failures();
    const std::uint64_t lenient = counts[Verdict::lenient];
    const auto [style, mark, figure] =
        failures > 0           ? std::tuple(2 * failures >= counts.applied() ? "fail most" : "fail", "✕", failures)
        : lenient > 0          ? std::tuple("lenient", "!", lenient)
        : counts.applied() > 0 ? std::tuple("ok", "✓", counts.applied())
                               : std::tuple("na", "–", std::uint64_t{0});
    html_(R"(<td class="{}" data-c="{}">)", style, found->second.cells);
    html_("{}{}{}</td>", mark, with_figure && figure > 0 ? " " + with_commas(figure) : "",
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

  GridWriter writer(html, view.plan);
  html(
      R"(<section id="results"><h2>{}</h2><p class="legend"><span class="ok">✓</span> cases, all as specified )"
      R"(<span class="fail">✕</span> cases that FAIL <span class="fail most">✕</span> half or more FAIL )"
      R"(<span class="lenient">!</span> LENIENT <span class="na">–</span> none applies <span>~</span> relatives, whose )"
      R"(agreement proves less. <i>A cell opens its cases.</i></p>)",
      maps.empty() ? "Results by library" : "Exchanges between libraries");
  if (!maps.empty()) {
    html(R"(<div class="grids">)");
    if (maps.size() > 1) writer.heat_map(nullptr, all, all);
    const std::size_t left =
        html.some(maps, 3 * kListBytes, [&](const auto& map) { writer.heat_map(map.first, map.second, all); });
    html("</div>");
    write_left_out(html, left, "more set", kRecordsFile);
    if (!suites.empty()) html("<h2>Results by library</h2>");
  }
  html(R"(<div class="grids">)");
  const std::size_t tables =
      html.some(suites, kListBytes, [&](const auto& suite) { writer.suite(suite.first, suite.second); });
  html("</div>");
  write_left_out(html, tables, "more suite", kRecordsFile);

  html(R"(<template id="cases">)");
  const std::size_t unlisted =
      html.some(cells, 9 * kListBytes, [&](const Cell& cell) { writer.cases(cell, kPlainExamples / cells.size()); });
  html(R"(</template><dialog><form method="dialog"><button>Close</button></form><div></div></dialog>)");
  write_left_out(html, unlisted, "more cell", kRecordsFile);
  html("</section>\n");
}

}  // namespace pqtrial
