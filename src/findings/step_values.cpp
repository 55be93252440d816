#include "findings/step_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reference/ml_dsa.hpp"

namespace pqtrial {
namespace {

namespace dsa = reference::ml_dsa;

constexpr std::string_view kHints = "FIPS 204, Algorithm 21";
constexpr Rule kZBound{"z-bound", "FIPS 204, Algorithm 8", "ML-DSA signatures whose z is out of range"};
constexpr Rule kRepeated{"hint-repeated", kHints, "ML-DSA signatures that repeat a hint index"};
constexpr Rule kOrder{"hint-order", kHints, "ML-DSA signatures whose hint indices are out of order"};
constexpr Rule kPadding{"hint-padding", kHints, "ML-DSA signatures whose hint padding is not zero"};
constexpr Rule kFalls{"hint-counter-falls", kHints, "ML-DSA signatures in which a hint counter falls"};
constexpr Rule kTooMany{"hint-counter-past-omega", kHints, "ML-DSA signatures with a hint counter past ω"};
constexpr Rule kModulus{"modulus-check", "FIPS 203, section 7.2",
                        "ML-KEM encapsulation keys with a coefficient of q or more"};
constexpr Rule kHash{"hash-check", "FIPS 203, section 7.3", "ML-KEM decapsulation keys whose hash is wrong"};
// The clause of these depends on the family, so the record's own stands.
constexpr Rule kLongContext{"context-too-long", "", "contexts of more than 255 bytes"};
constexpr Rule kSeedLength{"seed-length", "", "seeds of the wrong length"};
constexpr Rule kPkLength{"public-key-length", "", "public keys of the wrong length"};
constexpr Rule kSkLength{"private-key-length", "", "private keys of the wrong length"};
constexpr Rule kCtLength{"ciphertext-length", "", "ML-KEM ciphertexts of the wrong length"};
constexpr Rule kSigLength{"signature-length", "", "signatures of the wrong length"};
constexpr Rule kRandomLength{"randomness-length", "", "randomness of the wrong length"};
constexpr Rule kMuLength{"mu-length", "", "a μ that does not have 64 bytes"};

ByteView lookup(const std::map<Field, Bytes>& values, Field field) {
  const auto found = values.find(field);
  return found == values.end() ? ByteView{} : found->second;
}

const Rule* length_flaw(const StepValues& q) {
  const ParameterSet& set = q.set;
  const std::tuple<Field, std::size_t, const Rule*> sizes[] = {{Field::seed, set.seed_size, &kSeedLength},
                                                               {Field::pk, set.pk_size, &kPkLength},
                                                               {Field::sk, set.sk_size, &kSkLength},
                                                               {Field::ct, set.output_size, &kCtLength},
                                                               {Field::sig, set.output_size, &kSigLength},
                                                               {Field::m, set.randomness_size(), &kRandomLength},
                                                               {Field::rnd, set.randomness_size(), &kRandomLength},
                                                               {Field::mu, 64, &kMuLength}};
  for (const auto& [field, size, rule] : sizes) {
    if (q.has(field) && q.in(field).size() != size) return rule;
  }
  return q.in(Field::ctx).size() > 255 ? &kLongContext : nullptr;
}

std::optional<dsa::Signature> dsa_signature(const StepValues& q) {
  if (q.set.family != Family::ml_dsa || q.in(Field::sig).size() != q.set.output_size) return std::nullopt;
  return dsa::sig_decode(q.set.dsa, q.in(Field::sig));
}

// Which of Algorithm 21's tests fails, given that one does.
const Rule* hint_flaw(const DsaParameters& p, ByteView y) {
  const ByteView counters = y.last(p.k);
  if (std::ranges::max(counters) > p.omega) return &kTooMany;
  if (!std::ranges::is_sorted(counters)) return &kFalls;
  std::size_t first = 0;
  for (const std::size_t end : counters) {
    const ByteView indices = y.subspan(first, end - first);
    if (!std::ranges::is_sorted(indices)) return &kOrder;
    if (std::ranges::adjacent_find(indices) != indices.end()) return &kRepeated;
    first = end;
  }
  return &kPadding;
}

}  // namespace

StepValues::StepValues(const Case& c, int index)
    : set(*c.set), call(c.steps[index]->call), status(c.steps[index]->reply.status), is_whole(set.is_standard()) {
  const auto take = [&](std::map<Field, Bytes>& into, Field field, const Value& value) {
    const Payload* payload = c.is_secret(value) ? nullptr : c.payload_of(value);
    if (payload != nullptr && payload->size() <= kMaxInput) into[field] = *c.bytes_of(value);
    is_whole = is_whole && into.contains(field);
  };
  for (const Input& input : call.inputs) take(inputs, input.field, input.value);
  for (const Output& output : c.steps[index]->reply.outputs) take(outputs, output.field, StepRef{index}[output.field]);
  is_whole = is_whole && call.op <= Op::check && !has(Field::spki) && !has(Field::pkcs8);
  // Only a forged bundle fails these.
  is_whole = is_whole && (has_message() ? !set.is_kem() && call.interface : call.interface == std::nullopt);
  is_whole = is_whole && (call.interface != Interface::prehash || call.hash != nullptr);
  is_whole = is_whole && (set.is_kem() || (call.op != Op::encaps && call.op != Op::decaps));
}

ByteView StepValues::in(Field field) const { return lookup(inputs, field); }
ByteView StepValues::out(Field field) const { return lookup(outputs, field); }

const Rule* flaw_of(const StepValues& q) {
  if (!q.set.is_standard()) return nullptr;
  if (const Rule* rule = length_flaw(q)) return rule;
  if (q.set.is_kem() && q.has(Field::pk) && !reference::check_pk(q.set, q.in(Field::pk))) return &kModulus;
  if (q.set.is_kem() && q.has(Field::sk) && !reference::check_sk(q.set, q.in(Field::sk))) return &kHash;
  if (q.set.family != Family::ml_dsa || !q.has(Field::sig)) return nullptr;
  const ByteView hints = q.in(Field::sig).last(q.set.dsa.omega + q.set.dsa.k);
  if (!dsa::hint_bit_unpack(q.set.dsa, hints)) return hint_flaw(q.set.dsa, hints);
  return z_out_of_range(q).empty() ? nullptr : &kZBound;
}

std::string z_out_of_range(const StepValues& q) {
  const auto signature = dsa_signature(q);
  const int bound = q.set.dsa.gamma1 - q.set.dsa.beta();
  for (int n = 0; signature && n < 256 * q.set.dsa.l; ++n) {
    const int z = signature->z[n / 256][n % 256];
    if (std::abs(z) < bound) continue;
    return fmt::format("z[{}], coefficient {}, is {}; its size must be below {}", n / 256, n % 256, z, bound);
  }
  return {};
}

std::string hint_on_zero(const StepValues& q) {
  const auto signature = dsa_signature(q);
  if (!signature || q.in(Field::pk).size() != q.set.pk_size) return {};
  const DsaParameters& p = q.set.dsa;
  const auto& [c_tilde, z, h] = *signature;
  const auto [rho, t1] = dsa::pk_decode(p, q.in(Field::pk));
  const auto low = dsa::low_bits(p, dsa::w_approx(dsa::expand_a(p, rho), t1, dsa::sample_in_ball(p, c_tilde), z));
  for (int n = 0; n < 256 * p.k; ++n) {
    if (h[n / 256][n % 256] == 0 || low[n / 256][n % 256] != 0) continue;
    return fmt::format("h[{}], coefficient {}, is 1 where r0 is 0, so UseHint must step down", n / 256, n % 256);
  }
  return {};
}

std::vector<std::string_view> features_of(const StepValues& q) {
  const std::pair<bool, std::string_view> all[] = {
      {q.has(Field::msg) && q.in(Field::msg).empty(), "empty-message"},
      {q.call.op != Op::keygen && q.has(Field::seed), "seed-key"},
      {q.call.interface == Interface::prehash, "prehash"},
      {q.has(Field::rnd), "given-randomness"},
      {q.has(Field::ctx), q.in(Field::ctx).empty() ? "empty-context" : "context"}};
  std::vector<std::string_view> features;
  for (const auto& [present, id] : all) {
    if (present) features.push_back(id);
  }
  return features;
}

}  // namespace pqtrial
