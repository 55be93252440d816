#include "formats/keys/cms.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "base/process.hpp"
#include "formats/keys/ber.hpp"
#include "formats/keys/certificate.hpp"
#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

using Opening = CmsOpened::Result;
using Attributes = CmsSigner::Signed::Attributes;

Bytes der_file(const Path& path) { return pem::unwrapped(as_bytes(read_file(path, 1 << 20))); }

Bytes flipped_at(Bytes bytes, ByteView part) {
  const auto found = std::ranges::search(bytes, part);
  EXPECT_FALSE(found.empty());
  if (!found.empty()) found.front() ^= 1;
  return bytes;
}

void expect_signed_by(const Bytes& message, const Bytes& certificate) {
  const Cms parts = read_cms(message).value();
  ASSERT_EQ(parts.signers.size(), 1U);
  const CmsSigner& signer = parts.signers[0];
  EXPECT_TRUE(signer.id.names(certificate));
  EXPECT_EQ(signer.signed_part(parts.content.value()).attributes, Attributes::agree);
  EXPECT_EQ(signer.signed_part(as_bytes("other")).attributes, Attributes::wrong_digest);
  EXPECT_EQ(is_valid_cms(message, certificate, {}), true);
  EXPECT_EQ(is_valid_cms(flipped_at(message, signer.signature), certificate, {}), false);
}

class PublicCms : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(vectors / "cms")) GTEST_SKIP() << "../shared/vectors is missing";
  }
  const Path vectors = PQTRIAL_SOURCE_DIR "/../shared/vectors";
};

TEST_F(PublicCms, TheExamplesOfRfc9882Verify) {
  for (const std::string level : {"44", "65", "87"}) {
    expect_signed_by(der_file(vectors / ("cms/ml-dsa/mldsa" + level + "-signed-attrs.pem")),
                     der_file(vectors / ("lamps-ml-dsa/ML-DSA-" + level + ".crt")));
  }
}

TEST_F(PublicCms, TheHackathonsMessagesVerifyUnderTheCertificatesInside) {
  std::set<const ParameterSet*> sets;
  const ScratchFolder folder;
  const Path archive = vectors / "cms/ossl35-artifacts_cms_v3.zip";
  ASSERT_TRUE(run_to_end({{"python3", "-m", "zipfile", "-e", archive, folder.path()}}).ending.succeeded());
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    const Path& file = entry.path();
    const Bytes bytes = der_file(file);
    const auto parts = read_cms(bytes);
    EXPECT_EQ(parts.has_value(), file.string().ends_with("_signed_attrs.der")) << file;
    if (!parts) continue;
    expect_signed_by(bytes, parts->certificates.at(0));
    sets.insert(parts->signers.at(0).algorithm.set);
  }
  EXPECT_EQ(sets.size(), 15U);
}

TEST_F(PublicCms, TheExampleOfRfc9936Opens) {
  const Path folder = vectors / "cms/ml-kem";
  const CmsRecipient recipient = read_cms(der_file(folder / "ML-KEM-512.cms")).value().recipients.at(0);
  EXPECT_TRUE(recipient.id.names(der_file(folder / "ML-KEM-512.pem")));
  EXPECT_FALSE(recipient.id.names(der_file(folder / "mldsa65RootCA.pem")));
  const Bytes sk = open_key(read_pkcs8(der_file(folder / "ML-KEM-512-seed.priv")).value()).keys.sk;
  const Bytes secret = reference::decaps(*recipient.algorithm.set, sk, recipient.ciphertext).value();
  EXPECT_EQ(secret, from_hex(read_file(folder / "shared_secret.txt", 64)));
  EXPECT_EQ(as_text(recipient.open(secret).content), read_file(folder / "plaintext.txt", 64));
}

// The key and the certificate of the seed of sevens, which tests/data/cms has messages for.
struct CmsParty {
  explicit CmsParty(std::string_view name)
      : set(*find_set(name)),
        keys(*reference::keygen(set, Bytes(set.seed_size, 7))),
        certificate(set.is_kem() ? write_recipient_certificate(set, keys.pk) : write_certificate(set, keys)) {}
  const ParameterSet& set;
  reference::KeyPair keys;
  Bytes certificate;
};

Bytes by_bouncy_castle(const std::string& name) {
  return der_file(PQTRIAL_SOURCE_DIR "/tests/data/cms/" + name + ".ber");
}

TEST(Cms, OpensStreamedEnvelopesOfEachKdfAndCipher) {
  const CmsParty party("ML-KEM-512");
  for (const char* name :
       {"hkdf512-cbc", "kdf2-gcm-appended", "kdf3-gcm-attributes", "kmac128-wrap-pad", "kmac256-cbc"}) {
    const CmsOpened opened = open_cms(by_bouncy_castle(name), party.set, party.keys.sk);
    EXPECT_EQ(opened.result, Opening::opened) << name << opened.lacks;
    EXPECT_EQ(as_text(opened.content), "Sent in several chunks, as a stream is.") << name;
  }
  const Bytes mixed = by_bouncy_castle("ccm-and-others");
  EXPECT_EQ(open_cms(mixed, party.set, party.keys.sk).lacks, "the cipher aes-128-ccm");
  std::set<std::string> names;
  const Cms parts = read_cms(mixed).value();
  for (const CmsRecipient& recipient : parts.recipients) names.insert(recipient.algorithm.name);
  EXPECT_EQ(names, (std::set<std::string>{"ML-KEM-512", "id-aes128-wrap", "rsaEncryption"}));
}

TEST(Cms, TellsSeveralSignersApartInAStreamedMessage) {
  const Bytes message = by_bouncy_castle("two-signers");
  const Cms parts = read_cms(message).value();
  ASSERT_EQ(parts.signers.size(), 2U);
  const CmsSigner& classical = parts.signers[0].algorithm.set ? parts.signers[1] : parts.signers[0];
  EXPECT_EQ(classical.algorithm.name, "ecdsa-with-SHA256");
  EXPECT_EQ(parts.revocation_lists.size(), 1U);
  const Bytes& certificate = parts.certificates.at(0);
  EXPECT_FALSE(classical.id.names(certificate));
  EXPECT_EQ(is_valid_cms(message, certificate, {}), true);
  EXPECT_EQ(is_valid_cms(flipped_at(message, classical.signature), certificate, {}), true);
  EXPECT_EQ(is_valid_cms(message, CmsParty("ML-DSA-44").certificate, {}), false);
}

TEST(Cms, TellsAWrongSecretFromDamageAndFromAnUnknownKdf) {
  const CmsParty party("ML-KEM-768");
  const Bytes message = write_enveloped_cms(party.set, party.certificate, as_bytes("some text"), Bytes(32)).value();
  const CmsRecipient recipient = read_cms(message).value().recipients.at(0);
  const auto result = [&](const Bytes& bytes) {
    return open_cms(bytes, party.set, party.keys.sk, party.certificate).result;
  };
  EXPECT_EQ(result(message), Opening::opened);
  EXPECT_EQ(result(flipped_at(message, recipient.ciphertext)), Opening::wrong_secret);
  EXPECT_EQ(result(flipped_at(message, *recipient.encrypted->ciphertext)), Opening::damaged);
  EXPECT_EQ(result(flipped_at(message, *recipient.encrypted->mac)), Opening::damaged);
  CmsRecipient other = recipient;
  other.kdf = der::wrap(der::kSequence, {der::oid("1.2.3.4")});
  EXPECT_EQ(other.open(Bytes(32)).lacks, "the key derivation 1.2.3.4");
}

TEST(Cms, ChecksTheContentInEachLayout) {
  const CmsParty party("ML-DSA-44");
  const ByteView text = as_bytes("some text");
  for (const bool no_attributes : {false, true}) {
    const Bytes attached =
        write_signed_cms(party.set, party.keys.sk, party.certificate, text, {false, no_attributes}).value();
    EXPECT_EQ(is_valid_cms(attached, party.certificate, {}), true);
    EXPECT_EQ(is_valid_cms(flipped_at(attached, text), party.certificate, {}), false);
    const Bytes detached =
        write_signed_cms(party.set, party.keys.sk, party.certificate, text, {true, no_attributes}).value();
    EXPECT_FALSE(read_cms(detached)->content);
    EXPECT_EQ(is_valid_cms(detached, party.certificate, text), true);
    EXPECT_EQ(is_valid_cms(detached, party.certificate, as_bytes("other")), false);
    // The first mention of id-data is the content's type, which no signature covers.
    Bytes retyped = attached;
    std::ranges::search(retyped, der::oid("1.2.840.113549.1.7.1")).back() = 5;
    EXPECT_EQ(read_cms(retyped)->signers.at(0).signed_part(text).attributes, Attributes::wrong_type);
  }
}

TEST(Cms, KnowsAMessageThatIsCutShortOrNestedTooDeeply) {
  const Bytes message = by_bouncy_castle("two-signers");
  for (std::size_t size = 13; size < message.size(); size += 7)
    EXPECT_TRUE(read_cms(ByteView(message).first(size)).value().is_damaged) << size;
  const CmsParty party("ML-DSA-44");
  Bytes definite = write_signed_cms(party.set, party.keys.sk, party.certificate, {}).value();
  EXPECT_EQ(read_cms(concat({definite, as_bytes("\n")})).value().size, definite.size());
  definite.pop_back();
  EXPECT_TRUE(read_cms(definite).value().is_damaged);
  EXPECT_FALSE(read_cms(party.certificate));

  Bytes nested{der::kOctetString, 0};
  for (int depth = 0; depth < ber::kMaxDepth; ++depth) nested = concat({Bytes{0x24, 0x80}, nested, Bytes(2)});
  EXPECT_EQ(ber::octets(ber::first_of(nested)), Bytes());
  EXPECT_THROW(static_cast<void>(ber::first_of(concat({Bytes{0x24, 0x80}, nested, Bytes(2)}))), ber::Malformed);
}

}  // namespace
}  // namespace pqtrial
