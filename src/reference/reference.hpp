// Our own implementation of each family, behind one interface. It is a test oracle: it makes no attempt to run in
// constant time or to erase secrets. Every function is thread-safe. Bad input, or a set of another family, gives an
// empty result or false. Names are the worker protocol's: `pk` is FIPS 203's ek, `sk` its dk, and `ss` its K.
#pragma once

#include "model/family.hpp"
#include "model/vocabulary.hpp"

namespace pqtrial::reference {

struct KeyPair {
  Bytes pk, sk;
};

struct Encapsulation {
  Bytes ct, ss;
};

// What is signed. It owns nothing.
struct Message {
  Interface interface = Interface::pure;
  ByteView msg;                      // all but mu
  ByteView ctx;                      // pure and prehash
  const Prehash* prehash = nullptr;  // prehash
  ByteView mu;                       // mu
};

[[nodiscard]] std::optional<KeyPair> keygen(const ParameterSet& set, ByteView seed);

[[nodiscard]] std::optional<Encapsulation> encaps(const ParameterSet& set, ByteView pk, ByteView m);
[[nodiscard]] std::optional<Bytes> decaps(const ParameterSet& set, ByteView sk, ByteView ct);
// What decaps gives for a ciphertext that it rejects implicitly.
[[nodiscard]] std::optional<Bytes> rejection_secret(const ParameterSet& set, ByteView sk, ByteView ct);

// Deterministic without `rnd`. It may refuse a key that fails check_sk.
[[nodiscard]] std::optional<Bytes> sign(const ParameterSet& set, ByteView sk, const Message& message,
                                        std::optional<ByteView> rnd = std::nullopt);
[[nodiscard]] bool verify(const ParameterSet& set, ByteView pk, const Message& message, ByteView sig);

// M′, the input of the internal functions: the same in FIPS 204 and 205. There is none for Interface::mu.
[[nodiscard]] std::optional<Bytes> m_prime(const Message& message);
// `key` is the public key, or with Field::sk the private one.
[[nodiscard]] std::optional<Bytes> mu_of(const ParameterSet& set, ByteView key, const Message& message,
                                         Field field = Field::pk);

// The length, and whatever else can be checked.
[[nodiscard]] bool check_pk(const ParameterSet& set, ByteView pk);
[[nodiscard]] bool check_sk(const ParameterSet& set, ByteView sk);
// check_sk, and for a KEM also the pair-wise test (FIPS 203, section 7.1).
[[nodiscard]] bool check_pairwise(const ParameterSet& set, ByteView sk);
// Only the length is checked.
[[nodiscard]] std::optional<Bytes> public_key(const ParameterSet& set, ByteView sk);

// A family's side of those functions. Every length is right by then, and encaps and decaps get checked keys.
struct Functions {
  using Set = const ParameterSet&;

  KeyPair (*keygen)(Set, ByteView seed);
  Bytes (*public_key)(Set, ByteView sk);
  bool (*check_pk)(Set, ByteView pk) = nullptr;  // null where any bytes are a key
  bool (*check_sk)(Set, ByteView sk) = nullptr;
  Encapsulation (*encaps)(Set, ByteView pk, ByteView m) = nullptr;
  Bytes (*decaps)(Set, ByteView sk, ByteView ct) = nullptr;
  Bytes (*rejection_secret)(Set, ByteView sk, ByteView ct) = nullptr;
  std::optional<Bytes> (*sign)(Set, ByteView sk, const Message&, std::optional<ByteView> rnd) = nullptr;
  bool (*verify)(Set, ByteView pk, const Message&, ByteView sig) = nullptr;
  std::optional<Bytes> (*mu)(Set, ByteView key, const Message&, Field) = nullptr;
  // For a slow family: the first bytes of the signature, which are quick to make.
  Bytes (*signature_start)(Set, ByteView sk, const Message&, std::optional<ByteView> rnd) = nullptr;
};

}  // namespace pqtrial::reference
