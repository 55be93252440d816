// NIST's ACVP files. A vector set holds test groups, and those hold cases. A prompt has
// the questions, its expected results have the answers, and a projection has both.
#pragma once

#include <set>

#include "base/json.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial::acvp {

// A document is one vector set, or an array of them and a header.
[[nodiscard]] std::vector<Json> parts_of(const Json& document);
[[nodiscard]] bool is_vector_set(const Json& json);
// Empty for another algorithm's set.
[[nodiscard]] std::optional<VectorSet> read_set(const Json& set);
[[nodiscard]] bool is_foreign(const Json& set);
// Only the names and the vsId.
[[nodiscard]] VectorSet heading_of(const Json& set);
// "vsId 42, ML-KEM, keyGen, FIPS203"
[[nodiscard]] std::string describe(const VectorSet& set);
// Whether its groups say what they test, as those of results do not.
[[nodiscard]] bool has_questions(const Json& set);

// A prompt's vector set, read for grading. Its questions may be randomised.
struct Questions {
  VectorSet set;
  // Each says where, and what pqtrial cannot read or does not know.
  std::vector<std::string> faults;
  std::set<std::int64_t> faulty_groups;
};
// A fault costs only its group, or else its set.
[[nodiscard]] Questions read_questions(const Json& set);

// ACVP's names. They are empty where it has none.
[[nodiscard]] std::string_view field_name(const Family* family, Field field);
[[nodiscard]] std::string_view mode_of(Task task);
[[nodiscard]] std::string_view function_of(Task task);
[[nodiscard]] std::string revision_of(const Family* family, bool with_seed_keys);

// Throws unless the vector has all of its answer.
void require_answer(Vector& vector);

// Whether their ids and names agree.
[[nodiscard]] bool are_counterparts(const VectorSet& a, const VectorSet& b);
// Makes the prompt complete. Throws if the answers are to other questions.
void join(VectorSet& prompt, const VectorSet& answers);

}  // namespace pqtrial::acvp
