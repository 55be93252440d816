// The files in a file, a folder or an archive, as named bytes in memory. Nothing is ever written to disk.
#pragma once

#include "base/file.hpp"

namespace pqtrial {

struct Entry {
  // Relative to the folder or archive that was named, with `/`; a lone file has its own name. A compressed file loses
  // its suffix, and an archive further in counts as a folder.
  std::string name;
  std::string place;    // the same, from the path as it was given: for messages
  ByteView bytes;       // followed by 64 readable bytes, as the JSON parser needs
  bool alone = false;   // it was named by itself, and not found among others
  Path file;            // the file on disk that it came from,
  ByteView file_bytes;  // and all of that file
  std::shared_ptr<const void> owner;
};

inline constexpr std::size_t kMaxEntries = 20'000;
inline constexpr int kMaxFolderDepth = 32;
inline constexpr int kMaxArchiveDepth = 4;

// Sorted by name. Reads gz, bz2, xz, zst, zip and tar, known by their content. An InputError refuses more than `limit`
// bytes in all, and in an archive a link or a name that climbs out. It passes over
// what is hidden, and special files such as pipes in a folder, and adds their names to `unread`.
[[nodiscard]] std::vector<Entry> read_entries(const Path& path, std::uint64_t limit,
                                              std::vector<std::string>* unread = nullptr);

}  // namespace pqtrial
