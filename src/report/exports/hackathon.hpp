// Views of a replay of files: what became of each file, and the IETF hackathon's compatibility table.
#pragma once

#include "evidence/bundle.hpp"
#include "formats/artifacts/files.hpp"

namespace pqtrial {

// For a terminal. `now` is in ISO 8601.
[[nodiscard]] std::string inventory_summary(const Inventory& inventory, std::string_view now);
[[nodiscard]] std::string inventory_json(const Inventory& inventory);

// The R5 format, for each consumer in the bundle.
[[nodiscard]] std::map<Impl, std::string> compatibility_tables(const Bundle& bundle, const Inventory& inventory);

}  // namespace pqtrial
