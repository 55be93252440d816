// Private keys that are not what their names suggest.
#include <fmt/core.h>

#include <algorithm>

#include "formats/artifacts/pairing.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

// Empty for a faulty key, and for one of another algorithm.
std::string_view public_key_of(const Found* one) {
  if (one->opened) return as_text(one->opened->parts.at(Field::pk).payload->bytes());
  return one->public_key && one->public_key->algorithm.set ? as_text(one->public_key->pk) : "";
}

void flag(Found& key, const Found& other) {
  key.file.flaw += fmt::format("{}{}{}", key.file.flaw.empty() ? "" : "; ", kMismatch, other.file.name);
}

// Each private key is held against the certificates and public keys of its name, or else against the first private key.
void compare(const std::vector<Found*>& group, Inventory& inventory) {
  const auto first = [&](auto test) {
    const auto found = std::ranges::find_if(group, test);
    return found == group.end() ? nullptr : *found;
  };
  const Found* anchor = first([](const Found* one) { return one->public_key.has_value(); });
  if (!anchor) anchor = first([](const Found* one) { return one->opened && one->file.part_of.empty(); });
  if (!anchor) return;
  std::set<std::string_view> expected{public_key_of(anchor)};
  for (const Found* one : group)
    if (one->public_key) expected.insert(public_key_of(one));
  const bool has_key = first([&](const Found* one) { return one->opened && expected.contains(public_key_of(one)); });
  for (Found* one : group) {
    // A set of keys may well hold one's own beside those of others.
    if (one == anchor || one->file.kind != "private key" || (!one->file.part_of.empty() && !anchor->certificate))
      continue;
    if (one->file.fate == Fate::other_algorithm && anchor->certificate && !has_key && !expected.contains(""))
      flag(*one, *anchor);
    if (!one->is_wanted()) continue;
    const bool agrees = one->opened && expected.contains(public_key_of(one));
    inventory.consistent.try_emplace(one->file.algorithm.oid, true).first->second &= agrees;
    if (one->opened && !agrees) flag(*one, *anchor);
  }
}

}  // namespace

void compare_names(Pairing& pairing) {
  std::map<std::string_view, std::vector<Found*>> by_stem;
  for (Found& one : pairing.found)
    if (one.file.fate != Fate::other_set) by_stem[one.stem].push_back(&one);
  for (const auto& [stem, group] : by_stem) compare(group, pairing.inventory);
}

}  // namespace pqtrial
