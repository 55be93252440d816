#include "report/text/table.hpp"

#include "report/text/style.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {

std::string format_table(const Table& table, std::size_t left_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(printable(row[i])));
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - width_of(cell), ' ');
      line.append(i == 0 ? "" : "  ").append(i < left_columns ? cell + padding : padding + cell);
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

}  // namespace pqtrial
