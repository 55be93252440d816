#include "base/archive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/walk.hpp"

namespace pqtrial {
namespace {

// Keeps every file, and refuses all for any obstacle.
class StrictWalk final : public Walk {
 public:
  StrictWalk(Path root, std::uint64_t limit)
      : Walk({.file_limit = limit, .keeps_all = true}), root_(std::move(root)), limit_(limit) {}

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
  [[noreturn]] static void refuse(const std::string& place, std::string_view why) {
    throw InputError("cannot read {}: {}", place, why);
  }

  bool admits(const Entry& entry, const TreeNode& node, Position position) override {
    if (node.name.starts_with('.') || is_bookkeeping(node.name) || node.type == TreeNode::Type::special) {
      unread.push_back(entry.name);
      return false;
    }

    if (node.type != TreeNode::Type::file && position.archives == 0) count(0);
    return true;
  }

  Unpacked unpack(const Entry& archive, Position, Obstacle&) override {
    count(archive.bytes.size());
    Unpacked unpacked = unpack_archive(archive.bytes, {.total = limit_ - size_});
    if (unpacked.is_too_large) {
      refuse(archive.place, fmt::format("it unpacks to more than the limit of {} bytes", with_commas(limit_)));
    }
    if (!unpacked.damage.empty()) refuse(archive.place, unpacked.damage);
    for (const Member& member : unpacked.members) {
      const auto refuse_entry = [&](std::string_view why) {
        refuse(archive.place, fmt::format("its entry {} {}", member.name, why));
      };
      if (member.name.starts_with('/') || climbs_out(member.name)) refuse_entry("leads out of the archive");
      if (member.kind == Member::Kind::damaged) refuse(archive.place, member.content);
      if (member.kind == Member::Kind::encrypted) refuse_entry("is encrypted");
      if (member.kind != Member::Kind::file) refuse_entry("is a link or a special file");
    }
    return unpacked;
  }

  void meet(Entry entry, const Obstacle& obstacle, bool is_archive, Position) override {
    if (obstacle) refuse(entry.place, obstacle.cause);
    if (is_archive) return;
    count(entry.bytes.size());
    entries_.push_back(std::move(entry));
  }

  void count(std::uint64_t size) {
    size_ += size;
    if (size_ > limit_)
      refuse(root_.string(), fmt::format("it holds more than the limit of {} bytes", with_commas(limit_)));
    if (++count_ > kMaxEntries)
      refuse(root_.string(), "it holds more than the limit of " + counted(kMaxEntries, "file"));
  }

  Path root_;

  std::uint64_t limit_, size_ = 0, count_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> read_entries(const Path& path, std::uint64_t limit, std::vector<std::string>* unread) {
  StrictWalk walk(path, limit);
  walk.walk(path);
  if (unread) std::ranges::move(walk.unread, std::back_inserter(*unread));
  return walk.finish();
}

}  // namespace pqtrial
