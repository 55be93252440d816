#include "formats/artifacts/rewrite.hpp"

#include <algorithm>

#include "formats/artifacts/sorting.hpp"
#include "formats/keys/encrypted.hpp"
#include "formats/keys/pem.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial {
namespace {

// Each gives nothing if it has replaced no key.
struct Rewriter {
  const std::string& name;
  const Replacements& replacements;
  Password& password;

  [[nodiscard]] std::optional<Bytes> plain(ByteView der) const {
    const auto found = replacements.find(to_bytes(der));
    return found == replacements.end() ? std::nullopt : std::optional{found->second};
  }

  [[nodiscard]] std::optional<Bytes> binary(ByteView bytes) const {
    if (is_pkcs12(bytes)) return visit_pkcs12(bytes, password, name, [&](ByteView der) { return plain(der); });
    if (!is_encrypted_pkcs8(bytes)) return plain(bytes);
    const Decrypted old = decrypt_pkcs8(bytes, password, name);
    const auto key = plain(old.der);
    return key ? std::optional{encrypt_pkcs8(*key, old.password, bytes)} : std::nullopt;
  }

  [[nodiscard]] std::optional<Bytes> any(ByteView bytes) const {
    if (auto other = binary(bytes)) return other;
    Bytes text;
    auto copied = bytes.begin();
    for (const pem::Block& block : pem::read(bytes)) {
      const auto other = binary(block.der);
      if (!other) continue;
      const Bytes fresh = pem::write(block.label.c_str(), *other);
      text.insert(text.end(), copied, block.text.begin());
      text.insert(text.end(), fresh.begin(), fresh.end() - 1);
      copied = block.text.end();
    }
    return text.empty() ? std::nullopt : std::optional{concat({text, {copied, bytes.end()}})};
  }
};

}  // namespace

Bytes rewritten(const Entry& entry, const Replacements& replacements, Password& password) {
  const Rewriter rewriter{entry.name, replacements, password};
  const auto value = read_text_value(entry.bytes);
  const Bytes bytes = rewriter.any(value ? value->bytes : entry.bytes).value_or(Bytes{});
  std::deque<Found> found;
  sort_out({.name = entry.name, .bytes = bytes}, password, found);
  for (const auto& [before, after] : replacements) {
    if (std::ranges::count(found, after, &Found::der) == 0) throw InputError("its new copy does not read back");
  }
  return bytes;
}

}  // namespace pqtrial
