// What OpenSSL and its descendants share: keys in DER and PEM, certificates, and the error queue.
// OpenSSL's headers supply only the types. Each function is looked up in the library under test.
#pragma once

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>

#include "sdk/adapter.hpp"
#include "sdk/helpers.hpp"

// A member that points to the function of the same name in `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator
#define PQTRIAL_SYMBOL(name) decltype(::name)* name = library.get<decltype(::name)>(#name)

namespace pqtrial::adapter {

using Key = std::shared_ptr<EVP_PKEY>;
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

class Libcrypto {
 public:
  explicit Libcrypto(const std::string& path) : library(path) {}

  // The oldest entry in the error queue, which this empties.
  [[nodiscard]] Result refusal() const;
  [[nodiscard]] Result result(bool succeeded) const { return succeeded ? ok() : refusal(); }
  // Ends the request with a refusal if there is no key.
  [[nodiscard]] Key own(EVP_PKEY* key) const;
  [[nodiscard]] Owned<EVP_PKEY_CTX> context(EVP_PKEY* key) const {
    return {EVP_PKEY_CTX_new(key, nullptr), EVP_PKEY_CTX_free};
  }
  [[nodiscard]] Owned<EVP_MD_CTX> digest_context() const { return {EVP_MD_CTX_new(), EVP_MD_CTX_free}; }

  enum class Part { public_key, private_key };
  [[nodiscard]] Key decode(Part part, bool pem, View bytes) const;
  // The request's `spki` or `pkcs8`; null if it has neither.
  [[nodiscard]] Key decode(const Request& request) const;
  [[nodiscard]] bool encode(EVP_PKEY* key, Part part, bool pem, Reply& reply, std::string_view name) const;
  // The size of the key in DER, or 0 if the library does not write it.
  [[nodiscard]] std::size_t der_size(EVP_PKEY* key, Part part) const;
  [[nodiscard]] bool put_raw_keys(const EVP_PKEY* key, std::size_t pk_size, std::size_t sk_size, Reply& reply) const;

  // Null in AWS-LC's FIPS 3 releases.
  [[nodiscard]] auto* key_check(Part part) const {
    return library.find<int(EVP_PKEY_CTX*)>(part == Part::public_key ? "EVP_PKEY_public_check" : "EVP_PKEY_check");
  }

  [[nodiscard]] Call export_key(const Request& request, const Key& key) const;
  [[nodiscard]] Call check(const Request& request, const Key& key) const;
  [[nodiscard]] Call issue(const Key& key) const;
  [[nodiscard]] Call verify_certificate(const Request& request) const;

  SharedLibrary library;
  PQTRIAL_SYMBOL(ERR_clear_error);
  PQTRIAL_SYMBOL(ERR_get_error);
  PQTRIAL_SYMBOL(EVP_PKEY_free);
  PQTRIAL_SYMBOL(EVP_PKEY_CTX_free);
  PQTRIAL_SYMBOL(EVP_PKEY_get_raw_private_key);
  PQTRIAL_SYMBOL(EVP_PKEY_keygen_init);
  PQTRIAL_SYMBOL(EVP_PKEY_keygen);
  PQTRIAL_SYMBOL(EVP_PKEY_encapsulate);
  PQTRIAL_SYMBOL(EVP_PKEY_decapsulate);
  PQTRIAL_SYMBOL(EVP_PKEY_sign);
  PQTRIAL_SYMBOL(EVP_PKEY_verify);
  PQTRIAL_SYMBOL(EVP_DigestSignInit);
  PQTRIAL_SYMBOL(EVP_DigestSign);
  PQTRIAL_SYMBOL(EVP_DigestVerifyInit);
  PQTRIAL_SYMBOL(EVP_DigestVerify);

 protected:
  [[nodiscard]] Owned<X509> parse_certificate(View der) const;
  [[nodiscard]] Owned<X509> unsigned_certificate(EVP_PKEY* key) const;
  [[nodiscard]] bool write_key(BIO* out, EVP_PKEY* key, Part part, bool pem) const;
  void put_contents(BIO* memory, Reply& reply, std::string_view name) const;

  PQTRIAL_SYMBOL(ERR_reason_error_string);
  PQTRIAL_SYMBOL(EVP_PKEY_CTX_new);
  PQTRIAL_SYMBOL(EVP_MD_CTX_new);
  PQTRIAL_SYMBOL(EVP_MD_CTX_free);
  PQTRIAL_SYMBOL(EVP_PKEY_get_raw_public_key);
  PQTRIAL_SYMBOL(BIO_new);
  PQTRIAL_SYMBOL(BIO_new_mem_buf);
  PQTRIAL_SYMBOL(BIO_s_mem);
  PQTRIAL_SYMBOL(BIO_ctrl_pending);
  PQTRIAL_SYMBOL(BIO_read);
  PQTRIAL_SYMBOL(BIO_vfree);
  PQTRIAL_SYMBOL(d2i_PUBKEY);
  PQTRIAL_SYMBOL(d2i_AutoPrivateKey);
  PQTRIAL_SYMBOL(i2d_PUBKEY_bio);
  PQTRIAL_SYMBOL(i2d_PKCS8PrivateKey_bio);
  PQTRIAL_SYMBOL(PEM_read_bio_PUBKEY);
  PQTRIAL_SYMBOL(PEM_read_bio_PrivateKey);
  PQTRIAL_SYMBOL(PEM_write_bio_PUBKEY);
  PQTRIAL_SYMBOL(PEM_write_bio_PrivateKey);
  PQTRIAL_SYMBOL(d2i_X509);
  PQTRIAL_SYMBOL(i2d_X509_bio);
  PQTRIAL_SYMBOL(X509_new);
  PQTRIAL_SYMBOL(X509_free);
  PQTRIAL_SYMBOL(X509_set_version);
  PQTRIAL_SYMBOL(X509_get_serialNumber);
  PQTRIAL_SYMBOL(ASN1_INTEGER_set);
  PQTRIAL_SYMBOL(X509_getm_notBefore);
  PQTRIAL_SYMBOL(X509_getm_notAfter);
  PQTRIAL_SYMBOL(ASN1_TIME_set_string);
  PQTRIAL_SYMBOL(X509_NAME_new);
  PQTRIAL_SYMBOL(X509_NAME_free);
  PQTRIAL_SYMBOL(X509_NAME_add_entry_by_txt);
  PQTRIAL_SYMBOL(X509_set_subject_name);
  PQTRIAL_SYMBOL(X509_set_issuer_name);
  PQTRIAL_SYMBOL(X509V3_EXT_nconf);
  PQTRIAL_SYMBOL(X509_EXTENSION_free);
  PQTRIAL_SYMBOL(X509_add_ext);
  PQTRIAL_SYMBOL(X509_set_pubkey);
  PQTRIAL_SYMBOL(X509_get_pubkey);
  PQTRIAL_SYMBOL(X509_sign);
  PQTRIAL_SYMBOL(X509_verify);
};

}  // namespace pqtrial::adapter
