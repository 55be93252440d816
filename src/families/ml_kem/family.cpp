#include "families/ml_kem/family.hpp"

namespace pqtrial::ml_kem {
namespace {

ParameterSet make_set(std::string_view name, int category, std::string_view oid, const kem::Parameters& p) {
  const std::size_t k = p.k;
  return {name, category, oid, 64, 384 * k + 32, 768 * k + 96, 32 * (p.du * k + p.dv)};
}

std::vector<ParameterSet> make_sets() {
  return {make_set("ML-KEM-512", 1, "2.16.840.1.101.3.4.4.1", kem::kParameters[0]),
          make_set("ML-KEM-768", 3, "2.16.840.1.101.3.4.4.2", kem::kParameters[1]),
          make_set("ML-KEM-1024", 5, "2.16.840.1.101.3.4.4.3", kem::kParameters[2])};
}

// FIPS 203, Algorithms 13, 14 and 16.
Layout layout_of(const ParameterSet& set, Field field) {
  const kem::Parameters& p = kem::parameters(set);
  const Part z{.name = "z", .bytes = 32, .is_drawn = true};
  if (field == Field::seed) return {{"d", 32}, z};
  if (field == Field::ss) return {{"K", 32}};
  Layout layout;
  if (field == Field::ct) {
    add_polynomials(layout, "u", p.k, p.du);
    layout.push_back({"v", 32 * p.dv, p.dv});
  }
  if (field == Field::sk) add_polynomials(layout, "ŝ", p.k, 12);
  if (field == Field::sk || field == Field::pk) {
    add_polynomials(layout, "t̂", p.k, 12);
    layout.push_back({"ρ", 32});
  }
  if (field == Field::sk) layout.insert(layout.end(), {{"H(ek)", 32}, z});
  return layout;
}

// One whose secret is zero.
bool is_crafted(const ParameterSet& set, Field field, ByteView key) {
  return field == Field::sk && std::ranges::all_of(key.first(384 * kem::parameters(set).k), std::logical_not{});
}

constexpr CaseHints kHints{.is_crafted = is_crafted};

// dk is dk_PKE ‖ ek ‖ H(ek) ‖ z.
const KeyCodec kKeys{"its H(ek) is not the hash of its ek",
                     {{"other-z", KeyForm::both, {-1}},
                      {"wrong-hash", KeyForm::expanded, {-33}},
                      {"wrong-secret", KeyForm::expanded, {0, 1}}},
                     nullptr,
                     {{"round-3 Kyber512 or draft ML-KEM-512", "ML-KEM-512", "1.3.6.1.4.1.22554.5.6.1"},
                      {"round-3 Kyber768 or draft ML-KEM-768", "ML-KEM-768", "1.3.6.1.4.1.22554.5.6.2"},
                      {"round-3 Kyber1024 or draft ML-KEM-1024", "ML-KEM-1024", "1.3.6.1.4.1.22554.5.6.3"},
                      {"round-3 Kyber512", "ML-KEM-512", "1.3.6.1.4.1.2.267.8.2.2"},
                      {"round-3 Kyber768", "ML-KEM-768", "1.3.6.1.4.1.2.267.8.3.3"},
                      {"round-3 Kyber1024", "ML-KEM-1024", "1.3.6.1.4.1.2.267.8.4.4"}}};

}  // namespace

Family family() {
  return {.name = "ML-KEM",
          .standing = Family::Standing::standard,
          .document = "FIPS 203",
          .problem = "Module-LWE",
          .traits = {.is_kem = true, .has_seed_keys = true},
          .make_sets = make_sets,
          .clauses = {.keygen = "FIPS 203, Algorithm 16",
                      .produce = "FIPS 203, Algorithm 17",
                      .consume = "FIPS 203, Algorithm 18",
                      .exchange = "FIPS 203, Algorithms 19 to 21",
                      .given_randomness = "FIPS 203, Algorithm 17",
                      .fresh_randomness = "FIPS 203, section 3.3",
                      .valid_output = "FIPS 203, Algorithm 21",
                      .changed_output = "FIPS 203, Algorithm 18",
                      .moved_key = "FIPS 203, Algorithm 21",
                      .seed_key = "FIPS 203, section 3.3",
                      .key_check = "FIPS 203, sections 7.2 and 7.3",
                      .stored = "FIPS 203, section 7",
                      .pk_length = "FIPS 203, section 7.2",
                      .sk_length = "FIPS 203, section 7.3",
                      .output_length = "FIPS 203, section 7.3",
                      .identifiers = "RFC 9935, section 3",
                      .certificates = "RFC 9935, section 4",
                      .spki = "RFC 9935, section 4",
                      .pkcs8 = "RFC 9935, section 6",
                      .seed_consistency = "RFC 9935, section 8",
                      .sk_consistency = "FIPS 203, sections 7.1 and 7.3",
                      .cms = "RFC 9936, section 2"},
          .layout = layout_of,
          .reference = &kem::kFunctions,
          .hints = &kHints,
          .keys = &kKeys,
          .vectors = &kVectors,
          .deviations = &kDeviations};
}

}  // namespace pqtrial::ml_kem
