// A known-answer test, whatever file it came from.
#pragma once

#include <map>
#include <memory>

#include "model/rule.hpp"
#include "model/value.hpp"
#include "reference/reference.hpp"

namespace pqtrial {

using Blob = std::shared_ptr<const Bytes>;

enum class Task { keygen, encaps, decaps, check_pk, check_sk, sign, verify };
// Whether the operation must succeed, must be refused, or may do either.
enum class Validity { valid, invalid, acceptable };

template <>
inline constexpr auto kNames<Validity> = spelled("valid", "invalid", "acceptable");

struct Vector {
  const ParameterSet* set = nullptr;
  Task task{};
  std::int64_t group = 0, id = 0;
  Interface interface = Interface::pure;
  const Prehash* hash = nullptr;
  // The inputs and the expected outputs. The private key is the seed if there is one; with no rnd, signing is
  // deterministic.
  std::array<Blob, static_cast<std::size_t>(Field::sig) + 1> values;
  std::optional<Validity> validity;  // absent until the answer is known
  // Whoever answers picks the randomness, and for signing with no private key, the key too. Only a prompt asks so.
  bool is_randomised = false;
  std::string comment, flags;

  [[nodiscard]] Blob& operator[](Field field) { return values[static_cast<std::size_t>(field)]; }
  [[nodiscard]] const Blob& operator[](Field field) const { return values[static_cast<std::size_t>(field)]; }
};

struct VectorSet {
  enum class Kind { complete, prompt, answers };

  Kind kind = Kind::complete;
  bool wycheproof = false;
  std::string file;  // for records: free of the machine's own folders
  std::string algorithm, mode, revision;
  std::optional<std::int64_t> vs_id;
  std::vector<Vector> vectors;
};

// Why a vector's answer is not the standard's.
struct Departure {
  std::string_view version;  // "draft FIPS 203"; empty for a slip that no version of the algorithm has
  std::string how;
};

// The bytes that answer a task. There are none where the answer is a Boolean.
[[nodiscard]] std::span<const Field> outputs_of(Task task);
[[nodiscard]] Op op_of(Task task);
// Null for none.
[[nodiscard]] Blob blob(std::optional<Bytes> bytes);
// It points into the vector.
[[nodiscard]] reference::Message message_in(const Vector& vector);
[[nodiscard]] bool has_right_size(const Vector& vector, Field field);
// A clause that names the version before the standard whose size this private key or signature has. Else empty.
[[nodiscard]] std::string older_size(const ParameterSet& set, Field field, std::size_t size);
// The same question with the reference's answer.
[[nodiscard]] Vector solved(Vector vector);
// The question with one input edited, and the reference's answer to that.
[[nodiscard]] Vector spoilt(Vector vector, Field field, const Edit& edit);

// One of Wycheproof's schemas. Its first column is the key, or the seed of one.
struct WycheproofSchema {
  enum class Where { group, group_optional, test, test_if_valid, test_optional };
  struct Column {
    std::string_view name;
    Field field;
    Where where = Where::test;
  };

  std::string_view name, type;
  std::string_view mode;  // in the ids of cases
  std::string_view file;  // in the name of an exported file; empty if none is written
  Task task;
  std::vector<Column> columns;
};

// A family's part in vector files.
struct VectorCodec {
  std::string_view acvp_revision;
  std::map<Field, std::string_view> acvp_fields;
  std::vector<std::string_view> acvp_seed_parts;  // where a seed may come in parts
  std::vector<WycheproofSchema> wycheproof;
  Rule (*rule)(const Vector&);
  // For a vector that the reference disagrees with: the known deviation that gives its answer, if one does.
  std::optional<Departure> (*departure)(const Vector&);
  // For a key check: the same question with a key that is wrong in just the respect that is checked.
  Vector (*with_invalid_key)(const Vector& valid) = nullptr;
};

// "ML-KEM, ML-DSA or SLH-DSA"
[[nodiscard]] inline std::string families_with_vectors() {
  return family_names([](const Family& family) { return family.vectors != nullptr; });
}

}  // namespace pqtrial
