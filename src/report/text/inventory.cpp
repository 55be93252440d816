// What became of the files of a replay.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/reports.hpp"
#include "report/text/listing.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

constexpr std::size_t kMaxFileLines = 12;

// The first few, and how many more there are.
std::string some_of(const std::vector<std::string>& lines, std::string_view prefix, std::size_t most) {
  const auto others = [](std::size_t count) { return fmt::format("and {} more, in files.json", count); };
  return printable_lines(abridged(lines, most, others), prefix);
}

std::vector<std::string> details_of(const std::vector<StoredFile>& files, Fate fate) {
  std::vector<std::string> lines;
  std::map<std::string, std::uint64_t> algorithms;
  for (const StoredFile& file : files) {
    if (file.fate != fate) continue;
    const Algorithm& algorithm = file.algorithm;
    if (fate == Fate::other_algorithm) {
      const bool has_both = !algorithm.name.empty() && !algorithm.oid.empty();
      ++algorithms[has_both ? fmt::format("{} ({})", algorithm.name, algorithm.oid) : algorithm.name + algorithm.oid];
    } else if (!file.remark.empty()) {
      lines.push_back(fmt::format("{}: {}", file.name, file.remark));
    }
  }
  for (const auto& [name, count] : algorithms) lines.push_back(fmt::format("{}: {}", name, count));
  return lines;
}

std::string validity(const std::vector<StoredFile>& files, std::string_view now) {
  std::uint64_t all = 0;
  std::uint64_t expired = 0;
  std::uint64_t early = 0;
  for (const StoredFile& file : files) {
    if (file.not_after.empty() || !file.algorithm.set || file.fate == Fate::other_set) continue;
    ++all;
    expired += file.not_after < now ? 1 : 0;
    early += file.not_before > now ? 1 : 0;
  }
  if (all == 0) return {};
  return fmt::format("Dates are reported, not judged: of {}, {} expired and {} not yet valid.",
                     counted(all, "certificate"), expired, early);
}

}  // namespace

FileCensus census_of(const std::vector<StoredFile>& files, std::string_view now) {
  FileCensus census{.dates = validity(files, now)};
  for (const Fate fate : all_of<Fate>()) {
    const auto count = static_cast<std::uint64_t>(std::ranges::count(files, fate, &StoredFile::fate));
    if (count > 0) census.fates.push_back({name_of(fate), count, details_of(files, fate)});
  }
  for (const StoredFile& file : files) {
    if (!file.flaw.empty()) census.flaws.push_back(fmt::format("{}: {}", file.name, file.flaw));
  }
  return census;
}

std::string inventory_summary(const Inventory& inventory, std::string_view now) {
  // With nothing to replay there is no bundle to refer to.
  const std::size_t most = inventory.artifacts.empty() ? SIZE_MAX : kMaxFileLines;
  const auto [fates, dates, flaws] = census_of(inventory.files, now);
  std::string text = counted(inventory.files.size(), "file") + ":\n";
  for (const auto& [name, count, details] : fates)
    text += fmt::format("{:>6}  {}\n", count, name) + some_of(details, "          ", most);
  if (!dates.empty()) text += dates + '\n';
  return text + (flaws.empty() ? "" : "\n") + some_of(flaws, "FILE  ", most) + '\n';
}

}  // namespace pqtrial
