#include "formats/artifacts/contents.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxKept = 128 << 20;
constexpr std::size_t kMostNamed = 8, kMostBeside = 32;

}  // namespace

void Contents::add(const UserFile& file) {
  Entry entry = file.entry;
  if (entry.bytes.size() > kMaxMessage) too_large_.insert(entry.name);
  // Nobody signs a single class, and jars hold thousands.
  if (entry.name.ends_with(".class") || entry.bytes.size() > kMaxMessage) return;
  if (!file.problem.empty() && entry.bytes.empty()) return;
  std::error_code ignored;
  if (entry.bytes.data() == entry.file_bytes.data() && std::filesystem::is_regular_file(entry.file, ignored)) {
    entry.owner.reset();
  } else if (kept_ + entry.bytes.size() <= kMaxKept && entry.owner) {
    kept_ += entry.bytes.size();
  } else {
    return;
  }
  const Path name = entry.name;
  folders_[name.parent_path()].emplace(name.filename(), std::move(entry));
}

std::optional<Entry> Contents::find(const std::string& name) const {
  const auto folder = folders_.find(Path(name).parent_path());
  if (folder == folders_.end() || !folder->second.contains(Path(name).filename())) return std::nullopt;
  Entry entry = folder->second.at(Path(name).filename());
  if (entry.owner) return entry;
  try {
    const auto file = std::make_shared<const MappedFile>(entry.file, kMaxMessage);
    entry.bytes = entry.file_bytes = file->bytes();
    entry.owner = file;
    return entry;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<std::string> Contents::named_by(const std::string& signature) const {
  std::vector<std::string> names;
  const auto folder = folders_.find(Path(signature).parent_path());
  if (folder == folders_.end()) return names;
  for (Path stem = Path(signature).filename(); stem.has_extension();) {
    const std::string start = stem.replace_extension().string() + '.';
    if (folder->second.contains(stem)) names.push_back(folder->second.at(stem).name);
    for (auto at = folder->second.lower_bound(start);
         at != folder->second.end() && at->first.starts_with(start) && names.size() < kMostNamed; ++at) {
      if (at->second.name != signature && !std::ranges::count(names, at->second.name)) names.push_back(at->second.name);
    }
  }
  return names;
}

std::vector<std::string> Contents::beside(const std::string& signature) const {
  std::vector<std::string> names;
  const auto folder = folders_.find(Path(signature).parent_path());
  if (folder == folders_.end()) return names;
  const std::vector<std::string> named = named_by(signature);
  for (auto at = folder->second.begin(); at != folder->second.end() && names.size() < kMostBeside; ++at) {
    if (at->second.name != signature && !std::ranges::count(named, at->second.name)) names.push_back(at->second.name);
  }
  return names;
}

}  // namespace pqtrial
