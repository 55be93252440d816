#include "model/implementation.hpp"

#include <algorithm>

namespace pqtrial {
namespace {

// The first feature that the call needs and that `lacks` holds for.
std::optional<Feature> first_lacking(const Call& call, auto lacks) {
  const Operation& row = operation(call.op);
  std::optional<Feature> first;
  const auto need = [&](std::optional<Feature> feature) {
    if (!first && feature && lacks(*feature)) first = feature;
  };
  const auto need_for = [&](const auto& takes, auto name) {
    for (const auto& one : takes) need(one.name == name ? one.if_given : std::nullopt);
  };
  if (row.feature) need(row.feature(call));
  for (const auto& input : row.inputs) need(call.input(input.name) ? std::nullopt : input.if_absent);
  for (const auto& [field, value] : call.inputs) {
    const bool is_empty = value.payload && value.payload->size() == 0 && value.edits.empty();
    if (field != Field::ctx || !is_empty) need_for(row.inputs, field);
  }
  for_each_given_option(call, [&](std::string_view name, auto) { need_for(row.options, name); });
  return first;
}

}  // namespace

std::string Identity::fingerprint() const {
  if (files.size() == 1) return files[0].sha256;
  std::string lines;
  for (const HashedFile& file : files) lines += file.sha256.empty() ? "" : file.sha256 + '\n';
  return lines.empty() ? "" : to_hex(sha256(as_bytes(lines)));
}

std::string Identity::why_not(const ParameterSet& set) const {
  for (const std::string_view subject : {set.name, set.family->name}) {
    if (const auto gap = gaps.find(subject); gap != gaps.end()) return gap->second;
  }
  return "does not offer " + std::string(set.name);
}

std::string Identity::why_not(const Family* family, Feature feature) const {
  const std::string subject = std::string(family->name).append(" ").append(name_of(feature));
  const auto gap = gaps.find(subject);
  return gap != gaps.end() ? gap->second : "does not declare " + subject;
}

std::optional<std::string> Identity::declines(const ParameterSet& set, const Call& call) const {
  if (!offers(set)) return why_not(set);
  const std::string_view family = set.family->name;
  for (auto gap = gaps.lower_bound(family); gap != gaps.end() && gap->first.starts_with(family); ++gap) {
    if (std::string_view(gap->first).substr(gap->first.find(' ') + 1) == name_of(call.op)) return gap->second;
  }
  if (const auto feature = first_lacking(call, [&](Feature one) { return !can(set.family, one); })) {
    return why_not(set.family, *feature);
  }
  if (call.session > 0 && !sessions) return "does not declare sessions";
  if (call.repeat.threads > 0 && !threads) return "makes no promise that one key works from several threads";
  return std::nullopt;
}

bool Implementation::is_relative_of(const Implementation& other) const {
  return library == other.library || wraps == other.library || other.wraps == library ||
         std::ranges::find_first_of(lineage, other.lineage) != lineage.end();
}

}  // namespace pqtrial
