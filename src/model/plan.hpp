// What a run sets out to do: the content of plan.json.
#pragma once

#include <deque>

#include "base/file.hpp"
#include "model/implementation.hpp"

namespace pqtrial {

inline constexpr std::int64_t kFormatVersion = 1;

inline constexpr std::string_view kShardOmission = "This is one shard of a run; `pqtrial merge` joins them.";

// The key in Plan::options of a bundle that holds a user's private keys.
inline constexpr const char* kKeepSecrets = "keep-secrets";

// What a profile takes. docs/suites.md has the counts.
struct ProfileTraits {
  enum class SlowSets { none, quick_ones, all };

  int effort;  // which of a suite's three amounts
  int depth;   // a run tries all that a run of lesser depth does
  SlowSets slow_sets = SlowSets::all;
  bool takes_drafts = true;
  std::vector<std::string_view> suites;  // if not all
  bool samples_exchanges = true;         // a slow library gets fewer
  bool compares_outputs = true;          // of libraries that get the same inputs
  bool sweeps_mutations = true;          // else it changes only three bytes of each part
  bool takes_all_vectors = true;         // else only NIST's, for the pure deterministic interface and no key check
  bool needs_vectors = false;            // it cannot say yes without them
  std::string_view vector_release = "v1.1.0.43";
};

[[nodiscard]] inline const ProfileTraits& traits_of(Profile profile) {
  using enum ProfileTraits::SlowSets;
  static const std::array<ProfileTraits, kNames<Profile>.size()> kProfiles{
      {{0, 1, quick_ones},
       {1, 2},
       {2, 3},
       {.effort = 1,
        .depth = 0,
        .slow_sets = none,
        .takes_drafts = false,
        .suites = {"vectors", "interop", "mutation"},
        .samples_exchanges = false,
        .compares_outputs = false,
        .sweeps_mutations = false,
        .takes_all_vectors = false,
        .needs_vectors = true,
        .vector_release = "v1.1.0.40"}}};
  return kProfiles[static_cast<std::size_t>(profile)];
}

struct Shard {
  std::uint64_t index = 1, count = 1;
};

struct Plan {
  std::string tool_version, tool_sha256;
  std::string command;  // run, replay, compare or bench
  std::string created;  // UTC
  std::map<std::string, std::string> host;

  std::string seed;
  Profile profile = Profile::standard;
  std::vector<std::string> suites;
  std::vector<const ParameterSet*> sets;
  std::uint64_t cases = 0;  // for each interop cell; 0 leaves it to the profile
  std::string only;         // the id of the one case to run
  bool strict = false;
  bool keep_all = true;  // false: only the records of FAIL and LENIENT
  Shard shard;
  std::vector<std::string> vector_paths;       // as the user gave them
  std::map<std::string, std::string> options;  // those of other commands than run

  std::deque<Implementation> implementations;  // a deque, because cases point into it
  std::string secrets_check;                   // as read from a bundle; see evidence/secrets_check.hpp
  std::vector<HashedFile> inputs;              // vector files, or replayed artifacts
  std::vector<std::string> omissions;          // what the profile and the options left out, a sentence each
  std::uint64_t groups = 0;                    // in all shards together
  std::uint64_t shard_groups = 0;              // in this one

  Plan() = default;
  Plan(Plan&&) = default;  // NOLINT(performance-noexcept-move-constructor): moving a deque allocates
  Plan& operator=(Plan&&) = default;
  ~Plan() = default;
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  // For the bundle, and for whatever is made from it.
  [[nodiscard]] Readers readers() const { return options.contains(kKeepSecrets) ? Readers::owner : Readers::usual; }

  // Null if there is none.
  [[nodiscard]] Impl labelled(std::string_view label) const {
    for (const Implementation& impl : implementations)
      if (impl.label == label) return &impl;
    return nullptr;
  }
  [[nodiscard]] std::string free_label(const std::string& label) const {
    return labelled(label) ? free_label(label + '+') : label;
  }
};

}  // namespace pqtrial
