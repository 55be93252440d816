// OpenSSL's CMS, called as `openssl cms -binary` calls it.
#pragma once

#include <openssl/cms.h>

#include "openssl.hpp"

namespace pqtrial::adapter {

class OpenSslCms : public OpenSsl {
 public:
  using OpenSsl::OpenSsl;

  // A build can leave CMS out, and then this class cannot be made.
  [[nodiscard]] static bool is_built(const SharedLibrary& library) {
    return library.find<void()>("CMS_verify") != nullptr;
  }
  [[nodiscard]] bool has_kem_recipients() const {
    return library.find<void()>("CMS_RecipientInfo_kemri_cert_cmp") != nullptr;
  }

  [[nodiscard]] Call sign(const Request& request, const Key& key) const;
  [[nodiscard]] Call verify(const Request& request) const;
  [[nodiscard]] Call encrypt(const Request& request) const;
  [[nodiscard]] Call decrypt(const Request& request, const Key& key) const;

 private:
  // This call came with signatures that take no separate digest, in 4.0.
  [[nodiscard]] bool signs_bare_content() const { return library.find<void()>("CMS_SignerInfo_verify_ex") != nullptr; }
  [[nodiscard]] Result refusal_of_signature(bool has_attributes) const;
  [[nodiscard]] Owned<BIO> reading(View bytes) const;
  [[nodiscard]] Owned<CMS_ContentInfo> parse_message(View ber) const;
  [[nodiscard]] Owned<OPENSSL_STACK> list_of(X509* cert) const;
  [[nodiscard]] Result put_message(CMS_ContentInfo* message, Reply& reply) const;

  PQTRIAL_SYMBOL(d2i_CMS_bio);
  PQTRIAL_SYMBOL(i2d_CMS_bio);
  PQTRIAL_SYMBOL(CMS_ContentInfo_free);
  PQTRIAL_SYMBOL(CMS_sign);
  PQTRIAL_SYMBOL(CMS_add1_signer);
  PQTRIAL_SYMBOL(CMS_final);
  PQTRIAL_SYMBOL(CMS_verify);
  PQTRIAL_SYMBOL(CMS_encrypt);
  PQTRIAL_SYMBOL(CMS_decrypt);
  PQTRIAL_SYMBOL(CMS_get0_SignerInfos);
  PQTRIAL_SYMBOL(CMS_SignerInfo_cert_cmp);
  PQTRIAL_SYMBOL(CMS_signed_get_attr_count);
  PQTRIAL_SYMBOL(EVP_sha512);
  PQTRIAL_SYMBOL(EVP_aes_128_gcm);
  PQTRIAL_SYMBOL(EVP_aes_256_gcm);
  PQTRIAL_SYMBOL(OPENSSL_sk_new_null);
  PQTRIAL_SYMBOL(OPENSSL_sk_free);
  PQTRIAL_SYMBOL(OPENSSL_sk_num);
  PQTRIAL_SYMBOL(OPENSSL_sk_value);
  PQTRIAL_SYMBOL(OPENSSL_sk_push);
  PQTRIAL_SYMBOL(OPENSSL_sk_delete);
};

}  // namespace pqtrial::adapter
