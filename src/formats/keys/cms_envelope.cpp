// From a KEM's shared secret to the content (RFC 9629, section 5): the KDF, the key wrap and the cipher.
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "formats/keys/cms_parts.hpp"

namespace pqtrial {
namespace cms_parts {
namespace {

template <class T>
using Freed = std::unique_ptr<T, void (*)(T*)>;

constexpr std::string_view kAes256Cbc = "2.16.840.1.101.3.4.1.42";
constexpr std::string_view kAes256Gcm = "2.16.840.1.101.3.4.1.46";
constexpr std::size_t kBlockSize = 16;
constexpr std::size_t kShortestTag = 12;  // and the default
constexpr std::size_t kNonceSize = 12;
constexpr std::size_t kContentKeySize = 32;

// Its text is what pqtrial lacks.
struct Lacking : Error {
  using Error::Error;
};

// An AlgorithmIdentifier. It views the bytes that it was read from.
struct Named {
  explicit Named(ByteView identifier)
      : algorithm(algorithm_in(ber::first_of(identifier))), parameters(ber::first_of(identifier)) {
    parameters.take();
  }
  Algorithm algorithm;
  ber::Members parameters;
};

OSSL_PARAM octet_parameter(const char* name, ByteView bytes) {
  static std::uint8_t nothing = 0;  // libcrypto takes a null pointer for an error
  return OSSL_PARAM_construct_octet_string(name, bytes.empty() ? &nothing : const_cast<std::uint8_t*>(bytes.data()),
                                           bytes.size());
}

std::optional<Bytes> derived(const char* kdf_name, std::string digest, ByteView secret, ByteView info,
                             std::size_t size) {
  const Freed<EVP_KDF> kdf(EVP_KDF_fetch(nullptr, kdf_name, nullptr), EVP_KDF_free);
  const Freed<EVP_KDF_CTX> context(EVP_KDF_CTX_new(kdf.get()), EVP_KDF_CTX_free);
  const std::array parameters{OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest.data(), 0),
                              octet_parameter(OSSL_KDF_PARAM_KEY, secret), octet_parameter(OSSL_KDF_PARAM_INFO, info),
                              OSSL_PARAM_construct_end()};
  Bytes key(size);
  return EVP_KDF_derive(context.get(), key.data(), size, parameters.data()) == 1 ? std::optional{key} : std::nullopt;
}

std::optional<Bytes> kmac(const char* name, ByteView custom, ByteView secret, ByteView info, std::size_t size) {
  const std::array parameters{OSSL_PARAM_construct_size_t(OSSL_MAC_PARAM_SIZE, &size),
                              octet_parameter(OSSL_MAC_PARAM_CUSTOM, custom), OSSL_PARAM_construct_end()};
  Bytes key(size);
  const bool is_made = EVP_Q_mac(nullptr, name, nullptr, nullptr, parameters.data(), secret.data(), secret.size(),
                                 info.data(), info.size(), key.data(), key.size(), nullptr) != nullptr;
  return is_made ? std::optional{key} : std::nullopt;
}

// `kek_size` is by now that of an AES key.
Bytes wrapping_key(const CmsRecipient& recipient, ByteView secret) {
  static const std::map<std::string_view, const char*> kHkdfs{
      {kHkdfSha256, "SHA256"}, {"1.2.840.113549.1.9.16.3.29", "SHA384"}, {"1.2.840.113549.1.9.16.3.30", "SHA512"}};
  static const std::map<std::string_view, const char*> kKmacs{{"2.16.840.1.101.3.4.2.21", "KMAC128"},
                                                              {"2.16.840.1.101.3.4.2.22", "KMAC256"}};
  // X9.44's KDF2 and KDF3, whose parameter is the hash.
  static const std::map<std::string_view, const char*> kCounterKdfs{{"1.3.133.16.840.9.44.1.1", "X963KDF"},
                                                                    {"1.3.133.16.840.9.44.1.2", "SSKDF"}};
  const std::size_t size = recipient.kek_size;
  const Bytes ukm =
      recipient.ukm ? der::wrap(der::kExplicit0, {der::wrap(der::kOctetString, {*recipient.ukm})}) : Bytes();
  const Bytes info = der::wrap(der::kSequence, {recipient.wrap, tiny_integer(size), ukm});
  Named kdf(recipient.kdf);
  const std::string& oid = kdf.algorithm.oid;
  std::optional<Bytes> key;
  if (kHkdfs.contains(oid)) {
    key = derived("HKDF", kHkdfs.at(oid), secret, info, size);
  } else if (kKmacs.contains(oid)) {
    const auto custom = kdf.parameters.take_if(der::kOctetString);
    key = kmac(kKmacs.at(oid), custom ? ber::octets(*custom) : Bytes(), secret, info, size);
  } else if (kCounterKdfs.contains(oid)) {
    key = derived(kCounterKdfs.at(oid), algorithm_in(kdf.parameters.take(der::kSequence)).oid, secret, info, size);
  }
  if (!key) throw Lacking("the key derivation {}", kdf.algorithm.name);
  return *key;
}

// One use of a cipher that libcrypto knows by its OID.
class Cipher {
 public:
  Cipher(const Algorithm& algorithm, std::string_view role, std::initializer_list<int> modes)
      : cipher_(EVP_CIPHER_fetch(nullptr, algorithm.oid.c_str(), nullptr), EVP_CIPHER_free) {
    if (!cipher_ || std::ranges::count(modes, mode()) == 0) throw Lacking("the {} {}", role, algorithm.name);
  }

  [[nodiscard]] int mode() const { return EVP_CIPHER_get_mode(cipher_.get()); }
  [[nodiscard]] std::size_t key_size() const { return EVP_CIPHER_get_key_length(cipher_.get()); }
  [[nodiscard]] std::size_t iv_size() const { return EVP_CIPHER_get_iv_length(cipher_.get()); }

  struct Inputs {
    ByteView key, iv, authenticated, text;
  };
  // In GCM, `tag` is written by encrypting and checked by decrypting. Empty if a check fails.
  std::optional<Bytes> run(bool encrypts, const Inputs& in, std::span<std::uint8_t> tag = {}) const {
    const Freed<EVP_CIPHER_CTX> owned(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    EVP_CIPHER_CTX* context = owned.get();
    const auto control = [&](int what, std::size_t size, void* data) {
      return tag.empty() || EVP_CIPHER_CTX_ctrl(context, what, static_cast<int>(size), data) == 1;
    };
    int size = 0;
    const auto update = [&](std::uint8_t* out, ByteView bytes) {
      size = 0;
      return bytes.empty() || EVP_CipherUpdate(context, out, &size, bytes.data(), static_cast<int>(bytes.size())) == 1;
    };
    Bytes out(in.text.size() + EVP_MAX_BLOCK_LENGTH);
    int last = 0;
    const bool is_done =
        in.key.size() == key_size() &&
        EVP_CipherInit_ex2(context, cipher_.get(), nullptr, nullptr, encrypts ? 1 : 0, nullptr) == 1 &&
        control(EVP_CTRL_AEAD_SET_IVLEN, in.iv.size(), nullptr) &&
        EVP_CipherInit_ex2(context, nullptr, in.key.data(), in.iv.empty() ? nullptr : in.iv.data(), -1, nullptr) == 1 &&
        (encrypts || control(EVP_CTRL_AEAD_SET_TAG, tag.size(), tag.data())) && update(nullptr, in.authenticated) &&
        update(out.data(), in.text) && EVP_CipherFinal_ex(context, out.data() + size, &last) == 1 &&
        (!encrypts || control(EVP_CTRL_AEAD_GET_TAG, tag.size(), tag.data()));
    if (!is_done) return std::nullopt;
    out.resize(size + last);
    return out;
  }

 private:
  Freed<EVP_CIPHER> cipher_;
};

std::optional<Bytes> run_key_wrap(bool wraps, const CmsRecipient& recipient, ByteView secret, ByteView key) {
  const Cipher wrap(Named(recipient.wrap).algorithm, "key wrap", {EVP_CIPH_WRAP_MODE});
  if (recipient.kek_size != wrap.key_size() || key.empty()) throw ber::Malformed();
  return wrap.run(wraps, {.key = wrapping_key(recipient, secret), .text = key});
}

std::optional<Bytes> decrypted(const CmsEncryptedContent& encrypted, ByteView key) {
  Named named(encrypted.cipher);
  const Cipher cipher(named.algorithm, "cipher", {EVP_CIPH_CBC_MODE, EVP_CIPH_GCM_MODE});
  if (!encrypted.ciphertext) throw Lacking("the encrypted content, which is not in the message");
  ByteView text = *encrypted.ciphertext;
  if (cipher.mode() == EVP_CIPH_CBC_MODE) {
    const Bytes iv = ber::octets(named.parameters.take(der::kOctetString));
    if (iv.size() != cipher.iv_size() || encrypted.mac) return std::nullopt;
    return cipher.run(false, {.key = key, .iv = iv, .text = text});
  }
  // RFC 5084, section 3.2.
  ber::Members parameters(named.parameters.take(der::kSequence));
  const Bytes nonce = ber::octets(parameters.take(der::kOctetString));
  const std::size_t tag_size = parameters.empty() ? kShortestTag : ber::small_number(parameters.take(der::kInteger));
  // EnvelopedData has no field for the tag, so those who use GCM there append it.
  if (tag_size < kShortestTag || nonce.empty() || (!encrypted.mac && text.size() < tag_size)) return std::nullopt;
  Bytes tag = encrypted.mac ? *encrypted.mac : to_bytes(text.last(tag_size));
  if (!encrypted.mac) text = text.first(text.size() - tag_size);
  if (tag.size() != tag_size) return std::nullopt;
  return cipher.run(false, {key, nonce, encrypted.authenticated, text}, tag);
}

}  // namespace

void seal(CmsRecipient& recipient, ByteView shared_secret, ByteView content, ByteView randomness,
          bool is_authenticated) {
  const std::size_t iv_size = is_authenticated ? kNonceSize : kBlockSize;
  const Bytes drawn = hash_of(Hash::shake256, kContentKeySize + iv_size, {as_bytes("content key"), randomness});
  const ByteView key = ByteView(drawn).first(kContentKeySize);
  const ByteView iv = ByteView(drawn).last(iv_size);
  Bytes parameters = der::wrap(der::kOctetString, {iv});
  if (is_authenticated) parameters = der::wrap(der::kSequence, {parameters, tiny_integer(kBlockSize)});
  CmsEncryptedContent encrypted{
      der::wrap(der::kSequence, {der::oid(is_authenticated ? kAes256Gcm : kAes256Cbc), parameters})};
  Bytes tag(is_authenticated ? kBlockSize : 0);
  const Cipher cipher(Named(encrypted.cipher).algorithm, "cipher", {EVP_CIPH_CBC_MODE, EVP_CIPH_GCM_MODE});
  encrypted.ciphertext = cipher.run(true, {.key = key, .iv = iv, .text = content}, tag).value();
  if (is_authenticated) encrypted.mac = tag;
  recipient.wrapped_key = run_key_wrap(true, recipient, shared_secret, key).value();
  recipient.encrypted = std::make_shared<CmsEncryptedContent>(std::move(encrypted));
}

}  // namespace cms_parts

CmsOpened CmsRecipient::open(ByteView shared_secret) const {
  using enum CmsOpened::Result;
  if (kdf.empty()) return {.result = unsupported, .lacks = algorithm.name};
  try {
    const auto key = cms_parts::run_key_wrap(false, *this, shared_secret, wrapped_key);
    if (!key) return {wrong_secret};
    auto content = cms_parts::decrypted(*encrypted, *key);
    return content ? CmsOpened{opened, *std::move(content)} : CmsOpened{damaged};
  } catch (const cms_parts::Lacking& lacking) {
    return {.result = unsupported, .lacks = lacking.what()};
  } catch (const ber::Malformed&) {
    return {damaged};
  }
}

CmsOpened open_cms(ByteView message, const ParameterSet& set, ByteView sk, std::optional<ByteView> certificate) {
  using enum CmsOpened::Result;
  const auto parts = read_cms(message);
  if (!parts || parts->is_damaged) return {damaged};
  CmsOpened best{wrong_secret};
  for (const CmsRecipient& recipient : parts->recipients) {
    if (recipient.algorithm.set != &set || (certificate && !recipient.id.names(*certificate))) continue;
    const auto secret = reference::decaps(set, sk, recipient.ciphertext);
    CmsOpened tried = secret ? recipient.open(*secret) : CmsOpened{damaged};
    if (tried.result == opened) return tried;
    if (tried.result > best.result) best = std::move(tried);
  }
  return best;
}

}  // namespace pqtrial
