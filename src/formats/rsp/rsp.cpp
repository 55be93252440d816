#include "formats/rsp/rsp.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/rsp/reading.hpp"
#include "formats/vectors/json.hpp"
#include "formats/vectors/plausible.hpp"
#include "model/operations.hpp"

namespace pqtrial::rsp {
namespace {

auto at_line(std::size_t line) {
  return [line] { return fmt::format("the entry at line {}", line); };
}

// Entries of one group and shape.
struct Kind {
  std::vector<const ParameterSet*> sets;
  std::vector<const Kat*> kats;
  std::optional<Reading> reading;
};

using Kinds = std::map<std::pair<std::int64_t, std::string>, Kind>;

// An entry that fits no set is read as the last that did, for an error that names the value.
std::vector<Kat> read_kats(const std::vector<TextEntry>& entries, const ParameterSet* set, Kinds& kinds) {
  std::vector<Kat> kats;
  kats.reserve(entries.size());
  for (const TextEntry& entry : entries) {
    std::vector<const ParameterSet*> sets = sets_that_fit(entry);
    if (sets.empty()) sets = {set};
    set = sets[0];
    Kat kat = within(at_line(entry.line), [&] { return read_kat(entry, *set); });
    // Files that were joined count anew.
    if (!kats.empty()) kat.group = kats.back().group + (kat.id > kats.back().id ? 0 : 1);
    Kind& kind = kinds.try_emplace({kat.group, kat.shape}, Kind{std::move(sets)}).first->second;
    kind.kats.push_back(&kats.emplace_back(std::move(kat)));
  }
  return kats;
}

// Null for another algorithm's file.
const ParameterSet* first_set_in(const std::vector<TextEntry>& entries) {
  for (const TextEntry& entry : entries) {
    if (const auto sets = sets_that_fit(entry); !sets.empty()) return sets[0];
    if (const ParameterSet* set = nearest_set(entry)) return set;
  }
  return nullptr;
}

void add_entry(const Kat& kat, Kind& kind, File& file) {
  if (!kind.reading) kind.reading = reading_of(kind.kats, kind.sets);
  if (kind.reading->randomness == Reading::Randomness::unknown && kat.sk && kat.is_valid) ++file.unsigned_entries;
  for (auto& [mode, vector] : vectors_of(kat, *kind.reading)) {
    const std::string_view algorithm = vector.set->family->name;
    const auto is_its = [&, mode = mode](const VectorSet& set) {
      return set.mode == mode && set.algorithm == algorithm;
    };
    auto set = std::ranges::find_if(file.sets, is_its);
    if (set == file.sets.end())
      set = file.sets.insert(set, {.algorithm = std::string(algorithm), .mode = std::string(mode)});
    set->vectors.push_back(std::move(vector));
  }
}

}  // namespace

bool has_its_suffix(std::string_view name) { return glob_matches("*.rsp", name) || glob_matches("*.kat", name); }

bool looks_like_one(std::string_view text) { return text.substr(0, 4096).find('=') != std::string_view::npos; }

File read_file(std::string_view text) {
  const auto [entries, fault] = split(text);
  if (entries.empty() && fault.empty()) throw InputError("it has no entries. It may be cut short");
  const ParameterSet* set = first_set_in(entries);
  if (set == nullptr) return {};
  if (!fault.empty()) throw InputError(fault);
  Kinds kinds;
  const std::vector<Kat> kats = read_kats(entries, set, kinds);
  File file;
  for (const Kat& kat : kats)
    within(at_line(kat.line), [&] { add_entry(kat, kinds.at({kat.group, kat.shape}), file); });
  require_standard(file.sets);
  for (const VectorSet& one : file.sets) {
    const Vector* first = implausible_answer(one);
    if (first == nullptr) continue;
    throw InputError(
        "{}: the reference disagrees with this {} and all others it tried. The file may be for another algorithm or "
        "version",
        place_of(*first), operation(op_of(first->task)).noun);
  }
  return file;
}

}  // namespace pqtrial::rsp
