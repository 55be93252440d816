#include "findings/oracle.hpp"

#include "findings/labels.hpp"

namespace pqtrial {
namespace {

// In the microseconds of cost_of.
constexpr std::uint64_t kSlowAllowance = 20'000'000;

std::optional<ByteView> rnd_of(const StepValues& q) {
  return q.has(Field::rnd) ? std::optional{q.in(Field::rnd)} : std::nullopt;
}

Opinion refused_wrongly() { return {Opinion::wrong, "the reference takes the same input"}; }

// Outputs that the library does not give are passed over.
Opinion compared(const StepValues& q, std::initializer_list<std::pair<Field, ByteView>> expected) {
  if (q.status == Status::refused) return refused_wrongly();
  for (const auto& [field, bytes] : expected) {
    if (!q.outputs.contains(field) || same(q.out(field), bytes)) continue;
    return {Opinion::wrong, first_difference(q.set, field, q.out(field), bytes)};
  }
  return {Opinion::right};
}

Opinion of_verdict(const StepValues& q, bool valid) {
  if (valid == (q.status == Status::ok)) return {Opinion::right};
  return valid ? refused_wrongly() : Opinion{Opinion::wrong, "the reference refuses the same input"};
}

Opinion encaps_opinion(const StepValues& q) {
  if (!q.has(Field::m)) return q.status == Status::refused ? refused_wrongly() : Opinion{};
  const auto sent = reference::encaps(q.set, q.in(Field::pk), q.in(Field::m));
  return sent ? compared(q, {{Field::ct, sent->ct}, {Field::ss, sent->ss}}) : Opinion{};
}

Opinion of_signing(const StepValues& q, const reference::KeyPair& keys) {
  if (!q.set.is_slow() && !reference::check_sk(q.set, keys.sk)) return {};
  if (q.status == Status::refused) return refused_wrongly();
  if (q.call.deterministic || q.has(Field::rnd)) {
    std::string difference = signing_difference(q, keys.sk, rnd_of(q));
    if (!difference.empty()) return {Opinion::wrong, std::move(difference)};
  }
  if (reference::verify(q.set, keys.pk, message_of(q), q.out(Field::sig))) return {Opinion::right};
  return {Opinion::wrong, "the reference refuses its signature"};
}

}  // namespace

reference::Message message_of(const StepValues& q) {
  return {*q.call.interface, q.in(Field::msg), q.in(Field::ctx), q.call.hash, q.in(Field::mu)};
}

std::string signing_difference(const StepValues& q, ByteView sk, std::optional<ByteView> rnd) {
  const ByteView sig = q.out(Field::sig);
  const auto start = q.set.family->reference->signature_start;
  if (start == nullptr) {
    return first_difference(q.set, Field::sig, sig, reference::sign(q.set, sk, message_of(q), rnd).value_or(Bytes{}));
  }
  Bytes expected = start(q.set, sk, message_of(q), rnd);
  if (sig.size() > expected.size()) expected = concat({expected, sig.subspan(expected.size())});
  expected.resize(q.set.output_size);
  return first_difference(q.set, Field::sig, sig, expected);
}

bool Oracle::affords(const ParameterSet& set, Op op) {
  if (!set.is_slow()) return true;
  spent_ += cost_of(set, op);
  return spent_ <= kSlowAllowance;
}

const std::optional<reference::KeyPair>& Oracle::keys(const ParameterSet& set, ByteView seed) {
  const auto [entry, is_new] = keys_.try_emplace({&set, to_bytes(seed)});
  if (is_new && affords(set, Op::keygen)) entry->second = reference::keygen(set, seed);
  return entry->second;
}

std::optional<reference::KeyPair> Oracle::keys_used(const StepValues& q) {
  if (q.has(Field::seed)) return keys(q.set, q.in(Field::seed));
  // A module that signs under a key of its own gives only the public half.
  if (q.call.op == Op::sign && q.has(Field::pk)) return reference::KeyPair{to_bytes(q.in(Field::pk)), {}};
  auto pk = reference::public_key(q.set, q.in(Field::sk));
  if (!pk) return std::nullopt;
  return reference::KeyPair{*std::move(pk), to_bytes(q.in(Field::sk))};
}

Opinion Oracle::of_keygen(const StepValues& q) {
  if (q.status == Status::refused) return refused_wrongly();
  ByteView seed = q.has(Field::seed) ? q.in(Field::seed) : q.out(Field::seed);
  const ByteView sk = q.out(Field::sk);
  if (seed.empty() && q.set.family->traits.sk_starts_with_seed && sk.size() == q.set.sk_size)
    seed = sk.first(q.set.seed_size);
  if (!seed.empty()) {
    const auto& pair = keys(q.set, seed);
    return pair ? compared(q, {{Field::pk, pair->pk}, {Field::sk, pair->sk}}) : Opinion{};
  }
  if (!reference::check_pairwise(q.set, sk)) return {Opinion::wrong, "its private key fails the reference's checks"};
  return compared(q, {{Field::pk, *reference::public_key(q.set, sk)}});
}

Opinion Oracle::of_private_operation(const StepValues& q) {
  const auto pair = keys_used(q);
  if (!pair) return {};
  if (q.call.op == Op::sign) return of_signing(q, *pair);
  const auto ss = reference::decaps(q.set, pair->sk, q.in(Field::ct));
  return ss ? compared(q, {{Field::ss, *ss}}) : Opinion{};
}

Opinion Oracle::opinion(const StepValues& q) {
  if (!q.is_whole || (q.status != Status::ok && q.status != Status::refused)) return {};
  if (q.call.op == Op::verify) {
    return of_verdict(q, reference::verify(q.set, q.in(Field::pk), message_of(q), q.in(Field::sig)));
  }
  // Whether bad input must be refused is for the case to say.
  if (flaw_of(q)) return {q.status == Status::refused ? Opinion::right : Opinion::unknown};
  if (q.call.op == Op::keygen) return of_keygen(q);
  if (q.call.op == Op::encaps) return encaps_opinion(q);
  return q.call.op == Op::check ? Opinion{} : of_private_operation(q);
}

Opinion Oracle::second_opinion(const StepValues& q) {
  const bool is_repeatable = q.call.deterministic || q.has(Field::rnd);
  if (!q.set.is_slow() || q.call.op != Op::sign || !is_repeatable || q.status != Status::ok) return {Opinion::right};
  const auto pair = affords(q.set, Op::sign) ? keys_used(q) : std::nullopt;
  const auto sig = pair ? reference::sign(q.set, pair->sk, message_of(q), rnd_of(q)) : std::nullopt;
  return sig ? compared(q, {{Field::sig, *sig}}) : Opinion{};
}

}  // namespace pqtrial
