#include "formats/artifacts/sorting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/keys/encrypted.hpp"
#include "formats/keys/pem.hpp"
#include "formats/keys/predecessors.hpp"
#include "formats/keys/smime.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using namespace std::literals;

constexpr std::size_t kMaxContainer = 64 << 20;
constexpr std::size_t kMaxLabel = 40;

constexpr std::string_view kSaveApart = "Save each key in it as a file of its own, or move it out";
constexpr std::string_view kGetGoodCopy = "Get a whole copy, or move it out if it is no key";

// The hackathon's endings, outermost first, and the variations that providers and tools use.
std::string stem_of(const std::string& name) {
  std::string stem = Path(name).replace_extension().string();
  // Certbot's names.
  if (const Path last = Path(stem).filename(); last == "privkey" || last == "key" || last == "fullchain")
    return Path(stem).replace_filename("cert");
  for (const std::string_view ending :
       {"_priv",   "_seed",   "_expandedkey", "_both",     "_ta",   "_ee",  "_ciphertext", "_ss",
        "_public", "_pubkey", "-seed",        "-expanded", "-both", ".key", ".crt",        ".cert",
        ".pub",    "-key",    "_key",         "-cert",     "_cert", "-pub", "_pub"}) {
    if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
  }
  return stem;
}

// The formats from before PKCS#8 name their algorithm in the label, and OpenSSH in the key.
bool is_classical(const pem::Block& block) {
  const auto starts = [&](std::string_view word) { return block.label.starts_with(word); };
  const auto has = [&](std::string_view word) { return as_text(block.der).find(word) != std::string_view::npos; };
  if (starts("OPENSSH ")) return has("\x0Bssh-ed25519") || has("\x07ssh-rsa") || has("ecdsa-sha2-");
  return starts("RSA ") || starts("DSA ") || starts("EC ") || starts("DH ") || starts("X9.42 DH ");
}

// It is ours if any of its algorithms is. The first is that of its key, if it has one.
void classify(Found& one, std::string_view kind, const std::vector<Algorithm>& algorithms, std::size_t key_size = 0) {
  StoredFile& file = one.file;
  const auto ours = std::ranges::find_if(algorithms, [](const Algorithm& algorithm) { return algorithm.set; });
  file.kind = kind;
  file.algorithm = ours != algorithms.end() ? *ours : algorithms.front();
  file.fate = file.algorithm.set ? Fate::replayed : Fate::other_algorithm;
  // A CMS message needs only one signer or recipient that can be used.
  for (const Algorithm& algorithm : one.cms&& file.algorithm.set ? std::vector<Algorithm>{} : algorithms) {
    const auto lookalike = lookalike_of(algorithm, std::exchange(key_size, 0));
    if (!lookalike) continue;
    file.algorithm = {algorithm.oid, {}, lookalike->set};
    const std::string_view remedy = one.certificate ? "The certificate must be reissued under the standard's identifier"
                                    : one.private_key ? "Make a new key with a library that follows the standard"
                                                      : kMakeAgain;
    return file.set_aside(lookalike->is_certain ? Fate::unusable : Fate::unused, lookalike->why, remedy);
  }
  // The hackathon's names are FRIENDLY-OID.
  const std::string stem = Path(one.stem).filename().string();
  const std::string ending = '-' + file.algorithm.oid;
  if (file.algorithm.name.empty() && stem.ends_with(ending)) {
    file.algorithm.name = stem.substr(0, stem.size() - ending.size());
  }
}

// False if its DER is no key, certificate, request or revocation list.
bool identify(Found& one) {
  one.certificate = read_certificate(one.der);
  one.statement = read_revocation_list(one.der);
  one.public_key = read_spki(one.der);
  one.private_key = read_pkcs8(one.der);
  if (one.certificate) {
    std::tie(one.public_key, one.spki) = std::tie(one.certificate->key, one.certificate->spki);
    std::tie(one.file.not_before, one.file.not_after) =
        std::tie(one.certificate->not_before, one.certificate->not_after);
    classify(one, "certificate", {one.public_key->algorithm, one.certificate->algorithm}, one.public_key->pk.size());
  } else if (const auto request = read_request(one.der)) {
    std::tie(one.statement, one.public_key, one.spki) = std::tie(*request, request->key, request->spki);
    one.file.container = "request";
    classify(one, "certificate request", {request->key.algorithm, request->algorithm}, request->key.pk.size());
  } else if (one.statement) {
    one.file.container = "revocation list";
    classify(one, "revocation list", {one.statement->algorithm});
  } else if (one.public_key) {
    one.spki = one.der;
    classify(one, "public key", {one.public_key->algorithm}, one.public_key->pk.size());
  } else if (one.private_key) {
    classify(one, "private key", {one.private_key->algorithm}, one.private_key->size);
  }
  return !one.file.kind.empty();
}

class Sorter {
 public:
  Sorter(const Entry& entry, Password& password, std::deque<Found>& found)
      : name_(valid_utf8(entry.name)), entry_(entry), password_(password), found_(found), first_(found.size()) {}

  void sort_out() {
    if (!add_any(entry_.bytes, "") && !add_text_value()) add_unknown();
    const std::size_t count = found_.size() - first_;
    const Found& only = found_.back();
    if (count == 1 && (only.certificate || only.spki.size() == only.der.size()) && same(only.der, entry_.bytes) &&
        !only.der.empty()) {
      found_.back().file.sha256 = to_hex(sha256(entry_.bytes));
    }
    for (std::size_t i = 0; count > 1 && i < count; ++i) {
      found_[first_ + i].file.name = fmt::format("{}#{}", name_, i + 1);
      found_[first_ + i].file.part_of = name_;
    }
  }

 private:
  Found& add(std::string_view container = {}) {
    Found& one = found_.emplace_back();
    one.file = {.name = name_, .container = std::string(container)};
    one.source = entry_.name;
    one.stem = stem_of(name_);
    return one;
  }

  // These return false, and add nothing, if the bytes are not of their kind.

  bool add_any(ByteView bytes, std::string_view container) {
    // DER comes first, because a certificate may quote PEM in an extension.
    return bytes.size() <= kMaxContainer &&
           (add_binary(bytes, container) || add_smime(bytes) || add_pem(bytes, container) || add_jose(bytes));
  }

  bool add_plain(ByteView der, std::string_view container) {
    if (der::members(der).empty()) return false;
    Found& one = add(container);
    one.der = to_bytes(der);
    if (identify(one)) return true;
    found_.pop_back();
    return false;
  }

  void add_inner(ByteView der, std::string_view container) {
    if (add_plain(der, container)) return;
    add().file.set_aside(Fate::unknown, fmt::format("a part of this {} is no key or certificate in DER", container),
                         kGetGoodCopy);
  }

  bool add_binary(ByteView bytes, std::string_view container) {
    if (bytes.empty() || bytes[0] != der::kSequence) return false;
    if (add_plain(bytes, container) || add_cms(bytes)) return true;
    const bool is_key = is_encrypted_pkcs8(bytes);
    if (!is_key && !is_pkcs12(bytes)) return false;
    const std::size_t before = found_.size();
    try {
      if (is_key) {
        add_inner(decrypt_pkcs8(bytes, password_, name_).der, "encrypted PKCS#8");
      } else {
        visit_pkcs12(bytes, password_, name_, [&](ByteView der) {
          add_inner(der, "PKCS#12");
          return std::nullopt;
        });
      }
    } catch (const Locked& locked) {
      add().file.set_aside(Fate::encrypted, locked.what(), locked.remedy);
      found_.back().file.kind = is_key ? "private key" : "key store";
    }
    if (found_.size() == before) classify(add(), "key store", {{.name = "a store with no public-key material"}});
    return true;
  }

  bool add_cms(ByteView bytes) {
    const auto cms = read_cms(bytes);
    if (!cms || (cms->kind == Cms::Kind::other && !cms->is_damaged)) return false;
    if (cms->is_damaged) {
      add().file.set_aside(Fate::unknown, "it is CMS, but is damaged, cut short or past a limit", kGetGoodCopy);
      return true;
    }
    const bool is_signed = cms->kind == Cms::Kind::signed_data;
    const auto algorithms =
        is_signed ? mapped(cms->signers, &CmsSigner::algorithm) : mapped(cms->recipients, &CmsRecipient::algorithm);
    const std::size_t before = found_.size();
    if (!algorithms.empty()) {
      Found& one = add();
      one.der = to_bytes(bytes.first(cms->size));
      one.cms = cms;
      classify(one, is_signed ? "CMS signature" : "CMS envelope", algorithms);
    }
    // Whoever reads a message reads the certificates in it.
    for (const auto* list : {&cms->certificates, &cms->revocation_lists})
      for (const Bytes& der : *list) add_inner(der, algorithms.empty() ? "PKCS#7 bundle" : "");
    return found_.size() > before;
  }

  bool add_smime(ByteView text) {
    const auto smime = read_smime(text);
    const std::size_t before = found_.size();
    if (!smime || !add_cms(smime->cms)) return false;
    found_[before].file.container = "S/MIME message";
    found_[before].signed_text = smime->content;
    return true;
  }

  bool add_pem(ByteView text, std::string_view container) {
    std::vector<pem::Block> blocks = pem::read(text);
    if (!blocks.empty() && (is_program_or_media(text) || !may_be_pem(as_text(text))))
      std::erase_if(blocks, [](const pem::Block& block) { return block.der.empty(); });
    auto outside = text.begin();
    bool hides_more = false;
    for (const pem::Block& block : blocks) {
      if (!block.text.empty()) {
        hides_more = hides_more || text_may_hold_key(as_text({outside, block.text.begin()}));
        outside = block.text.end();
      }
      // OpenSSL puts its trust settings after the certificate.
      const auto first = block.label == "TRUSTED CERTIFICATE" ? der::first_of(block.der) : std::nullopt;
      if (is_classical(block)) {
        classify(add(), block.label.ends_with("PRIVATE KEY") ? "private key" : "",
                 {{.name = block.label.substr(0, block.label.find(' '))}});
      } else if (!add_binary(first ? first->whole : block.der, container)) {
        add_unknown_block(block);
      }
    }
    if (blocks.empty()) return false;
    if (!is_program_or_media(text) && (hides_more || text_may_hold_key(as_text({outside, text.end()})))) {
      add().file.set_aside(Fate::unknown, "the text around its PEM may hold a key too", kSaveApart);
    }
    return true;
  }

  void add_unknown_block(const pem::Block& block) {
    StoredFile& file = add().file;
    // A label that is not plain may be key material that ran into the header.
    const bool plain = block.label.size() <= kMaxLabel &&
                       block.label.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ") == std::string::npos;
    if (block.encrypted) {
      file.set_aside(Fate::encrypted, "it is encrypted by PEM headers, in the way from before PKCS#8",
                     "Encrypt a copy as PKCS#8, with the tool that wrote it");
    } else if (block.der.empty() || !plain) {
      file.set_aside(Fate::unknown,
                     "its PEM is damaged: a line is cut, indented or joined to the next, or is not base64",
                     "Save the block in a file of its own, as it was written");
    } else if (der::members(block.der).empty() || der_may_hold_key(block.der)) {
      file.set_aside(Fate::unknown, fmt::format("its {} is in no form that pqtrial reads", block.label),
                     "If it is a raw key, save its base64 alone");
    }
  }

  bool add_jose(ByteView text) {
    std::optional<jose::Document> document;
    try {
      document = jose::read(text);
    } catch (const InputError& error) {
      add().file.set_aside(Fate::unknown, fmt::format("it is a damaged JWK or JWS: {}", error.what()), kGetGoodCopy);
      return true;
    }
    if (!document) return false;
    for (const jose::Key& key : document->keys) {
      Found& one = add("JWK");
      one.private_key = key.private_key;
      if (!key.private_key) one.public_key = {key.algorithm, key.pk};
      classify(one, key.private_key ? "private key" : "public key", {key.algorithm});
      if (!key.is_unknown) continue;
      one.file.set_aside(Fate::unknown, R"(it is a JWK whose "alg" is no name of RFC 9964)",
                         R"(Give it an "alg" such as ML-DSA-65, if it is of one of these families)");
    }
    for (const jose::Signature& signature : document->signatures) {
      add("JWS").jws = signature;
      classify(found_.back(), "signature", {signature.algorithm});
      const std::size_t size = signature.signature.size();
      const auto values = values_of_size(size);
      const bool has_our_size =
          lookalike_of_size(size) ||
          std::ranges::count(values, Field::sig, &std::pair<const ParameterSet*, Field>::second) > 0;
      if (signature.algorithm.set || !has_our_size) continue;
      found_.back().file.set_aside(
          Fate::unknown, R"(its signature has the size of ours, but its "alg" is no name of RFC 9964)", kMakeAgain);
    }
    for (const Algorithm& algorithm : document->encryptions) {
      classify(add(), "JWE", {algorithm});
      if (algorithm.set) found_.back().file.set_aside(Fate::unused, "pqtrial does not open a JWE", "Move it out");
    }
    for (const Bytes& der : document->certificates) add_inner(der, "JWK");
    return true;
  }

  bool add_text_value() {
    const auto value = entry_.bytes.size() <= kMaxContainer ? read_text_value(entry_.bytes) : std::nullopt;
    if (!value) return false;
    return add_any(value->bytes, value->encoding) || add_raw(value->bytes, value->encoding);
  }

  bool add_raw(ByteView bytes, std::string_view encoding) {
    const auto lookalike = lookalike_of_size(bytes.size());
    if (is_program_or_media(bytes) || (!lookalike && values_of_size(bytes.size()).empty())) return false;
    Found& one = add();
    one.file.may_hold_key = may_hold_key(name_, encoding == "hex" ? as_bytes(to_hex(bytes)) : entry_.bytes);
    if (!lookalike) {
      one.raw = to_bytes(bytes);
    } else if (one.file.may_hold_key) {
      one.file.algorithm.set = lookalike->set;
      one.file.kind = lookalike->kind;
      // A size alone proves nothing.
      const auto ends_in = [&](const char* ending) {
        return glob_matches("*."s + ending, name_) || glob_matches("*."s + ending + ".*", name_);
      };
      const bool is_named_so = std::ranges::any_of(std::array{"sig", "signature", "key", "sk", "priv"}, ends_in);
      one.file.set_aside(is_named_so ? Fate::unusable : Fate::unused, lookalike->why, kMakeAgain);
    }
    return true;
  }

  void add_unknown() {
    const ByteView bytes = entry_.bytes;
    const bool is_der = !der::members(bytes).empty();
    if (!is_der && add_raw(bytes, "")) return;
    StoredFile& file = add().file;
    if (!(is_der ? der_may_hold_key(bytes) : may_hold_key(name_, bytes))) return;
    const std::string_view text = as_text(bytes);
    if (bytes.size() > kMaxContainer) {
      file.set_aside(Fate::unknown, "it is larger than the limit of 64 MiB", "Move it out, if it holds no key");
    } else if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
      file.set_aside(Fate::unknown, "it is UTF-16", "Save it as UTF-8");
    } else if (text.starts_with("\xFE\xED\xFE\xED") || text.starts_with("\xCE\xCE\xCE\xCE")) {
      file.set_aside(Fate::unknown, "it is a JKS or JCEKS store",
                     "Make a PKCS#12 copy with `keytool -importkeystore -deststoretype pkcs12`");
    } else if (!is_der && (text.starts_with("\x30\x82") || text.starts_with("\x30\x80"))) {
      file.set_aside(Fate::unknown, "it starts like DER, but is cut short or has bytes after its end", kGetGoodCopy);
    } else if (const auto value = read_text_value(bytes)) {
      file.set_aside(Fate::unknown,
                     fmt::format("it is {} of {}, which is the size of no key, ciphertext or signature",
                                 value->encoding, counted(value->bytes.size(), "byte")),
                     kGetGoodCopy);

    } else {
      file.set_aside(Fate::unknown, "it may hold a key, but is in no form that pqtrial reads", kSaveApart);
    }
  }

  std::string name_;
  const Entry& entry_;
  Password& password_;
  std::deque<Found>& found_;
  std::size_t first_;
};

}  // namespace

void sort_out(const Entry& entry, Password& password, std::deque<Found>& found) {
  Sorter(entry, password, found).sort_out();
}

}  // namespace pqtrial
