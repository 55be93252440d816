// Families with no reference. Aigis has no second implementation, and the others are only timed, for comparison.
#pragma once

#include "model/family.hpp"

namespace pqtrial {

inline Family aigis_enc() {
  const auto sets = []() -> std::vector<ParameterSet> {
    return {{"Aigis-Enc-1", 0, "", 64, 672, 1568, 736},
            {"Aigis-Enc-2", 0, "", 64, 896, 2208, 992},
            {"Aigis-Enc-3", 0, "", 64, 992, 2304, 1056},
            {"Aigis-Enc-4", 0, "", 64, 1440, 3168, 1568}};
  };
  return {"Aigis-Enc", Family::Standing::unchecked, "no FIPS", "asymmetric Module-LWE", {.is_kem = true}, sets};
}

inline Family aigis_sig() {
  const auto sets = []() -> std::vector<ParameterSet> {
    return {{"Aigis-Sig-1", 0, "", 32, 1056, 2448, 1852},
            {"Aigis-Sig-2", 0, "", 32, 1312, 3376, 2445},
            {"Aigis-Sig-3", 0, "", 32, 1568, 3888, 3046}};
  };
  return {"Aigis-Sig", Family::Standing::unchecked, "no FIPS", "asymmetric Module-LWE and Module-SIS", {}, sets};
}

inline std::uint64_t generous_cost(const ParameterSet&, Op op) { return op == Op::keygen ? 500'000 : 20'000; }

inline Family other_kems() {
  const auto sets = []() -> std::vector<ParameterSet> {
    return {{"X25519"},
            {"ECDH-P256"},
            {"RSA-2048-OAEP"},
            {"RSA-3072-OAEP"},
            {"RSA-4096-OAEP"},
            {"Classic-McEliece-348864", 1},
            {"FrodoKEM-640-AES", 1}};
  };
  return {"other-KEM", Family::Standing::bench_only, "", "", {.is_kem = true}, sets, generous_cost};
}

inline Family other_signatures() {
  const auto sets = []() -> std::vector<ParameterSet> {
    return {{"ECDSA-P256"},   {"Ed25519"},       {"RSA-2048-PSS"},  {"RSA-3072-PSS"},
            {"RSA-4096-PSS"}, {"Falcon-512", 1}, {"Falcon-1024", 5}};
  };
  return {"other-signature", Family::Standing::bench_only, "", "", {}, sets, generous_cost};
}

}  // namespace pqtrial
