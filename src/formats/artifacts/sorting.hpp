// The first pass over a user's files: what each one is, going by its content alone.
#pragma once

#include <deque>
#include "base/bytes.hpp"

#include "formats/artifacts/files.hpp"
#include "formats/keys/certificate.hpp"

namespace pqtrial {

struct Found {
  StoredFile file;
  // The name without its ending, which the files of one key share. Empty where a file holds several things.
  std::string stem;
  Bytes der;
  ByteView raw;  // of a file that is none of these three:
  std::optional<Certificate> certificate;
  std::optional<PublicKeyInfo> public_key;
  std::optional<PrivateKeyInfo> private_key;
};

// A deque, because a certificate views its own `der`.
void sort_out(const Entry& entry, std::deque<Found>& found);

// Whether a file that pqtrial cannot read may hold a key, a ciphertext or a signature of our families. A folder of keys
// also has notes, scripts and programs, which must not keep a replay from its answer.
// For well-formed DER.
[[nodiscard]] bool der_may_hold_key(ByteView der);
// For anything else.
[[nodiscard]] bool may_hold_key(const std::string& name, ByteView bytes);

}  // namespace pqtrial
