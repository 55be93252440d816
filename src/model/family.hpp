// A family of algorithms and its parameter sets. Each is described in a folder of src/families; all other code asks the
// descriptor, and never which family it is.
#pragma once

#include "model/prehash.hpp"
#include "model/vocabulary.hpp"

namespace pqtrial {

struct Family;

struct ParameterSet {
  std::string_view name;
  int category = 0;      // NIST's claimed security category; 0 if there is none
  std::string_view oid;  // of the key, dotted; empty outside the standards
  // In bytes. These four are 0 in a bench-only set, whose sizes are measured.
  std::size_t seed_size = 0, pk_size = 0, sk_size = 0;
  std::size_t output_size = 0;       // the ciphertext or the signature
  std::size_t randomness_size = 32;  // m for a KEM; rnd for a signature
  int prehash_bits = 0;              // a library may turn down a prehash with less collision strength
  std::string_view faster_twin;      // a set that treats messages in the same way, and signs far sooner
  bool in_quick = true;
  // `families` fills in these two.
  const Family* family = nullptr;
  std::size_t index = 0;  // among the family's sets

  [[nodiscard]] bool is_kem() const;
  [[nodiscard]] bool is_standard() const;
  [[nodiscard]] bool is_draft() const;
  [[nodiscard]] bool is_bench_only() const;
  [[nodiscard]] bool is_slow() const;
  [[nodiscard]] bool has_reference() const;
  [[nodiscard]] bool is_stronger_than(const Prehash& hash) const { return hash.collision_bits < prehash_bits; }
};

// What the family's document says, where documents differ.
struct FamilyTraits {
  bool is_kem = false;
  bool is_slow = false;              // signing and key generation are too slow to do in every case
  bool has_seed_keys = false;        // the seed is a second form of the private key
  bool sk_starts_with_seed = false;  // so key generation can be repeated from the private key
  bool has_mu = false;               // the interface with μ computed outside
  bool signs_with_pk_seed = false;   // the deterministic variant takes the start of the public key for rnd, not zeros
  bool defines_sk_check = true;      // else a private key is taken on trust
  // Whether the operation itself must refuse these. Where it need not, a library that goes ahead is only LENIENT.
  bool verifier_checks_pk_length = true, decaps_checks_ct_length = true, encaps_checks_key = false;
};

// Where the family's documents lay down what the general rules test.
struct Clauses {
  std::string_view keygen, produce, consume;  // to produce is to encapsulate or sign
  std::string_view exchange, prehash, internal, given_randomness, fresh_randomness;
  std::string_view valid_output, changed_output, moved_key, seed_key, key_check, stored;
  std::string_view pk_length, sk_length, output_length;
  // Of the key formats.
  std::string_view identifiers, certificates, spki, pkcs8, seed_consistency, sk_consistency, cms;
};

// A named stretch of a key, ciphertext or signature.
struct Part {
  std::string name;
  int bytes;
  int element_bits = 0;
  std::string_view element = "coefficient";
  bool is_drawn = false;  // it has randomness of its own, whose lack the other parts need not show
};
using Layout = std::vector<Part>;

// Adds name[0], name[1] and so on, of 256 coefficients each.
void add_polynomials(Layout& layout, std::string_view name, int count, int bits);

namespace reference {
struct Functions;
}
struct CaseHints;
struct KeyCodec;
struct KnownDeviations;
struct VectorCodec;

struct Family {
  // `unchecked` has no second implementation to be held against.
  enum class Standing { standard, draft, unchecked, bench_only };

  std::string_view name;
  Standing standing;
  std::string_view document;  // "FIPS 203"
  std::string_view problem;   // on which its security rests
  FamilyTraits traits;
  std::vector<ParameterSet> (*make_sets)();
  std::uint64_t (*cost)(const ParameterSet&, Op) = nullptr;  // for `cost_of`, which else goes by the size of a key
  Clauses clauses;
  Layout (*layout)(const ParameterSet&, Field) = nullptr;
  // Each is declared beside the code that uses it. A standard or a draft has the first two; the others may be null.
  const reference::Functions* reference = nullptr;
  const CaseHints* hints = nullptr;
  const KeyCodec* keys = nullptr;
  const VectorCodec* vectors = nullptr;
  const KnownDeviations* deviations = nullptr;
};

inline bool ParameterSet::is_kem() const { return family->traits.is_kem; }
inline bool ParameterSet::is_standard() const { return family->standing == Family::Standing::standard; }
inline bool ParameterSet::is_draft() const { return family->standing == Family::Standing::draft; }
inline bool ParameterSet::is_bench_only() const { return family->standing == Family::Standing::bench_only; }
inline bool ParameterSet::is_slow() const { return family->traits.is_slow; }
inline bool ParameterSet::has_reference() const { return family->reference != nullptr; }

// The list in src/families/families.cpp. Pointers into it, and into the sets, sort in the order of reports.
[[nodiscard]] std::span<const Family> families();
[[nodiscard]] std::span<const ParameterSet> parameter_sets();
// Null if there is none of that name.
[[nodiscard]] const Family* find_family(std::string_view name);
[[nodiscard]] const ParameterSet* find_set(std::string_view name);
// "ML-KEM, ML-DSA or SLH-DSA"
[[nodiscard]] std::string family_names(bool (*wanted)(const Family&), std::string_view last_link = "or");

// The size that the set fixes for a field, if it fixes one.
[[nodiscard]] std::optional<std::size_t> size_of(const ParameterSet& set, Field field);
// True too where the set fixes none.
[[nodiscard]] bool is_right_size(const ParameterSet& set, Field field, std::size_t size);
// Roughly the microseconds that portable C takes. Fixed, so that scheduling and sampling never depend on a clock.
[[nodiscard]] std::uint64_t cost_of(const ParameterSet& set, Op op);

}  // namespace pqtrial
