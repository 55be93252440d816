// The second pass over a user's files: which belong together, and what the reference makes of them.
#pragma once

#include "formats/artifacts/contents.hpp"
#include "formats/artifacts/keyring.hpp"

namespace pqtrial {

struct Pairing {
  std::deque<Found>& found;
  const Contents& contents;
  const ReadingOptions& options;
  Inventory& inventory;
  Keyring keys{found, options.sets, inventory};
  // By the name of each file that is a signed message, its signature.
  std::map<std::string, const StoredFile*> messages;

  // Also lets a valid signature serve as its key's witness.
  void add(Artifact artifact, KnownKey& key, const StoredFile& file);
};

// In this order. The last gives each public key something to verify.
void pair_certificates(Pairing& pairing);
void pair_signatures(Pairing& pairing);
void pair_ciphertexts(Pairing& pairing);
void pair_public_keys(Pairing& pairing);
// Flags the private keys that are not what their names suggest.
void compare_names(Pairing& pairing);

// Adds what an artifacts.toml describes. Returns the names of the files that it used.
[[nodiscard]] std::set<std::string> add_described(const Entry& description, const Contents& contents,
                                                  const ReadingOptions& options, Inventory& inventory);

}  // namespace pqtrial
