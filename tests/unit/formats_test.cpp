#include <gtest/gtest.h>

#include "formats/keys/certificate.hpp"
#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

struct Key {
  explicit Key(std::string_view name)
      : set(*find_set(name)), seed(set.seed_size, 7), pair(*reference::keygen(set, seed)) {}
  [[nodiscard]] Bytes pkcs8(KeyForm form) const {
    return write_pkcs8(set, write_private_key(set, form, seed, pair.sk));
  }

  const ParameterSet& set;
  Bytes seed;
  reference::KeyPair pair;
};

TEST(Formats, WritesTheHeadersOfRfc9881) {
  const Key key("ML-DSA-44");
  EXPECT_EQ(to_hex(key.pkcs8(KeyForm::seed)), "3034020100300b060960864801650304031104228020" + to_hex(key.seed));
  EXPECT_EQ(to_hex(write_spki(key.set, key.pair.pk)),
            "30820532300b06096086480165030403110382052100" + to_hex(key.pair.pk));
}

TEST(Formats, ReadsEachFormBack) {
  for (const char* name : {"ML-KEM-768", "ML-DSA-65"}) {
    const Key key(name);
    for (const KeyForm form : {KeyForm::seed, KeyForm::expanded, KeyForm::both}) {
      const PrivateKeyInfo info = read_pkcs8(key.pkcs8(form)).value();
      EXPECT_EQ(info.form(), form);
      EXPECT_EQ(info.flaw, "");
      EXPECT_EQ(open_key(info).inconsistency, "");
      EXPECT_EQ(open_key(info).keys.pk, key.pair.pk);
    }
  }
}

TEST(Formats, NamesOlderEncodingsAndStillFindsTheKey) {
  const Key key("ML-KEM-512");
  const std::pair<Bytes, std::string_view> cases[] = {
      {key.seed, "a bare seed"},
      {der::wrap(der::kOctetString, {key.seed}), "a seed tagged"},
      {key.pair.sk, "a bare expanded key"},
      {der::wrap(der::kOctetString, {key.pair.sk, key.pair.pk}), "an expanded key with the public key"}};
  for (const auto& [content, flaw] : cases) {
    const PrivateKeyInfo info = read_pkcs8(write_pkcs8(key.set, content)).value();
    EXPECT_TRUE(info.flaw.starts_with(flaw)) << info.flaw;
    EXPECT_EQ(open_key(info).keys.sk, key.pair.sk);
  }
}

TEST(Formats, HoldsTheEnclosedPublicKeyAgainstThePrivateOne) {
  Key key("ML-DSA-44");
  const auto opened = [&] {
    return open_key(
        read_pkcs8(write_pkcs8(key.set, write_private_key(key.set, KeyForm::seed, key.seed, {}), key.pair.pk)).value());
  };
  EXPECT_EQ(opened().inconsistency, "");
  key.pair.pk[40] ^= 1;
  EXPECT_NE(opened().inconsistency, "");
}

TEST(Formats, RefusesWhatIsBerButNotDer) {
  EXPECT_TRUE(der::parse(*from_hex("3003020100")));
  for (const char* hex : {"308103020100", "30800201000000", "300302010000", "30040201", "30", ""}) {
    EXPECT_FALSE(der::parse(*from_hex(hex))) << hex;
  }
}

TEST(Formats, NoChangedOrCutCertificateVerifies) {
  const Key key("ML-DSA-44");
  const Bytes whole = write_certificate(key.set, key.pair);
  const Certificate good = read_certificate(whole).value();
  ASSERT_TRUE(good.is_signed_by(good.key));
  EXPECT_EQ(good.not_after, "2045-01-01T00:00:00Z");
  // Densely through the structure at the front, then in strides.
  for (std::size_t at = 0; at < whole.size(); at += at < 130 ? 1 : 61) {
    EXPECT_FALSE(read_certificate(ByteView(whole).first(at)));
    Bytes changed = whole;
    changed[at] ^= 0x41;
    const auto certificate = read_certificate(changed);
    EXPECT_FALSE(certificate && certificate->is_signed_by(good.key)) << at;
  }
}

TEST(Formats, ADamagedPemBlockHidesNoOther) {
  const Bytes der(100, 1);
  const Bytes text = pem::write("PUBLIC KEY", der);
  const auto blocks = pem::read(concat({ByteView(text).first(60), as_bytes("\n"), text}));
  ASSERT_EQ(blocks.size(), 2U);
  EXPECT_TRUE(blocks[0].der.empty());
  EXPECT_EQ(blocks[1].der, der);
}

}  // namespace
}  // namespace pqtrial
