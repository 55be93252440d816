// A copy of a user's file with some keys in another form.
#pragma once

#include <map>

#include "base/archive.hpp"
#include "formats/keys/password.hpp"

namespace pqtrial {

// By the DER of a PKCS#8 key or a SubjectPublicKeyInfo, the DER to put in its place.
using Replacements = std::map<Bytes, Bytes>;

// All else in the file stays, and what was encrypted is encrypted again under the same password. Hex or base64 comes
// out decoded. Throws an InputError unless the result reads back with each of the new keys.
[[nodiscard]] Bytes rewritten(const Entry& entry, const Replacements& replacements, Password& password);

}  // namespace pqtrial
