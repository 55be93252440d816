// Joining shards into the bundle that one run gives.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "evidence/bundle_writer.hpp"
#include "evidence/encoding.hpp"
#include "evidence/secrets_check.hpp"

namespace pqtrial {
namespace {

struct Piece {
  GroupEntry entry;
  const MappedFile* records;
  std::size_t offset;
};

std::map<std::uint64_t, const Bundle*> by_index(const std::deque<Bundle>& shards) {
  const Bundle& first = shards.front();
  std::map<std::uint64_t, const Bundle*> found;
  for (const Bundle& shard : shards) {
    const Plan& plan = shard.plan();
    const std::string name = shard.folder().string();
    if (plan.command != "run") throw InputError("{} is from `{}`, and only runs have shards", name, plan.command);
    auto difference = first_difference(first.plan(), plan);
    if (!difference && plan.secrets_check != first.plan().secrets_check) difference = kSecretSettings;
    if (plan.shard.count != first.plan().shard.count) difference = "the number of shards";
    if (difference) {
      throw InputError("{} and {} are not shards of one run: they differ in {}", first.folder().string(), name,
                       *difference);
    }
    if (const auto [twin, is_new] = found.emplace(plan.shard.index, &shard); !is_new) {
      throw InputError("shard {} is given twice: {} and {}", plan.shard.index, twin->second->folder().string(), name);
    }
  }
  for (std::uint64_t index = 1; index <= first.plan().shard.count; ++index) {
    if (!found.contains(index)) throw InputError("shard {} of {} is missing", index, first.plan().shard.count);
  }
  return found;
}

}  // namespace

Plan merged_plan(const std::deque<Bundle>& shards) {
  const auto ordered = by_index(shards);
  const Plan& first = ordered.begin()->second->plan();
  JsonDocument document;
  Plan plan = read_plan(document.parse(plan_to_json(first)));
  plan.shard = {};
  plan.shard_groups = plan.groups;
  std::erase(plan.omissions, kShardOmission);
  // A library may take another path on another CPU, so the evidence keeps where each shard ran.
  for (const auto& [index, shard] : ordered) {
    for (const auto& [fact, value] : shard->plan().host) {
      const auto shared = first.host.find(fact);
      const bool differs = shared == first.host.end() || shared->second != value;
      if (differs && fact != "load") plan.host[fmt::format("{} of shard {}", fact, index)] = value;
    }
  }
  return plan;
}

void append_shards(const std::deque<Bundle>& shards, BundleWriter& writer) {
  std::vector<std::shared_ptr<const MappedFile>> files;
  std::vector<Piece> pieces;
  for (const auto& [index, shard] : by_index(shards)) {
    for (const std::string_view name : {kPackFile, kMeasurementsFile}) writer.append_copy(name, *shard->file(name));
    files.push_back(shard->file(kRecordsFile));
    std::size_t offset = 0;
    shard->for_each_group([&](const GroupEntry& entry) {
      pieces.push_back({entry, files.back().get(), offset});
      offset += entry.size;
    });
  }
  std::ranges::sort(pieces, {}, [](const Piece& piece) { return piece.entry.index; });
  for (std::size_t index = 0; index < shards.front().plan().groups; ++index) {
    if (index >= pieces.size() || pieces[index].entry.index != index) {
      throw InputError("the shards do not hold group {} exactly once", index);
    }
    const auto& [entry, records, offset] = pieces[index];
    writer.append({entry, std::string(records->text().substr(offset, entry.size))});
    records->passed(offset, offset + entry.size);
  }
  writer.flush();
}

}  // namespace pqtrial
