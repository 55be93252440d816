#include "families/ml_dsa/family.hpp"

#include <bit>

namespace pqtrial::ml_dsa {
namespace {

int bitlen(int x) { return static_cast<int>(std::bit_width(static_cast<unsigned>(x))); }

// FIPS 204, Algorithms 20, 22, 24 and 26.
Layout layout_of(const ParameterSet& set, Field field) {
  const dsa::Parameters& p = dsa::parameters(set);
  Layout layout;
  if (field == Field::pk) {
    layout = {{"ρ", 32}};
    add_polynomials(layout, "t1", p.k, 10);
  } else if (field == Field::sk) {
    layout = {{"ρ", 32}, {"K", 32}, {"tr", 64}};
    add_polynomials(layout, "s1", p.l, bitlen(2 * p.eta));
    add_polynomials(layout, "s2", p.k, bitlen(2 * p.eta));
    add_polynomials(layout, "t0", p.k, 13);
  } else if (field == Field::sig) {
    layout = {{"c̃", p.lambda / 4}};
    add_polynomials(layout, "z", p.l, bitlen(p.gamma1));
    layout.insert(layout.end(), {{"h", p.omega, 8, "index"}, {"h", p.k, 8, "counter"}});
  }
  return layout;
}

ParameterSet make_set(std::string_view name, int category, std::string_view oid, const dsa::Parameters& p) {
  const std::size_t k = p.k;
  const std::size_t l = p.l;
  const std::size_t sk = 128 + 32 * ((l + k) * bitlen(2 * p.eta) + 13 * k);
  const std::size_t signature = p.lambda / 4 + l * 32 * (1 + bitlen(p.gamma1 - 1)) + p.omega + k;
  return {name, category, oid, 32, 32 + 320 * k, sk, signature, 32, p.lambda};
}

std::vector<ParameterSet> make_sets() {
  return {make_set("ML-DSA-44", 2, "2.16.840.1.101.3.4.3.17", dsa::kParameters[0]),
          make_set("ML-DSA-65", 3, "2.16.840.1.101.3.4.3.18", dsa::kParameters[1]),
          make_set("ML-DSA-87", 5, "2.16.840.1.101.3.4.3.19", dsa::kParameters[2])};
}

// A private key holds t0 and tr, though both follow from its other parts, and a signer may compute either anew.
std::vector<Value> signatures_of_repaired_key(const ParameterSet& set, const Call& sign) {
  const auto input = [&](Field field, Bytes absent = {}) {
    const Value* value = sign.input(field);
    return value && value->payload ? value->bytes() : std::move(absent);
  };
  const Bytes sk = input(Field::sk);
  const Bytes msg = input(Field::msg);
  const Bytes ctx = input(Field::ctx);
  const auto framed = reference::m_prime({sign.interface.value_or(Interface::pure), msg, ctx, sign.hash});
  if (sk.size() != set.sk_size) return {};
  const dsa::Parameters& p = dsa::parameters(set);
  const dsa::PrivateKey given = dsa::sk_decode(p, sk);
  const dsa::PrivateKey whole = dsa::sk_decode(p, dsa::complete_key(p, given.rho, given.K, given.s1, given.s2).sk);

  std::vector<Value> signatures;
  for (const auto& [new_t0, new_tr] : {std::pair{true, false}, {false, true}, {true, true}}) {
    if ((new_t0 && whole.t0 == given.t0) || (new_tr && whole.tr == given.tr)) continue;
    dsa::PrivateKey key = given;
    if (new_t0) key.t0 = whole.t0;
    if (new_tr) key.tr = whole.tr;
    const Bytes mu = framed ? dsa::message_representative(key.tr, *framed) : input(Field::mu);
    signatures.push_back(literal(dsa::Signer(p, std::move(key)).sign_internal(mu, input(Field::rnd, Bytes(32)))));
  }
  return signatures;
}

constexpr CaseHints kHints{// A public key whose t1 is zero.
                           .is_crafted =
                               [](auto&, Field field, ByteView key) {
                                 return field == Field::pk && std::ranges::all_of(key.subspan(32), std::logical_not{});
                               },
                           .repaired_signatures = signatures_of_repaired_key,
                           .how_repaired = "computes t0 or tr anew, and so does not meet what this key was made for",
                           // μ is SHAKE256 of tr, two bytes and the message.
                           .message_blocks = [](auto&) { return std::vector<HashBlocks>{{64 + 2, 136, 1}}; }};

// sk is ρ ‖ K ‖ tr ‖ s1 ‖ s2 ‖ t0.
const KeyCodec kKeys{
    "its tr or t0 does not follow from s1 and s2, or those are out of range",
    {{"other-k", KeyForm::both, {32}}, {"wrong-tr", KeyForm::expanded, {64}}, {"wrong-t0", KeyForm::expanded, {-1}}},
    [](auto&) { return find_prehash("SHA2-512"); },
    {{"draft ML-DSA-44", "ML-DSA-44", "1.3.6.1.4.1.2.267.12.4.4"},
     {"draft ML-DSA-65", "ML-DSA-65", "1.3.6.1.4.1.2.267.12.6.5"},
     {"draft ML-DSA-87", "ML-DSA-87", "1.3.6.1.4.1.2.267.12.8.7"},
     {"round-3 Dilithium2", "ML-DSA-44", "1.3.6.1.4.1.2.267.7.4.4", 2528},
     {"round-3 Dilithium3", "ML-DSA-65", "1.3.6.1.4.1.2.267.7.6.5", 4000, 3293},
     {"round-3 Dilithium5", "ML-DSA-87", "1.3.6.1.4.1.2.267.7.8.7", 4864, 4595},
     {"round-3 Dilithium2 (version 3.0)", "ML-DSA-44", "", 2544},
     {"round-3 Dilithium3 (version 3.0)", "ML-DSA-65", "", 4016},
     {"round-3 Dilithium5 (version 3.0)", "ML-DSA-87", "", 4880},
     {"round-3 Dilithium2-AES", "ML-DSA-44", "1.3.6.1.4.1.2.267.11.4.4"},
     {"round-3 Dilithium3-AES", "ML-DSA-65", "1.3.6.1.4.1.2.267.11.6.5"},
     {"round-3 Dilithium5-AES", "ML-DSA-87", "1.3.6.1.4.1.2.267.11.8.7"}}};

}  // namespace

Family family() {
  return {.name = "ML-DSA",
          .standing = Family::Standing::standard,
          .document = "FIPS 204",
          .problem = "Module-LWE and Module-SIS",
          .traits = {.has_seed_keys = true, .has_mu = true, .defines_sk_check = false},
          .make_sets = make_sets,
          .clauses = {.keygen = "FIPS 204, Algorithm 6",
                      .produce = "FIPS 204, Algorithms 2 and 7",
                      .consume = "FIPS 204, Algorithms 3 and 8",
                      .exchange = "FIPS 204, Algorithms 2 and 3",
                      .prehash = "FIPS 204, Algorithms 4 and 5",
                      .internal = "FIPS 204, Algorithms 7 and 8",
                      .given_randomness = "FIPS 204, Algorithm 7",
                      .fresh_randomness = "FIPS 204, section 3.6.1",
                      .valid_output = "FIPS 204, Algorithm 3",
                      .changed_output = "FIPS 204, Algorithm 8",
                      .moved_key = "FIPS 204, Algorithms 2 and 25",
                      .seed_key = "FIPS 204, section 3.6.3",
                      .key_check = "FIPS 204, Algorithm 6",
                      .stored = "FIPS 204, section 5",
                      .pk_length = "FIPS 204, section 3.6.2",
                      .sk_length = kNoKeyCheck,
                      .output_length = "FIPS 204, section 3.6.2",
                      .identifiers = "RFC 9881, section 2",
                      .certificates = "RFC 9881, section 3",
                      .spki = "RFC 9881, section 4",
                      .pkcs8 = "RFC 9881, section 6",
                      .seed_consistency = "RFC 9881, section 8.2",
                      .sk_consistency = kNoKeyCheck,
                      .cms = "RFC 9882, section 3"},
          .layout = layout_of,
          .reference = &dsa::kFunctions,
          .hints = &kHints,
          .keys = &kKeys,
          .vectors = &kVectors,
          .deviations = &kDeviations};
}

}  // namespace pqtrial::ml_dsa
