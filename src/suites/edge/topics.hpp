// The topics of the edge suite, and what several of them share. docs/edge.md describes the cases.
#pragma once

#include "suites/edge/case_builder.hpp"

namespace pqtrial::edge {

// Every family.
void ordinary_cases(CaseBuilder& builder);
void seed_cases(CaseBuilder& builder);
void length_cases(CaseBuilder& builder);
void randomness_cases(CaseBuilder& builder);
void leak_cases(CaseBuilder& builder);
void thread_cases(CaseBuilder& builder);

// ML-KEM.
void kem_key_cases(CaseBuilder& builder);
void kem_comparison_cases(CaseBuilder& builder);
void kem_compression_cases(CaseBuilder& builder);
void kem_decryption_cases(CaseBuilder& builder);

// Both signature families.
void context_cases(CaseBuilder& builder);
void message_cases(CaseBuilder& builder);
void prehash_cases(CaseBuilder& builder);

// ML-DSA.
void dsa_key_cases(CaseBuilder& builder);
void dsa_signing_cases(CaseBuilder& builder);
void dsa_crafted_signing_cases(CaseBuilder& builder);
void dsa_z_cases(CaseBuilder& builder);  // one part for each polynomial of z
void dsa_commitment_cases(CaseBuilder& builder);
void dsa_use_hint_cases(CaseBuilder& builder);
void dsa_hint_encoding_cases(CaseBuilder& builder);

// SLH-DSA.
void slh_cases(CaseBuilder& builder);

// The multiples of 17 meet each of 16 vector lanes and each
// block of 16 once, and include both ends.
[[nodiscard]] inline Depth depth_of_index(int index, bool in_sweep = false) {
  return index % 17 == 0 ? Depth::standard : in_sweep ? Depth::sweep : Depth::full;
}

[[nodiscard]] Rule keygen_rule(const ParameterSet& set);

// Encapsulates `m` to the key, and decapsulates the result.
void round_trip(CaseBuilder& builder, const Label& label, const Keys& keys, const Value& m);

// A comparison of C strings would stop there, before the last byte.
[[nodiscard]] inline bool has_early_zero(ByteView value) { return as_text(value).find('\0') < value.size() - 1; }

// A change to a hash value that a comparison might miss.
struct Difference {
  std::string name;
  Depth depth;
  // False if this value does not lend itself to the change.
  std::function<bool(Bytes&)> apply;
};
// Each byte, each bit, and pairs of changes that cancel when differences are summed or XORed.
[[nodiscard]] std::vector<Difference> differences(std::size_t size);

}  // namespace pqtrial::edge
