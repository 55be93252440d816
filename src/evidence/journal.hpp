// groups.jsonl and manifest.json: the bundle's account of itself. docs/evidence.md describes them.
#pragma once

#include "base/json.hpp"
#include "model/coverage.hpp"
#include "model/plan.hpp"

namespace pqtrial {

inline constexpr std::string_view kPlanFile = "plan.json";
inline constexpr std::string_view kManifestFile = "manifest.json";
inline constexpr std::string_view kRecordsFile = "records.jsonl";
inline constexpr std::string_view kGroupsFile = "groups.jsonl";
inline constexpr std::string_view kPackFile = "payloads.pack";
inline constexpr std::string_view kMeasurementsFile = "measurements.jsonl";

// Numbers of cases, by verdict.
class Counts {
 public:
  std::uint64_t& operator[](Verdict verdict) { return counts_[static_cast<std::size_t>(verdict)]; }
  std::uint64_t operator[](Verdict verdict) const { return counts_[static_cast<std::size_t>(verdict)]; }
  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;

  [[nodiscard]] std::uint64_t total() const;
  [[nodiscard]] std::uint64_t failures() const;
  [[nodiscard]] std::uint64_t as_specified() const {
    return (*this)[Verdict::pass] + (*this)[Verdict::expected_reject];
  }
  [[nodiscard]] std::uint64_t applied() const { return total() - (*this)[Verdict::not_applicable]; }
  // The five outcomes by name, FAIL being all the classes together.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::uint64_t>> outcomes() const;

 private:
  std::array<std::uint64_t, kNames<Verdict>.size()> counts_{};
};

// Cases whose records `--keep findings` left out.
struct Dropped {
  std::string_view suite;
  const ParameterSet* set;
  std::vector<Impl> impls;
  Verdict verdict;
  std::uint64_t count;
  std::string_view rule;  // a bundle may leave it out
};

// Written once a group's records are, so it is also what a resumed run and a merge go by.
struct GroupEntry {
  std::uint64_t index = 0;  // in the whole plan, from 0
  std::string id;
  std::uint64_t records = 0, size = 0;  // its lines and bytes in records.jsonl
  Digest sha256{};                      // of those bytes
  std::uint64_t pack_end = 0, measurements_end = 0;
  std::vector<Dropped> dropped;
  Digest all_sha256{};               // with `dropped`: of all its records, as `--keep all` would have written them
  std::optional<Coverage> coverage;  // of the dropped records; a bundle may leave it out
};

void append_entry(std::string& out, const GroupEntry& entry);
[[nodiscard]] GroupEntry read_entry(const Json& json, const Plan& plan);

struct Manifest {
  std::uint64_t records = 0;
  std::map<std::string, std::uint64_t> counts;  // by outcome, with the dropped ones
  std::map<std::string, Digest, std::less<>> files;
};

[[nodiscard]] std::string manifest_to_json(const Manifest& manifest);
// Its files' names are plain: none leads out of the folder.
[[nodiscard]] Manifest read_manifest(const Json& json);

}  // namespace pqtrial
