#include "model/family.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/operations.hpp"

namespace pqtrial {
namespace {

template <class Row>
const Row* find_row(std::span<const Row> table, std::string_view name) {
  const auto row = std::ranges::find(table, name, &Row::name);
  return row == table.end() ? nullptr : &*row;
}

std::vector<ParameterSet> all_sets() {
  std::vector<ParameterSet> sets;
  for (const Family& family : families()) {
    for (std::size_t index = 0; ParameterSet set : family.make_sets()) {
      set.family = &family;
      set.index = index++;
      sets.push_back(set);
    }
  }
  return sets;
}

}  // namespace

std::span<const ParameterSet> parameter_sets() {
  static const std::vector<ParameterSet> sets = all_sets();
  return sets;
}

const Family* find_family(std::string_view name) { return find_row(families(), name); }
const ParameterSet* find_set(std::string_view name) { return find_row(parameter_sets(), name); }
const Prehash* find_prehash(std::string_view name) { return find_row(prehashes(), name); }

std::string family_names(bool (*wanted)(const Family&), std::string_view last_link) {
  std::vector<std::string_view> names;
  for (const Family& family : families())
    if (wanted(family)) names.push_back(family.name);
  std::string text = joined(names);
  return names.size() < 2 ? text : text.replace(text.rfind(','), 1, " " + std::string(last_link));
}

void add_polynomials(Layout& layout, std::string_view name, int count, int bits) {
  for (int i = 0; i < count; ++i) layout.push_back({fmt::format("{}[{}]", name, i), 32 * bits, bits});
}

std::optional<std::size_t> size_of(const ParameterSet& set, Field field) {
  using enum Field;
  using Size = std::pair<Field, std::size_t>;
  const Size sizes[] = {{seed, set.seed_size},
                        {pk, set.pk_size},
                        {sk, set.sk_size},
                        {m, set.randomness_size},
                        {rnd, set.randomness_size},
                        {ct, set.output_size},
                        {sig, set.output_size},
                        {ss, 32},
                        {mu, 64}};
  const Size* size = std::ranges::find(sizes, field, &Size::first);
  return size == std::end(sizes) ? std::nullopt : std::optional{size->second};
}

bool is_right_size(const ParameterSet& set, Field field, std::size_t size) {
  return field == Field::ctx ? size <= 255 : size == size_of(set, field).value_or(size);
}

std::uint64_t cost_of(const ParameterSet& set, Op op) {
  if (set.family->cost != nullptr) return set.family->cost(set, underlying(op));
  if (set.is_kem()) return set.pk_size / 20;
  return underlying(op) == Op::sign ? set.pk_size / 3 : set.pk_size / 12;
}

}  // namespace pqtrial
