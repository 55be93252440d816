// Which stored files or artifacts each library of a replay can use, whoever is at fault where it cannot.
#pragma once

#include "evidence/bundle.hpp"
#include "formats/artifacts/files.hpp"

namespace pqtrial {

inline constexpr std::string_view kFilesFile = "files.json";

struct Usability {
  // One file, or the artifacts of one kind and set from an earlier run.
  struct Unusable {
    std::uint64_t count = 0;
    std::string reason;        // the first
    bool has_finding = false;  // the first is a FAIL
    Impl producer = nullptr;   // these two are null if no case shows it
    const ParameterSet* set = nullptr;
  };
  struct Consumer {
    std::uint64_t usable = 0;
    std::uint64_t bare = 0;  // of those, given without their container
    std::map<std::string, Unusable> unusable;
  };

  bool of_files = false;  // and not of a bundle
  std::map<Impl, Consumer> consumers;
  std::vector<StoredFile> files;
  std::vector<StoredFile> passed_over;  // the files that no library got
  std::uint64_t without_issuer = 0;     // certificates whose key was used, but whose signature was not checked
  std::vector<std::string> mismatched;  // private keys that do not belong to the certificate of their name
};

[[nodiscard]] Usability usability_of(const Bundle& bundle);

}  // namespace pqtrial
