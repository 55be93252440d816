// ML-KEM's two key checks, on both sides, and keys that pass them with extreme contents.
#include <fmt/core.h>

#include <algorithm>

#include "families/ml_kem/family.hpp"

namespace pqtrial::ml_kem {
namespace {

using reference::Vector;

Detection fails_hash_check(const StepValues& q) {
  if (!q.has_whole(Field::sk) || reference::check_sk(q.set, q.in(Field::sk))) return std::nullopt;
  const auto key = kem::split_dk(kem::parameters(q.set), q.in(Field::sk));
  const Bytes h = kem::H(key.ek);
  return fmt::format("the hash in dk differs from H(ek) at byte {} of 32",
                     std::ranges::mismatch(h, key.h).in1 - h.begin());
}

// Of the encoded vector at the start of a key, with no reduction.
int coefficient(ByteView encoded, int n) {
  const int offset = 3 * n / 2;
  return (encoded[offset] | encoded[offset + 1] << 8) >> n % 2 * 4 & 0xfff;
}

// One key in seven has such a coefficient, which says something only about a refusal.
Detection refuses_largest(const StepValues& q) {
  const int count = q.status == Status::refused && q.has_whole(Field::pk) ? 256 * kem::parameters(q.set).k : 0;
  for (int n = 0; n < count; ++n) {
    if (coefficient(q.in(Field::pk), n) != kem::q - 1) continue;
    return fmt::format("t̂[{}], coefficient {}, is {}, the largest that is valid", n / 256, n % 256, kem::q - 1);
  }
  return std::nullopt;
}

const Rule kModulus = declare(is_family, "modulus-check", "FIPS 203, section 7.2",
                              "ML-KEM encapsulation keys with a coefficient of q or more",
                              {.kind = Rule::Kind::invalid_input, .detect = fails_modulus_check});
const Rule kHash =
    declare(is_family, "hash-check", "FIPS 203, section 7.3", "ML-KEM decapsulation keys whose hash is wrong",
            {.kind = Rule::Kind::invalid_input, .detect = fails_hash_check});
const Rule kExtreme = declare(is_family, "extreme-key", "FIPS 203, Algorithm 14",
                              "ML-KEM encapsulation keys with extreme coefficients", {.has_crafted_keys = true});
const Rule kLargest = declare(is_family, "largest-coefficient", "FIPS 203, section 7.2",
                              "ML-KEM encapsulation keys with coefficients of q − 1",
                              {.kind = Rule::Kind::chance_input, .detect = refuses_largest});

// Coefficient n of an encoded vector lies in the two bytes from 3n/2.
Edit set_coefficient(ByteView encoded, int n, int value) {
  const int offset = 3 * n / 2;
  const int shift = n % 2 * 4;
  const int pair = ((encoded[offset] | encoded[offset + 1] << 8) & ~(0xfff << shift)) | value << shift;
  return Edit::set(offset, {static_cast<std::uint8_t>(pair), static_cast<std::uint8_t>(pair >> 8)});
}

Value key_with_a_zero_in_its_hash(const CaseBuilder& builder) {
  for (int i = 0;; ++i) {
    const Keys keys = Keys::from_seed(builder.set, builder.random(fmt::format("seed-{}", i), builder.set.seed_size));
    if (has_early_zero(kem::H(keys.pk.bytes()))) return keys.sk;
  }
}

void wrong_hashes(CaseBuilder& builder) {
  const kem::Parameters& p = kem::parameters(builder.set);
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
    Vector t_hat(kem::parameters(set).k);
    for (int n = 0; n < 256 * kem::parameters(set).k; ++n) t_hat[n / 256][n % 256] = n % 2 == 0 ? even : odd;
    const Keys keys{.pk = literal(concat({kem::byte_encode(12, t_hat), builder.random_bytes("rho")}))};
    for (std::size_t i = 0; i < builder.count(1, 8, 64); ++i) {
      const std::string name = fmt::format("{}-{}/{}", even, odd, i);
      const Value m = builder.random(name, 32);
      builder.encapsulates({kExtreme, name, quick_if(i == 0)}, keys, m);
    }
  }
}

void key_cases(CaseBuilder& builder) {
  coefficients_too_large(builder, kModulus, kem::parameters(builder.set).k);
  largest_coefficients(builder, kLargest, kem::parameters(builder.set).k);
  wrong_hashes(builder);
  extreme_keys(builder);
}

const Generators kKeyCases{{40, "keys", is_family, key_cases, 1500}};

}  // namespace

void coefficients_too_large(CaseBuilder& builder, const Rule& rule, int k) {
  const Value& pk = builder.ordinary.keys->pk;
  const Bytes ek = pk.bytes();
  const int count = 256 * k;
  const auto refuses = [&](int n, int value, Depth depth) {
    if (!builder.wants(depth)) return;
    builder.refuses_key({rule, fmt::format("{}-at-{}-{}", value, n / 256, n % 256), depth},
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
void largest_coefficients(CaseBuilder& builder, const Rule& rule, int k) {
  const Keys& keys = *builder.ordinary.keys;
  const int stride = 32 * k;
  for (int first = 0; first < stride; ++first) {
    const Label label{rule, std::to_string(first), quick_if(first == 0 || first == stride - 1)};
    if (!builder.wants(label.depth)) continue;
    Bytes ek = keys.pk.bytes();
    for (int n = first; n < 256 * k; n += stride) set_coefficient(ek, n, kem::q - 1).apply(ek);
    const Input key{Field::pk, literal(ek)};
    // With a seed beside it, the key is not one that a library may refuse.
    builder.encapsulates(label, {keys.seed, key.value}, builder.ordinary.m);
    builder.add(label, [&](Case& c, Impl impl) {
      expect_key_check(c, impl, key, true, with(builder.ordinary_call(impl, Op::encaps), key));
    });
  }
}

Detection fails_modulus_check(const StepValues& q) {
  if (!q.has_whole(Field::pk) || reference::check_pk(q.set, q.in(Field::pk))) return std::nullopt;
  // The check has found one.
  int n = 0;
  while (coefficient(q.in(Field::pk), n) < kem::q) ++n;
  return fmt::format("t̂[{}], coefficient {}, is {}; it must be below {}", n / 256, n % 256,
                     coefficient(q.in(Field::pk), n), kem::q);
}

}  // namespace pqtrial::ml_kem
