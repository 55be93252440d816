#include "findings/oracle.hpp"

#include <algorithm>

#include "findings/labels.hpp"
#include "formats/keys/cms.hpp"

namespace pqtrial {
namespace {

// In the microseconds of cost_of.
constexpr std::uint64_t kSlowAllowance = 20'000'000;

std::optional<ByteView> given(const StepValues& q, Field field) {
  return q.has(field) ? std::optional{q.in(field)} : std::nullopt;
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
    std::string difference = signing_difference(q, keys.sk, given(q, Field::rnd));
    if (!difference.empty()) return {Opinion::wrong, std::move(difference)};
  }
  if (reference::verify(q.set, keys.pk, message_of(q), q.out(Field::sig))) return {Opinion::right};
  return {Opinion::wrong, "the reference refuses its signature"};
}

// No verifier has to take another digest than the one that RFC 9882 or RFC 9814 gives the set.
bool has_usual_digests(const ParameterSet& set, ByteView message) {
  const auto paired = set.family->keys != nullptr ? set.family->keys->paired_prehash : nullptr;
  return std::ranges::all_of(read_cms(message).value_or(Cms{}).signers, [&](const CmsSigner& signer) {
    return signer.algorithm.set != &set || (paired != nullptr && signer.digest.prehash == paired(set));
  });
}

Opinion of_cms_verification(const StepValues& q) {
  const auto valid = is_valid_cms(q.in(Field::cms), q.in(Field::cert), given(q, Field::msg));
  const bool may_refuse = valid == true && q.status == Status::refused && !has_usual_digests(q.set, q.in(Field::cms));
  return valid && !may_refuse ? of_verdict(q, *valid) : Opinion{};
}

Opinion of_cms_signing(const StepValues& q) {
  if (q.status == Status::refused) return refused_wrongly();
  const ByteView message = q.out(Field::cms);
  const auto valid = is_valid_cms(message, q.in(Field::cert), q.call.detached ? given(q, Field::msg) : std::nullopt);
  if (!valid || !q.outputs.contains(Field::cms)) return {};
  if (!*valid) return {Opinion::wrong, "the reference refuses its message"};
  // The case may rely on more than its validity, such as where the signature lies.
  const Cms parts = read_cms(message).value();
  const bool is_as_asked = parts.signers.size() == 1 && parts.signers[0].attributes.empty() == q.call.no_attributes &&
                           same(message.last(parts.signers[0].signature.size()), parts.signers[0].signature);
  if (parts.content.has_value() == q.call.detached || (parts.content && !same(*parts.content, q.in(Field::msg))))
    return {Opinion::wrong, "its message does not hold the content as asked"};
  if (!is_as_asked) return {Opinion::wrong, "its message is not in the form asked for"};
  if (has_usual_digests(q.set, message)) return {Opinion::right};
  // A signer has a choice only where there are attributes.
  return q.call.no_attributes ? Opinion{Opinion::wrong, "it names the wrong digest, " + parts.signers[0].digest.name}
                              : Opinion{};
}

Opinion of_cms_decryption(const StepValues& q, ByteView sk) {
  const CmsOpened opened = open_cms(q.in(Field::cms), q.set, sk, given(q, Field::cert));
  if (opened.result == CmsOpened::Result::unsupported) return {};
  return opened.result == CmsOpened::Result::opened ? compared(q, {{Field::data, opened.content}})
                                                    : of_verdict(q, false);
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

// Whether an envelope is sound shows only to its key, so of encrypting there is no opinion.
Opinion Oracle::of_cms(const StepValues& q) {
  if (q.inputs.size() != q.call.inputs.size() || !q.set.has_reference()) return {};
  if (q.call.op == Op::sign_cms) return of_cms_signing(q);
  if (q.call.op == Op::verify_cms) return of_cms_verification(q);
  const auto pair = q.has(Field::seed) ? keys_used(q) : std::nullopt;
  return pair ? of_cms_decryption(q, pair->sk) : Opinion{};
}

Opinion Oracle::opinion(const StepValues& q) {
  if (q.status != Status::ok && q.status != Status::refused) return {};
  if (q.call.op == Op::sign_cms || q.call.input(Field::cms)) return of_cms(q);
  if (!q.is_whole) return {};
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
  const auto sig = pair ? reference::sign(q.set, pair->sk, message_of(q), given(q, Field::rnd)) : std::nullopt;
  return sig ? compared(q, {{Field::sig, *sig}}) : Opinion{};
}

}  // namespace pqtrial
