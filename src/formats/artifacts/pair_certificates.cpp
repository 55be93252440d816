// Certificates with their issuers, and public keys with something to use them on.
#include <fmt/core.h>

#include <algorithm>

#include "formats/artifacts/pairing.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using Kind = Artifact::Kind;
using Standing = Artifact::Standing;

// For each clue. It keeps the search for issuers linear.
constexpr std::size_t kMaxIssuers = 16;

constexpr std::string_view kReissue = "Have it issued again, with a library that follows the standard";

class Issuers {
 public:
  explicit Issuers(const std::deque<Found>& found) {
    for (const Found& one : found) {
      if (!one.certificate || !one.certificate->key.algorithm.set) continue;
      for (const ByteView clue : {ByteView{}, one.certificate->subject, one.certificate->key_id}) {
        auto& some = by_clue_[{one.certificate->key.algorithm.set, as_text(clue)}];
        const auto is_copy = [&](const Certificate* other) { return same(other->der, one.der); };
        if (some.size() < kMaxIssuers && std::ranges::none_of(some, is_copy)) some.push_back(&*one.certificate);
      }
    }
  }

  // The first whose key verifies it, since names and key identifiers are often sloppy. Else the one that should have.
  const Certificate* issuer_of(const Signed& signed_part, const Certificate* itself) {
    std::vector<const Certificate*> candidates;
    const ParameterSet* set = signed_part.algorithm.set;
    if (itself && itself->key.algorithm.set == set && same(itself->subject, itself->issuer))
      candidates.push_back(itself);
    for (const ByteView clue : {signed_part.issuer_key_id, signed_part.issuer, ByteView{}}) {
      for (const Certificate* other : by_clue_[{set, as_text(clue)}]) {
        if (!std::ranges::count(candidates, other)) candidates.push_back(other);
      }
    }
    for (const Certificate* other : candidates)
      if (signed_part.is_signed_by(other->key)) return other;
    const bool all_tried = by_clue_[{set, as_text(signed_part.issuer)}].size() < kMaxIssuers;
    const auto named = std::ranges::find_if(candidates, [&](const Certificate* other) {
      const bool has_ids = !other->key_id.empty() && !signed_part.issuer_key_id.empty();
      return same(other->subject, signed_part.issuer) &&
             (has_ids ? same(other->key_id, signed_part.issuer_key_id) : all_tried);
    });
    return named == candidates.end() ? nullptr : *named;
  }

 private:
  // By the key's set and a clue: its name, its key identifier, or none.
  std::map<std::pair<const ParameterSet*, std::string_view>, std::vector<const Certificate*>> by_clue_;
};

Artifact signature_on(const Signed& signed_part, Kind kind, const std::string& name, Value pk) {
  Artifact artifact{kind, signed_part.algorithm.set, name};
  artifact.use_prehash(signed_part.algorithm.prehash);
  artifact.parts = {{Field::pk, std::move(pk)},
                    {Field::msg, literal(to_bytes(signed_part.tbs))},
                    {Field::sig, literal(to_bytes(signed_part.signature))}};
  return artifact;
}

// False if the issuer may only have the name of the true one, as after a renewal. Then the file is set aside.
bool blame(Artifact& artifact, Found& one, const Signed& signed_part, const Certificate* issuer, Explainer explain) {
  const bool is_certain =
      !issuer || same(issuer->der, one.der) || (!issuer->key_id.empty() && !signed_part.issuer_key_id.empty());
  if (!is_certain && !explain(artifact)) {
    one.file.set_aside(
        Fate::unused,
        "the certificate with its issuer's name does not verify it: that has a new key, or this file was changed",
        "Add the certificate that issued it");
    return false;
  }
  note_invalid(artifact, one.file, fmt::format("its {} key does not verify its signature", issuer ? "issuer's" : "own"),
               explain);
  one.file.remedy = kReissue;
  return true;
}

void add_certificate(Pairing& pairing, Found& one, const Certificate& issuer) {
  const Certificate& certificate = *one.certificate;
  StoredFile& file = one.file;
  Artifact artifact = signature_on(certificate, Kind::certificate, file.name, literal(issuer.key.pk));
  artifact.parts.insert({{Field::cert, literal(one.der)}, {Field::issuer, literal(to_bytes(issuer.der))}});
  const bool hashed = artifact.prehash || certificate.key.algorithm.prehash || issuer.key.algorithm.prehash;
  if (hashed || !certificate.flaw.empty() || !issuer.flaw.empty()) artifact.standing = Standing::optional;
  artifact.appraise();
  if (artifact.standing == Standing::invalid && !blame(artifact, one, certificate, &issuer, pairing.options.explain))
    return;
  note_file(artifact, file, "cert");
  artifact.notes.insert(artifact.notes.end(), {{"size", static_cast<std::int64_t>(one.der.size())},
                                               {"not_before", file.not_before},
                                               {"not_after", file.not_after}});
  KnownKey& key = pairing.keys.obtain(*artifact.set, issuer.key.pk);
  pairing.add(std::move(artifact), key, file);
}

// A request for a KEM's key is signed by another key (RFC 9883).
bool add_statement(Pairing& pairing, Found& one, Issuers& issuers) {
  const Signed& statement = *one.statement;
  const ParameterSet& set = *statement.algorithm.set;
  const Certificate* issuer = one.public_key ? nullptr : issuers.issuer_of(statement, nullptr);
  KnownKey* key = issuer ? &pairing.keys.obtain(set, issuer->key.pk) : nullptr;
  if (one.public_key && one.public_key->algorithm.set == &set) key = &pairing.keys.obtain(set, one.public_key->pk);
  if (!key) {
    key = pairing.keys.search(one, set, cost_of(set, Op::verify),
                              [&](KnownKey& other) { return statement.is_signed_by(other.key); });
  }
  if (!key) return false;
  Artifact artifact = signature_on(statement, Kind::signature, one.file.name + "/signature", key->pk());
  if (artifact.prehash) artifact.standing = Standing::optional;
  artifact.appraise();
  if (artifact.standing == Standing::invalid && !blame(artifact, one, statement, issuer, pairing.options.explain))
    return true;
  note_file(artifact, one.file);
  pairing.add(std::move(artifact), *key, one.file);
  return true;
}

bool give_signature(Artifact& artifact, const KnownKey& key) {
  if (key.witness && key.witness->prehash == artifact.prehash) {
    for (const Field field : {Field::msg, Field::sig}) artifact.parts[field] = key.witness->parts.at(field);
  } else if (!key.owners.empty()) {
    artifact.sign_test_message(key.owners[0]->opened->parts.at(Field::sk).bytes(), false);
  }
  return artifact.has(Field::sig);
}

// False if there is nothing to use it on.
bool add_public_key(Pairing& pairing, Found& one, const KnownKey& known) {
  const PublicKeyInfo& key = *one.public_key;
  const ParameterSet& set = known.set();
  const bool is_inside = one.certificate || one.statement;
  Artifact artifact{Kind::public_key, &set, one.file.name + (is_inside ? "/subject-key" : "")};
  artifact.use_prehash(key.algorithm.prehash);
  artifact.parts = {{Field::pk, literal(key.pk)}};
  if (!one.spki.empty()) artifact.parts[Field::spki] = literal(to_bytes(one.spki));
  if (!key.flaw.empty() || key.algorithm.prehash) artifact.standing = Standing::optional;
  if (!key.flaw.empty() && one.file.flaw.empty()) one.file.flaw = std::string(kNonStandard).append(key.flaw);
  if (!key.flaw.empty() && is_inside) one.file.remedy = kReissue;
  if (!reference::check_pk(set, key.pk)) {
    artifact.standing = Standing::inconsistent;
    one.file.flaw = key.pk.size() == set.pk_size ? "invalid key: it fails the modulus check of FIPS 203"
                                                 : "invalid key: " + wrong_size(set, Field::pk, key.pk.size());
    one.file.remedy = "Get a good copy, or make a new key";
    if (!set.is_kem()) one.file.fate = Fate::unusable;
  }
  note_file(artifact, one.file, is_inside ? "subject-key" : "public");
  if (set.is_kem() && !known.owners.empty()) artifact.parts[Field::sk] = known.owners[0]->opened->parts.at(Field::sk);
  if (!set.is_kem() && !give_signature(artifact, known)) return false;
  pairing.inventory.artifacts.push_back(std::move(artifact));
  return true;
}

}  // namespace

void Pairing::add(Artifact artifact, KnownKey& key, const StoredFile& file) {
  keys.confirm(key, file.name);
  if (!key.witness && artifact.has(Field::sig) && artifact.standing != Standing::invalid) key.witness = artifact;
  inventory.artifacts.push_back(std::move(artifact));
}

void pair_certificates(Pairing& pairing) {
  Issuers issuers(pairing.found);
  for (Found& one : pairing.found) {
    if (!one.is_wanted() || (!one.certificate && !one.statement)) continue;
    const Signed& signed_part = one.certificate ? *one.certificate : *one.statement;
    if (one.certificate && !one.certificate->flaw.empty()) {
      one.file.flaw = std::string(kNonStandard).append(one.certificate->flaw);
      one.file.remedy = kReissue;
    }
    if (!signed_part.algorithm.set || signed_part.algorithm.set->is_kem()) {
      one.file.remark = "its signature is not checked: it is of another algorithm";
    } else if (!one.certificate) {
      if (!add_statement(pairing, one, issuers))
        one.file.remark = "its signature is not checked: its signer's key is not here";
    } else if (const Certificate* issuer = issuers.issuer_of(signed_part, &*one.certificate)) {
      add_certificate(pairing, one, *issuer);
    } else {
      one.file.remark = "its signature is not checked: its issuer's certificate is not here";
    }
  }
}

void pair_public_keys(Pairing& pairing) {
  for (Found& one : pairing.found) {
    if (!one.is_wanted() || (!one.public_key && !one.statement)) continue;
    const bool is_signed = one.certificate || one.statement;
    const bool was_verified = is_signed && one.file.remark.empty();
    const ParameterSet* set = one.public_key ? one.public_key->algorithm.set : nullptr;
    const KnownKey* key = set ? &pairing.keys.obtain(*set, one.public_key->pk) : nullptr;
    // To verify a root's certificate is to use its key.
    const bool is_root = was_verified && one.certificate && same(one.certificate->subject, one.certificate->issuer) &&
                         one.certificate->algorithm.set == set;
    if (is_root || (key && add_public_key(pairing, one, *key)) || was_verified || !one.is_wanted()) continue;
    if (key && !key->used_with.empty() && !is_signed) {
      one.file.used_with = key->used_with;
    } else if (is_signed) {
      one.file.set_aside(Fate::unused, one.file.remark + (key ? ", and nothing here is signed with its key" : ""),
                         key ? "Add its issuer's certificate, its private key, or something that it signed"
                             : "Add its issuer's certificate");
    } else {
      one.file.set_aside(Fate::unused, "there is no signature, certificate or private key here that belongs to it",
                         "Add its private key, or something that it signed");
    }
  }
}

}  // namespace pqtrial
