// Whether a bundle agrees with itself: every hash holds, and the judge gives every record's outcome again.
#pragma once

#include "evidence/bundle.hpp"

namespace pqtrial {

struct Audit {
  std::vector<std::string> problems;  // each names its place; only the first few of each kind
  std::uint64_t problem_count = 0;
  std::uint64_t judged = 0;
  std::uint64_t withheld = 0;             // records that a secret keeps from being judged again in full
  std::vector<std::string> withheld_ids;  // the first few
  std::vector<std::string> unlisted;      // files in the folder that the manifest does not list

  void add(std::string problem);
  // An InputError that the check throws is a problem.
  void attempt(const std::function<void()>& check);
};

// A bundle that is damaged or unfinished is a problem in the result, not an exception.
[[nodiscard]] Audit audit(const Path& folder, unsigned jobs);
// For commands that build on a bundle: throws an InputError with its first problem.
void require_sound(const Path& folder);

}  // namespace pqtrial
