#include "formats/keys/jose.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial::jose {
namespace {

constexpr std::size_t kMaxAlgorithmName = 32;
constexpr std::string_view kClassicalTypes[] = {"RSA", "EC", "OKP", "oct"};

std::string without_hyphens(std::string_view name) {
  std::string text(name);
  std::erase(text, '-');
  return text;
}

// The drafts for ML-KEM have "MLKEM768" too, and add a key wrap after a plus.
Algorithm algorithm_named(std::string_view name) {
  const std::string wanted = without_hyphens(name.substr(0, name.find('+')));
  for (const ParameterSet& set : parameter_sets()) {
    if (set.is_standard() && without_hyphens(set.name) == wanted) return algorithm_of(set);
  }
  return {.name = name.size() <= kMaxAlgorithmName ? std::string(name) : ""};
}

Bytes decoded(std::string_view text, std::string_view what) {
  auto bytes = from_any_base64(text);
  if (!bytes) throw InputError("its {} is not base64url", what);
  return *std::move(bytes);
}

std::vector<Json> listed(const Json& object, std::string_view key) {
  const auto list = object.find(key);
  std::vector<Json> items = list ? list->items() : std::vector<Json>{};
  if (items.size() > kMaxMembers) throw InputError("\"{}\" has more than the limit of {} entries", key, kMaxMembers);
  return items;
}

void add_certificates(const Json& object, Document& document) {
  for (const Json& one : listed(object, "x5c")) document.certificates.push_back(decoded(one.text(), "\"x5c\""));
}

Key key_in(const Json& jwk) {
  const std::string type(jwk["kty"].text());
  Key key{algorithm_named(jwk.text_or("alg", type)), false, to_bytes(as_bytes(jwk.text_or("kid")))};
  const ParameterSet* set = key.algorithm.set;
  if (!set) {
    key.is_unknown = std::ranges::count(kClassicalTypes, type) == 0;
    return key;
  }
  if (type != "AKP") throw InputError(R"(its "kty" is not "AKP", as RFC 9964 has it for {})", set->name);
  key.pk = decoded(jwk["pub"].text(), "\"pub\"");
  if (!jwk.find("priv")) return key;
  PrivateKeyInfo& secret = key.private_key.emplace(PrivateKeyInfo{.algorithm = key.algorithm, .pk = key.pk});
  const Bytes value = decoded(jwk["priv"].text(), "\"priv\"");
  const bool has_seeds = set->family->traits.has_seed_keys;
  if (has_seeds && value.size() != set->seed_size) {
    throw InputError(R"(its "priv" has {}{}, but must be the seed of {})", counted(value.size(), "byte"),
                     value.size() == set->sk_size ? ", like an expanded key" : "", set->seed_size);
  }
  (has_seeds ? secret.seed : secret.sk) = value;
  return key;
}

void read_header(const Json& header, Signature& signature, Document& document) {
  if (const auto name = header.find("alg")) signature.algorithm = algorithm_named(name->text());
  if (const auto id = header.find("kid")) signature.key_id = to_bytes(as_bytes(id->text()));
  if (const auto jwk = header.find("jwk")) signature.header_key = key_in(*jwk).pk;
  if (const auto flag = header.find("b64")) signature.encodes_payload = flag->boolean();
  add_certificates(header, document);
}

Signature with_protected(std::string_view header, Document& document) {
  Signature signature{.header = std::string(header)};
  JsonDocument parser;
  if (!header.empty()) read_header(parser.parse(as_text(decoded(header, "header"))), signature, document);
  return signature;
}

void add_signature(const Json& object, std::string_view payload, Document& document) {
  Signature signature = with_protected(object.text_or("protected"), document);
  if (const auto header = object.find("header")) read_header(*header, signature, document);
  signature.payload = payload;
  signature.signature = decoded(object["signature"].text(), "signature");
  document.signatures.push_back(std::move(signature));
}

// Every header starts with {" and a letter.
std::optional<Document> read_compact(std::string_view text) {
  const auto dots = std::ranges::count(text, '.');
  if (!text.starts_with("eyJ") || text.find('\n') != std::string_view::npos || (dots != 2 && dots != 4))
    return std::nullopt;
  const std::size_t first = text.find('.');
  const std::size_t last = text.rfind('.');
  Document document;
  Signature signature = with_protected(text.substr(0, first), document);
  if (dots == 4) {
    document.encryptions.push_back(signature.algorithm);
    return document;
  }
  signature.payload = text.substr(first + 1, last - first - 1);
  signature.signature = decoded(text.substr(last + 1), "signature");
  document.signatures.push_back(std::move(signature));
  return document;
}

std::optional<Document> read_json(const Json& top) {
  Document document;
  const auto is_key = [](const Json& one) { return one.is_object() && one.find("kty"); };
  const Json keys = top.is_object() ? top.find("keys").value_or(top) : top;
  const std::vector<Json> candidates = keys.is_array() ? keys.items() : std::vector{top};
  if (!candidates.empty() && std::ranges::all_of(candidates, is_key)) {
    if (candidates.size() > kMaxMembers) throw InputError("it has more than the limit of {} keys", kMaxMembers);
    for (const Json& jwk : candidates) {
      document.keys.push_back(key_in(jwk));
      add_certificates(jwk, document);
    }
    return document;
  }
  if (!top.is_object()) return std::nullopt;
  if (top.find("protected") && top.find("ciphertext")) {
    document.encryptions.push_back(with_protected(top["protected"].text(), document).algorithm);
    for (const Json& recipient : listed(top, "recipients")) {
      if (const auto header = recipient.find("header"))
        document.encryptions.push_back(algorithm_named(header->text_or("alg")));
    }
    return document;
  }
  const auto is_signature = [](const Json& one) {
    return one.is_object() && one.find("signature") && (one.find("protected") || one.find("header"));
  };
  const auto several = top.find("signatures");
  for (const Json& one : several && several->is_array() ? listed(top, "signatures") : std::vector{top}) {
    if (is_signature(one)) add_signature(one, top.text_or("payload"), document);
  }
  return document.signatures.empty() ? std::nullopt : std::optional{document};
}

}  // namespace

Bytes Signature::signing_input(ByteView detached) const {
  const std::string body = !payload.empty()  ? payload
                           : encodes_payload ? to_base64url(detached)
                                             : std::string(as_text(detached));
  return to_bytes(as_bytes(header + '.' + body));
}

std::optional<Document> read(ByteView file) {
  const std::string_view text = bare_text(file);
  if (!text.starts_with('{') && !text.starts_with('[')) return read_compact(text);
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (!has("\"kty\"") && !has("\"protected\"") && !has("\"header\"")) return std::nullopt;
  JsonDocument parser;
  try {
    return read_json(parser.parse(text));
  } catch (const InputError&) {
    // Much other JSON has a "header" and a "signature".
    if (has("\"kty\"") || has("\"eyJ")) throw;
    return std::nullopt;
  }
}

}  // namespace pqtrial::jose
