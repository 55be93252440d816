// Aligned columns for a terminal.
#pragma once

#include <string>
#include <vector>

namespace pqtrial {

using Table = std::vector<std::vector<std::string>>;

// The first `left_columns` are aligned left and the rest right. Cells are made printable.
[[nodiscard]] std::string format_table(const Table& table, std::size_t left_columns);

}  // namespace pqtrial
