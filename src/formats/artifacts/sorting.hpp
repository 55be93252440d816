// The first pass over a user's files: what each one is, going by its content alone.
#pragma once

#include <deque>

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

}  // namespace pqtrial
