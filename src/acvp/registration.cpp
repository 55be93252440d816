#include "acvp/registration.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/json_writer.hpp"
#include "formats/acvp/acvp.hpp"

namespace pqtrial::acvp {
namespace {

// Every combination of one from each list.
struct CrossProduct {
  std::set<const ParameterSet*> sets;
  std::set<Task> tasks;
  std::set<Interface> interfaces;
  std::set<bool> hedged, seeded;
  Lengths messages, contexts;

  bool operator==(const CrossProduct&) const = default;
};

// Joins the products that differ only in this list.
template <class List>
void merge(std::vector<CrossProduct>& products, List CrossProduct::* list) {
  std::vector<CrossProduct> merged;
  for (const CrossProduct& product : products) {
    const auto twin = std::ranges::find_if(merged, [&](CrossProduct other) {
      other.*list = product.*list;
      return other == product;
    });
    if (twin == merged.end()) {
      merged.push_back(product);
    } else {
      ((*twin).*list).insert((product.*list).begin(), (product.*list).end());
    }
  }
  products = std::move(merged);
}

std::vector<CrossProduct> products_of(const Abilities& abilities, const Family* family, std::string_view mode) {
  std::vector<CrossProduct> products;
  for (const Ability& kind : abilities.kinds) {
    if (kind.set->family != family || mode_of(kind.task) != mode) continue;
    // A length that does not apply to an interface is that of the set's first, so that the two can share an entry.
    const Ability& first = *std::ranges::find_if(
        abilities.kinds, [&](const Ability& other) { return other.set == kind.set && other.task == kind.task; });
    products.push_back({{kind.set},
                        {kind.task},
                        {kind.interface},
                        {kind.hedged},
                        {kind.seeded},
                        (kind.interface == Interface::mu ? first : kind).messages,
                        (kind.has_context() ? kind : first).contexts});
  }
  merge(products, &CrossProduct::hedged);
  merge(products, &CrossProduct::seeded);
  // Key formats matter only to decapsulation, so the other functions go with any.
  for (CrossProduct& product : products) {
    const auto decaps = std::ranges::find_if(products, [&](const CrossProduct& other) {
      return other.sets == product.sets && other.tasks.contains(Task::decaps);
    });
    if (decaps != products.end()) product.seeded = decaps->seeded;
  }
  merge(products, &CrossProduct::interfaces);
  merge(products, &CrossProduct::tasks);
  merge(products, &CrossProduct::sets);
  return products;
}

void write_bits(JsonWriter& json, std::string_view name, const Lengths& lengths) {
  const auto [min_bytes, max_bytes] = lengths;
  json.key(name).array();
  if (min_bytes == max_bytes) {
    json.value(8 * min_bytes);
  } else {
    json.object().member("min", 8 * min_bytes).member("max", 8 * max_bytes).member("increment", 8).end_object();
  }
  json.end_array();
}

void write_signature_lists(JsonWriter& json, const CrossProduct& product, const Abilities& abilities) {
  const auto those = [&](std::initializer_list<Interface> wanted) {
    std::vector<Interface> found;
    std::ranges::set_intersection(wanted, product.interfaces, std::back_inserter(found));
    return found;
  };
  const auto external = those({Interface::pure, Interface::prehash});
  const auto internal = those({Interface::internal, Interface::mu});
  const bool prehash = product.interfaces.contains(Interface::prehash);
  const Task task = *product.tasks.begin();

  std::map<std::vector<const Prehash*>, std::set<const ParameterSet*>> capabilities;
  for (const Reach& reach : abilities.reaches) {
    if (reach.task != task || !product.sets.contains(reach.set)) continue;
    capabilities[prehash ? reach.hashes : std::vector<const Prehash*>()].insert(reach.set);
  }
  json.key("capabilities").array();
  for (const auto& [hashes, sets] : capabilities) {
    json.object().list("parameterSets", sets, &ParameterSet::name);
    write_bits(json, "messageLength", product.messages);
    if (prehash) json.list("hashAlgs", hashes, &Prehash::name);
    if (!external.empty()) write_bits(json, "contextLength", product.contexts);
    json.end_object();
  }
  json.end_array();

  if (task == Task::sign) json.list("deterministic", product.hedged, std::logical_not{});
  json.key("signatureInterfaces").array();
  if (!external.empty()) json.value("external");
  if (!internal.empty()) json.value("internal");
  json.end_array();
  if (!external.empty()) {
    json.list("preHash", external, [](Interface kind) { return kind == Interface::pure ? "pure" : "preHash"; });
  }
  if (!internal.empty() && (*product.sets.begin())->family->traits.has_mu) {
    json.list("externalMu", internal, [](Interface kind) { return kind == Interface::mu; });
  }
}

void write_entry(JsonWriter& json, const Family* family, const CrossProduct& product, const Abilities& abilities) {
  const Task task = *product.tasks.begin();
  const bool has_seeds = product.seeded.contains(true);
  json.object().member("algorithm", family->name).member("mode", mode_of(task));
  json.member("revision", revision_of(family, has_seeds));
  if (task == Task::sign || task == Task::verify) {
    write_signature_lists(json, product, abilities);
  } else {
    json.list("parameterSets", product.sets, &ParameterSet::name);
    if (task != Task::keygen) json.list("functions", product.tasks, function_of);
  }
  if (has_seeds) json.list("keyFormats", product.seeded, [](bool seed) { return seed ? "seed" : "expanded"; });
  json.end_object();
}

}  // namespace

std::string registration_of(const Abilities& abilities) {
  std::string text;
  JsonWriter json(text, 4);
  json.array().object().member("acvVersion", "1.0").end_object();
  json.object().key("algorithms").array();
  for (const Family& family : families()) {
    for (const Task task : {Task::keygen, Task::encaps, Task::sign, Task::verify}) {
      for (const CrossProduct& product : products_of(abilities, &family, mode_of(task))) {
        write_entry(json, &family, product, abilities);
      }
    }
  }
  json.end_array().end_object().end_array();
  return text + '\n';
}

}  // namespace pqtrial::acvp
