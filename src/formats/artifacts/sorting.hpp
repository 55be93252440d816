// The first pass over a user's files: what each one holds, going by its content alone.
#pragma once

#include <deque>

#include "base/archive.hpp"
#include "formats/artifacts/files.hpp"
#include "formats/keys/certificate.hpp"
#include "formats/keys/cms.hpp"
#include "formats/keys/jose.hpp"

namespace pqtrial {

inline constexpr std::size_t kSharedSecretSize = 32;
inline constexpr std::string_view kMakeAgain = "Have it made again with a library that follows the standard";

// One thing in a file. Some of its members view its `der`, so it is never copied.
struct Found {
  StoredFile file;
  std::string source;  // the file's name as it is on disk
  std::string stem;    // that name without its endings, which the files of one key share
  Bytes der;           // of a key, it is plain even if the file is encrypted
  std::optional<Certificate> certificate;
  std::optional<Signed> statement;          // a request or a revocation list
  std::optional<PublicKeyInfo> public_key;  // alone, or of the certificate or the request
  ByteView spki;                            // its encoding, if it has that one
  std::optional<PrivateKeyInfo> private_key;
  std::optional<Cms> cms;
  std::optional<Bytes> signed_text;  // that S/MIME carries beside a detached signature
  std::optional<jose::Signature> jws;
  std::optional<Bytes> raw;        // none of those, but of a size that our values have; hex and base64 are decoded
  std::optional<Artifact> opened;  // the private key, once it is known to be sound

  [[nodiscard]] bool is_wanted() const { return file.fate == StoredFile::Fate::replayed; }
  [[nodiscard]] bool is_loose() const { return raw && file.fate == StoredFile::Fate::unknown; }
};

// Adds at least one.
void sort_out(const Entry& entry, Password& password, std::deque<Found>& found);

// Whether a file that pqtrial cannot read may hold a key, a ciphertext or a signature of our families. A folder of keys
// also has notes, scripts and programs, which must not keep a replay from its answer.
// For well-formed DER.
[[nodiscard]] bool der_may_hold_key(ByteView der);
// For the text around PEM's blocks.
[[nodiscard]] bool text_may_hold_key(std::string_view text);
// For anything else.
[[nodiscard]] bool may_hold_key(const std::string& name, ByteView bytes);
// It starts with PEM's header, or has one before some base64. Source code often has the header alone.
[[nodiscard]] bool may_be_pem(std::string_view text);
// Going by its first bytes: compiled code, a picture, or the like.
[[nodiscard]] bool is_program_or_media(ByteView bytes);
// What a raw value of this size may be.
[[nodiscard]] std::vector<std::pair<const ParameterSet*, Field>> values_of_size(std::size_t size);

}  // namespace pqtrial
