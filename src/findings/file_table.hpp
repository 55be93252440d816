// The answer of a replay of files: for each file and library, whether it works, and else why not and what to do.
#pragma once

#include "formats/artifacts/files.hpp"

namespace pqtrial {

struct FileResult {
  // In rising weight.
  enum class State { works, not_examined, fails };

  State state = State::works;
  // A clause, and a sentence with no full stop. For a file that works, the first says what was not tried.
  std::string reason, remedy;
  bool has_finding = false;  // a FAIL shows it
  bool is_bare = false;      // the library has no parser for it, and got what is inside
  Impl producer = nullptr;   // these two are null if no case shows it
  const ParameterSet* set = nullptr;

  [[nodiscard]] std::string in_words() const { return remedy.empty() ? reason : reason + ". " + remedy; }
  // The same, after the state.
  [[nodiscard]] std::string in_full() const;
};

template <>
inline constexpr auto kNames<FileResult::State> = spelled("works", "not examined", "fails");

struct FileRow {
  std::string name;
  std::string holds;                // "ML-DSA-65 private key, 2 certificates"
  bool is_companion = false;        // a message or the like, which stands or falls with another file
  std::vector<FileResult> results;  // one for each library

  [[nodiscard]] FileResult::State worst() const;
};

// Of the files that hold, or may hold, something of the plan's sets. The worst come first.
struct FileTable {
  std::vector<Impl> libraries;
  std::vector<FileRow> rows;
};

// `results` is what the cases show, by library and by the name in `files`.
[[nodiscard]] FileTable file_table(std::vector<Impl> libraries, const std::vector<StoredFile>& files,
                                   const std::map<Impl, std::map<std::string, FileResult>>& results);

// How many files have something of each kind that gets no row.
struct Passed {
  std::uint64_t unrelated, other_set, other_algorithm;
};
[[nodiscard]] Passed passed_over(const std::vector<StoredFile>& files);

[[nodiscard]] FileResult lacks_set(Impl library, const ParameterSet& set);

}  // namespace pqtrial
