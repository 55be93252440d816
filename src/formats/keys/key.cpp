#include "formats/keys/key.hpp"

#include <fmt/core.h>

#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

using der::Element;

// NIST's register has the prehash identifiers in the order of the pure ones, 15 arcs further on.
constexpr int kPrehashArcs = 15;

std::string prehash_oid(const ParameterSet& set) {
  const std::size_t arc = set.oid.rfind('.') + 1;
  return fmt::format("{}{}", set.oid.substr(0, arc), std::stoi(std::string(set.oid.substr(arc))) + kPrehashArcs);
}

// The content, if `bytes` is one element of this tag and size.
std::optional<Bytes> tagged(ByteView bytes, std::uint8_t tag, std::size_t size) {
  const auto element = bytes.size() > size && bytes[0] == tag ? der::parse(bytes) : std::nullopt;
  return element && element->content.size() == size ? std::optional{to_bytes(element->content)} : std::nullopt;
}

bool read_standard_form(ByteView content, PrivateKeyInfo& key) {
  const ParameterSet& set = *key.algorithm.set;
  if (!set.family->traits.has_seed_keys) {
    if (content.size() == set.sk_size) key.sk = to_bytes(content);
  } else if (const auto both = der::members(content); both.size() == 2) {
    const auto seed = tagged(both[0].whole, der::kOctetString, set.seed_size);
    const auto sk = tagged(both[1].whole, der::kOctetString, set.sk_size);
    if (seed && sk) std::tie(key.seed, key.sk) = std::tie(*seed, *sk);
  } else {
    key.seed = tagged(content, der::kImplicit0, set.seed_size).value_or(Bytes{});
    key.sk = tagged(content, der::kOctetString, set.sk_size).value_or(Bytes{});
  }
  return !key.seed.empty() || !key.sk.empty();
}

// What libraries wrote before the RFCs. Returns the flaw.
std::string_view read_older_form(ByteView content, PrivateKeyInfo& key) {
  const ParameterSet& set = *key.algorithm.set;
  const auto element = der::parse(content);
  const bool wrapped = element && element->tag == der::kOctetString;
  for (const bool inner : {false, true}) {
    if (inner && !wrapped) break;
    const ByteView bytes = inner ? element->content : content;
    if (bytes.size() == set.seed_size) {
      key.seed = to_bytes(bytes);
      return inner ? "a seed tagged as an OCTET STRING, not as [0]" : "a bare seed with no tag";
    }
    if (bytes.size() == set.sk_size) {
      key.sk = to_bytes(bytes);
      return inner ? "a key in a second OCTET STRING" : "a bare expanded key with no tag";
    }
    if (bytes.size() == set.sk_size + set.pk_size) {
      key.sk = to_bytes(bytes.first(set.sk_size));
      key.pk = to_bytes(bytes.last(set.pk_size));
      return "an expanded key with the public key appended";
    }
  }
  return "a private key in no known form";
}

std::string_view self_check(const ParameterSet& set, ByteView sk) {
  if (reference::check_pairwise(set, sk)) return {};
  return set.is_kem() && reference::check_sk(set, sk) ? "it fails the pair-wise test" : set.family->keys->failed_check;
}

}  // namespace

KeyForm PrivateKeyInfo::form() const {
  if (!algorithm.set->family->traits.has_seed_keys) return KeyForm::library_default;
  return sk.empty() ? KeyForm::seed : seed.empty() ? KeyForm::expanded : KeyForm::both;
}

std::optional<Algorithm> read_algorithm(ByteView der) {
  const std::vector<Element> parts = der::members(der, {der::kOid});
  if (parts.empty()) return std::nullopt;
  Algorithm algorithm{der::dotted(parts[0])};
  if (algorithm.oid.empty()) return std::nullopt;
  for (const ParameterSet& set : parameter_sets()) {
    const bool hashed = set.family->keys && set.family->keys->paired_prehash && algorithm.oid == prehash_oid(set);
    if (algorithm.oid != set.oid && !hashed) continue;
    algorithm.set = &set;
    algorithm.prehash = hashed ? set.family->keys->paired_prehash(set) : nullptr;
    algorithm.name = fmt::format("{}{}", hashed ? "Hash" : "", set.name);
    if (parts.size() > 1) algorithm.flaw = "an algorithm identifier with parameters";
    return algorithm;
  }
  algorithm.name = der::known_name(parts[0]);
  return algorithm;
}

std::optional<PublicKeyInfo> read_spki(ByteView der) {
  const std::vector<Element> parts = der::members(der, {der::kSequence, der::kBitString});
  if (parts.size() != 2) return std::nullopt;
  const auto algorithm = read_algorithm(parts[0].whole);
  const auto bits = der::bits(parts[1]);
  if (!algorithm || !bits) return std::nullopt;
  PublicKeyInfo key{*algorithm, to_bytes(*bits), algorithm->flaw};
  if (!algorithm->set || bits->size() == algorithm->set->pk_size) return key;
  const auto inner = tagged(*bits, der::kOctetString, algorithm->set->pk_size);
  key.pk = inner.value_or(key.pk);
  key.flaw = inner ? "a public key in an OCTET STRING" : "a public key of the wrong length";
  return key;
}

std::optional<PrivateKeyInfo> read_pkcs8(ByteView der) {
  const std::vector<Element> parts = der::members(der, {der::kInteger, der::kSequence, der::kOctetString});
  const auto algorithm = parts.empty() ? std::nullopt : read_algorithm(parts[1].whole);
  if (!algorithm) return std::nullopt;
  PrivateKeyInfo key{.algorithm = *algorithm, .flaw = algorithm->flaw};
  if (!algorithm->set) return key;

  // RFC 5958, section 2.
  auto rest = std::span(parts).subspan(3);
  if (!rest.empty() && rest[0].tag == der::kExplicit0) rest = rest.subspan(1);
  const auto pk = rest.size() == 1 && rest[0].tag == der::kImplicit1 ? der::bits(rest[0]) : std::nullopt;
  if (pk) key.pk = to_bytes(*pk);
  if (!same(parts[0].content, Bytes{pk ? std::uint8_t{1} : std::uint8_t{0}})) {
    key.flaw = "a version that does not fit the presence of the public key";
  }
  if (!pk && !rest.empty()) key.flaw = "a malformed public key or an unknown field after the private key";
  if (!read_standard_form(parts[2].content, key)) key.flaw = read_older_form(parts[2].content, key);
  return key;
}

bool is_encrypted_key(ByteView der) {
  const auto pkcs8 = der::members(der, {der::kSequence, der::kOctetString});
  const auto pkcs12 = der::members(der, {der::kInteger, der::kSequence});
  const auto starts = [](const Element& identifier, std::string_view arcs) {
    const auto algorithm = read_algorithm(identifier.whole);
    return algorithm && algorithm->oid.starts_with(arcs);
  };
  return (pkcs8.size() == 2 && starts(pkcs8[0], "1.2.840.113549.1.")) ||
         (!pkcs12.empty() && starts(pkcs12[1], "1.2.840.113549.1.7."));
}

OpenedKey open_key(const PrivateKeyInfo& key) {
  const ParameterSet& set = *key.algorithm.set;
  OpenedKey opened;
  if (auto expanded = reference::keygen(set, key.seed)) {
    opened.keys = *std::move(expanded);
    if (!key.sk.empty() && key.sk != opened.keys.sk) opened.inconsistency = "its seed does not give its expanded key";
  } else if (auto pk = reference::public_key(set, key.sk)) {
    opened = {{*std::move(pk), key.sk}, self_check(set, key.sk)};
  } else {
    opened.inconsistency = "it holds no key of the right length";
  }
  if (opened.inconsistency.empty() && !key.pk.empty() && key.pk != opened.keys.pk) {
    opened.inconsistency = "the public key that comes with it is not its own";
  }
  return opened;
}

Bytes write_algorithm(const ParameterSet& set, ByteView parameters) {
  return der::wrap(der::kSequence, {der::oid(set.oid), parameters});
}

Bytes write_spki(const ParameterSet& set, ByteView pk, ByteView parameters) {
  return der::wrap(der::kSequence, {write_algorithm(set, parameters), der::bit_string(pk)});
}

Bytes write_private_key(const ParameterSet& set, KeyForm form, ByteView seed, ByteView sk) {
  if (!set.family->traits.has_seed_keys) return to_bytes(sk);
  if (form == KeyForm::expanded) return der::wrap(der::kOctetString, {sk});
  if (form != KeyForm::both) return der::wrap(der::kImplicit0, {seed});
  return der::wrap(der::kSequence, {der::wrap(der::kOctetString, {seed}), der::wrap(der::kOctetString, {sk})});
}

Bytes write_pkcs8(const ParameterSet& set, ByteView private_key, ByteView pk) {
  const Bytes version{pk.empty() ? std::uint8_t{0} : std::uint8_t{1}};
  return der::wrap(der::kSequence, {der::wrap(der::kInteger, {version}), write_algorithm(set),
                                    der::wrap(der::kOctetString, {private_key}),
                                    pk.empty() ? Bytes{} : der::bit_string(pk, der::kImplicit1)});
}

Bytes encoded(Bytes der, KeyForm form, Encoding encoding) {
  if (encoding == Encoding::der) return der;
  return pem::write(form == KeyForm::spki ? "PUBLIC KEY" : "PRIVATE KEY", der);
}

}  // namespace pqtrial
