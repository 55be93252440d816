// A user's file of any kind, beside a key and a message that it may belong to.
#include <fmt/core.h>
#include <openssl/pkcs12.h>

#include "base/signing.hpp"
#include "base/text.hpp"
#include "base/unpacking.hpp"
#include "findings/stored_causes.hpp"
#include "formats/keys/certificate.hpp"
#include "formats/keys/text_value.hpp"
#include "parsers.hpp"

namespace pqtrial::parsers {
namespace {

using namespace der;

struct Signer {
  const ParameterSet& set = *find_set("ML-DSA-44");
  Bytes seed = Bytes(set.seed_size, 0x87);
  reference::KeyPair keys = *reference::keygen(set, seed);
  Bytes pkcs8 = write_pkcs8(set, write_private_key(set, KeyForm::seed, seed, {}));
  Bytes certificate = write_certificate(set, keys);

  [[nodiscard]] Bytes sign(ByteView message) const { return *reference::sign(set, keys.sk, {.msg = message}); }
  [[nodiscard]] Bytes signed_whole(const Bytes& tbs) const {
    return wrap(kSequence, {tbs, write_algorithm(set), bit_string(sign(tbs))});
  }
};

// Under the empty password, hashed once.
Bytes encrypted(ByteView pkcs8) {
  const std::uint8_t* next = pkcs8.data();
  PKCS8_PRIV_KEY_INFO* plain = d2i_PKCS8_PRIV_KEY_INFO(nullptr, &next, static_cast<long>(pkcs8.size()));
  X509_SIG* key = PKCS8_encrypt(-1, EVP_aes_128_cbc(), "", 0, nullptr, 0, 1, plain);
  Bytes bytes(i2d_X509_SIG(key, nullptr));
  std::uint8_t* out = bytes.data();
  i2d_X509_SIG(key, &out);
  X509_SIG_free(key);
  PKCS8_PRIV_KEY_INFO_free(plain);
  return bytes;
}

Bytes store_of(const Signer& signer) {
  const auto typed = [](std::string_view type, const Bytes& value) {
    return wrap(kSequence, {oid(type), wrap(kExplicit0, {value})});
  };
  const auto as_data = [&](const Bytes& content) {
    return typed("1.2.840.113549.1.7.1", wrap(kOctetString, {content}));
  };
  const Bytes bags = wrap(kSequence, {typed("1.2.840.113549.1.12.10.1.1", signer.pkcs8),
                                      typed("1.2.840.113549.1.12.10.1.2", encrypted(signer.pkcs8))});
  return wrap(kSequence, {wrap(kInteger, {Bytes{3}}), as_data(wrap(kSequence, {as_data(bags)}))});
}

}  // namespace

Parser user_files() {
  const Signer signer;
  const ByteView name = read_certificate(signer.certificate).value().subject;
  const Bytes version = wrap(kInteger, {Bytes{0}});
  const std::string input = to_base64url(as_bytes(R"({"alg":"ML-DSA-44"})")) + ".aGk";
  const std::vector<Bytes> binary{
      store_of(signer), encrypted(signer.pkcs8),
      signer.signed_whole(
          wrap(kSequence, {version, name, write_spki(signer.set, signer.keys.pk), wrap(kExplicit0, {})})),
      signer.signed_whole(
          wrap(kSequence, {write_algorithm(signer.set), name, wrap(kUtcTime, {as_bytes("250101000000Z")})})),
      write_pkcs8(signer.set, wrap(kSequence, {wrap(kExplicit0, {wrap(kOctetString, {signer.seed})})}))};
  auto samples = mapped(binary, [](const Bytes& bytes) { return std::string(as_text(bytes)); });
  samples.insert(samples.end(), {fmt::format(R"({{"keys":[{{"kty":"AKP","alg":"ML-DSA-44","priv":"{}","pub":"{}"}}]}})",
                                             to_base64url(signer.seed), to_base64url(signer.keys.pk)),
                                 input + '.' + to_base64url(signer.sign(as_bytes(input))), to_hex(signer.seed),
                                 to_base64(signer.sign(as_bytes("hi")))});

  static const ScratchFolder folder;
  write_file(folder.path() / "ca.crt", as_text(signer.certificate));
  write_file(folder.path() / "file", "hi");
  return {"user-files", samples, [](const std::string& content) {
            // Archives are unpacked by a program of their own, which the fuzzer does not see into.
            if (is_packed(content)) return false;
            write_file(folder.path() / "file.sig", content);
            Password none;
            const Inventory inventory = read_artifacts(folder.path(), {{find_set("ML-DSA-44")}, none, explain_stored});
            return inventory.files.back().fate == StoredFile::Fate::replayed;
          }};
}

}  // namespace pqtrial::parsers
