#include "families/x_wing/reference/x_wing.hpp"

#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

namespace pqtrial::reference::x_wing {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

struct ExpandedKey {
  Bytes sk_M, sk_X, pk_M, pk_X;
};

// Section 5.2.
ExpandedKey expand_decapsulation_key(ByteView sk) {
  const Bytes bytes = hash_of(Hash::shake256, 96, {sk});
  const ByteView expanded = bytes;
  auto [pk_M, sk_M] = ml_kem::keygen_internal(kMlKem, expanded.first(32), expanded.subspan(32, 32));
  const ByteView sk_X = expanded.last(32);
  return {std::move(sk_M), to_bytes(sk_X), std::move(pk_M), X25519(sk_X, kBase)};
}

Bytes encapsulation_key(const ParameterSet&, ByteView sk) {
  const ExpandedKey key = expand_decapsulation_key(sk);
  return concat({key.pk_M, key.pk_X});
}

// Section 5.3.
Bytes combiner(const Secrets& s) { return hash_of(Hash::sha3_256, 32, {s.ss_M, s.ss_X, s.ct_X, s.pk_X, kLabel}); }

Encapsulation encapsulate(const ParameterSet&, ByteView pk, ByteView eseed) {
  Encapsulation sent;
  sent.ss = combiner(sender_secrets(pk, eseed, sent.ct));
  return sent;
}

Bytes rejected(const ParameterSet&, ByteView sk, ByteView ct) {
  const ExpandedKey key = expand_decapsulation_key(sk);
  const Bytes ss_M = ml_kem::J(ml_kem::split_dk(kMlKem, key.sk_M).z, ct.first(kCtSizeM));
  return combiner({ss_M, X25519(key.sk_X, ct.last(kSizeX)), to_bytes(ct.last(kSizeX)), key.pk_X});
}

}  // namespace

Bytes X25519(ByteView k, ByteView u) {
  const Key own(EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, nullptr, k.data(), k.size()), EVP_PKEY_free);
  const Key peer(EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, nullptr, u.data(), u.size()), EVP_PKEY_free);
  const std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)> context(EVP_PKEY_CTX_new(own.get(), nullptr),
                                                                            EVP_PKEY_CTX_free);
  if (!peer || !context || EVP_PKEY_derive_init(context.get()) != 1 ||
      EVP_PKEY_derive_set_peer(context.get(), peer.get()) != 1) {
    throw std::runtime_error("libcrypto has no X25519");
  }
  Bytes shared(kSizeX);
  std::size_t size = shared.size();
  // libcrypto fails here only where the result is zero.
  return EVP_PKEY_derive(context.get(), shared.data(), &size) == 1 ? shared : Bytes(kSizeX);
}

// Section 5.4.1.
Secrets sender_secrets(ByteView pk, ByteView eseed, Bytes& ct) {
  const ByteView pk_X = pk.last(kSizeX);
  const ByteView ek_X = eseed.last(32);
  const Bytes ct_X = X25519(ek_X, kBase);
  const auto [ct_M, ss_M] = ml_kem::encaps_internal(kMlKem, pk.first(kPkSizeM), eseed.first(32));
  ct = concat({ct_M, ct_X});
  return {ss_M, X25519(ek_X, pk_X), ct_X, to_bytes(pk_X)};
}

// Section 5.5.
Secrets receiver_secrets(ByteView sk, ByteView ct) {
  const ExpandedKey key = expand_decapsulation_key(sk);
  const ByteView ct_X = ct.last(kSizeX);
  return {ml_kem::decaps_internal(kMlKem, key.sk_M, ct.first(kCtSizeM)), X25519(key.sk_X, ct_X), to_bytes(ct_X),
          key.pk_X};
}

const Functions kFunctions{
    .keygen = [](auto& set, ByteView sk) { return KeyPair{encapsulation_key(set, sk), to_bytes(sk)}; },
    .public_key = encapsulation_key,
    .check_pk = [](auto&, ByteView pk) { return ml_kem::modulus_check(kMlKem, pk.first(kPkSizeM)); },
    .encaps = encapsulate,
    .decaps = [](auto&, ByteView sk, ByteView ct) { return combiner(receiver_secrets(sk, ct)); },
    .rejection_secret = rejected};

}  // namespace pqtrial::reference::x_wing
