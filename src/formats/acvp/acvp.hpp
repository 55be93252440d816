// NIST's ACVP files. A vector set holds test groups, and those hold cases. A prompt has
// the questions, its expected results have the answers, and a projection has both.
#pragma once

#include "base/json.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial::acvp {

// A document is one vector set, or an array of them and a header.
[[nodiscard]] std::vector<Json> parts_of(const Json& document);
[[nodiscard]] bool is_vector_set(const Json& json);
// Empty for another algorithm's set.
[[nodiscard]] std::optional<VectorSet> read_set(const Json& set);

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
