#include "base/archive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/process.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

bool is_packed(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  const auto has = [&](std::size_t at, std::string_view magic) {
    return text.size() >= at && text.substr(at).starts_with(magic);
  };
  return has(0, "\x1F\x8B\x08") || (has(0, "BZh") && has(4, "1AY&SY")) || has(0, "\xFD\x37zXZ\0"sv) || is_zstd(text) ||
         has(0, "PK\3\4") || has(0, "PK\5\6") || has(257, "ustar\0"sv) || has(257, "ustar  \0"sv);
}

bool is_hidden(const Path& name) {
  return std::ranges::any_of(name, [](const Path& part) { return part.native().starts_with('.'); });
}

// macOS adds a second, hidden file for each one that it zips.
bool is_bookkeeping(const Path& name) {
  return std::ranges::any_of(name, [](const Path& part) {
    return part == ".git" || part == ".hg" || part == ".svn" || part == ".DS_Store" || part.native().starts_with("._");
  });
}

std::string without_suffix(const std::string& name) {
  const Path suffix = Path(name).extension();
  const bool known = suffix == ".gz" || suffix == ".bz2" || suffix == ".xz" || suffix == ".zst";
  return known ? Path(name).replace_extension().string() : name;
}

std::string_view take_part(std::string_view& stream) {
  const std::string_view part = stream.substr(4, read_u32(as_bytes(stream)));
  stream.remove_prefix(4 + part.size());
  return part;
}

class Collector {
 public:
  Collector(Path root, std::uint64_t limit, Hidden hidden) : root_(std::move(root)), hidden_(hidden), limit_(limit) {}

  void add_folder(MappedFile::Links links) {
    for (fs::recursive_directory_iterator at(root_, fs::directory_options::follow_directory_symlink), end; at != end;
         ++at) {
      const Path& path = at->path();
      const Path name = path.lexically_relative(root_);
      if (passes_over(name) || (is_hidden(name) && at->is_symlink())) {
        at.disable_recursion_pending();
        unread.push_back(name);
        continue;
      }
      if (links == MappedFile::Links::refuse && at->is_symlink()) refuse(path.string(), "it is a symbolic link");
      if (at.depth() >= kMaxFolderDepth) refuse(root_.string(), fmt::format("it nests past {} deep", kMaxFolderDepth));
      if (at->is_directory()) {
        count(0);
      } else if (at->is_regular_file() || at->is_symlink()) {
        add_file(path, name, false);
      } else {
        unread.push_back(name);
      }
    }
  }

  void add_file(const Path& path, const Path& name, bool alone) {
    Entry entry{.name = name.string(), .place = path.string(), .alone = alone, .file = path};
    if (alone && fs::is_fifo(path)) {
      const auto content = std::make_shared<std::string>(read_file(path, limit_));
      content->append(JsonDocument::kPadding, ' ');
      entry.bytes = as_bytes(*content).first(content->size() - JsonDocument::kPadding);
      entry.owner = content;
    } else {
      const auto mapped = std::make_shared<const MappedFile>(path, limit_);
      entry.bytes = mapped->bytes();
      entry.owner = mapped;
    }
    entry.file_bytes = entry.bytes;
    add(std::move(entry), 0);
  }

  std::vector<Entry> finish() {
    std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::tie(entry.name, entry.place); });
    const auto twin = std::ranges::adjacent_find(
        entries_, [](const Entry& a, const Entry& b) { return a.name == b.name && !same(a.bytes, b.bytes); });
    if (twin != entries_.end()) refuse(root_.string(), "it holds two different files named " + twin->name);
    const auto copies = std::ranges::unique(entries_, {}, &Entry::name);
    entries_.erase(copies.begin(), copies.end());
    return std::move(entries_);
  }

  std::vector<std::string> unread;

 private:
  struct Unpacked {
    std::string stream;
    std::shared_ptr<const void> archive;
  };

  [[noreturn]] static void refuse(const std::string& place, std::string_view why) {
    throw InputError("cannot read {}: {}", place, why);
  }

  [[nodiscard]] bool passes_over(const Path& name) const {
    return hidden_ == Hidden::read ? is_bookkeeping(name) : is_hidden(name);
  }

  void count(std::uint64_t size) {
    size_ += size;
    if (size_ > limit_)
      refuse(root_.string(), fmt::format("it holds more than the limit of {} bytes", with_commas(limit_)));
    if (++count_ > kMaxEntries)
      refuse(root_.string(), "it holds more than the limit of " + counted(kMaxEntries, "file"));
  }

  void add(Entry entry, int depth) {  // NOLINT(misc-no-recursion): the depth is limited
    count(entry.bytes.size());
    if (!is_packed(entry.bytes)) {
      entries_.push_back(std::move(entry));
      return;
    }
    if (depth == kMaxArchiveDepth) refuse(entry.place, fmt::format("archives nest past {} deep", kMaxArchiveDepth));
    const auto unpacked = std::make_shared<const Unpacked>(Unpacked{unpack(entry), entry.owner});
    for (std::string_view rest = unpacked->stream; rest.size() > JsonDocument::kPadding;) {
      const Path name = Path(take_part(rest)).lexically_normal();
      Entry inner = entry;
      inner.bytes = as_bytes(take_part(rest));
      inner.owner = unpacked;
      if (name.is_absolute() || (!name.empty() && *name.begin() == "..")) {
        refuse(entry.place, fmt::format("its entry {} leads out of the archive", name.string()));
      }
      if (name.empty()) {
        inner.name = without_suffix(entry.name);
      } else {
        inner.name = (entry.alone ? name : entry.name / name).string();
        inner.place = (entry.place / name).string();
        inner.alone = false;
      }
      if (passes_over(name)) {
        unread.push_back(std::move(inner.name));
      } else {
        add(std::move(inner), depth + 1);
      }
    }
  }

  // In a program of its own, because loading libarchive would slow down the start of every command.
  [[nodiscard]] std::string unpack(const Entry& entry) const {
    Process helper({{(libexec_folder() / "pqtrial-unpack").string(), std::to_string(limit_ - size_)}});
    std::string stream;
    std::string errors;
    std::string_view input = as_text(entry.bytes);
    // The helper waits for the end of its input, so the last write must not wait for the helper.
    while (helper.pump(input, stream, errors, input.empty() ? 1s : 1ms)) {
      if (input.empty()) helper.close_input();
    }
    const Ending ending = helper.finish(10s).value_or(Ending{.status = 1});
    if (ending.status == kTooLarge) {
      refuse(entry.place, fmt::format("it unpacks to more than the limit of {} bytes", with_commas(limit_)));
    }
    if (!ending.succeeded()) refuse(entry.place, errors.empty() ? ending.describe() : trimmed(errors));
    stream.append(JsonDocument::kPadding, ' ');
    return stream;
  }

  static constexpr int kTooLarge = 2;  // the helper's exit status

  Path root_;
  Hidden hidden_;
  std::uint64_t limit_, size_ = 0, count_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> read_entries(const Path& path, std::uint64_t limit, MappedFile::Links links,
                                std::vector<std::string>* unread, Hidden hidden) {
  Collector collector(path, limit, hidden);
  try {
    if (fs::is_directory(path)) {
      collector.add_folder(links);
    } else {
      collector.add_file(path, path.filename(), true);
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot read {}: {}", (error.path1().empty() ? path : error.path1()).string(),
                     error.code().message());
  }
  if (unread) std::ranges::move(collector.unread, std::back_inserter(*unread));
  return collector.finish();
}

}  // namespace pqtrial
