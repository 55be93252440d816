// The members of one archive or compressed file, from the program pqtrial-unpack. It is a program of its own because
// loading libarchive would slow down the start of every command.
#pragma once

#include <memory>

#include "base/bytes.hpp"

namespace pqtrial {

struct Member {
  enum class Kind : char { file, link, hard_link, special, encrypted, too_large, damaged, end };

  Kind kind = Kind::file;
  std::string_view name;     // empty for the content of a compressed file
  std::string_view content;  // or a link's target, or the damage
};

struct Unpacked {
  std::vector<Member> members;  // in the archive's order, as far as it could be read
  std::string damage;           // a clause
  bool is_too_large = false;
  std::uint64_t work = 0;                     // the bytes that were unpacked, kept or not
  std::shared_ptr<const std::string> stream;  // holds the members, and 64 more bytes
};

struct UnpackLimits {
  std::uint64_t total = 0;
  // Without these two, an archive that is too large gives no members at all.
  std::uint64_t member = 0, work = 0;
};

inline constexpr int kUnpackTooLarge = 2;  // the program's exit status

// Whether it starts as gz, bz2, xz, zst, zip or tar does.
[[nodiscard]] bool is_packed(std::string_view bytes);
[[nodiscard]] bool is_gzip(std::string_view bytes);
[[nodiscard]] bool is_zip(std::string_view bytes);
[[nodiscard]] bool is_tar(std::string_view bytes);

// A compressed tar counts as one archive.
[[nodiscard]] Unpacked unpack_archive(ByteView bytes, const UnpackLimits& limits);

}  // namespace pqtrial
