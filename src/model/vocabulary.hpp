// The closed vocabularies of the protocol and the evidence, each with its spelling.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace pqtrial {

// Each has its row, with its spelling, in operations.hpp.
enum class Op {
  keygen,
  encaps,
  decaps,
  sign,
  verify,
  check,
  export_key,
  issue,
  verify_cert,
  sign_cms,
  verify_cms,
  encrypt_cms,
  decrypt_cms,
  last = decrypt_cms
};
enum class Interface { pure, prehash, internal, mu };
enum class Encoding { der, pem };
enum class KeyForm { spki, library_default, seed, expanded, both };
enum class Measure { time, laps, memory, leak };
// The byte strings of requests and replies.
enum class Field {
  seed,
  pk,
  sk,
  m,
  ct,
  ss,
  msg,
  ctx,
  rnd,
  mu,
  sig,
  spki,
  pkcs8,
  data,
  cert,
  issuer,
  cms,
  laps,
  queued_laps
};
// The numbers of replies.
enum class Observation { ns, heap, stack, leaked, distinct, cpu_ns, queued_ns, helpers_cpu_ns, helpers_queued_ns };
enum class Route { api, internal, rng, framed };
// A worker answers with one of the first four. `skipped` is a step whose input never came to be.
enum class Status { ok, refused, unsupported, error, crash, timeout, skipped, pending };
enum class Feature {
  keygen_seed,
  keygen_random,
  key_expanded,
  key_seed,
  encaps_given,
  encaps_random,
  pure,
  prehash,
  internal,
  mu,
  context,
  deterministic,
  hedged,
  check_pk,
  check_sk,
  spki,
  pkcs8,
  x509_issue,
  x509_verify,
  cms_sign,
  cms_verify,
  cms_encrypt,
  cms_decrypt,
};
// Four outcomes, in rising weight, and then the classes of the fifth, FAIL.
enum class Verdict {
  pass,
  expected_reject,
  not_applicable,
  lenient,
  vector_mismatch,
  interop_failure,
  build_replay_failure,
  accepted_invalid,
  rejected_valid,
  misbehaved,
  crash,
  timeout,
  adapter_error,
};
enum class Profile { quick, standard, full, selected };

template <class... Text>
constexpr auto spelled(Text... text) {
  return std::array<std::string_view, sizeof...(text)>{text...};
}

template <class Enum>
inline constexpr auto kNames = nullptr;
template <>
inline constexpr auto kNames<Interface> = spelled("pure", "prehash", "internal", "mu");
template <>
inline constexpr auto kNames<Encoding> = spelled("der", "pem");
template <>
inline constexpr auto kNames<KeyForm> = spelled("spki", "default", "seed", "expanded", "both");
template <>
inline constexpr auto kNames<Measure> = spelled("time", "laps", "memory", "leak");
template <>
inline constexpr auto kNames<Field> = spelled("seed", "pk", "sk", "m", "ct", "ss", "msg", "ctx", "rnd", "mu", "sig",
                                              "spki", "pkcs8", "data", "cert", "issuer", "cms", "laps", "queued-laps");
template <>
inline constexpr auto kNames<Observation> =
    spelled("ns", "heap", "stack", "leaked", "distinct", "cpu-ns", "queued-ns", "helpers-cpu-ns", "helpers-queued-ns");
template <>
inline constexpr auto kNames<Route> = spelled("api", "internal", "rng", "framed");
template <>
inline constexpr auto kNames<Status> =
    spelled("ok", "refused", "unsupported", "error", "crash", "timeout", "skipped", "pending");
template <>
inline constexpr auto kNames<Feature> =
    spelled("keygen-seed", "keygen-random", "key-expanded", "key-seed", "encaps-given", "encaps-random", "pure",
            "prehash", "internal", "mu", "context", "deterministic", "hedged", "check-pk", "check-sk", "spki", "pkcs8",
            "x509-issue", "x509-verify", "cms-sign", "cms-verify", "cms-encrypt", "cms-decrypt");
template <>
inline constexpr auto kNames<Verdict> = spelled(
    "PASS", "EXPECTED_REJECT", "NOT_APPLICABLE", "LENIENT", "VECTOR_MISMATCH", "INTEROP_FAILURE",
    "BUILD_REPLAY_FAILURE", "ACCEPTED_INVALID", "REJECTED_VALID", "MISBEHAVED", "CRASH", "TIMEOUT", "ADAPTER_ERROR");
template <>
inline constexpr auto kNames<Profile> = spelled("quick", "standard", "full", "selected");

template <class Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
  return kNames<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
[[nodiscard]] constexpr std::optional<Enum> named(std::string_view name) {
  for (std::size_t i = 0; i < kNames<Enum>.size(); ++i)
    if (kNames<Enum>[i] == name) return static_cast<Enum>(i);
  return std::nullopt;
}

template <class Enum>
[[nodiscard]] constexpr auto all_of() {
  std::array<Enum, kNames<Enum>.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

[[nodiscard]] constexpr bool is_failure(Verdict verdict) { return verdict > Verdict::lenient; }
[[nodiscard]] constexpr std::string_view outcome_of(Verdict verdict) {
  return is_failure(verdict) ? "FAIL" : name_of(verdict);
}

}  // namespace pqtrial
