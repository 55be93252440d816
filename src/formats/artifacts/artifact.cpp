#include "formats/artifacts/artifact.hpp"

#include "base/text.hpp"
#include "formats/artifacts/files.hpp"

namespace pqtrial {

void Artifact::use_prehash(const Prehash* hash) {
  prehash = hash;
  interface = hash ? Interface::prehash : Interface::pure;
}

void Artifact::sign_test_message(ByteView sk, bool keep) {
  const ByteView text = as_bytes(kTestMessage);
  parts[Field::msg] = literal(to_bytes(text));
  parts[Field::sig] = literal(reference::sign(*set, sk, {interface, text, {}, prehash}).value());
  parts[Field::sig].secret = !keep;
}

void Artifact::appraise() {
  const auto part = [&](Field field) { return has(field) ? parts.at(field).payload->bytes() : ByteView{}; };
  bool valid = false;
  if (kind == Kind::ciphertext) {
    const auto from_seed = has(Field::sk) ? std::nullopt : reference::keygen(*set, part(Field::seed));
    const auto ss = reference::decaps(*set, from_seed ? from_seed->sk : part(Field::sk), part(Field::ct));
    valid = ss && same(*ss, part(Field::ss));
  } else {
    valid = reference::verify(*set, part(Field::pk), {interface, part(Field::msg), part(Field::ctx), prehash},
                              part(Field::sig));
  }
  if (!valid) standing = Standing::invalid;
}

Artifact Artifact::with_ciphertext(std::string own_name, ByteView ct, std::optional<ByteView> ss) const {
  Artifact result = *this;
  result.kind = Kind::ciphertext;
  result.name = std::move(own_name);
  result.parts[Field::ct] = literal(to_bytes(ct));
  result.parts[Field::ss] =
      secret(ss ? to_bytes(*ss) : reference::decaps(*set, parts.at(Field::sk).bytes(), ct).value_or(Bytes{}));
  result.appraise();
  return result;
}

Artifact private_key_artifact(const PrivateKeyInfo& key, ByteView pkcs8, StoredFile& file) {
  Artifact artifact{Artifact::Kind::private_key, key.algorithm.set, file.name};
  if (key.form() != KeyForm::library_default) artifact.notes = {{"form", std::string(name_of(key.form()))}};
  artifact.use_prehash(key.algorithm.prehash);
  const OpenedKey opened = open_key(key);
  for (const auto& [field, bytes] : {std::pair<Field, ByteView>{Field::pkcs8, pkcs8},
                                     {Field::seed, key.seed},
                                     {Field::sk, key.sk.empty() ? opened.keys.sk : key.sk},
                                     {Field::pk, opened.keys.pk}}) {
    if (!bytes.empty()) artifact.parts[field] = secret(to_bytes(bytes));
  }
  if (!key.flaw.empty() || key.algorithm.prehash) artifact.standing = Artifact::Standing::optional;
  if (!key.flaw.empty()) file.flaw = std::string(kNonStandard).append(key.flaw);
  if (!opened.inconsistency.empty()) {
    artifact.standing = Artifact::Standing::inconsistent;
    file.flaw = "inconsistent key: " + std::string(opened.inconsistency);
    file.remedy = "Restore it from a backup, or make a new key";
  }
  return artifact;
}

std::string wrong_size(const ParameterSet& set, Field field, std::size_t size) {
  std::string text = fmt::format("it has {}, but {} needs {}", counted(size, "byte"), set.name,
                                 with_commas(size_of(set, field).value()));
  for (const ParameterSet& other : parameter_sets()) {
    if (other.family == set.family && size_of(other, field) == size)
      return fmt::format("{}; that is the size for {}", text, other.name);
  }
  return text;
}

}  // namespace pqtrial
