#include "base/user_files.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "base/text.hpp"
#include "base/walk.hpp"

namespace pqtrial {
namespace {

class TolerantWalk final : public Walk {
 public:
  TolerantWalk(const std::function<void(UserFile)>& visit, const UserLimits& limits)
      : Walk({.file_limit = limits.file, .stays_inside = true}), visit_(visit), limits_(limits) {}

 private:
  // A name, a link and an archive take time even when they are empty, so they count as this many bytes.
  static constexpr std::uint64_t kNameCost = 2 << 10, kLinkCost = 32 << 10, kArchiveCost = 256 << 10;

  bool admits(const Entry& entry, const TreeNode& node, Position position) override {
    return is_within_limits(entry, node, position) && !is_bookkeeping(node.name);
  }

  // The first name past a limit is visited with the problem.
  bool is_within_limits(const Entry& entry, const TreeNode& node, Position position) {
    if (position.archives > 0) {
      expansion_ += node.type == TreeNode::Type::link ? kLinkCost : kNameCost;
      if (expansion_ <= limits_.expansion) return true;
      if (!std::exchange(has_given_up_, true)) meet(entry, bomb(), false, position);
      return false;
    }
    if (!position.linked || ++linked_names_ <= limits_.linked_names) return true;
    if (linked_names_ == limits_.linked_names + 1) {
      meet(entry,
           {fmt::format("links to folders add more than the limit of {}, so they are followed no further",
                        counted(limits_.linked_names, "name")),
            "Name the folders that they lead to"},
           false, position);
    }
    return false;
  }

  Unpacked unpack(const Entry& archive, Position position, Obstacle& obstacle) override {
    if (position.archives == 0) {
      expansion_ = 0;
      has_given_up_ = false;
    }
    expansion_ += kArchiveCost;
    if (expansion_ >= limits_.expansion) {
      obstacle = bomb();
      return {};
    }
    const std::uint64_t left = limits_.expansion - expansion_;
    Unpacked unpacked = unpack_archive(archive.bytes, {limits_.archive, limits_.file, left});
    // What is kept is counted when it is met, since links can repeat it.
    std::uint64_t kept = 0;
    for (const Member& member : unpacked.members) kept += member.content.size();
    expansion_ += unpacked.work - std::min(unpacked.work, kept);
    if (!unpacked.damage.empty()) obstacle = Obstacle::damaged(unpacked.damage);
    if (unpacked.is_too_large) {
      obstacle = {fmt::format("it unpacks to more than the limit of {}, so only its start is read",
                              size_in_words(unpacked.work > left ? limits_.expansion : limits_.archive)),
                  "Unpack it, and name the folder"};
      // It has been said, and what was read before the limit is still wanted.
      if (position.archives == 0) expansion_ = 0;
    }
    return unpacked;
  }

  void meet(Entry entry, const Obstacle& obstacle, bool is_archive, Position position) override {
    if (position.archives > 0) expansion_ += entry.bytes.size();
    entry.name = unused_name(entry.name);
    visit_({std::move(entry), obstacle ? fmt::format("{}. {}", obstacle.cause, obstacle.remedy) : "", is_archive});
  }

  [[nodiscard]] Obstacle bomb() const {
    return {fmt::format("the archive around it unpacks to more than the limit of {}, so the rest is not read",
                        size_in_words(limits_.expansion)),
            "Unpack it, and name the folder"};
  }

  std::string unused_name(const std::string& name) {
    const auto uses = [&](const std::string& text) -> std::size_t& { return uses_[std::hash<std::string>()(text)]; };
    std::size_t& count = uses(name);
    if (++count == 1) return name;
    const std::string suffix = Path(name).extension().string();
    for (;; ++count) {
      std::string other = fmt::format("{} ({}){}", name.substr(0, name.size() - suffix.size()), count, suffix);
      if (++uses(other) == 1) return other;
    }
  }

  const std::function<void(UserFile)>& visit_;
  UserLimits limits_;
  std::uint64_t expansion_ = 0, linked_names_ = 0;
  bool has_given_up_ = false;
  std::unordered_map<std::size_t, std::size_t> uses_;  // by a name's hash, which is smaller than the name
};

}  // namespace

void for_each_user_file(const Path& source, const std::function<void(UserFile)>& visit, const UserLimits& limits) {
  TolerantWalk(visit, limits).walk(source);
}

}  // namespace pqtrial
