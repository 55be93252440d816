// The one walk through folders, links and archives. `read_entries` and `for_each_user_file` differ in what they let it
// pass over, in their limits, and in what they do about an obstacle.
#pragma once

#include "base/tree.hpp"

namespace pqtrial {

// A repository's own folder, or what macOS adds.
[[nodiscard]] bool is_bookkeeping(std::string_view name);

class Walk {
 public:
  struct Options {
    std::uint64_t file_limit = 0;
    bool stays_inside = false;  // links that leave the folder are obstacles
    bool keeps_all = false;     // so members need no copies of their own
  };

  explicit Walk(const Options& options) : options_(options) {}
  virtual ~Walk() = default;

  // Each folder in the order of its names. Throws an InputError if the source itself cannot be opened.
  void walk(const Path& source);

 protected:
  // Where the walk is when it meets something.
  struct Position {
    int archives = 0;     // that it is inside
    bool linked = false;  // it came through a link to a folder
  };

  // False passes over the file, folder or link, which has no bytes yet.
  virtual bool admits(const Entry& entry, const TreeNode& node, Position position) = 0;
  // Empty, with an obstacle, if none of it is to be read.
  virtual Unpacked unpack(const Entry& archive, Position position, Obstacle& obstacle) = 0;
  virtual void meet(Entry entry, const Obstacle& obstacle, bool is_archive, Position position) = 0;

 private:
  void walk_folder(const Tree& tree, TreeNode folder, const Entry& entry, std::vector<std::string>& above,
                   Position position);
  void walk_node(const Tree& tree, TreeNode node, Entry entry, std::vector<std::string>& above, Position position);
  void walk_file(Entry entry, Position position);
  void walk_members(const Unpacked& unpacked, Entry entry, Position position);

  Options options_;
  std::shared_ptr<const void> file_;  // the owner of the file on disk that is being unpacked
};

}  // namespace pqtrial
