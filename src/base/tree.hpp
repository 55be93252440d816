// A folder on disk and the members of an archive, seen alike: as folders, files and links.
#pragma once

#include <map>

#include "base/archive.hpp"
#include "base/unpacking.hpp"

namespace pqtrial {

// Why a file is not read, and what the user can do about it.
struct Obstacle {
  std::string cause, remedy;

  explicit operator bool() const { return !cause.empty(); }
  [[nodiscard]] static Obstacle unreadable(const std::string& reason);
  [[nodiscard]] static Obstacle damaged(std::string_view damage);
  [[nodiscard]] static Obstacle larger_than(std::uint64_t limit);
  [[nodiscard]] static Obstacle too_deep();
  [[nodiscard]] static Obstacle loop();
};

// "256 MiB"
[[nodiscard]] std::string size_in_words(std::uint64_t bytes);
// Whether it names a place above the folder that it starts from.
[[nodiscard]] bool climbs_out(const Path& name);
// Whether it is that folder or below it, once links are resolved. Neither need exist.
[[nodiscard]] bool lies_within(const Path& path, const Path& folder);

struct TreeNode {
  enum class Type { file, folder, link, special };

  Type type = Type::file;
  std::string name;  // in its folder
  std::string path;  // in its tree, through no link
  Obstacle obstacle;
  const Member* member = nullptr;
};

class Tree {
 public:
  virtual ~Tree() = default;
  // In any order. Sets the folder's obstacle if it cannot be read to its end.
  [[nodiscard]] virtual std::vector<TreeNode> list(TreeNode& folder) const = 0;
  // What the link leads to in the end, or else an obstacle.
  [[nodiscard]] virtual TreeNode follow(const TreeNode& link) const = 0;
  // Gives the entry its bytes.
  [[nodiscard]] virtual Obstacle load(const TreeNode& file, Entry& entry) const = 0;
};

class DiskTree final : public Tree {
 public:
  // Links may lead only into `bounds`, a path with no link in it.
  explicit DiskTree(Path bounds) : bounds_(std::move(bounds)) {}

  [[nodiscard]] std::vector<TreeNode> list(TreeNode& folder) const override;
  [[nodiscard]] TreeNode follow(const TreeNode& link) const override;
  [[nodiscard]] Obstacle load(const TreeNode& file, Entry& entry) const override;

 private:
  Path bounds_;
};

// Its root has the empty path.
class ArchiveTree final : public Tree {
 public:
  // With `shares`, entries point into the unpacked archive and keep all of it. Otherwise each has a copy. The
  // names together may take as much memory as one member.
  ArchiveTree(const Unpacked& unpacked, std::uint64_t member_limit, bool shares);

  [[nodiscard]] std::vector<TreeNode> list(TreeNode& folder) const override;
  [[nodiscard]] TreeNode follow(const TreeNode& link) const override;
  [[nodiscard]] Obstacle load(const TreeNode& file, Entry& entry) const override;

 private:
  void add(TreeNode node, const Path& name);
  // The last of that name, which is the one that unpacking would leave.
  [[nodiscard]] const TreeNode* find(const Path& path) const;

  const Unpacked& unpacked_;
  bool shares_;
  std::uint64_t footprint_ = 0;
  std::map<std::string, std::multimap<std::string, TreeNode>> folders_;  // by path, then by name
};

}  // namespace pqtrial
