// Files. A failure to read is an InputError and a failure to write a TrialError; both name the path.
#pragma once

#include <filesystem>
#include <utility>

#include "base/hash.hpp"

namespace pqtrial {

using Path = std::filesystem::path;

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();
  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_;
};

// A regular file's content, in memory without a copy. At least 64 readable bytes follow it, as the JSON parser needs.
class MappedFile {
 public:
  enum class Links { follow, refuse };
  explicit MappedFile(const Path& path, std::uint64_t limit = UINT64_MAX, Links links = Links::follow);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] ByteView bytes() const { return {data_, size_}; }
  [[nodiscard]] std::string_view text() const { return as_text(bytes()); }
  // For a reader that has moved on from one offset to the next: now and then gives back the memory behind it. Those
  // bytes can still be read, at the price of a page fault.
  void passed(std::size_t from, std::size_t to) const;
  // Without holding more than a little of the file in memory.
  [[nodiscard]] Digest sha256() const;

 private:
  std::uint8_t* data_ = nullptr;
  std::size_t size_ = 0;
};

// Also reads a pipe.
[[nodiscard]] std::string read_file(const Path& path, std::uint64_t limit);
[[nodiscard]] Digest sha256_of_file(const Path& path);
// For a file that is asked about often: it is read again only if it has been written to or replaced.
[[nodiscard]] Digest current_sha256(const Path& path);
// Up to `size` bytes from its start, and none if it cannot be read.
[[nodiscard]] std::string start_of_file(const Path& path, std::size_t size);

// "a symbolic link", "a pipe", "a socket" or "a device"; else empty. It opens nothing, and follows no link.
[[nodiscard]] std::string_view special_kind_of(const Path& path);

// Who may read a new file: whoever the umask lets, or only its owner.
enum class Readers { usual, owner };

// Appears whole or not at all, and replaces any file of that name.
void write_file(const Path& path, std::string_view content, Readers readers = Readers::usual);
// With Readers::owner it also closes a folder that exists to all others.
void make_folder(const Path& path, Readers readers = Readers::usual);

// Grows at its end, and keeps the hash of all that it holds. It writes only when told to flush.
class AppendFile {
 public:
  // Keeps the first `keep` bytes of a file that exists.
  explicit AppendFile(Path path, std::uint64_t keep = 0, Readers readers = Readers::usual);
  void append(std::string_view bytes) { pending_ += bytes; }
  void flush();
  [[nodiscard]] std::size_t pending() const { return pending_.size(); }
  [[nodiscard]] std::uint64_t size() const { return written_ + pending_.size(); }
  // Of what has been flushed.
  [[nodiscard]] Digest digest() const { return hash_.digest(); }

 private:
  Path path_;
  Descriptor fd_;
  std::string pending_;
  std::uint64_t written_;
  Sha256 hash_;
};

// An exclusive lock between processes, on a folder that exists. It ends with this object or this process.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  [[nodiscard]] bool try_lock();
  void lock();

 private:
  Descriptor fd_;
};

// A new private folder, removed with its content at the end.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace pqtrial
