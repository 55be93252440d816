#include "findings/labels.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {

std::string labels_of(const std::vector<Impl>& impls) { return joined(mapped(impls, &Implementation::label), ">"); }

std::string set_names(const Sets& sets) {
  std::string names;
  std::string_view stem;
  for (const ParameterSet* set : sets) {
    const std::string_view own_stem = set->name.substr(0, set->name.rfind('-'));
    names.append(names.empty() ? "" : ", ").append(set->name.substr(own_stem == stem ? stem.size() : 0));
    if (set->is_draft()) names += " (draft)";
    stem = own_stem;
  }
  return names;
}

std::string set_names(const Sets& sets, const std::vector<const ParameterSet*>& all) {
  std::vector<std::string> names;
  for (const Family& family : families()) {
    const Sets some = filtered(sets, [&](const ParameterSet* set) { return set->family == &family; });
    const bool whole = std::ssize(some) == std::ranges::count(all, &family, &ParameterSet::family);
    if (!some.empty()) names.push_back(whole && some.size() > 1 ? std::string(family.name) : set_names(some));
  }
  return in_words(names);
}

std::string operation_names(const std::set<Op>& ops) {
  return in_words(mapped(ops, [](Op op) { return std::string(operation(op).noun); }));
}

std::string in_words(std::vector<std::string> parts, std::size_t most) {
  parts = abridged(std::move(parts), most, [](std::size_t count) { return with_commas(count) + " more"; });
  if (parts.size() < 2) return joined(parts);
  return joined(std::span(parts).first(parts.size() - 1)) + " and " + parts.back();
}

}  // namespace pqtrial
