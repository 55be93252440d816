#include "findings/file_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using State = FileResult::State;
using ByName = std::map<std::string, FileResult>;

bool has_row(const StoredFile& file) {
  return (file.fate == Fate::replayed && file.kind != "description") || file.fate == Fate::unusable ||
         file.needs_examining();
}

std::string holdings(const std::vector<const StoredFile*>& parts) {
  std::map<std::string, std::uint64_t> counts;
  for (const StoredFile* part : parts) {
    const bool is_named = part->algorithm.set && !part->algorithm.name.empty();
    if (!part->kind.empty()) ++counts[is_named ? part->algorithm.name + ' ' + part->kind : part->kind];
  }
  return joined(
      mapped(counts, [](const auto& one) { return one.second > 1 ? counted(one.second, one.first) : one.first; }));
}

FileResult result_of(const StoredFile& file, Impl library, const ByName& shown) {
  if (file.fate == Fate::unusable) return {State::fails, file.flaw, file.remedy};
  const auto own = shown.find(file.name);
  const bool is_companion = own == shown.end() && !file.used_with.empty();
  // No case need show that a library cannot use a key of a set that it lacks.
  const ParameterSet* set = file.algorithm.name.empty() ? nullptr : file.algorithm.set;
  if (set && !library->offers(*set) && !is_companion) return lacks_set(library, *set);
  if (is_companion) {
    const auto other = shown.find(file.used_with);
    const bool works = other != shown.end() && other->second.state == State::works;
    return works ? FileResult{} : FileResult{State::not_examined, "it goes with " + file.used_with};
  }
  if (own != shown.end() && own->second.state == State::fails) {
    FileResult result = own->second;
    // Only a flaw that the file must be mended for has a remedy of its own.
    if (file.flaw.empty() || file.remedy.empty()) return result;
    if (!file.flaw.starts_with(kNonStandard)) result.reason = file.flaw;
    result.remedy = file.remedy;
    return result;
  }
  if (file.needs_examining()) return {State::not_examined, file.remark, file.remedy};
  if (own == shown.end()) return {State::not_examined, "its key is faulty"};
  FileResult result = own->second;
  result.reason = !file.flaw.empty()        ? file.flaw
                  : !file.remark.empty()    ? file.remark
                  : !file.container.empty() ? fmt::format("the library got what is inside the {}", file.container)
                  : result.is_bare          ? "the library has no parser for it, and got what is inside"
                                            : "";
  return result;
}

// The worst of its parts.
FileResult result_of(const std::vector<const StoredFile*>& parts, Impl library, const ByName& shown) {
  std::optional<FileResult> worst;
  bool is_bare = false;
  for (const StoredFile* part : parts) {
    FileResult result = result_of(*part, library, shown);
    is_bare = is_bare || result.is_bare;
    if (worst && result.state <= worst->state && !worst->reason.empty()) continue;
    if (!part->part_of.empty() && !part->kind.empty() && result.state != State::works)
      result.reason =
          fmt::format("its {} #{}: {}", part->kind, part->name.substr(part->name.rfind('#') + 1), result.reason);
    worst = std::move(result);
  }
  worst->is_bare = is_bare;
  return *std::move(worst);
}

}  // namespace

std::string FileResult::in_full() const {
  return fmt::format("{}{}{}", name_of(state), reason.empty() ? "" : ": ", in_words());
}

FileResult::State FileRow::worst() const {
  return results.empty() ? State::not_examined : std::ranges::max(results, {}, &FileResult::state).state;
}

Passed passed_over(const std::vector<StoredFile>& files) {
  const auto count = [&](Fate fate) {
    std::set<std::string_view> names;
    for (const StoredFile& file : files)
      if (file.fate == fate && !file.may_hold_key) names.insert(file.file_name());
    return names.size();
  };
  return {count(Fate::unknown), count(Fate::other_set), count(Fate::other_algorithm)};
}

FileResult lacks_set(Impl library, const ParameterSet& set) {
  return {State::fails, library->why_not(set), fmt::format("Use a library that has {}", set.name)};
}

FileTable file_table(std::vector<Impl> libraries, const std::vector<StoredFile>& files,
                     const std::map<Impl, ByName>& results) {
  std::map<std::string_view, std::vector<const StoredFile*>> by_file;
  for (const StoredFile& file : files)
    if (has_row(file)) by_file[file.file_name()].push_back(&file);
  static const ByName kNone;
  std::map<State, std::vector<FileRow>> by_state;
  for (const auto& [name, parts] : by_file) {
    FileRow row{std::string(name), holdings(parts), !parts[0]->used_with.empty()};
    for (const Impl library : libraries) {
      const ByName& shown = results.contains(library) ? results.at(library) : kNone;
      row.is_companion = row.is_companion && !shown.contains(parts[0]->name);
      row.results.push_back(result_of(parts, library, shown));
    }
    by_state[row.worst()].push_back(std::move(row));
  }
  FileTable table{std::move(libraries)};
  for (const State state : {State::fails, State::not_examined, State::works})
    std::ranges::move(by_state[state], std::back_inserter(table.rows));
  return table;
}

}  // namespace pqtrial
