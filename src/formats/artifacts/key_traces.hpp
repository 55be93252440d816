// Whether a file that pqtrial cannot read may hold a key, a ciphertext or a signature of our families. A folder of keys
// also has notes, scripts and programs, which must not keep a replay from its answer.
#pragma once

#include "base/bytes.hpp"

namespace pqtrial {

// For well-formed DER.
[[nodiscard]] bool der_may_hold_key(ByteView der);
// For anything else.
[[nodiscard]] bool may_hold_key(const std::string& name, ByteView bytes);

}  // namespace pqtrial
