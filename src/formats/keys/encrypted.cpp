#include "formats/keys/encrypted.hpp"

#include <openssl/err.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>

#include <algorithm>
#include <memory>

#include "base/der.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

// OWASP's figure for PBKDF2 with SHA-256.
constexpr long kLeastNewIterations = 600'000;
// What libcrypto's limit on scrypt's memory allows is about as slow as this many.
constexpr long kScryptIterations = 200'000;

constexpr std::string_view kGivePassword = "Set PQTRIAL_PASSWORD, or give --password-file once for each password";
constexpr std::string_view kEncryptAgain = "Encrypt a copy with AES and PBKDF2, with the tool that wrote it";
constexpr std::string_view kRestore = "Restore it from a backup";

template <auto Free>
struct Freeing {
  void operator()(auto* object) const { Free(object); }
};
template <class T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

void free_safes(STACK_OF(PKCS7) * safes) { sk_PKCS7_pop_free(safes, PKCS7_free); }
void free_bags(STACK_OF(PKCS12_SAFEBAG) * bags) { sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free); }
using Bags = Owned<STACK_OF(PKCS12_SAFEBAG), free_bags>;
using Shrouded = Owned<X509_SIG, X509_SIG_free>;
using PlainKey = Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free>;

template <class T>
T* parsed(T* (*d2i)(T**, const std::uint8_t**, long), ByteView bytes) {
  const std::uint8_t* next = bytes.data();
  return d2i(nullptr, &next, static_cast<long>(bytes.size()));
}

template <class T>
Bytes serialised(int (*i2d)(const T*, std::uint8_t**), const T* object) {
  Bytes bytes(object ? std::max(i2d(object, nullptr), 0) : 0);
  std::uint8_t* next = bytes.data();
  if (!bytes.empty()) i2d(object, &next);
  return bytes;
}

int length_of(const std::string& password) { return static_cast<int>(password.size()); }

void require(bool succeeded) {
  if (!succeeded) throw TrialError("libcrypto could not encrypt a key again");
}

long iterations_of(const X509_ALGOR* scheme) {
  const auto unpacked = [](const X509_ALGOR* algorithm, const ASN1_ITEM* type) {
    return ASN1_TYPE_unpack_sequence(type, algorithm->parameter);
  };
  if (OBJ_obj2nid(scheme->algorithm) != NID_pbes2) {
    const Owned<PBEPARAM, PBEPARAM_free> old(static_cast<PBEPARAM*>(unpacked(scheme, ASN1_ITEM_rptr(PBEPARAM))));
    return old ? ASN1_INTEGER_get(old->iter) : 0;
  }
  const Owned<PBE2PARAM, PBE2PARAM_free> both(static_cast<PBE2PARAM*>(unpacked(scheme, ASN1_ITEM_rptr(PBE2PARAM))));
  if (!both) return 0;
  if (OBJ_obj2nid(both->keyfunc->algorithm) == NID_id_scrypt) {
    const Owned<SCRYPT_PARAMS, SCRYPT_PARAMS_free> scrypt(
        static_cast<SCRYPT_PARAMS*>(unpacked(both->keyfunc, ASN1_ITEM_rptr(SCRYPT_PARAMS))));
    return scrypt ? kScryptIterations * std::min(ASN1_INTEGER_get(scrypt->parallelizationParameter), kMaxIterations)
                  : 0;
  }
  const Owned<PBKDF2PARAM, PBKDF2PARAM_free> pbkdf2(
      static_cast<PBKDF2PARAM*>(unpacked(both->keyfunc, ASN1_ITEM_rptr(PBKDF2PARAM))));
  return pbkdf2 ? ASN1_INTEGER_get(pbkdf2->iter) : 0;
}

int new_iterations(const X509_ALGOR* earlier) {
  return static_cast<int>(std::clamp(iterations_of(earlier), kLeastNewIterations, kMaxIterations));
}

Shrouded shrouded(ByteView der, const std::string& password, const X509_ALGOR* earlier) {
  const PlainKey key(parsed(d2i_PKCS8_PRIV_KEY_INFO, der));
  require(key != nullptr);
  Shrouded result(PKCS8_encrypt(-1, EVP_aes_256_cbc(), password.c_str(), length_of(password), nullptr, 0,
                                new_iterations(earlier), key.get()));
  require(result != nullptr);
  return result;
}

// Finds the passwords of the parts of one file.
class Opener {
 public:
  Opener(Password& password, const std::string& name) : password_(password), name_(name) {
    // Java and Bouncy Castle long encrypted a store's certificates with RC2.
    [[maybe_unused]] static const OSSL_PROVIDER* const kLegacy = OSSL_PROVIDER_try_load(nullptr, "legacy", 1);
  }

  std::string find(long iterations, const std::function<bool(const std::string&)>& opens) {
    if (iterations < 0 || iterations > kMaxIterations - spent_) {
      throw Locked(fmt::format("its password is hashed more than the limit of {} times", with_commas(kMaxIterations)),
                   kEncryptAgain);
    }
    spent_ += iterations;
    const auto found = password_.find(name_, opens);
    ERR_clear_error();
    if (found) return *found;
    throw Locked(password_.was_given() ? "it is encrypted, and the password is wrong or the file is damaged"
                                       : "it is encrypted, and no password was given",
                 kGivePassword);
  }

  // `is_right` tells the content from what a wrong password gives, whose padding is sometimes good.
  Decrypted decrypt(const X509_ALGOR* scheme, const ASN1_OCTET_STRING* data, bool (*is_right)(ByteView)) {
    Decrypted result;
    result.password = find(iterations_of(scheme), [&](const std::string& password) {
      const Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(EVP_CIPHER_CTX_new());
      if (EVP_PBE_CipherInit(scheme->algorithm, password.c_str(), length_of(password), scheme->parameter, context.get(),
                             0) != 1) {
        throw Locked("it is encrypted in a way that libcrypto does not have", kEncryptAgain);
      }
      Bytes& plain = result.der = Bytes(data->length + EVP_MAX_BLOCK_LENGTH);
      int size = 0;
      int last = 0;
      const bool is_padded = EVP_DecryptUpdate(context.get(), plain.data(), &size, data->data, data->length) == 1 &&
                             EVP_DecryptFinal_ex(context.get(), plain.data() + size, &last) == 1;
      plain.resize(size + last);
      return is_padded && is_right(plain);
    });
    return result;
  }

  // Not with PKCS8_decrypt, which refuses a key that carries its public key.
  Decrypted decrypt_key(const X509_SIG* key) {
    const X509_ALGOR* scheme = nullptr;
    const ASN1_OCTET_STRING* data = nullptr;
    X509_SIG_get0(key, &scheme, &data);
    return decrypt(scheme, data, [](ByteView der) { return !der::members(der, {der::kInteger}).empty(); });
  }

 private:
  Password& password_;
  const std::string& name_;
  long spent_ = 0;
};

Bags bags_in(ByteView ber) {
  const std::uint8_t* next = ber.data();
  return Bags(reinterpret_cast<STACK_OF(PKCS12_SAFEBAG)*>(
      ASN1_item_d2i(nullptr, &next, static_cast<long>(ber.size()), ASN1_ITEM_rptr(PKCS12_SAFEBAGS))));
}

// libcrypto 3.0 cannot give a new bag the attributes of an old one, so these two change a bag in place.
bool visit_plain_key(const PKCS8_PRIV_KEY_INFO* key, const BagVisitor& visit) {
  const auto other = visit(serialised(i2d_PKCS8_PRIV_KEY_INFO, key));
  if (!other) return false;
  const auto parts = der::members(*other);
  const ByteView content = parts.at(2).content;
  require(PKCS8_pkey_set0(const_cast<PKCS8_PRIV_KEY_INFO*>(key),
                          OBJ_txt2obj(der::dotted(der::members(parts[1].whole).at(0)).c_str(), 1), 0, V_ASN1_UNDEF,
                          nullptr, static_cast<std::uint8_t*>(OPENSSL_memdup(content.data(), content.size())),
                          static_cast<int>(content.size())) == 1);
  return true;
}

bool visit_shrouded_key(const X509_SIG* key, Opener& opener, const BagVisitor& visit) {
  const Decrypted plain = opener.decrypt_key(key);
  const auto other = visit(plain.der);
  if (!other) return false;
  X509_ALGOR *scheme = nullptr, *new_scheme = nullptr;
  ASN1_OCTET_STRING *data = nullptr, *new_data = nullptr;
  X509_SIG_getm(const_cast<X509_SIG*>(key), &scheme, &data);
  const Shrouded fresh = shrouded(*other, plain.password, scheme);
  X509_SIG_getm(fresh.get(), &new_scheme, &new_data);
  require(X509_ALGOR_copy(scheme, new_scheme) == 1 && ASN1_STRING_copy(data, new_data) == 1);
  return true;
}

// Whether a key was replaced.
// NOLINTNEXTLINE(misc-no-recursion): libcrypto has limited the depth
bool visit_bags(const STACK_OF(PKCS12_SAFEBAG) * bags, Opener& opener, const BagVisitor& visit) {
  if (!bags) throw Locked("a part of this PKCS#12 store is damaged, or in a form that libcrypto cannot read", kRestore);
  bool changed = false;
  for (int i = 0; i < sk_PKCS12_SAFEBAG_num(bags); ++i) {
    const PKCS12_SAFEBAG* bag = sk_PKCS12_SAFEBAG_value(bags, i);
    const int type = PKCS12_SAFEBAG_get_nid(bag);
    if (type == NID_keyBag) changed |= visit_plain_key(PKCS12_SAFEBAG_get0_p8inf(bag), visit);
    if (type == NID_pkcs8ShroudedKeyBag) changed |= visit_shrouded_key(PKCS12_SAFEBAG_get0_pkcs8(bag), opener, visit);
    if (type == NID_safeContentsBag) changed |= visit_bags(PKCS12_SAFEBAG_get0_safes(bag), opener, visit);
    if (type == NID_certBag) visit(serialised(i2d_X509, Owned<X509, X509_free>(PKCS12_SAFEBAG_get1_cert(bag)).get()));
    if (type == NID_crlBag) {
      visit(serialised(i2d_X509_CRL, Owned<X509_CRL, X509_CRL_free>(PKCS12_SAFEBAG_get1_crl(bag)).get()));
    }
  }
  return changed;
}

// The safe to put in its place, or null.
PKCS7* visit_safe(PKCS7* safe, Opener& opener, const BagVisitor& visit) {
  if (PKCS7_type_is_data(safe) && safe->d.data) {
    const Bags bags(PKCS12_unpack_p7data(safe));
    if (!visit_bags(bags.get(), opener, visit)) return nullptr;
    PKCS7* fresh = PKCS12_pack_p7data(bags.get());
    require(fresh != nullptr);
    return fresh;
  }
  const PKCS7_ENC_CONTENT* content =
      PKCS7_type_is_encrypted(safe) && safe->d.encrypted ? safe->d.encrypted->enc_data : nullptr;
  if (!content || !content->enc_data) throw Locked("a part of it is not under a password", kEncryptAgain);
  const Decrypted plain =
      opener.decrypt(content->algorithm, content->enc_data, [](ByteView ber) { return bags_in(ber) != nullptr; });
  const Bags bags = bags_in(plain.der);
  if (!visit_bags(bags.get(), opener, visit)) return nullptr;
  PKCS7* fresh = PKCS12_pack_p7encdata(NID_aes_256_cbc, plain.password.c_str(), length_of(plain.password), nullptr, 0,
                                       new_iterations(content->algorithm), bags.get());
  require(fresh != nullptr);
  return fresh;
}

struct StoreMac {
  std::string password;
  const EVP_MD* hash;
  long iterations;
};

// Nothing if the store has none.
std::optional<StoreMac> check_mac(PKCS12* store, Opener& opener) {
  const X509_ALGOR* algorithm = nullptr;
  const ASN1_INTEGER* count = nullptr;
  PKCS12_get0_mac(nullptr, &algorithm, nullptr, &count, store);
  if (!algorithm) return std::nullopt;
  StoreMac mac{.hash = EVP_get_digestbyobj(algorithm->algorithm), .iterations = count ? ASN1_INTEGER_get(count) : 1};
  if (!mac.hash) {
    throw Locked("its checksum is of a kind that libcrypto 3.0 does not have, such as PBMAC1",
                 "Export a copy with an HMAC checksum, with the tool that wrote it");
  }
  mac.password = opener.find(mac.iterations, [&](const std::string& password) {
    // Writers differ on whether an empty password has a terminator.
    return PKCS12_verify_mac(store, password.c_str(), length_of(password)) == 1 ||
           (password.empty() && PKCS12_verify_mac(store, nullptr, 0) == 1);
  });
  return mac;
}

}  // namespace

bool is_encrypted_pkcs8(ByteView der) {
  const auto parts = der::members(der, {der::kSequence, der::kOctetString});
  const auto scheme = parts.size() == 2 ? der::members(parts[0].whole, {der::kOid}) : decltype(parts){};
  return !scheme.empty() && der::dotted(scheme[0]).starts_with("1.2.840.113549.1.");
}

Decrypted decrypt_pkcs8(ByteView der, Password& password, const std::string& name) {
  const Shrouded key(parsed(d2i_X509_SIG, der));
  if (!key) throw Locked("it is a damaged encrypted key", kRestore);
  return Opener(password, name).decrypt_key(key.get());
}

Bytes encrypt_pkcs8(ByteView der, const std::string& password, ByteView earlier) {
  const Shrouded old(parsed(d2i_X509_SIG, earlier));
  require(old != nullptr);
  const X509_ALGOR* scheme = nullptr;
  X509_SIG_get0(old.get(), &scheme, nullptr);
  return serialised(i2d_X509_SIG, shrouded(der, password, scheme).get());
}

bool is_pkcs12(ByteView ber) {
  return !ber.empty() && ber[0] == der::kSequence && Owned<PKCS12, PKCS12_free>(parsed(d2i_PKCS12, ber));
}

std::optional<Bytes> visit_pkcs12(ByteView ber, Password& password, const std::string& name, const BagVisitor& visit) {
  const Owned<PKCS12, PKCS12_free> store(parsed(d2i_PKCS12, ber));
  const Owned<STACK_OF(PKCS7), free_safes> safes(store ? PKCS12_unpack_authsafes(store.get()) : nullptr);
  if (!safes) throw Locked("it is a damaged PKCS#12 store, or one that is signed with a public key", kRestore);
  Opener opener(password, name);
  const auto mac = check_mac(store.get(), opener);
  bool changed = false;
  for (int i = 0; i < sk_PKCS7_num(safes.get()); ++i) {
    PKCS7* safe = sk_PKCS7_value(safes.get(), i);
    PKCS7* fresh = visit_safe(safe, opener, visit);
    if (!fresh) continue;
    sk_PKCS7_set(safes.get(), i, fresh);
    PKCS7_free(safe);
    changed = true;
  }
  if (!changed) return std::nullopt;
  require(PKCS12_pack_authsafes(store.get(), safes.get()) == 1);
  require(!mac || PKCS12_set_mac(store.get(), mac->password.c_str(), length_of(mac->password), nullptr, 0,
                                 static_cast<int>(mac->iterations), mac->hash) == 1);
  return serialised(i2d_PKCS12, store.get());
}

}  // namespace pqtrial
