#include "formats/keys/predecessors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {
namespace {

// Keys of many algorithms have the sizes below this.
constexpr std::size_t kDistinctSize = 512;

template <class Test>
const KeyCodec::Predecessor* find_predecessor(Test test) {
  for (const Family& family : families()) {
    if (!family.keys) continue;
    const auto found = std::ranges::find_if(family.keys->predecessors, test);
    if (found != family.keys->predecessors.end()) return &*found;
  }
  return nullptr;
}

// Whether one arc was changed, left out or added.
bool is_one_arc_off(std::string_view a, std::string_view b) {
  const std::size_t start = a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin()).rfind('.') + 1;
  const auto rest = [](std::string_view arcs) { return arcs.substr(std::min(arcs.find('.'), arcs.size() - 1) + 1); };
  a.remove_prefix(start);
  b.remove_prefix(start);
  return rest(a) == rest(b) || rest(a) == b || a == rest(b);
}

}  // namespace

std::optional<Lookalike> lookalike_of(const Algorithm& algorithm, std::size_t key_size) {
  if (algorithm.set || algorithm.oid.empty()) return std::nullopt;
  if (const auto* old = find_predecessor([&](const auto& one) { return one.oid == algorithm.oid; })) {
    return Lookalike{find_set(old->set),
                     fmt::format("{} is the identifier of {}, from before the standard", algorithm.oid, old->name)};
  }
  for (const ParameterSet& set : parameter_sets()) {
    if (!set.is_standard() || key_size < kDistinctSize || (key_size != set.pk_size && key_size != set.sk_size))
      continue;
    const bool is_near = is_one_arc_off(algorithm.oid, set.oid);
    return Lookalike{&set,
                     fmt::format("its key has the size of {}'s, but its identifier {} is {} {}", set.name,
                                 algorithm.oid, is_near ? "a mistyped" : "unknown, and not", set.oid),
                     is_near};
  }
  return std::nullopt;
}

std::optional<Lookalike> lookalike_of_size(std::size_t size) {
  const auto* old =
      find_predecessor([&](const auto& one) { return size > 0 && (one.sk_size == size || one.output_size == size); });
  if (!old) return std::nullopt;
  const std::string_view kind = old->sk_size == size ? "private key" : "signature";
  return Lookalike{
      find_set(old->set),
      fmt::format("{} bytes is the size of a {} {}, from before the standard", with_commas(size), old->name, kind),
      false, kind};
}

}  // namespace pqtrial
