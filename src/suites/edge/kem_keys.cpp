// ML-KEM's two key checks, on both sides, and keys that pass them with extreme contents.
#include "reference/ml_kem.hpp"
#include "suites/edge/topics.hpp"

namespace pqtrial::edge {
namespace {

namespace kem = reference::ml_kem;
using reference::Vector;

constexpr Rule kModulus{"modulus-check", "FIPS 203, section 7.2",
                        "ML-KEM encapsulation keys with a coefficient of q or more"};
constexpr Rule kLargest{"largest-coefficient", "FIPS 203, section 7.2",
                        "ML-KEM encapsulation keys with coefficients of q − 1"};
constexpr Rule kHash{"hash-check", "FIPS 203, section 7.3", "ML-KEM decapsulation keys whose hash is wrong"};
constexpr Rule kExtreme{"extreme-key", "FIPS 203, Algorithm 14", "ML-KEM encapsulation keys with extreme coefficients"};

// Coefficient n of an encoded vector lies in the two bytes from 3n/2.
Edit set_coefficient(ByteView encoded, int n, int value) {
  const int offset = 3 * n / 2;
  const int shift = n % 2 * 4;
  const int pair = ((encoded[offset] | encoded[offset + 1] << 8) & ~(0xfff << shift)) | value << shift;
  return Edit::set(offset, {static_cast<std::uint8_t>(pair), static_cast<std::uint8_t>(pair >> 8)});
}

void coefficients_too_large(CaseBuilder& builder) {
  const Value& pk = builder.ordinary.keys->pk;
  const Bytes ek = pk.bytes();
  const int count = 256 * builder.set.kem.k;
  const auto refuses = [&](int n, int value, Depth depth) {
    if (!builder.wants(depth)) return;
    builder.refuses_key({kModulus, fmt::format("{}-at-{}-{}", value, n / 256, n % 256), depth},
                        {Field::pk, edited(pk, set_coefficient(ek, n, value))});
  };
  for (int n = 0; n < count; ++n) {
    const bool is_end = n < 2 || n >= count - 2;
    refuses(n, kem::q, quick_if(is_end));
    refuses(n, 4095, is_end ? Depth::quick : depth_of_index(n % 256));
  }
  // Every other value, in both halves of a three-byte group.
  for (int value = kem::q + 1; value < 4095; ++value) {
    refuses(value % count, value, Depth::standard);
    refuses((value + 1) % count, value, Depth::full);
  }
}

// Few coefficients change in each key, so that no library can tell it from one that key generation made.
void largest_coefficients(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Keys& keys = *builder.ordinary.keys;
  const int stride = 32 * set.kem.k;
  for (int first = 0; first < stride; ++first) {
    const Label label{kLargest, std::to_string(first), quick_if(first == 0 || first == stride - 1)};
    if (!builder.wants(label.depth)) continue;
    Bytes ek = keys.pk.bytes();
    for (int n = first; n < 256 * set.kem.k; n += stride) set_coefficient(ek, n, kem::q - 1).apply(ek);
    const auto [ct, ss] = *reference::encaps(set, ek, builder.ordinary.m.bytes());
    const Input key{Field::pk, literal(ek)};
    // With a seed beside it, the key is not one that a library may refuse.
    builder.encapsulates(label, {keys.seed, key.value}, builder.ordinary.m, literal(ct), literal(ss));
    builder.add(label, [&](Case& c, Impl impl) {
      expect_key_check(c, impl, key, true, with(builder.ordinary_call(impl, Op::encaps), key));
    });
  }
}

Value key_with_a_zero_in_its_hash(const CaseBuilder& builder) {
  for (int i = 0;; ++i) {
    const Keys keys = Keys::from_seed(builder.set, builder.random(fmt::format("seed-{}", i), builder.set.seed_size));
    if (has_early_zero(kem::H(keys.pk.bytes()))) return keys.sk;
  }
}

void wrong_hashes(CaseBuilder& builder) {
  const KemParameters& p = builder.set.kem;
  const Value sk = key_with_a_zero_in_its_hash(builder);
  const Bytes dk = sk.bytes();
  for (const auto& [name, depth, apply] : differences(32)) {
    Bytes h = to_bytes(kem::split_dk(p, dk).h);
    if (apply(h)) builder.refuses_key({kHash, name, depth}, {Field::sk, edited(sk, Edit::set(-64, h))});
  }
  // The hash is the old one, and ek has changed but is still well formed.
  const Vector t_hat = kem::byte_decode(12, kem::split_dk(p, dk).ek.first(384 * p.k));
  for (int i = 0; i < p.k; ++i) {
    const Edit edit = set_coefficient(dk, 256 * (p.k + i), (t_hat[i][0] + 1) % kem::q);
    builder.refuses_key({kHash, fmt::format("other-t-{}", i), quick_if(i == 0)}, {Field::sk, edited(sk, edit)});
  }
  builder.refuses_key({kHash, "other-rho"}, {Field::sk, edited(sk, Edit::flip(-65, 1))});
}

// Sums of products are largest here, which tries an implementation that reduces lazily.
void extreme_keys(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const std::pair<int, int> patterns[] = {
      {kem::q - 1, kem::q - 1}, {0, 0}, {kem::q / 2, kem::q / 2}, {kem::q / 2 + 1, kem::q / 2 + 1}, {0, kem::q - 1}};
  for (const auto& [even, odd] : patterns) {
    Vector t_hat(set.kem.k);
    for (int n = 0; n < 256 * set.kem.k; ++n) t_hat[n / 256][n % 256] = n % 2 == 0 ? even : odd;
    const Keys keys{.pk = literal(concat({kem::byte_encode(12, t_hat), builder.random_bytes("rho")}))};
    for (std::size_t i = 0; i < builder.count(1, 8, 64); ++i) {
      const std::string name = fmt::format("{}-{}/{}", even, odd, i);
      const Value m = builder.random(name, 32);
      const auto [ct, ss] = *reference::encaps(set, keys.pk.bytes(), m.bytes());
      builder.encapsulates({kExtreme, name, quick_if(i == 0)}, keys, m, literal(ct), literal(ss));
    }
  }
}

}  // namespace

void kem_key_cases(CaseBuilder& builder) {
  coefficients_too_large(builder);
  largest_coefficients(builder);
  wrong_hashes(builder);
  extreme_keys(builder);
}

}  // namespace pqtrial::edge
