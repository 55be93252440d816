// A user's folder, archive or file as it is, with whatever else lies in it. Nothing is ever written to disk.
#pragma once

#include <functional>

#include "base/archive.hpp"

namespace pqtrial {

struct UserFile {
  // No two have the same name: a second key.pem is "key (2).pem". Only a name with a problem can climb out.
  Entry entry;
  // Why it, or part of it, is not read, and the remedy: "it is encrypted. Unpack the archive, and name the folder".
  // It then has no bytes, unless it is an archive or a huge file on disk.
  std::string problem;
  bool is_archive = false;  // or a compressed file. Its members follow.
};

struct UserLimits {
  std::uint64_t file = 256 << 20;
  std::uint64_t archive = 512 << 20;  // unpacked, without the members that are too large
  // Against bombs: all that one file on disk unpacks to, and all names that links to folders add to the source.
  std::uint64_t expansion = std::uint64_t{2} << 30;
  std::uint64_t linked_names = 200'000;
};

// Calls `visit` for each file, and for each folder that cannot be read; each folder in the order of its names. Follows
// the links that stay inside. Passes over a repository's own folder, what macOS adds, and the hidden names of a
// Kubernetes mount. Throws an InputError only if the source itself cannot be opened, or is too long a pipe.
void for_each_user_file(const Path& source, const std::function<void(UserFile)>& visit, const UserLimits& limits = {});

}  // namespace pqtrial
