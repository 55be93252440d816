// SubjectPublicKeyInfo and PKCS#8 as RFC 9881, RFC 9909 and RFC 9935 have them.
//
// Reading is forgiving, and says in `flaw` where an encoding departs from those documents: files from before they were
// final are still somebody's keys. No text here ever quotes key material.
#pragma once

#include "base/der.hpp"
#include "model/vocabulary.hpp"
#include "reference/reference.hpp"

namespace pqtrial {

// A family's part in these formats.
struct KeyCodec {
  // A sound key in some form, after the lowest bit is flipped at these offsets of its expanded key.
  struct Inconsistent {
    const char* name;
    KeyForm form;
    std::vector<std::int64_t> offsets;
  };

  // A version from before the standard. It has sizes only where they are not the set's.
  struct Predecessor {
    std::string_view name, set, oid;
    std::size_t sk_size = 0, output_size = 0;
  };

  std::string_view failed_check;  // what is wrong with an expanded key that fails check_sk
  std::vector<Inconsistent> inconsistent_keys;
  const Prehash* (*paired_prehash)(const ParameterSet&) = nullptr;  // of a set's second identifier
  std::vector<Predecessor> predecessors;
};

struct Algorithm {
  std::string oid;
  std::string name;                   // empty if it is unknown
  const ParameterSet* set = nullptr;  // null for another algorithm
  const Prehash* prehash = nullptr;   // if the identifier is that of the prehash variant
  std::string_view flaw;
};

struct PublicKeyInfo {
  Algorithm algorithm;
  Bytes pk;
  std::string_view flaw;
};

struct PrivateKeyInfo {
  Algorithm algorithm;
  Bytes seed, sk, pk;  // those that it holds
  std::string_view flaw;
  std::size_t size = 0;  // under another algorithm's identifier: of the key, without a wrapper

  // A family's only form counts as `library_default`.
  [[nodiscard]] KeyForm form() const;
};

[[nodiscard]] Algorithm algorithm_of(const ParameterSet& set);
// Each is empty if the DER is not that structure.
[[nodiscard]] std::optional<Algorithm> read_algorithm(ByteView der);
[[nodiscard]] std::optional<PublicKeyInfo> read_spki(ByteView der);
[[nodiscard]] std::optional<PrivateKeyInfo> read_pkcs8(ByteView der);

struct OpenedKey {
  reference::KeyPair keys;
  std::string_view inconsistency;  // empty for a good key
};

// Expands the seed again, recomputes all that the key holds twice, and runs a KEM's pair-wise test.
[[nodiscard]] OpenedKey open_key(const PrivateKeyInfo& key);

[[nodiscard]] Bytes write_algorithm(const ParameterSet& set, ByteView parameters = {});
[[nodiscard]] Bytes write_spki(const ParameterSet& set, ByteView pk, ByteView parameters = {});
// The content of `privateKey`. The default form is the seed, which the RFCs recommend.
[[nodiscard]] Bytes write_private_key(const ParameterSet& set, KeyForm form, ByteView seed, ByteView sk);
// With `pk`, it is version 2.
[[nodiscard]] Bytes write_pkcs8(const ParameterSet& set, ByteView private_key, ByteView pk = {});
// `der` as it is, or as PEM with the label for that form.
[[nodiscard]] Bytes encoded(Bytes der, KeyForm form, Encoding encoding);

}  // namespace pqtrial
