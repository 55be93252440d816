#include "base/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

// A multiple of every page size, and more than the padding that MappedFile promises.
constexpr std::size_t kTail = 1 << 16;
constexpr std::size_t kStride = 16 << 20;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void cannot_read(const Path& path, const std::string& why = last_error()) {
  throw InputError("cannot read {}: {}", path.string(), why);
}

[[noreturn]] void cannot_write(const Path& path, const std::string& why = last_error()) {
  throw TrialError("cannot write {}: {}", path.string(), why);
}

[[noreturn]] void too_large(const Path& path, std::uint64_t limit) {
  cannot_read(path, fmt::format("it is larger than the limit of {} bytes", with_commas(limit)));
}

mode_t mode_for(Readers readers) { return readers == Readers::owner ? 0600 : 0666; }

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

void absorb(Sha256& hash, const MappedFile& file) {
  const ByteView bytes = file.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += kStride) {
    hash.update(bytes.subspan(at, std::min(kStride, bytes.size() - at)));
    file.passed(at, at + kStride);
  }
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

MappedFile::MappedFile(const Path& path, std::uint64_t limit, Links links) {
  // O_NONBLOCK, so that a named pipe is refused and not waited for.
  const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | (links == Links::refuse ? O_NOFOLLOW : 0);
  const Descriptor fd(::open(path.c_str(), flags));
  if (fd.get() < 0 && errno == ELOOP && links == Links::refuse) cannot_read(path, "it is a symbolic link");
  struct stat status{};
  if (fd.get() < 0 || ::fstat(fd.get(), &status) != 0) cannot_read(path);
  if (!S_ISREG(status.st_mode)) cannot_read(path, "it is not a regular file");
  size_ = status.st_size;
  if (size_ > limit) too_large(path, limit);

  void* area = ::mmap(nullptr, size_ + kTail, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED) cannot_read(path);
  if (size_ > 0 && ::mmap(area, size_, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd.get(), 0) == MAP_FAILED) {
    const std::string why = last_error();
    ::munmap(area, size_ + kTail);
    cannot_read(path, why);
  }
  data_ = static_cast<std::uint8_t*>(area);
}

MappedFile::~MappedFile() { ::munmap(data_, size_ + kTail); }

void MappedFile::passed(std::size_t from, std::size_t to) const {
  if (from / kStride != to / kStride) ::madvise(data_, std::min(to, size_) / kStride * kStride, MADV_DONTNEED);
}

Digest MappedFile::sha256() const {
  Sha256 hash;
  absorb(hash, *this);
  return hash.digest();
}

std::string read_file(const Path& path, std::uint64_t limit) {
  const Descriptor fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (fd.get() < 0) cannot_read(path);
  std::string content;
  char block[1 << 14];
  while (const ssize_t size = ::read(fd.get(), block, sizeof block)) {
    if (size < 0 && errno != EINTR) cannot_read(path);
    if (size > 0) content.append(block, size);
    if (content.size() > limit) too_large(path, limit);
  }
  return content;
}

Digest sha256_of_file(const Path& path) { return MappedFile(path).sha256(); }

Digest current_sha256(const Path& path) {
  using Stamp = std::tuple<dev_t, ino_t, off_t, time_t, long>;
  static std::mutex mutex;
  static std::map<Stamp, Digest> known;
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) cannot_read(path);
  // Unlike the time of modification, that of the last change cannot be set back.
  const Stamp stamp{status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  const std::lock_guard lock(mutex);
  const auto found = known.find(stamp);
  return found != known.end() ? found->second : known.emplace(stamp, sha256_of_file(path)).first->second;
}

std::string start_of_file(const Path& path, std::size_t size) {
  const Descriptor fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string start(size, '\0');
  start.resize(std::max<ssize_t>(::read(fd.get(), start.data(), size), 0));
  return start;
}

std::string_view special_kind_of(const Path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) return {};
  if (S_ISLNK(status.st_mode)) return "a symbolic link";
  return S_ISFIFO(status.st_mode) ? "a pipe" : S_ISSOCK(status.st_mode) ? "a socket" : "a device";
}

void write_file(const Path& path, std::string_view content, Readers readers) {
  const std::string partial = fmt::format("{}.{}.partial", path.string(), ::getpid());
  const Descriptor fd(
      ::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, mode_for(readers)));
  if (fd.get() < 0 || !write_all(fd.get(), content) || ::rename(partial.c_str(), path.c_str()) != 0) {
    const std::string why = last_error();
    ::unlink(partial.c_str());
    cannot_write(path, why);
  }
}

void make_folder(const Path& path, Readers readers) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) cannot_write(path, error.message());
  if (readers == Readers::usual) return;
  // Some file systems accept any mode and keep none.
  struct stat status{};
  if (::chmod(path.c_str(), S_IRWXU) != 0 || ::stat(path.c_str(), &status) != 0 ||
      (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    cannot_write(path, "it would hold secrets, and cannot be closed to other users. Name a folder of your own");
  }
}

AppendFile::AppendFile(Path path, std::uint64_t keep, Readers readers)
    : path_(std::move(path)),
      fd_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                 mode_for(readers))),
      written_(keep) {
  if (fd_.get() < 0) cannot_write(path_);
  // Truncating a new file would make ext4 write it out when it is closed.
  if (::lseek(fd_.get(), 0, SEEK_END) != static_cast<off_t>(keep) &&
      ::ftruncate(fd_.get(), static_cast<off_t>(keep)) != 0) {
    cannot_write(path_);
  }
  if (keep > 0) absorb(hash_, MappedFile(path_));
}

void AppendFile::flush() {
  if (!write_all(fd_.get(), pending_)) cannot_write(path_);
  hash_.update(as_bytes(pending_));
  written_ += pending_.size();
  pending_.clear();
}

FolderLock::FolderLock(const Path& folder) : fd_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (fd_.get() < 0) cannot_write(folder);
}

bool FolderLock::try_lock() { return ::flock(fd_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void FolderLock::lock() {
  while (::flock(fd_.get(), LOCK_EX) != 0 && errno == EINTR) {
  }
}

ScratchFolder::ScratchFolder(const Path& parent) {
  std::string name = (parent / "pqtrial-XXXXXX").string();
  if (!::mkdtemp(name.data())) cannot_write(parent);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace pqtrial
