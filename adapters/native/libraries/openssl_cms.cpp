#include "openssl_cms.hpp"

#include <vector>

namespace pqtrial::adapter {
namespace {

STACK_OF(X509) * as_certificates(const Owned<OPENSSL_STACK>& list) {
  return reinterpret_cast<STACK_OF(X509)*>(list.get());
}

}  // namespace

Result OpenSslCms::refusal_of_signature(bool has_attributes) const {
  Result why = refusal();
  if (has_attributes || signs_bare_content()) return why;
  return unsupported("before 4.0, OpenSSL has this algorithm in CMS only with signed attributes");
}

Owned<BIO> OpenSslCms::reading(View bytes) const {
  const void* start = bytes.empty() ? static_cast<const void*>("") : bytes.data();
  return {BIO_new_mem_buf(start, static_cast<int>(bytes.size())), BIO_vfree};
}

Owned<CMS_ContentInfo> OpenSslCms::parse_message(View ber) const {
  Owned<CMS_ContentInfo> message(d2i_CMS_bio(reading(ber).get(), nullptr), CMS_ContentInfo_free);
  if (!message) throw Stop(refusal());
  return message;
}

Owned<OPENSSL_STACK> OpenSslCms::list_of(X509* cert) const {
  Owned<OPENSSL_STACK> list(OPENSSL_sk_new_null(), OPENSSL_sk_free);
  OPENSSL_sk_push(list.get(), cert);
  return list;
}

Result OpenSslCms::put_message(CMS_ContentInfo* message, Reply& reply) const {
  const Owned<BIO> memory(BIO_new(BIO_s_mem()), BIO_vfree);
  if (message == nullptr || i2d_CMS_bio(memory.get(), message) <= 0) return refusal();
  put_contents(memory.get(), reply, "cms");
  return ok();
}

Call OpenSslCms::sign(const Request& request, const Key& key) const {
  const std::shared_ptr<X509> cert = parse_certificate(request.get("cert"));
  const View content = request.get("msg");
  const bool has_attributes = !request.has("no-attributes");
  const unsigned flags =
      CMS_BINARY | CMS_PARTIAL | (request.has("detached") ? CMS_DETACHED : 0) | (has_attributes ? 0 : CMS_NOATTR);
  // The older releases have no default digest for these keys.
  const EVP_MD* digest = signs_bare_content() ? nullptr : EVP_sha512();
  return [=, this](Reply& reply) {
    const Owned<CMS_ContentInfo> message(CMS_sign(nullptr, nullptr, nullptr, nullptr, flags), CMS_ContentInfo_free);
    const bool is_signed = message && CMS_add1_signer(message.get(), cert.get(), key.get(), digest, flags) != nullptr &&
                           CMS_final(message.get(), reading(content).get(), nullptr, flags) > 0;
    return is_signed ? put_message(message.get(), reply) : refusal_of_signature(has_attributes);
  };
}

Call OpenSslCms::verify(const Request& request) const {
  const std::shared_ptr<X509> cert = parse_certificate(request.get("cert"));
  return [=, this, ber = request.get("cms"), content = request.find("msg")](Reply&) {
    const Owned<CMS_ContentInfo> message = parse_message(ber);
    // CMS_verify wants the certificate of every signer, so the others are set aside for the call.
    auto* signers = reinterpret_cast<OPENSSL_STACK*>(CMS_get0_SignerInfos(message.get()));
    std::vector<void*> others;
    bool has_attributes = true;
    for (int i = OPENSSL_sk_num(signers) - 1; i >= 0; --i) {
      auto* signer = static_cast<CMS_SignerInfo*>(OPENSSL_sk_value(signers, i));
      if (CMS_SignerInfo_cert_cmp(signer, cert.get()) != 0) {
        others.push_back(OPENSSL_sk_delete(signers, i));
      } else if (CMS_signed_get_attr_count(signer) < 0) {
        has_attributes = false;
      }
    }
    const Owned<BIO> detached = content ? reading(*content) : Owned<BIO>(nullptr, BIO_vfree);
    const bool is_valid = CMS_verify(message.get(), as_certificates(list_of(cert.get())), nullptr, detached.get(),
                                     nullptr, CMS_BINARY | CMS_NOINTERN | CMS_NO_SIGNER_CERT_VERIFY) > 0;
    for (void* signer : others) OPENSSL_sk_push(signers, signer);
    return is_valid ? ok() : refusal_of_signature(has_attributes);
  };
}

Call OpenSslCms::encrypt(const Request& request) const {
  const std::shared_ptr<X509> cert = parse_certificate(request.get("cert"));
  // The key wrap has the cipher's key size, and RFC 9936 names one for each set.
  const EVP_CIPHER* cipher = request.set() == "ML-KEM-512" ? EVP_aes_128_gcm() : EVP_aes_256_gcm();
  return [=, this, content = request.get("msg")](Reply& reply) {
    const Owned<CMS_ContentInfo> message(
        CMS_encrypt(as_certificates(list_of(cert.get())), reading(content).get(), cipher, CMS_BINARY),
        CMS_ContentInfo_free);
    return put_message(message.get(), reply);
  };
}

Call OpenSslCms::decrypt(const Request& request, const Key& key) const {
  std::shared_ptr<X509> cert;
  if (const auto der = request.find("cert")) cert = parse_certificate(*der);
  return [=, this, ber = request.get("cms")](Reply& reply) {
    const Owned<BIO> memory(BIO_new(BIO_s_mem()), BIO_vfree);
    if (CMS_decrypt(parse_message(ber).get(), key.get(), cert.get(), nullptr, memory.get(), CMS_BINARY) <= 0)
      return refusal();
    put_contents(memory.get(), reply, "data");
    return ok();
  };
}

}  // namespace pqtrial::adapter
