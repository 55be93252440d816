// The checks of a bundle: against itself, and against outside sources.
#pragma once

#include "engine/worker_set.hpp"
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

// Whether every hash holds, and the judge gives every record's outcome again. A bundle that is damaged or unfinished is
// a problem in the result, not an exception.
[[nodiscard]] Audit audit(const Path& folder, unsigned jobs);
// For commands that build on a bundle: throws an InputError with its first problem.
void require_sound(const Path& folder);

// Every check that needs nothing but the bundle: its consistency, and then a benchmark's statistics.
[[nodiscard]] Audit full_audit(const Path& folder);

// Each of these takes a consistent bundle, adds its problems to `audit`, and returns a sentence on what it showed.

// Builds the vectors suite again from these files. Each record must have the same inputs and checks.
std::string check_against_vectors(const Path& folder, const std::vector<std::string>& paths, Audit& audit);
// Runs each record's steps on the reference, whose answers must pass that record's checks. Where the
// library's own do not, the record must fail, or have an excuse that pqtrial gives. Throws a TrialError if it
// finds no problem, but could run no record of any implementation on trial.
std::string check_against_reference(const Bundle& bundle, Pool& pool, Impl reference, Audit& audit);
// `named` is [LABEL=]PATH: one of an implementation's files, or a folder that holds them all.
std::string check_against_binary(const Plan& plan, const std::string& named, Audit& audit);

// The graver outcome that the record would have, if it rests on an excuse that no suite gives for such a check.
[[nodiscard]] std::optional<Verdict> hidden_verdict(const Record& record);

}  // namespace pqtrial
