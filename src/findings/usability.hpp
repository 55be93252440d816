// Which stored files or artifacts each library of a replay can use, whoever is at fault where it cannot.
#pragma once

#include "evidence/bundle.hpp"
#include "findings/file_table.hpp"

namespace pqtrial {

inline constexpr std::string_view kFilesFile = "files.json";

struct Usability {
  // One file, or the artifacts of one kind and set from an earlier run.
  struct Unusable {
    std::uint64_t count = 0;
    FileResult first;
  };
  struct Consumer {
    std::uint64_t usable = 0;
    std::uint64_t bare = 0;  // of those, given without their container
    std::uint64_t unexamined = 0;
    std::map<std::string, Unusable> unusable;
  };

  bool of_files = false;  // and not of a bundle
  std::map<Impl, Consumer> consumers;
  std::vector<StoredFile> files;
  FileTable table;
};

[[nodiscard]] Usability usability_of(const Bundle& bundle);

// What one case shows of its artifact. `source` is the user's folder, for the remedy.
[[nodiscard]] FileResult result_in(const Record& record, const std::string& source);
// The name in files.json that a case of a replay of files is about.
[[nodiscard]] std::string file_of(const Case& c);

}  // namespace pqtrial
