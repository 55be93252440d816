// The bytes of a user's files, by name, for those that turn out to be signed messages.
#pragma once

#include <map>
#include <set>

#include "base/user_files.hpp"

namespace pqtrial {

inline constexpr std::size_t kMaxMessage = 64 << 20;

class Contents {
 public:
  // A file on disk is opened again when it is wanted. Of an archive's members, only the first 128 MiB are kept.
  void add(const UserFile& file);

  [[nodiscard]] std::optional<Entry> find(const std::string& name) const;
  [[nodiscard]] bool is_too_large(const std::string& name) const { return too_large_.contains(name); }
  // Those that its name points to: X for X.sig or X.sig.b64, and then X.bin or the like.
  [[nodiscard]] std::vector<std::string> named_by(const std::string& signature) const;
  // The first few others in its folder.
  [[nodiscard]] std::vector<std::string> beside(const std::string& signature) const;

 private:
  // By folder, and then by the rest of the name.
  std::map<std::string, std::map<std::string, Entry>> folders_;
  std::set<std::string> too_large_;
  std::uint64_t kept_ = 0;
};

}  // namespace pqtrial
