// Finds the vector sets in the files, folders and archives that a user names. Every fault in them is an InputError that
// names the file, and the group and case if there is one.
#pragma once

#include "base/archive.hpp"
#include "formats/vectors/vector.hpp"
#include "model/implementation.hpp"

namespace pqtrial {

// For each path that is named, once unpacked.
inline constexpr std::uint64_t kMaxVectorBytes = std::uint64_t{512} << 20;
inline constexpr std::size_t kMaxVectorSets = 1000;

struct VectorFiles {
  std::vector<VectorSet> sets;         // all complete
  std::vector<HashedFile> files;       // as they are on disk
  std::vector<std::string> foreign;    // those with vectors for other algorithms
  std::vector<std::string> unused;     // all others that gave no vector, read or not; sorted
  std::vector<std::string> omissions;  // what else the files do not test, a sentence each
  std::vector<std::string> lacking;    // pinned folders that the cache does not have
};

[[nodiscard]] VectorFiles load_vectors(const std::vector<std::string>& paths);

// Labs' files have no suffix, so the first characters count too: `{`, or `[` and then `{`.
[[nodiscard]] bool is_meant_as_json(const Entry& entry);
// For what `read_entries` left packed: another format, or a damaged file.
void refuse_if_packed(const Entry& entry);
void require_few_sets(std::size_t count);

}  // namespace pqtrial
