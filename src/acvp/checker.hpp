// What `acvp answer` and `acvp register` share: one implementation is asked, and the reference grades its answers.
#pragma once

#include "acvp/commands.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial::acvp {

struct Grade {
  // `none`: the implementation cannot answer by itself, which is no fault. `refused`: it turns down valid input.
  enum class Kind { right, none, refused, wrong };
  Kind kind;
  std::string reason;
  // What a lab must know of how a right answer was got.
  std::set<std::string> notes;
};

// Starts the one implementation that the options must name.
[[nodiscard]] Impl start_candidate(const ImplOptions& options, Plan& plan, Pool& pool);

// For one thread.
class Checker {
 public:
  Checker(Pool& pool, Impl impl) : workers_(pool), impl_(impl) {}

  // One for each vector, which has the reference's answer. `right` means that the implementation itself gave all of it.
  [[nodiscard]] std::vector<Grade> check(std::span<const Vector> vectors);
  // The same, with each vector's case. The cases come back with their replies, and then any of a worker's death.
  [[nodiscard]] std::vector<Grade> check(std::span<const Vector> vectors, std::vector<Case>& cases);

 private:
  [[nodiscard]] Case case_for(const Vector& vector) const;
  [[nodiscard]] bool passes(Case c);
  [[nodiscard]] Grade grade(const Record& record, const Vector& vector);
  [[nodiscard]] bool refuses_spoilt_key(const Vector& valid);
  [[nodiscard]] bool needs_digest(const Vector& valid);

  WorkerSet workers_;
  Impl impl_;
  std::map<std::pair<const ParameterSet*, Task>, bool> refuses_spoilt_key_;
  std::map<std::tuple<const Family*, Task, const Prehash*>, bool> needs_digest_;
};

// Such as "sigGen" or "encapsulationKeyCheck".
[[nodiscard]] std::string_view acvp_name_of(Task task);
void log_notes(const std::set<std::string>& notes);

}  // namespace pqtrial::acvp
