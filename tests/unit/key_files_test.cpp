// The part of a written key file that a finding names.
#include <gtest/gtest.h>

#include "findings/details.hpp"
#include "formats/keys/key.hpp"
#include "formats/keys/pem.hpp"

namespace pqtrial::key_files_test {
namespace {

const ParameterSet& the_set() { return *find_set("ML-DSA-44"); }
Bytes the_key() { return reference::keygen(the_set(), Bytes(32))->pk; }

std::optional<WrongEncoding> judged(const Bytes& written, Encoding encoding) {
  const Implementation library;
  Case c("formats", the_set(), {&library}, "", {});
  c.add(&library, {.op = Op::export_key,
                   .inputs = {{Field::seed, literal(Bytes(32))}},
                   .encoding = encoding,
                   .form = KeyForm::spki});
  c.steps[0]->reply.status = Status::ok;
  c.steps[0]->reply.outputs.push_back({Field::data, literal(written).payload});
  Oracle oracle;
  return wrong_encoding(StepValues(c, 0), oracle);
}

std::string detail_of(const Bytes& written, Encoding encoding = Encoding::der) {
  return judged(written, encoding).value_or(WrongEncoding{}).detail;
}

TEST(KeyFiles, NothingIsNamedInARightFile) {
  const Bytes der = write_spki(the_set(), the_key());
  EXPECT_FALSE(judged(der, Encoding::der));
  EXPECT_FALSE(judged(pem::write("PUBLIC KEY", der), Encoding::pem));
}

TEST(KeyFiles, NamesTheLabelAndTheLineLength) {
  const Bytes der = write_spki(the_set(), the_key());
  EXPECT_EQ(detail_of(pem::write("MY KEY", der), Encoding::pem), R"(the label is "MY KEY", not "PUBLIC KEY")");
  Bytes text = pem::write("PUBLIC KEY", der);
  text.erase(text.begin() + std::ssize(std::string_view("-----BEGIN PUBLIC KEY-----\n")) + 64);
  EXPECT_EQ(detail_of(text, Encoding::pem), "a line has 128 characters, not 64");
}

TEST(KeyFiles, NamesTheOidAndItsParameters) {
  EXPECT_EQ(detail_of(write_spki(*find_set("ML-DSA-65"), the_key())),
            "the OID is 2.16.840.1.101.3.4.3.18 (ML-DSA-65), not 2.16.840.1.101.3.4.3.17");
  EXPECT_EQ(detail_of(write_spki(the_set(), the_key(), der::wrap(der::kNull, {}))),
            "it writes an algorithm identifier with parameters");
}

TEST(KeyFiles, TellsAWrongKeyFromAWrongContainer) {
  Bytes pk = the_key();
  pk[0] ^= 1U;
  const auto wrong = judged(write_spki(the_set(), pk), Encoding::der).value_or(WrongEncoding{});
  EXPECT_TRUE(wrong.holds_wrong_key);
  EXPECT_TRUE(wrong.detail.starts_with("pk first differs in ρ (byte 0): ")) << wrong.detail;
  EXPECT_EQ(detail_of(pk), "it is not the DER of a SubjectPublicKeyInfo key");
}

}  // namespace
}  // namespace pqtrial::key_files_test
