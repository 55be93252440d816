#include "families/slh_dsa/family.hpp"

#include "base/text.hpp"
#include "families/slh_dsa/forger.hpp"

namespace pqtrial::slh_dsa {
namespace {

// The identifiers are 2.16.840.1.101.3.4.3.20 to .31, in the order of Table 2's rows, first with SHA-2.
std::vector<ParameterSet> make_sets() {
  std::vector<ParameterSet> sets;
  for (const slh::Parameters& p : slh::kParameters) {
    const std::size_t n = p.n;
    const bool is_small = sets.size() % 2 == 0;
    const std::string stem = fmt::format("SLH-DSA-{}-{}", p.shake ? "SHAKE" : "SHA2", 8 * n);
    sets.push_back({.name = interned(stem + (is_small ? 's' : 'f')),
                    .category = p.n / 4 - 3,
                    .oid = interned(fmt::format("2.16.840.1.101.3.4.3.{}", 20 + sets.size())),
                    .seed_size = 3 * n,
                    .pk_size = 2 * n,
                    .sk_size = 4 * n,
                    .output_size = (1 + p.k * (1 + p.a) + p.h + p.d * p.len()) * n,
                    .randomness_size = n,
                    .prehash_bits = 8 * p.n,
                    .faster_twin = is_small ? interned(stem + 'f') : "",
                    .in_quick = !is_small && n == 16});
  }
  return sets;
}

// By the number of hash calls.
std::uint64_t cost(const ParameterSet& set, Op op) {
  const slh::Parameters& p = slh::parameters(set);
  const std::uint64_t tree = (std::uint64_t{1} << p.h_prime()) * p.len() * 16;
  std::uint64_t calls = tree;
  if (op == Op::sign) calls = p.d * tree + p.k * (std::uint64_t{3} << p.a);
  if (op == Op::verify) calls = p.d * p.len() * 8 + p.k * p.a;
  return p.shake ? calls / 2 : calls / 4;
}

// FIPS 205, Algorithms 10, 16, 18 and 19.
Layout layout_of(const ParameterSet& set, Field field) {
  const slh::Parameters& p = slh::parameters(set);
  const auto drawn = [&](const char* name) { return Part{.name = name, .bytes = p.n, .is_drawn = true}; };
  if (field == Field::pk) return {{"PK.seed", p.n}, {"PK.root", p.n}};
  if (field == Field::sk || field == Field::seed) {
    return {drawn("SK.seed"), drawn("SK.prf"), drawn("PK.seed"), {"PK.root", p.n}};
  }
  if (field != Field::sig) return {};
  Layout layout{{"R", p.n}};
  for (int i = 0; i < p.k; ++i) {
    layout.push_back({fmt::format("SIG_FORS, tree {}, secret value", i), p.n});
    layout.push_back({fmt::format("SIG_FORS, tree {}, AUTH", i), p.a * p.n, 8 * p.n, "node"});
  }
  for (int j = 0; j < p.d; ++j) {
    layout.push_back({fmt::format("SIG_HT, layer {}, WOTS+ signature", j), p.len() * p.n, 8 * p.n, "chain"});
    layout.push_back({fmt::format("SIG_HT, layer {}, AUTH", j), p.h_prime() * p.n, 8 * p.n, "node"});
  }
  return layout;
}

// Of H_msg and PRF_msg.
std::vector<HashBlocks> message_blocks(const ParameterSet& set) {
  const std::size_t n = slh::parameters(set).n;
  if (slh::parameters(set).shake) return {{3 * n + 2, 136, 1}, {2 * n + 2, 136, 1}};
  const std::size_t block = n == 16 ? 64 : 128;
  return {{3 * n + 2, block, block / 8 + 1}, {n + 2, block, block / 8 + 1}};
}

QuickSigner quick_signer(const ParameterSet& set, ByteView seed) {
  const auto forger = std::make_shared<const Forger>(set, seed);
  return {forger->pk(), [forger](ByteView M) { return forger->forge(M); }};
}

const Prehash* paired_prehash(const ParameterSet& set) {
  const slh::Parameters& p = slh::parameters(set);
  if (p.n == 16) return find_prehash(p.shake ? "SHAKE-128" : "SHA2-256");
  return find_prehash(p.shake ? "SHAKE-256" : "SHA2-512");
}

constexpr CaseHints kHints{.message_blocks = message_blocks, .quick_signer = quick_signer};
const KeyCodec kKeys{"its root does not follow from its seeds",
                     {{"wrong-root", KeyForm::library_default, {-1}}},
                     paired_prehash,
                     {{"SPHINCS+-SHA2-128s", "SLH-DSA-SHA2-128s", "1.3.9999.6.4.16"},
                      {"SPHINCS+-SHA2-128f", "SLH-DSA-SHA2-128f", "1.3.9999.6.4.13"},
                      {"SPHINCS+-SHA2-192s", "SLH-DSA-SHA2-192s", "1.3.9999.6.5.12"},
                      {"SPHINCS+-SHA2-192f", "SLH-DSA-SHA2-192f", "1.3.9999.6.5.10"},
                      {"SPHINCS+-SHA2-256s", "SLH-DSA-SHA2-256s", "1.3.9999.6.6.12"},
                      {"SPHINCS+-SHA2-256f", "SLH-DSA-SHA2-256f", "1.3.9999.6.6.10"},
                      {"SPHINCS+-SHAKE-128s", "SLH-DSA-SHAKE-128s", "1.3.9999.6.7.16"},
                      {"SPHINCS+-SHAKE-128f", "SLH-DSA-SHAKE-128f", "1.3.9999.6.7.13"},
                      {"SPHINCS+-SHAKE-192s", "SLH-DSA-SHAKE-192s", "1.3.9999.6.8.12"},
                      {"SPHINCS+-SHAKE-192f", "SLH-DSA-SHAKE-192f", "1.3.9999.6.8.10"},
                      {"SPHINCS+-SHAKE-256s", "SLH-DSA-SHAKE-256s", "1.3.9999.6.9.12"},
                      {"SPHINCS+-SHAKE-256f", "SLH-DSA-SHAKE-256f", "1.3.9999.6.9.10"}}};

}  // namespace

Family family() {
  constexpr std::string_view kKeyChecks = "FIPS 205, section 3.1";
  return {.name = "SLH-DSA",
          .standing = Family::Standing::standard,
          .document = "FIPS 205",
          .problem = "hash functions",
          .traits = {.is_slow = true,
                     .sk_starts_with_seed = true,
                     .signs_with_pk_seed = true,
                     .verifier_checks_pk_length = false},
          .make_sets = make_sets,
          .cost = cost,
          .clauses = {.keygen = "FIPS 205, Algorithm 18",
                      .produce = "FIPS 205, Algorithms 19 and 22",
                      .consume = "FIPS 205, Algorithms 20 and 24",
                      .exchange = "FIPS 205, Algorithms 22 and 24",
                      .prehash = "FIPS 205, Algorithms 23 and 25",
                      .internal = "FIPS 205, Algorithms 19 and 20",
                      .given_randomness = "FIPS 205, Algorithm 19",
                      .fresh_randomness = kKeyChecks,
                      .valid_output = "FIPS 205, Algorithm 24",
                      .changed_output = "FIPS 205, Algorithm 20",
                      .moved_key = "FIPS 205, section 9.1",
                      .key_check = kKeyChecks,
                      .stored = "FIPS 205, section 10",
                      .pk_length = kKeyChecks,
                      .sk_length = kKeyChecks,
                      .output_length = "FIPS 205, Algorithm 20",
                      .identifiers = "RFC 9909, section 3",
                      .certificates = "RFC 9909, section 4",
                      .spki = "RFC 9909, section 5",
                      .pkcs8 = "RFC 9909, section 7",
                      .seed_consistency = kKeyChecks,
                      .sk_consistency = kKeyChecks,
                      .cms = "RFC 9814, section 4"},
          .layout = layout_of,
          .reference = &slh::kFunctions,
          .hints = &kHints,
          .keys = &kKeys,
          .vectors = &kVectors,
          .deviations = &kDeviations};
}

}  // namespace pqtrial::slh_dsa
