// NIST's vector files that pqtrial pins, and their copies in the cache.
#pragma once

#include "base/file.hpp"
#include "formats/vectors/files.hpp"

namespace pqtrial {

// A folder of NIST's holds a projection, or a prompt and its expected results.
struct PinnedFile {
  std::string_view release, folder, name, sha256;

  // Under the cache, and under a mirror's address.
  [[nodiscard]] std::string relative_path() const;
  [[nodiscard]] Path cached_path() const;
  [[nodiscard]] std::string upstream_address() const;
};

enum class CacheState { missing, damaged, cached };

template <>
inline constexpr auto kNames<CacheState> = spelled("missing", "damaged", "cached");

[[nodiscard]] std::span<const PinnedFile> pinned_files();
[[nodiscard]] Path vector_cache();
[[nodiscard]] CacheState state_of(const PinnedFile& file);
// The release's folders that are whole in the cache. A file that differs from its pin is an InputError.
[[nodiscard]] VectorFiles load_cached_vectors(std::string_view release);

}  // namespace pqtrial
