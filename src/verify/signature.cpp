#include "verify/signature.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/json_writer.hpp"

namespace pqtrial {
namespace {

constexpr std::string_view kPayloadType = "application/vnd.in-toto+json";
constexpr std::uint64_t kMaxEnvelope = 4 << 20;

struct Envelope {
  Bytes payload;
  std::map<std::string, Bytes> signatures;  // by key id
};

// Release 0.1.0 wrote an empty predicate, which in-toto's validators refuse, and used SHA-256 on every curve.
enum class Predicate { empty, filled };

// It follows from the bundle alone, so a verifier compares it and need not parse it.
Bytes statement_of(const Bundle& bundle, Predicate predicate) {
  std::string text;
  JsonWriter json(text);
  json.object().member("_type", "https://in-toto.io/Statement/v1").key("subject").array();
  json.object().member("name", kManifestFile).key("digest").object();
  json.key("sha256").hex(bundle.file(kManifestFile)->sha256()).end_object().end_object().end_array();
  json.member("predicateType", "urn:pqtrial:evidence:1").key("predicate").object();
  if (predicate == Predicate::filled)
    json.member("command", bundle.plan().command).member("pqtrial", bundle.plan().tool_version);
  json.end_object().end_object();
  return to_bytes(as_bytes(text));
}

bool is_about(const Bundle& bundle, const Bytes& statement) {
  return statement == statement_of(bundle, Predicate::filled) || statement == statement_of(bundle, Predicate::empty);
}

// DSSE's pre-authentication encoding.
std::string signed_bytes(ByteView payload) {
  return fmt::format("DSSEv1 {} {} {} {}", kPayloadType.size(), kPayloadType, payload.size(), as_text(payload));
}

Bytes decoded(const Json& json) {
  if (auto bytes = from_base64(json.text())) return *std::move(bytes);
  throw InputError("\"{}\" is not Base64", json.key());
}

bool is_signed(const Bundle& bundle) {
  return std::filesystem::exists(std::filesystem::symlink_status(bundle.folder() / kSignatureFile));
}

Envelope envelope_in(const Json& json) {
  if (json["payloadType"].text() != kPayloadType) throw InputError("it holds no in-toto statement");
  Envelope envelope{decoded(json["payload"])};
  for (const Json& one : json["signatures"].items()) envelope.signatures[one.text_or("keyid")] = decoded(one["sig"]);
  return envelope;
}

Envelope read_envelope(const Bundle& bundle) {
  const Path path = bundle.folder() / kSignatureFile;
  const MappedFile file(path, kMaxEnvelope, MappedFile::Links::refuse);
  return within([&] { return path.string(); }, [&] { return envelope_in(JsonDocument().parse_padded(file.text())); });
}

// Why this key has not signed this manifest, if it has not.
std::optional<std::string> signature_problem(const Bundle& bundle, const Signer& key) {
  if (!is_signed(bundle)) return fmt::format("it is not signed: there is no {}", kSignatureFile);
  Envelope envelope;
  try {
    envelope = read_envelope(bundle);
  } catch (const InputError& error) {
    return error.what();
  }
  const auto signature = envelope.signatures.find(key.id());
  if (signature == envelope.signatures.end()) return fmt::format("{} has no signature by this key", kSignatureFile);
  const std::string message = signed_bytes(envelope.payload);
  const bool is_early = as_text(envelope.payload).ends_with(R"("predicate":{}})");
  if (!key.verifies(as_bytes(message), signature->second, is_early)) {
    return fmt::format("{}: this key's signature does not hold", kSignatureFile);
  }
  if (!is_about(bundle, envelope.payload)) return fmt::format("{} is not the one that was signed", kManifestFile);
  return std::nullopt;
}

}  // namespace

void sign_bundle(const Bundle& bundle, const Signer& key, const SignBytes& sign) {
  const Bytes fresh = statement_of(bundle, Predicate::filled);
  Envelope envelope = is_signed(bundle) ? read_envelope(bundle) : Envelope{fresh};
  if (!is_about(bundle, envelope.payload)) {
    throw InputError("{} has changed since it was signed. To sign it all the same, remove its {}",
                     bundle.folder().string(), kSignatureFile);
  }
  // An envelope has one statement, so the stored one stays while another key's signature rests on it.
  envelope.signatures.erase(key.id());
  const Bytes& statement = envelope.signatures.empty() ? fresh : envelope.payload;
  envelope.signatures[key.id()] = sign(as_bytes(signed_bytes(statement)));

  std::string text;
  JsonWriter json(text);
  json.object().member("payloadType", kPayloadType).member("payload", to_base64(statement)).key("signatures").array();
  for (const auto& [id, signature] : envelope.signatures) {
    json.object().member("keyid", id).member("sig", to_base64(signature)).end_object();
  }
  json.end_array().end_object();
  write_file(bundle.folder() / kSignatureFile, text + '\n', bundle.plan().readers());
}

void check_signature(const Bundle& bundle, const Signer& key, Audit& audit) {
  if (auto problem = signature_problem(bundle, key)) audit.add(*std::move(problem));
  for (const std::string& name : audit.unlisted)
    if (name != kSignatureFile) audit.add(name + " is in the folder, but was not signed");
}

std::optional<std::vector<std::string>> claimed_signers(const Bundle& bundle) {
  std::vector<std::string> ids;
  if (!is_signed(bundle)) return ids;
  try {
    for (const auto& [id, signature] : read_envelope(bundle).signatures) ids.push_back(id);
  } catch (const InputError&) {
    return std::nullopt;
  }
  return ids;
}

}  // namespace pqtrial
