// Something that was made earlier and must still be usable: from a bundle, or from a user's files.
#pragma once

#include "formats/keys/key.hpp"
#include "model/case.hpp"

namespace pqtrial {

// What a user's key is made to sign. It is plain text, so that the signature can stand for nothing else.
inline constexpr std::string_view kTestMessage = "pqtrial tests this key. The signature means nothing more.";

// The start of a flaw that a library may hold against a file, but need not.
inline constexpr std::string_view kNonStandard = "non-standard encoding: ";

struct Artifact {
  // The parts of each. A key in a container also has its bare parts, for libraries that have no parser.
  enum class Kind {
    public_key,   // pk, perhaps spki; a msg and sig to verify, or for a KEM perhaps the sk
    private_key,  // pk; sk or seed or both; perhaps pkcs8
    ciphertext,   // ct, ss and a private key; perhaps the cms around it, its content as data, and a cert
    signature,    // pk, msg, sig, perhaps ctx; perhaps the cms around it, a cert, and detached content as data
    certificate,  // cert and issuer; and as pk, msg and sig, the issuer's key and what it signed
  };
  enum class Standing {
    standard,      // it must be usable
    optional,      // a library may turn it down, but must not misread it
    inconsistent,  // a key that should be refused
    invalid,       // it claims to be valid, and the reference says that it is not
  };

  Kind kind;
  const ParameterSet* set;
  std::string name;
  std::map<Field, Value> parts;
  Standing standing = Standing::standard;
  Encoding encoding = Encoding::der;
  Interface interface = Interface::pure;
  const Prehash* prehash = nullptr;
  std::vector<Note> notes;

  [[nodiscard]] bool has(Field field) const { return parts.contains(field); }
  void use_prehash(const Prehash* hash);
  // Gives a public key something to verify. Without `keep`, that signature is as secret as the key.
  void sign_test_message(ByteView sk, bool keep);
  // Has the reference check a signature, certificate or ciphertext, and marks it if it is invalid.
  void appraise();
  // The same private key, with this ciphertext to open. Without `ss`, the reference's result is expected.
  [[nodiscard]] Artifact with_ciphertext(std::string own_name, ByteView ct, std::optional<ByteView> ss) const;
};

template <>
inline constexpr auto kNames<Artifact::Kind> =
    spelled("public key", "private key", "ciphertext", "signature", "certificate");

struct StoredFile;
// A user's key, with every part secret, under the file's name. The file gets what is wrong with it, if anything is.
[[nodiscard]] Artifact private_key_artifact(const PrivateKeyInfo& key, ByteView pkcs8, StoredFile& file);

// "it has 100 bytes, but ML-DSA-44 needs 2,420"
[[nodiscard]] std::string wrong_size(const ParameterSet& set, Field field, std::size_t size);

}  // namespace pqtrial
