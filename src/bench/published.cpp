
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "bench/inputs.hpp"

namespace pqtrial::bench {
namespace {

constexpr std::uint64_t kMaxSize = 1 << 20;
constexpr std::array<std::string_view, 4> kColumns{"set", "operation", "meanms", "source"};

struct Line {
  std::size_t number;
  std::vector<std::string> cells{""};
  bool unclosed = false;
};

// RFC 4180, with any line ending.
std::vector<Line> lines_of(std::string_view text, char separator) {
  std::vector<Line> lines{{1}};
  std::size_t number = 1;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    std::string& cell = lines.back().cells.back();
    const bool ends_line = c == '\n' || (c == '\r' && !text.substr(i).starts_with("\r\n"));
    number += ends_line ? 1 : 0;
    if (quoted && text.substr(i).starts_with("\"\"")) {
      cell += text[i++];
    } else if (c == '"' && (quoted || trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (!quoted && c == separator) {
      lines.back().cells.emplace_back();
    } else if (!quoted && ends_line) {
      lines.push_back({number});
    } else {
      cell += c;
    }
  }
  lines.back().unclosed = quoted;
  return lines;
}

using Columns = std::array<std::size_t, kColumns.size()>;

std::optional<Columns> columns_of(const Line& header) {
  Columns columns{};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = std::ranges::find(header.cells, kColumns[i], folded) - header.cells.begin();
    if (columns[i] == header.cells.size()) return std::nullopt;
  }
  return columns;
}

bool is_blank(const std::string& cell) { return trimmed(cell).empty(); }

Published figure_of(const Line& line, const Line& header, const Columns& columns) {
  if (line.unclosed) throw InputError("a quotation mark is never closed");
  const std::span extra = std::span(line.cells).subspan(std::min(line.cells.size(), header.cells.size()));
  if (!std::ranges::all_of(extra, is_blank)) {
    throw InputError("it has more cells than the header. Put quotation marks around a cell that holds the separator");
  }
  const auto cell = [&](std::size_t i) {
    return columns[i] < line.cells.size() ? trimmed(line.cells[columns[i]]) : "";
  };
  const ParameterSet* set = typed_set(cell(0));
  if (!set) throw InputError("\"{}\" is no parameter set that pqtrial knows, such as ML-KEM-768", cell(0));
  const auto op = typed_operation(cell(1));
  if (!op) throw InputError("\"{}\" is not keygen, encaps, decaps, sign or verify", cell(1));
  const double ms = typed_number(cell(2)).value_or(0);
  if (ms <= 0) {
    throw InputError("mean_ms is \"{}\", but must be a number above 0 with a decimal point, such as 0.28", cell(2));
  }
  return {set, *op, ms * 1e6, valid_utf8(cell(3))};
}

}  // namespace

std::vector<Published> read_published(const Path& path) {
  if (path.empty()) return {};
  const std::string content = read_file(path, kMaxSize);
  if (content.find('\0') != std::string::npos) {
    throw InputError("{} is not UTF-8 text. Save it as CSV in UTF-8", path.string());
  }
  const std::string_view text = std::string_view(content).substr(content.starts_with("\xef\xbb\xbf") ? 3 : 0);
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<Line> lines = lines_of(text, separator);
    const auto header = std::ranges::find_if(lines, [](const Line& line) { return columns_of(line).has_value(); });
    if (header == lines.end()) continue;
    const Columns columns = *columns_of(*header);
    std::vector<Published> figures;
    for (const Line& line : std::span(header + 1, lines.end())) {
      if (std::ranges::all_of(line.cells, is_blank) || columns_of(line) == columns) continue;
      const auto place = [&] { return fmt::format("{}, line {}", path.string(), line.number); };
      figures.push_back(within(place, [&] { return figure_of(line, *header, columns); }));
    }
    if (figures.empty()) throw InputError("{} has no figures under its header", path.string());
    return figures;
  }
  throw InputError("{} has no header with the columns set, operation, mean_ms and source", path.string());
}

}  // namespace pqtrial::bench
