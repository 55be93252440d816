// A bundle's origin: an in-toto statement about manifest.json, in a DSSE envelope beside it.
#pragma once

#include <functional>

#include "evidence/bundle.hpp"
#include "verify/audit.hpp"
#include "verify/signer.hpp"

namespace pqtrial {

inline constexpr std::string_view kSignatureFile = "signature.dsse.json";

using SignBytes = std::function<Bytes(ByteView)>;

// Other keys' signatures stay. Throws an InputError if those are of another manifest.
void sign_bundle(const Bundle& bundle, const Signer& key, const SignBytes& sign);
// Adds a problem unless this key has signed this manifest, and the folder holds nothing else.
void check_signature(const Bundle& bundle, const Signer& key, Audit& audit);
// The ids of the keys that the signature file names, unchecked. None without the file; nothing if it cannot be read.
[[nodiscard]] std::optional<std::vector<std::string>> claimed_signers(const Bundle& bundle);

}  // namespace pqtrial
