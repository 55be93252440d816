#include "base/walk.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"

namespace pqtrial {
namespace {

std::string without_suffix(const std::string& name) {
  const Path suffix = Path(name).extension();
  const bool known = suffix == ".gz" || suffix == ".bz2" || suffix == ".xz" || suffix == ".zst";
  return known ? Path(name).replace_extension().string() : name;
}

std::string below(const std::string& folder, const std::string& name) {
  return folder.empty() || folder.ends_with('/') ? folder + name : folder + '/' + name;
}

// Kubernetes keeps a mount's files in a folder named by the time, points `..data` at it, and links each name to
// `..data/NAME`. Only those names are kept, and any file in that folder that has no such link.
void hide_mount_plumbing(const Tree& tree, std::vector<TreeNode>& nodes) {
  const auto link = std::ranges::find(nodes, "..data", &TreeNode::name);
  if (link == nodes.end() || link->type != TreeNode::Type::link) return;
  TreeNode data = tree.follow(*link);
  if (data.type != TreeNode::Type::folder) return;
  std::vector<TreeNode> files = tree.list(data);
  if (data.obstacle) return;
  nodes.erase(link);
  std::erase_if(nodes, [&](const TreeNode& node) { return node.name.starts_with("..") && node.path == data.path; });
  std::set<std::string> linked;
  for (const TreeNode& node : nodes)
    if (node.type == TreeNode::Type::link) linked.insert(node.name);
  for (TreeNode& file : files) {
    if (linked.contains(file.name)) continue;
    file.name = "..data/" + file.name;
    nodes.push_back(std::move(file));
  }
}

}  // namespace

// macOS adds a second, hidden file for each one that it zips.
bool is_bookkeeping(std::string_view name) {
  return name == ".git" || name == ".hg" || name == ".svn" || name == ".DS_Store" || name.starts_with("._");
}

void Walk::walk(const Path& source) {
  std::error_code error;
  if (std::filesystem::is_directory(source, error)) {
    const Path root = std::filesystem::canonical(source, error);
    if (!error && ::eaccess(root.c_str(), R_OK | X_OK) != 0) error.assign(errno, std::generic_category());
    if (error) throw InputError("cannot read {}: {}", source.string(), error.message());
    std::vector<std::string> above;
    return walk_folder(DiskTree(options_.stays_inside ? root : root.root_path()), {.path = root.string()},
                       {.place = source.string()}, above, {});
  }
  Entry entry{.name = source.filename().string(), .place = source.string(), .alone = true, .file = source};
  if (std::filesystem::is_fifo(source, error)) {
    const auto content = std::make_shared<std::string>(read_file(source, options_.file_limit));
    content->append(JsonDocument::kPadding, ' ');
    entry.bytes = as_bytes(*content).first(content->size() - JsonDocument::kPadding);
    entry.owner = content;
  } else {
    const auto mapped = std::make_shared<const MappedFile>(source);
    entry.bytes = mapped->bytes();
    entry.owner = mapped;
  }
  entry.file_bytes = entry.bytes;
  walk_file(std::move(entry), {});
}

// NOLINTBEGIN(misc-no-recursion): the depths of folders and archives are limited
void Walk::walk_folder(const Tree& tree, TreeNode folder, const Entry& entry, std::vector<std::string>& above,
                       Position position) {
  std::vector<TreeNode> nodes = tree.list(folder);
  if (folder.obstacle) meet(entry, folder.obstacle, false, position);
  if (options_.stays_inside) hide_mount_plumbing(tree, nodes);
  // Members of one name stay in the archive's order.
  std::ranges::sort(nodes, {}, [](const TreeNode& node) { return std::tie(node.name, node.member); });
  above.push_back(folder.path);
  for (TreeNode& node : nodes) {
    Entry inner = entry;
    inner.name = below(entry.name, node.name);
    inner.place = below(entry.place, node.name);
    if (position.archives == 0) inner.file = inner.place;
    if (admits(inner, node, position)) walk_node(tree, std::move(node), std::move(inner), above, position);
  }
  above.pop_back();
}

void Walk::walk_node(const Tree& tree, TreeNode node, Entry entry, std::vector<std::string>& above, Position position) {
  if (node.type == TreeNode::Type::link) {
    node = tree.follow(node);
    position.linked |= node.type == TreeNode::Type::folder;
  }
  if (node.type == TreeNode::Type::folder) {
    if (above.size() >= kMaxFolderDepth) node.obstacle = Obstacle::too_deep();
    if (std::ranges::count(above, node.path) > 0) node.obstacle = Obstacle::loop();
    if (!node.obstacle) return walk_folder(tree, std::move(node), entry, above, position);
  }
  const Obstacle obstacle = node.obstacle ? node.obstacle : tree.load(node, entry);
  if (obstacle) return meet(std::move(entry), obstacle, false, position);
  const ByteView bytes = entry.bytes;
  const auto owner = entry.owner;
  walk_file(std::move(entry), position);
  // A member that is kept keeps its archive mapped, which need not take up memory.
  if (position.archives == 0 && owner.use_count() > 1 && is_packed(as_text(bytes))) {
    ::madvise(const_cast<std::uint8_t*>(bytes.data()), bytes.size(), MADV_DONTNEED);
  }
}

void Walk::walk_file(Entry entry, Position position) {
  const bool is_archive = is_packed(as_text(entry.bytes));
  Obstacle obstacle;
  Unpacked unpacked;
  if (entry.bytes.size() > options_.file_limit) {
    obstacle = Obstacle::larger_than(options_.file_limit);
  } else if (is_archive && position.archives == kMaxArchiveDepth) {
    obstacle = {fmt::format("archives nest past {} deep", kMaxArchiveDepth), "Unpack the outer ones"};
  } else if (is_archive) {
    unpacked = unpack(entry, position, obstacle);
  }
  if (unpacked.members.empty()) return meet(std::move(entry), obstacle, is_archive, position);
  meet(entry, obstacle, true, position);
  if (position.archives == 0) file_ = entry.owner;
  walk_members(unpacked, std::move(entry), {position.archives + 1, position.linked});
  if (position.archives == 0) file_.reset();
}

void Walk::walk_members(const Unpacked& unpacked, Entry entry, Position position) {
  const ArchiveTree tree(unpacked, options_.file_limit, options_.keeps_all);
  entry.name = without_suffix(entry.name);
  entry.bytes = {};
  entry.owner = file_;
  std::vector<std::string> above;
  TreeNode root;
  if (unpacked.members.front().name.empty()) {
    return walk_node(tree, tree.list(root).front(), std::move(entry), above, position);
  }
  if (std::exchange(entry.alone, false)) entry.name.clear();
  walk_folder(tree, root, entry, above, position);
}
// NOLINTEND(misc-no-recursion)

}  // namespace pqtrial
