// The parameter table: every set that pqtrial knows, and the prehash functions. All sizes derive from it.
#pragma once

#include <span>
#include <string_view>

#include "base/hash.hpp"

namespace pqtrial {

// The first three are standards. Aigis has no second implementation, and the others give benchmarks context.
enum class Family { ml_kem, ml_dsa, slh_dsa, aigis_enc, aigis_sig, other_kem, other_signature };

// FIPS 203, Table 2.
struct KemParameters {
  int k, eta1, eta2, du, dv;
};

// FIPS 204, Table 1.
struct DsaParameters {
  int tau, lambda, gamma1, gamma2, k, l, eta, omega;
  [[nodiscard]] constexpr int beta() const { return tau * eta; }
};

// FIPS 205, Table 2. lg w is always 4.
struct SlhParameters {
  bool shake;
  int n, h, d, a, k, m;
  [[nodiscard]] constexpr int h_prime() const { return h / d; }
  [[nodiscard]] constexpr int len() const { return 2 * n + 3; }
};

struct ParameterSet {
  std::string_view name;
  Family family;
  int category;          // NIST's claimed security category; 0 if there is none
  std::string_view oid;  // of the key, dotted; empty outside the standards
  // In bytes. All are 0 for the context rows, whose sizes are measured.
  std::size_t seed_size, pk_size, sk_size;
  std::size_t output_size;  // the ciphertext or the signature
  // Only the member of the set's own family is filled.
  KemParameters kem;
  DsaParameters dsa;
  SlhParameters slh;

  [[nodiscard]] bool is_kem() const {
    return family == Family::ml_kem || family == Family::aigis_enc || family == Family::other_kem;
  }
  [[nodiscard]] bool is_standard() const { return family <= Family::slh_dsa; }
  [[nodiscard]] bool is_bench_only() const { return family >= Family::other_kem; }
  // m for a KEM; rnd or addrnd for a signature.
  [[nodiscard]] std::size_t randomness_size() const { return family == Family::slh_dsa ? slh.n : 32; }
};

[[nodiscard]] std::span<const ParameterSet> parameter_sets();
// Null if there is no such set.
[[nodiscard]] const ParameterSet* find_set(std::string_view name);

struct Prehash {
  std::string_view name;  // as in ACVP
  Hash hash;
  std::size_t size;
  int collision_bits;

  [[nodiscard]] Bytes digest(ByteView message) const { return hash_of(hash, size, {message}); }
  [[nodiscard]] Bytes der_oid() const;
  // FIPS 204, section 5.4, and FIPS 205, section 10.2: a library may turn down a hash weaker than the set.
  [[nodiscard]] bool is_weaker_than(const ParameterSet& set) const;
};

[[nodiscard]] std::span<const Prehash> prehashes();
[[nodiscard]] const Prehash* find_prehash(std::string_view name);

}  // namespace pqtrial
