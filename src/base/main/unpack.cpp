// pqtrial-unpack TOTAL MEMBER WORK: reads an archive or a compressed file on standard input. The arguments are the
// `UnpackLimits`. For each `Member` it writes the kind as one byte, then the name and the content, each after its size
// as a little-endian u32. The last has the kind `end`, and says in decimal how many bytes were unpacked.
// Exit status, after the members that could be read: 1 with a message for bad input, 2 at a limit.
#include <archive.h>
#include <archive_entry.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <clocale>
#include <cstdio>
#include <memory>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/unpacking.hpp"

namespace pqtrial {
namespace {

using Block = std::array<char, 1 << 16>;
using Kind = Member::Kind;
using Reader = std::unique_ptr<archive, decltype(&archive_read_free)>;

// Larger output takes a second pass.
constexpr std::uint64_t kFirstRoom = 128 << 20;

struct TooLarge : std::exception {};

std::string damage(const char* why) {
  return std::string("it is cut short or damaged") + (why ? ": " + std::string(trimmed(why)) : "");
}

std::string head_of(Kind kind, std::string_view name, std::size_t size) {
  std::string head(1, static_cast<char>(kind));
  append_u32(head, name.size());
  head += name;
  append_u32(head, size);
  return head;
}

// Past `room` it only counts, so that what is too large is refused before it fills the memory.
class Sink {
 public:
  Sink(const UnpackLimits& limits, std::uint64_t room) : limits_(limits), room_(room) {
    stream_.reserve(std::min(room, kFirstRoom));
  }

  // `next` gives the content in parts, and then an empty one. What it throws leaves no part of the file behind.
  template <class Next>
  void add_file(std::string_view name, const Next& next) {
    const std::uint64_t start = size_;
    try {
      append(head_of(Kind::file, name, 0));
      std::uint64_t size = 0;
      for (std::string_view part = next(); !part.empty(); part = next()) {
        size += part.size();
        if (exceeds(size)) {
          go_back(start);
          return add(Kind::too_large, name);
        }
        append(part);
      }
      const std::string head = head_of(Kind::file, name, size);
      if (is_whole()) stream_.replace(start, head.size(), head);
    } catch (...) {
      go_back(start);
      throw;
    }
  }
  void add(Kind kind, std::string_view name, std::string_view content = {}) {
    append(head_of(kind, name, content.size()).append(content));
  }
  void count_work(std::size_t size) {
    work_ += size;
    if (limits_.work > 0 && work_ > limits_.work) throw TooLarge();
  }

  [[nodiscard]] bool exceeds(std::uint64_t size) const { return limits_.member > 0 && size > limits_.member; }
  [[nodiscard]] bool is_whole() const { return size_ <= room_; }
  [[nodiscard]] bool write() const {
    const std::string work = std::to_string(work_);
    const std::string end = head_of(Kind::end, "", work.size()) + work;
    return std::fwrite(stream_.data(), 1, stream_.size(), stdout) == stream_.size() &&
           std::fwrite(end.data(), 1, end.size(), stdout) == end.size();
  }

 private:
  void append(std::string_view bytes) {
    if (size_ + bytes.size() > limits_.total) throw TooLarge();
    size_ += bytes.size();
    if (is_whole()) stream_ += bytes;
  }
  void go_back(std::uint64_t size) {
    size_ = size;
    if (is_whole()) stream_.resize(size);
  }

  UnpackLimits limits_;
  std::uint64_t room_, size_ = 0, work_ = 0;
  std::string stream_;
};

Reader new_reader() { return {archive_read_new(), archive_read_free}; }

bool opens(const Reader& reader, std::string_view input) {
  return archive_read_open_memory(reader.get(), input.data(), input.size()) == ARCHIVE_OK;
}

std::string_view read_part(archive* reader, Block& block) {
  const la_ssize_t size = archive_read_data(reader, block.data(), block.size());
  if (size < 0) throw InputError(damage(archive_error_string(reader)));
  return {block.data(), static_cast<std::size_t>(size)};
}

// The content of a compressed file, in parts.
class Decompressor {
 public:
  Decompressor(std::string_view input, Sink& sink) : sink_(sink) {
    if (is_gzip(input)) {
      gzip_ = {.next_in = as_bytes(input).data(), .avail_in = static_cast<uInt>(input.size())};
      status_ = inflateInit2(&gzip_, 16 + MAX_WBITS);
      return;
    }
    other_ = new_reader();
    archive_read_support_filter_bzip2(other_.get());
    archive_read_support_filter_xz(other_.get());
    archive_read_support_filter_zstd(other_.get());
    archive_read_support_format_raw(other_.get());
    archive_entry* entry = nullptr;
    if (!opens(other_, input) || archive_read_next_header(other_.get(), &entry) != ARCHIVE_OK) {
      throw InputError(damage(nullptr));
    }
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { inflateEnd(&gzip_); }

  // The part that `next` will give.
  std::string_view peek() {
    if (waiting_.empty()) waiting_ = next();
    return waiting_;
  }
  std::string_view next() {
    if (!waiting_.empty()) return std::exchange(waiting_, {});
    const std::string_view part = other_ ? read_part(other_.get(), block_) : gunzip();
    sink_.count_work(part.size());
    return part;
  }

 private:
  // libarchive does not compare gzip's checksum, and a damaged file of hex digits unpacks to other hex digits.
  std::string_view gunzip() {
    gzip_.next_out = reinterpret_cast<Bytef*>(block_.data());
    gzip_.avail_out = block_.size();
    while (status_ == Z_OK && gzip_.avail_out > 0) {
      status_ = inflate(&gzip_, Z_NO_FLUSH);
      if (status_ == Z_STREAM_END && gzip_.avail_in > 0 && *gzip_.next_in != 0) status_ = inflateReset(&gzip_);
    }
    const std::size_t size = block_.size() - gzip_.avail_out;
    if (size == 0 && status_ != Z_STREAM_END) throw InputError(damage(gzip_.msg));
    return {block_.data(), size};
  }

  Sink& sink_;
  z_stream gzip_{};
  int status_ = Z_OK;
  Reader other_{nullptr, archive_read_free};
  Block block_;
  std::string_view waiting_;
};

void add_member(archive* reader, archive_entry* entry, Sink& sink, bool counts_work) {
  const char* name = archive_entry_pathname(entry);
  if (!name || *name == '\0') return sink.add(Kind::damaged, "(no name)", damage(archive_error_string(reader)));
  if (archive_entry_filetype(entry) == AE_IFDIR) return;
  if (const char* target = archive_entry_hardlink(entry)) return sink.add(Kind::hard_link, name, target);
  if (const char* target = archive_entry_symlink(entry)) return sink.add(Kind::link, name, target);
  if (archive_entry_filetype(entry) != AE_IFREG) return sink.add(Kind::special, name);
  if (archive_entry_is_encrypted(entry)) return sink.add(Kind::encrypted, name);
  if (sink.exceeds(archive_entry_size(entry))) return sink.add(Kind::too_large, name);
  Block block;
  try {
    sink.add_file(name, [&] {
      const std::string_view part = read_part(reader, block);
      if (counts_work) sink.count_work(part.size());
      return part;
    });
  } catch (const InputError& error) {
    sink.add(Kind::damaged, name, error.what());
  }
}

// `counts_work` is false when a Decompressor has counted the same bytes.
void add_members(const Reader& reader, Sink& sink, bool counts_work = true) {
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) throw InputError(damage(archive_error_string(reader.get())));
    add_member(reader.get(), entry, sink, counts_work);
  }
}

void extract_zip(std::string_view input, Sink& sink) {
  // By its directory, so that a zip which is cut short between two files is noticed.
  Reader reader = new_reader();
  archive_read_support_format_zip_seekable(reader.get());
  if (opens(reader, input)) return add_members(reader, sink);
  reader = new_reader();
  archive_read_support_format_zip_streamable(reader.get());
  if (opens(reader, input)) add_members(reader, sink);
  throw InputError(damage(nullptr));
}

Reader new_tar_reader() {
  Reader reader = new_reader();
  archive_read_support_format_tar(reader.get());
  // Or it would stop without a word at the end of the first of two that were joined.
  archive_read_set_format_option(reader.get(), "tar", "read_concatenated_archives", "1");
  return reader;
}

// As a stream, so that a huge member is passed over and the ones after it are still read.
void extract_compressed_tar(Decompressor& content, Sink& sink) {
  struct Feed {
    Decompressor& content;
    std::exception_ptr failure;  // it must not be thrown through libarchive
  } feed{content, nullptr};
  const auto read = [](archive*, void* data, const void** start) -> la_ssize_t {
    Feed& from = *static_cast<Feed*>(data);
    try {
      const std::string_view part = from.content.next();
      *start = part.data();
      return static_cast<la_ssize_t>(part.size());
    } catch (...) {
      from.failure = std::current_exception();
      return -1;
    }
  };
  const Reader reader = new_tar_reader();
  try {
    if (archive_read_open(reader.get(), &feed, nullptr, read, nullptr) != ARCHIVE_OK) throw InputError(damage(nullptr));
    add_members(reader, sink, false);
  } catch (const InputError&) {
    if (!feed.failure) throw;
  }
  if (feed.failure) std::rethrow_exception(feed.failure);
  // The checksum is at the end.
  while (!content.next().empty()) {
  }
}

void extract(std::string_view input, Sink& sink) {
  if (is_zip(input)) return extract_zip(input, sink);
  if (is_tar(input) && !is_gzip(input)) {
    const Reader reader = new_tar_reader();
    if (!opens(reader, input)) throw InputError(damage(nullptr));
    return add_members(reader, sink);
  }
  Decompressor content(input, sink);
  if (is_tar(content.peek())) return extract_compressed_tar(content, sink);
  sink.add_file("", [&] { return content.next(); });
}

int unpack(const UnpackLimits& limits) {
  std::string input;
  Block block;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), stdin)) input.append(block.data(), size);

  for (const std::uint64_t room : {kFirstRoom, limits.total}) {
    Sink sink(limits, room);
    int status = 0;
    std::string why;
    try {
      extract(input, sink);
    } catch (const TooLarge&) {
      status = kUnpackTooLarge;
      if (limits.member == 0) return status;
    } catch (const InputError& error) {
      status = 1;
      why = error.what();
    }
    if (!sink.is_whole()) continue;
    static_cast<void>(std::fputs(why.c_str(), stderr));
    return sink.write() ? status : 1;
  }
  return 1;
}

}  // namespace
}  // namespace pqtrial

int main(int argc, char** argv) {
  // libarchive gives names in the locale's encoding.
  static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));  // NOLINT(concurrency-mt-unsafe): there is one thread
  const auto argument = [&](int index) {
    if (const auto count = pqtrial::parse_count(argc == 4 ? argv[index] : "")) return *count;
    throw pqtrial::InputError("usage: pqtrial-unpack TOTAL MEMBER WORK");
  };
  try {
    return pqtrial::unpack({std::min<std::uint64_t>(argument(1), UINT32_MAX), argument(2), argument(3)});
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
  }
}
