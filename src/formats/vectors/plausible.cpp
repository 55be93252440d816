#include "formats/vectors/plausible.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "formats/vectors/json.hpp"

namespace pqtrial {
namespace {

// Any algorithm refuses a forgery. The cheapest come first.
std::vector<const Vector*> telling_vectors(const VectorSet& set) {
  std::vector<const Vector*> telling;
  for (const Vector& v : set.vectors)
    if (op_of(v.task) != Op::check && v.validity == Validity::valid) telling.push_back(&v);
  std::ranges::sort(telling, {}, [](const Vector* v) { return std::pair(cost_of(*v->set, op_of(v->task)), v); });
  return telling;
}

// A slow family's signature follows from its first bytes, which are quick to make. So one that starts rightly and
// verifies is the reference's, unless the hash function has second preimages.
bool starts_rightly_and_verifies(const Vector& v) {
  const ParameterSet& set = *v.set;
  const ByteView sk = *v[Field::sk];
  const ByteView sig = *v[Field::sig];
  const auto rnd = v[Field::rnd] ? std::optional<ByteView>(*v[Field::rnd]) : std::nullopt;
  return as_text(sig).starts_with(as_text(set.family->reference->signature_start(set, sk, message_in(v), rnd))) &&
         reference::verify(set, *reference::public_key(set, sk), message_in(v), sig);
}

// The sets of a slow family have their deviations in common, and its key generation has no earlier version.
std::vector<const Vector*> probes_of(const VectorSet& set) {
  std::set<std::tuple<const Family*, const ParameterSet*, Task>> kinds;
  std::vector<const Vector*> probes;
  for (const Vector* v : telling_vectors(set)) {
    const bool is_slow = v->set->is_slow();
    if (is_slow && v->task == Task::keygen) continue;
    if (kinds.emplace(v->set->family, is_slow ? nullptr : v->set, v->task).second) probes.push_back(v);
  }
  return probes;
}

}  // namespace

bool reference_agrees(const Vector& vector) {
  if (vector.task == Task::sign && vector.set->family->reference->signature_start != nullptr)
    return vector.validity == Validity::valid && starts_rightly_and_verifies(vector);
  const Vector ours = solved(vector);
  return ours.validity == vector.validity && std::ranges::all_of(outputs_of(vector.task), [&](Field field) {
           return !vector[field] || *ours[field] == *vector[field];
         });
}

void require_standard(std::span<const VectorSet> sets) {
  std::vector<std::string> ways;
  std::string_view version;
  const Vector* first = nullptr;
  for (const VectorSet& set : sets) {
    for (const Vector* v : probes_of(set)) {
      const auto departure = reference_agrees(*v) ? std::nullopt : v->set->family->vectors->departure(*v);
      if (!departure) continue;
      if (first == nullptr) first = v;
      // Versions may share their key generation, so a later operation tells more.
      if (!departure->version.empty()) version = departure->version;
      if (std::ranges::count(ways, departure->how) == 0) ways.push_back(departure->how);
    }
  }
  if (first == nullptr) return;
  const std::string_view standard = first->set->family->document;
  throw InputError(
      "{}: the answers are those of {} ({}), so they can neither pass nor fail a library. Use vectors for the final {}",
      place_of(*first), version.empty() ? "a faulty implementation" : version, joined(ways, "; "), standard);
}

const Vector* implausible_answer(const VectorSet& set) {
  constexpr std::size_t kTries = 4;
  const std::vector<const Vector*> telling = telling_vectors(set);
  if (telling.size() < kTries) return nullptr;
  // One right answer will do; as a rule, that is the first one tried.
  return std::ranges::any_of(first_few(kTries, telling), [](const Vector* v) { return reference_agrees(*v); })
             ? nullptr
             : telling.front();
}

}  // namespace pqtrial
