#include "formats/artifacts/sorting.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

constexpr std::size_t kMaxDer = 4 << 20;
constexpr std::size_t kMaxLabel = 40;

// The hackathon's endings, outermost first, and the variations that providers use.
std::string stem_of(const std::string& name) {
  std::string stem = Path(name).replace_extension().string();
  for (const std::string_view ending : {"_priv", "_seed", "_expandedkey", "_both", "_ta", "_ee", "_ciphertext", "_ss",
                                        "_public", "_pubkey", "-seed", "-expanded", "-both"}) {
    if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
  return stem;
}

void mark_encrypted(StoredFile& file) {
  file.fate = Fate::encrypted;
  file.kind = "private key";
  file.remark = "pqtrial takes no password. Decrypt a copy in a safe place, for example with `openssl pkey`";
}

// The formats from before PKCS#8 name their algorithm in the label.
bool is_classical(std::string_view label) {
  return label.starts_with("RSA ") || label.starts_with("DSA ") || label.starts_with("EC ") || label.starts_with("DH ");
}

void identify(Found& found) {
  StoredFile& file = found.file;
  found.certificate = read_certificate(found.der);
  found.public_key = read_spki(found.der);
  found.private_key = read_pkcs8(found.der);
  if (found.certificate) {
    file.kind = "certificate";
    const bool only_signature_is_ours = !found.certificate->key.algorithm.set && found.certificate->algorithm.set;
    file.algorithm = only_signature_is_ours ? found.certificate->algorithm : found.certificate->key.algorithm;
    file.not_before = found.certificate->not_before;
    file.not_after = found.certificate->not_after;
  } else if (found.public_key) {
    file.kind = "public key";
    file.algorithm = found.public_key->algorithm;
  } else if (found.private_key) {
    file.kind = "private key";
    file.algorithm = found.private_key->algorithm;
  } else {
    if (is_encrypted_key(found.der)) mark_encrypted(file);
    return;
  }
  file.fate = file.algorithm.set ? Fate::replayed : Fate::other_algorithm;
  // The hackathon's names are FRIENDLY-OID.
  const std::string stem = Path(found.stem).filename().string();
  const std::string ending = '-' + file.algorithm.oid;
  if (file.algorithm.name.empty() && stem.ends_with(ending)) {
    file.algorithm.name = stem.substr(0, stem.size() - ending.size());
  }
}

void add_binary(const Entry& entry, Found& found) {
  if (entry.bytes.size() <= kMaxDer && !der::members(entry.bytes).empty()) found.der = to_bytes(entry.bytes);
  identify(found);
  if (found.certificate || found.public_key) found.file.sha256 = to_hex(sha256(entry.bytes));
  if (found.file.fate != Fate::unknown) return;
  found.raw = entry.bytes;
  found.file.may_hold_key = found.der.empty() ? may_hold_key(entry.name, entry.bytes) : der_may_hold_key(found.der);
  const std::string_view text = as_text(entry.bytes);
  if (!found.der.empty()) {
    found.file.remark =
        "it is DER, but not a key or certificate. PKCS#12, CMS, requests and revocation lists are not read";
    return;
  }
  found.file.remark = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")
                          ? "it is UTF-16; if it is PEM, save it as UTF-8"
                      : text.starts_with("\x30\x82")
                          ? "it starts like DER, but is cut short or has bytes after its end"
                          : "it is not a key or certificate in DER or PEM. Describe a raw file in artifacts.toml";
}

}  // namespace

void sort_out(const Entry& entry, std::deque<Found>& found) {
  const std::string name = valid_utf8(entry.name);
  // A certificate may quote PEM in an extension.
  std::vector<pem::Block> blocks = der::members(entry.bytes).empty() ? pem::read(entry.bytes) : decltype(blocks){};
  if (found.size() + blocks.size() > kMaxEntries) {
    throw InputError("{}: with this file there are more than the limit of {} keys and certificates", entry.place,
                     with_commas(kMaxEntries));
  }
  if (blocks.empty()) add_binary(entry, found.emplace_back(Found{{name}, stem_of(name)}));
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    pem::Block& block = blocks[i];
    Found& one = found.emplace_back(blocks.size() == 1 ? Found{{name}, stem_of(name)}
                                                       : Found{{fmt::format("{}#{}", name, i + 1)}});
    one.der = std::move(block.der);
    identify(one);
    if (is_classical(block.label)) {
      one.file.fate = Fate::other_algorithm;
      one.file.algorithm.name = block.label.substr(0, block.label.find(' '));
    } else if (block.encrypted) {
      mark_encrypted(one.file);
    }
    if (one.file.fate != Fate::unknown) continue;
    one.file.may_hold_key = der::members(one.der).empty() || der_may_hold_key(one.der);
    // A label that is not plain may be key material that ran into the header.
    const bool plain = block.label.size() <= kMaxLabel &&
                       block.label.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ") == std::string::npos;
    one.file.remark = one.der.empty() || !plain
                          ? "its PEM is damaged: a line is cut, indented or joined to the next, or is not base64"
                          : fmt::format("its {} is not SubjectPublicKeyInfo, PKCS#8 or X.509 in DER", block.label);
  }
}

}  // namespace pqtrial
