// ML-KEM's rounding, in both directions, and the comparison of a ciphertext with its re-encryption.
#include <algorithm>

#include "families/ml_kem/family.hpp"

namespace pqtrial::ml_kem {
namespace {

using reference::each;
using reference::Poly;
using reference::Vector;

const Rule kRejection = rules::kRejection.reworded("{} ciphertexts that were changed");
constexpr Rule kCompress{"compress", "FIPS 203, section 4.2.1",
                         "ML-KEM ciphertexts that together meet every rounding boundary of Compress"};
const Rule kDecrypt = declare(is_family, "decryption-rounding", "FIPS 203, section 4.2.1 and Algorithm 15",
                              "ML-KEM ciphertexts that decrypt right at a rounding boundary",
                              {.likely_cause = "the rounding in Decompress, or in Compress to 1 bit"});
const Rule kUnreduced =
    declare(is_family, "unreduced-secret", "FIPS 203, Algorithm 6",
            "ML-KEM decapsulation keys whose secret has coefficients of q or more", {.has_crafted_keys = true});

// A ciphertext, and changes to it after which it still decrypts to m. Its re-encryption then differs from it only
// where it was changed, so a comparison that misses that place gives the real secret.
class Target {
 public:
  Target(CaseBuilder& builder, Keys keys, const Value& m)
      : builder_(builder),
        keys_(std::move(keys)),
        m_(m.bytes()),
        sent_(reference_encapsulation(builder.set, keys_.pk, m)) {}

  [[nodiscard]] const Value& ct() const { return sent_.ct; }

  void change(std::string name, Depth depth, const std::vector<Edit>& edits) const {
    if (!builder_.wants(depth)) return;
    Value changed = sent_.ct;
    changed.edits = edits;
    const kem::Parameters& p = kem::parameters(builder_.set);
    if (kem::pke_decrypt(p, kem::split_dk(p, keys_.sk.payload->bytes()).dk_pke, changed.bytes()) != m_) return;
    builder_.rejects_implicitly({kRejection, std::move(name), depth}, keys_, changed, sent_.ss);
  }

 private:
  CaseBuilder& builder_;
  Keys keys_;
  Bytes m_;
  Sent sent_;
};

Edit flip_bit(int bit) { return Edit::flip(bit / 8, 1U << bit % 8); }

Value m_with_early_zero(const CaseBuilder& builder) {
  for (int i = 0;; ++i) {
    Value m = builder.random(fmt::format("m-{}", i), 32);
    const Bytes ct = reference::encaps(builder.set, builder.ordinary.keys->pk.bytes(), m.bytes())->ct;
    if (has_early_zero(ByteView(ct).first(ct.size() / 2))) return m;
  }
}

// The low bits of coefficients one polynomial apart lie at the same place in words of any width.
void cancelling_pairs(const Target& target, const kem::Parameters& p) {
  const Bytes ct = target.ct().bytes();
  for (const bool same_direction : {true, false}) {
    for (int bit = 0; bit < 256 * p.du; bit += p.du) {
      const int other = bit + 256 * p.du;
      if (((ct[bit / 8] ^ ct[other / 8]) >> bit % 8 & 1) == static_cast<int>(same_direction)) continue;
      target.change(same_direction ? "xor-cancels" : "sum-cancels", Depth::quick, {flip_bit(bit), flip_bit(other)});
      break;
    }
  }
}

// With s = 0 decryption ignores u, so even its high bits can change alone.
void high_bits_of_u(CaseBuilder& builder) {
  const kem::Parameters& p = kem::parameters(builder.set);
  const Bytes zeros(384 * p.k);
  const Bytes ek = concat({zeros, builder.random_bytes("rho")});
  const Target target(builder,
                      {.pk = literal(ek), .sk = literal(concat({zeros, ek, kem::H(ek), builder.random_bytes("z")}))},
                      builder.ordinary.m);
  for (int bit = 0; bit < 8 * p.du; ++bit) {
    if (bit % p.du >= 6) target.change(fmt::format("zero-secret/bit-{}", bit), Depth::standard, {flip_bit(bit)});
  }
}

// Which values have been seen in which vector lanes.
class Coverage {
 public:
  Coverage(int lanes, const std::function<bool(int)>& matters) : lanes_(lanes), missing_(kem::q * lanes) {
    for (int i = 0; i < kem::q * lanes; ++i) missing_[i] = matters(i / lanes);
    left_ = std::count(missing_.begin(), missing_.end(), true);
  }
  [[nodiscard]] bool is_complete() const { return left_ == 0; }
  // Whether any of it is new.
  bool add(const Vector& v) {
    const auto before = left_;
    for (const Poly& f : v) {
      for (int j = 0; j < 256; ++j) {
        auto slot = missing_[f[j] * lanes_ + j % lanes_];
        left_ -= slot ? 1 : 0;
        slot = false;
      }
    }
    return left_ < before;
  }

 private:
  int lanes_;
  std::vector<bool> missing_;
  std::ptrdiff_t left_;
};

// In each of the 128 quadratic extensions, f⁻¹ is f's conjugate over its norm.
Poly inverse(const Poly& f_hat) {
  Poly conjugate = f_hat;
  for (int j = 1; j < 256; j += 2) conjugate[j] = (kem::q - f_hat[j]) % kem::q;
  const Poly norm = kem::multiply_ntts(f_hat, conjugate);
  for (int j = 0; j < 256; ++j) conjugate[j] = conjugate[j] * reference::inverse_mod(norm[j - j % 2], kem::q) % kem::q;
  return conjugate;
}

// Solves for the first polynomial of ŝ so that `ct` decrypts by way of exactly `w`. Neither key check covers ŝ.
Vector secret_for(const kem::Parameters& p, Vector s_hat, ByteView ct, const Poly& w) {
  const Vector u_hat = each(kem::byte_decode(p.du, ct.first(32 * p.du * p.k)),
                            [&](const Poly& f) { return kem::ntt(kem::decompress(p.du, f)); });
  const Poly v = kem::decompress(p.dv, kem::byte_decode(p.dv, ct.last(32 * p.dv))[0]);
  s_hat[0] = {};
  const Poly rest = kem::subtract(kem::ntt(kem::subtract(v, w)), kem::dot(s_hat, u_hat));
  s_hat[0] = kem::multiply_ntts(rest, inverse(u_hat[0]));
  return s_hat;
}

void decapsulates_with(CaseBuilder& builder, const Label& label, const Vector& s_hat, const Bytes& ct) {
  Bytes dk = builder.ordinary.keys->sk.bytes();
  Edit::set(0, kem::byte_encode(12, s_hat)).apply(dk);
  builder.decapsulates(label, {.sk = literal(dk)}, literal(ct), literal(*reference::decaps(builder.set, dk, ct)));
}

void comparison_cases(CaseBuilder& builder) {
  const kem::Parameters& p = kem::parameters(builder.set);
  const Keys& keys = *builder.ordinary.keys;
  const Target target(builder, keys, m_with_early_zero(builder));
  const int u_bits = 256 * p.k * p.du;
  const int bits = u_bits + 256 * p.dv;
  const auto weight = [&](int bit) { return bit < u_bits ? bit % p.du : (bit - u_bits) % p.dv; };
  for (int bit = 0; bit < bits; ++bit) {
    // The least change to each coefficient, and to each byte in which no coefficient starts.
    const bool is_least = weight(bit) == 0 || (bit % 8 == 0 && weight(bit + 7) == weight(bit) + 7);
    const int to_edge = std::min({bit, bits - 1 - bit, bit < u_bits ? u_bits - 1 - bit : bit - u_bits});
    const Depth depth = is_least ? quick_if(to_edge < 16) : to_edge < 128 ? Depth::standard : Depth::full;
    target.change(fmt::format("bit-{}", bit), depth, {flip_bit(bit)});
  }
  cancelling_pairs(target, p);
  if (builder.wants(Depth::standard)) high_bits_of_u(builder);

  const std::size_t size = builder.set.output_size;
  for (const auto& [name, ct] : {std::pair{"zeros", literal(Bytes(size))},
                                 {"ones", literal(Bytes(size, 0xff))},
                                 {"random", builder.random("ct", size)}}) {
    builder.rejects_implicitly({kRejection, name}, keys, ct, builder.ordinary.sent->ss);
  }
}

// Encapsulates until Compress has seen every value of u, and each value of v that is next to a boundary, in each lane.
void compression_cases(CaseBuilder& builder) {
  const kem::Parameters& p = kem::parameters(builder.set);
  const Keys& keys = *builder.ordinary.keys;
  const Bytes ek = keys.pk.bytes();
  const Bytes h = kem::H(ek);
  const auto any = [](int) { return true; };
  const auto at_boundary = [&](int x) {
    return x == 0 || x == kem::q - 1 || kem::compress(p.dv, x - 1) != kem::compress(p.dv, x + 1);
  };
  const int lanes = builder.wants(Depth::standard) ? 16 : 1;
  Coverage u_values(1, any);
  Coverage v_values(1, at_boundary);
  Coverage u_lanes(lanes, any);
  Coverage v_lanes(lanes, at_boundary);
  for (int i = 0; !u_lanes.is_complete() || !v_lanes.is_complete(); ++i) {
    const Value m = builder.random(std::to_string(i), 32);
    const auto [u, v] = kem::pke_encrypt_uncompressed(p, ek, m.bytes(), kem::G(m.bytes(), h).second);
    const std::array news{u_values.add(u), v_values.add({v}), u_lanes.add(u), v_lanes.add({v})};
    if (news[2] || news[3]) round_trip(builder, {kCompress, std::to_string(i), quick_if(news[0] || news[1])}, keys, m);
  }
}

// Under an honest key the noise never comes near a boundary of Compress₁, and an error of one in Decompress is lost in
// it. Here every coefficient is the last that still rounds to its bit of m.
void decryption_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const kem::Parameters& p = kem::parameters(set);
  const Keys& keys = *builder.ordinary.keys;
  const Vector honest = kem::byte_decode(12, kem::split_dk(p, keys.sk.payload->bytes()).dk_pke);
  const Vector largest = each(honest, [](const Poly& f) { return reference::map(f, [](int) { return kem::q - 1; }); });
  constexpr int kEdges[2][2] = {{3 * kem::q / 4 + 1, kem::q / 4}, {kem::q / 4 + 1, 3 * kem::q / 4}};
  for (std::size_t i = 0; i < builder.count(4, 48, 256); ++i) {
    // Four cases put each position at both ends of both ranges: m and its complement, each low and high.
    Bytes m = builder.random_bytes(std::to_string(i / 4));
    for (std::uint8_t& b : m) b ^= i % 4 < 2 ? 0x00U : 0xffU;
    const Poly w = reference::map(kem::byte_decode(1, m)[0], [&](int bit) { return kEdges[bit][i % 2]; });
    const Bytes ct = reference::encaps(set, keys.pk.bytes(), m)->ct;
    decapsulates_with(builder, {kDecrypt, std::to_string(i), quick_if(i < 4)},
                      secret_for(p, i / 4 % 2 == 0 ? honest : largest, ct, w), ct);
  }
  const Vector unreduced = each(honest, [](const Poly& f) {
    return reference::map(f, [](int x) { return x + kem::q < 4096 ? x + kem::q : x; });
  });
  decapsulates_with(builder, {kUnreduced, "plus-q"}, unreduced, builder.ordinary.sent->ct.bytes());
}

const Generators kCiphertextCases{{41, "comparison", is_family, comparison_cases, 2000},
                                  {42, "compression", is_family, compression_cases, 2000},
                                  {43, "decryption", is_family, decryption_cases, 100}};

}  // namespace
}  // namespace pqtrial::ml_kem
