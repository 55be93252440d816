#include "base/tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;
using NodeType = TreeNode::Type;

// Names and links on the way to one target. Linux allows 40 links.
constexpr std::size_t kMaxSteps = 256;
constexpr std::size_t kMaxNameBytes = 4096;

Obstacle leaves(std::string_view what) {
  return {fmt::format("it is a link that leads out of the {}, so it is not opened", what),
          "Replace it with a copy, or name its target too"};
}

Obstacle dangles() { return {"it is a link to a file that does not exist", "Restore that file, or remove the link"}; }

Obstacle special(std::string_view kind) {
  return {fmt::format("it is {}, so it is not opened", kind), "Save what it gives as a file, or move it out"};
}

TreeNode node_on_disk(const fs::directory_entry& entry) {
  TreeNode node{.name = entry.path().filename().string(), .path = entry.path().string()};
  std::error_code error;
  if (entry.is_symlink(error)) {
    node.type = NodeType::link;
  } else if (entry.is_directory(error)) {
    node.type = NodeType::folder;
  } else if (!entry.is_regular_file(error) && !error) {
    node.type = NodeType::special;
    node.obstacle = special(special_kind_of(entry.path()));
  }
  return node;
}

TreeNode node_of(const Member& member, std::uint64_t limit) {
  using enum Member::Kind;
  TreeNode node{.member = &member};
  if (member.kind == link || member.kind == hard_link) node.type = NodeType::link;
  if (member.kind == special) node.obstacle = pqtrial::special("a pipe or a device");
  if (member.kind == encrypted) node.obstacle = {"it is encrypted", "Unpack the archive, and name the folder"};
  if (member.kind == too_large) node.obstacle = Obstacle::larger_than(limit);
  if (member.kind == damaged) node.obstacle = Obstacle::damaged(member.content);
  return node;
}

// Roughly, with its keys in the maps.
std::size_t footprint_of(const TreeNode& node) { return 2 * (sizeof node + node.name.size() + node.path.size()); }

// As tar does, it takes an absolute name to start at the archive's root.
Path name_in_archive(std::string_view name) { return Path(name).relative_path().lexically_normal(); }

}  // namespace

Obstacle Obstacle::unreadable(const std::string& reason) {
  return {"it cannot be opened: " + reason, "Make it readable, or move it out"};
}

Obstacle Obstacle::damaged(std::string_view damage) { return {std::string(damage), "Get a whole copy"}; }

Obstacle Obstacle::larger_than(std::uint64_t limit) {
  return {"it is larger than the limit of " + size_in_words(limit), "Take out the files that matter, or move it away"};
}

Obstacle Obstacle::too_deep() {
  return {fmt::format("it nests past {} deep", kMaxFolderDepth), "Name a folder further in"};
}

Obstacle Obstacle::loop() { return {"it is a link that leads in a loop", "Remove the link"}; }

std::string size_in_words(std::uint64_t bytes) {
  constexpr std::uint64_t kMebibyte = 1 << 20;
  return bytes % kMebibyte == 0 ? with_commas(bytes / kMebibyte) + " MiB" : counted(bytes, "byte");
}

bool lies_within(const Path& path, const Path& folder) {
  std::error_code ignored;
  const auto whole = [&](const Path& one) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(one), ignored);
  };
  const Path relative = whole(path).lexically_relative(whole(folder));
  return relative.empty() || *relative.begin() != "..";
}

bool climbs_out(const Path& name) {
  const Path normal = name.lexically_normal();
  return !normal.empty() && *normal.begin() == "..";
}

std::vector<TreeNode> DiskTree::list(TreeNode& folder) const {
  std::vector<TreeNode> nodes;
  std::error_code error;
  for (fs::directory_iterator at(folder.path, error), end; !error && at != end; at.increment(error)) {
    nodes.push_back(node_on_disk(*at));
  }
  if (error) folder.obstacle = Obstacle::unreadable(error.message());
  return nodes;
}

TreeNode DiskTree::follow(const TreeNode& link) const {
  std::error_code error;
  const Path target = fs::canonical(link.path, error);
  if (error == std::errc::too_many_symbolic_link_levels) return {.obstacle = Obstacle::loop()};
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory)
    return {.obstacle = dangles()};
  if (error) return {.obstacle = Obstacle::unreadable(error.message())};
  if (climbs_out(target.lexically_relative(bounds_))) return {.obstacle = leaves("folder")};
  return node_on_disk(fs::directory_entry(target, error));
}

Obstacle DiskTree::load(const TreeNode& file, Entry& entry) const {
  try {
    const auto mapped = std::make_shared<const MappedFile>(file.path);
    entry.bytes = entry.file_bytes = mapped->bytes();
    entry.owner = mapped;
    return {};
  } catch (const InputError& error) {
    const std::string message = error.what();
    return Obstacle::unreadable(message.substr(message.rfind(": ") + 2));
  }
}

ArchiveTree::ArchiveTree(const Unpacked& unpacked, std::uint64_t member_limit, bool shares)
    : unpacked_(unpacked), shares_(shares) {
  auto& root = folders_[""];
  for (const Member& member : unpacked.members) {
    TreeNode node = node_of(member, member_limit);
    const Path name = name_in_archive(member.name.substr(0, kMaxNameBytes));
    const bool is_full = footprint_ > member_limit;
    if (is_full) {
      node = {.obstacle = {"its archive has too many names, so it and the rest are not read",
                           "Unpack it, and name the folder"}};
    } else if (climbs_out(name)) {
      node = {.obstacle = {"its name leads out of the archive", "Pack it again from a folder that holds it"}};
    } else if (std::distance(name.begin(), name.end()) > kMaxFolderDepth) {
      node = {.obstacle = Obstacle::too_deep()};
    } else {
      // The older of two files of one name is still the target of the hard links that came before the newer.
      const TreeNode* twin = member.kind == Member::Kind::hard_link ? find(name_in_archive(member.content)) : nullptr;
      add(twin && twin->type != NodeType::folder ? *twin : node, name);
      continue;
    }
    node.name = name.string();
    footprint_ += footprint_of(node);
    root.emplace(name.string(), std::move(node));
    if (is_full) return;
  }
}

void ArchiveTree::add(TreeNode node, const Path& name) {
  node.name = name.filename().string();
  node.path = name.string();
  for (Path folder = name.parent_path();; folder = folder.parent_path()) {
    const auto [at, is_new] = folders_.try_emplace(folder.string());
    at->second.emplace(node.name, node);
    footprint_ += footprint_of(node);
    if (!is_new) return;
    node = {.type = NodeType::folder, .name = folder.filename().string(), .path = folder.string()};
  }
}

const TreeNode* ArchiveTree::find(const Path& path) const {
  const auto folder = folders_.find(path.parent_path().string());
  if (folder == folders_.end()) return nullptr;
  const auto [first, end] = folder->second.equal_range(path.filename().string());
  return first == end ? nullptr : &std::prev(end)->second;
}

std::vector<TreeNode> ArchiveTree::list(TreeNode& folder) const {
  return mapped(folders_.at(folder.path), [](const auto& named) { return named.second; });
}

TreeNode ArchiveTree::follow(const TreeNode& link) const {
  const TreeNode root{.type = NodeType::folder};
  const TreeNode* at = &link;
  std::deque<Path> ahead;
  const auto folder_of = [&](const TreeNode* node) {
    const Path folder = Path(node->path).parent_path();
    return folder.empty() ? &root : find(folder);
  };
  for (std::size_t steps = 0; at && (at->type == NodeType::link || !ahead.empty());) {
    if (at->type == NodeType::link) {
      const std::string_view text = at->member->content.substr(0, kMaxNameBytes);
      const bool is_hard = at->member->kind == Member::Kind::hard_link;
      const Path target = is_hard ? name_in_archive(text) : Path(text);
      if (target.is_absolute()) return {.obstacle = leaves("archive")};
      ahead.insert(ahead.begin(), target.begin(), target.end());
      steps += 1 + std::distance(target.begin(), target.end());
      if (steps > kMaxSteps) return {.obstacle = Obstacle::loop()};
      at = is_hard ? &root : folder_of(at);
      continue;
    }
    const Path part = std::move(ahead.front());
    ahead.pop_front();
    if (at->type != NodeType::folder) return {.obstacle = dangles()};
    if (part == ".." && at == &root) return {.obstacle = leaves("archive")};
    if (!part.empty() && part != ".") at = part == ".." ? folder_of(at) : find(at->path / part);
  }
  return at ? *at : TreeNode{.obstacle = dangles()};
}

Obstacle ArchiveTree::load(const TreeNode& file, Entry& entry) const {
  struct Owner {
    std::shared_ptr<const std::string> content;
    std::shared_ptr<const void> file;  // for `file_bytes`
  };
  std::string_view content = file.member->content;
  std::shared_ptr<const std::string> holder = unpacked_.stream;
  if (!shares_ && content.size() < holder->size() / 2) {
    const auto copy = std::make_shared<std::string>(content.size() + JsonDocument::kPadding, ' ');
    content = {copy->data(), content.copy(copy->data(), content.size())};
    holder = copy;
  }
  entry.bytes = as_bytes(content);
  entry.owner = std::make_shared<const Owner>(Owner{std::move(holder), std::move(entry.owner)});
  return {};
}

}  // namespace pqtrial
