#include "formats/keys/key.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

using der::Element;

// NIST's register has the prehash identifiers in the order of the pure ones, 15 arcs further on.
constexpr int kPrehashArcs = 15;
constexpr int kMaxWrappers = 4;
constexpr std::size_t kMaxLeaves = 64;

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

// The values inside, whatever tags are around them.
void add_leaves(ByteView bytes, int depth, std::vector<ByteView>& leaves) {  // NOLINT(misc-no-recursion): limited
  constexpr std::uint8_t kConstructed = 0x20;
  const auto element = depth < kMaxWrappers ? der::parse(bytes) : std::nullopt;
  leaves.push_back(bytes);
  if (!element) return;
  if ((element->tag & kConstructed) == 0) return add_leaves(element->content, depth + 1, leaves);
  ByteView rest = element->content;
  for (auto member = der::first_of(rest); member && leaves.size() < kMaxLeaves; member = der::first_of(rest)) {
    add_leaves(member->whole, depth + 1, leaves);
    rest = rest.subspan(member->whole.size());
  }
}

std::string_view wrapper_of(ByteView content, const PrivateKeyInfo& key) {
  if (!key.pk.empty() && key.seed.empty()) return "an expanded key with the public key appended";
  if (same(content, key.seed)) return "a bare seed with no tag";
  if (same(content, key.sk)) return "a bare expanded key with no tag";
  if (same(content, concat({key.seed, key.sk}))) return "a seed and an expanded key joined with no tags";
  if (content[0] == der::kOctetString) {
    const bool is_seed = same(der::parse(content)->content, key.seed);
    return is_seed ? "a seed tagged as an OCTET STRING, not as [0]" : "a key in a second OCTET STRING";
  }
  if (content[0] == (der::kOctetString | 0x20)) return "a key wrapped in a constructed OCTET STRING";
  if (content[0] != der::kSequence) return "a key wrapped in another tag than the standard's";
  return key.seed.empty() || key.sk.empty()
             ? "a single key wrapped in a SEQUENCE"
             : "a SEQUENCE that wraps the seed and the key in other tags than OCTET STRING";
}

// What libraries wrote before the RFCs. Returns the flaw.
std::string_view read_older_form(ByteView content, PrivateKeyInfo& key) {
  const ParameterSet& set = *key.algorithm.set;
  std::vector<ByteView> leaves;
  add_leaves(content, 0, leaves);
  PrivateKeyInfo older;
  for (const ByteView bytes : leaves) {
    if (bytes.size() == set.seed_size && older.seed.empty()) older.seed = to_bytes(bytes);
    if (bytes.size() == set.sk_size) older.sk = to_bytes(bytes);
    if (bytes.size() == set.sk_size + set.pk_size) {
      older.sk = to_bytes(bytes.first(set.sk_size));
      older.pk = to_bytes(bytes.last(set.pk_size));
    } else if (bytes.size() == set.seed_size + set.sk_size && set.family->traits.has_seed_keys) {
      older.seed = to_bytes(bytes.first(set.seed_size));
      older.sk = to_bytes(bytes.last(set.sk_size));
    }
  }
  // A list of a key's parts, as in the drafts, has some of a seed's size.
  const bool is_list = older.sk.empty() && std::ranges::count(leaves, set.seed_size, &ByteView::size) > 1;
  if (is_list || (older.seed.empty() && older.sk.empty())) return "a private key in no known form";
  std::tie(key.seed, key.sk) = std::tie(older.seed, older.sk);
  if (!older.pk.empty()) key.pk = older.pk;
  return wrapper_of(content, older);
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

Algorithm algorithm_of(const ParameterSet& set) { return {std::string(set.oid), std::string(set.name), &set}; }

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
  if (!algorithm->set) {
    key.size = der::parse(parts[2].content).value_or(parts[2]).content.size();
    return key;
  }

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
