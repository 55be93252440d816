// The second pass over a user's files: which belong together, and what the reference makes of them.
#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "formats/artifacts/sorting.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using Kind = Artifact::Kind;
using Standing = Artifact::Standing;

// For each clue. It keeps the search for issuers linear.
constexpr std::size_t kMaxIssuers = 16;

// The row of the hackathon's compatibility table that the artifact counts towards.
void note_row(Artifact& artifact, const StoredFile& file, std::string_view type) {
  artifact.notes = {{"file", file.name}, {"oid", file.algorithm.oid}, {"type", std::string(type)}};
  if (!file.flaw.empty()) artifact.notes.push_back({"flaw", file.flaw});
}

std::string_view type_of(const PrivateKeyInfo& key) {
  const KeyForm form = key.form();
  return form == KeyForm::library_default ? "priv" : form == KeyForm::expanded ? "expandedkey" : name_of(form);
}

class Matcher {
 public:
  Matcher(std::deque<Found>& found, Inventory& inventory) : found_(found), inventory_(inventory) {
    for (Found& one : found) {
      if (!one.stem.empty()) by_stem_[one.stem].push_back(&one);
      if (!one.certificate || !one.certificate->key.algorithm.set) continue;
      for (const ByteView clue : {ByteView{}, one.certificate->subject, one.certificate->key_id}) {
        auto& some = issuers_[{one.file.algorithm.set, as_text(clue)}];
        if (some.size() < kMaxIssuers && !std::ranges::count(some, &*one.certificate))
          some.push_back(&*one.certificate);
      }
    }
  }

  void match() {
    open_private_keys();
    for (Found& one : found_)
      if (one.file.fate == Fate::replayed && one.certificate) add_certificate(one);
    for (Found& one : found_) {
      if (one.file.fate == Fate::replayed && one.public_key) add_public_key(one, *one.public_key, one.der, "public");
    }
    for (const auto& [stem, group] : by_stem_) {
      compare_keys(group);
      add_ciphertext(group);
    }
  }

 private:
  // Side by side, because checking a key can take as long as making one.
  void open_private_keys() {
    run_in_order(found_.size(), core_count(), [&]() -> Lane {
      return [&](std::size_t index) -> Product {
        Found& one = found_[index];
        if (one.file.fate != Fate::replayed || !one.private_key) return {[] {}};
        Artifact key = private_key_artifact(one.file.name, *one.private_key, one.der, one.file.flaw);
        note_row(key, one.file, type_of(*one.private_key));
        return {[this, &one, key] {
          inventory_.artifacts.push_back(key);
          if (key.standing == Standing::inconsistent) return;
          signers_.try_emplace(as_text(key.parts.at(Field::pk).payload->bytes()), &(keys_[&one] = key));
        }};
      };
    });
  }

  // The first whose key verifies it, since names and key identifiers are often sloppy. Else the one that should have.
  const Certificate* issuer_of(const Certificate& certificate) {
    std::vector<const Certificate*> candidates;
    const ParameterSet* set = certificate.algorithm.set;
    if (certificate.key.algorithm.set == set && same(certificate.subject, certificate.issuer)) {
      candidates.push_back(&certificate);
    }
    for (const ByteView clue : {certificate.issuer_key_id, certificate.issuer, ByteView{}}) {
      for (const Certificate* other : issuers_[{set, as_text(clue)}]) {
        if (!std::ranges::count(candidates, other)) candidates.push_back(other);
      }
    }
    for (const Certificate* other : candidates)
      if (certificate.is_signed_by(other->key)) return other;
    const bool all_tried = issuers_[{set, as_text(certificate.issuer)}].size() < kMaxIssuers;
    const auto named = std::ranges::find_if(candidates, [&](const Certificate* other) {
      const bool has_ids = !other->key_id.empty() && !certificate.issuer_key_id.empty();
      return same(other->subject, certificate.issuer) &&
             (has_ids ? same(other->key_id, certificate.issuer_key_id) : all_tried);
    });
    return named == candidates.end() ? nullptr : *named;
  }

  void add_certificate(Found& one) {
    const Certificate& certificate = *one.certificate;
    StoredFile& file = one.file;
    if (!certificate.flaw.empty()) file.flaw = std::string(kNonStandard).append(certificate.flaw);
    const Certificate* issuer = certificate.algorithm.set ? issuer_of(certificate) : nullptr;
    if (issuer) {
      Artifact artifact{Kind::certificate, certificate.algorithm.set, file.name};
      artifact.use_prehash(certificate.algorithm.prehash);
      artifact.parts = {{Field::cert, literal(one.der)},
                        {Field::issuer, literal(to_bytes(issuer->der))},
                        {Field::pk, literal(issuer->key.pk)},
                        {Field::msg, literal(to_bytes(certificate.tbs))},
                        {Field::sig, literal(to_bytes(certificate.signature))}};
      const bool hashed = artifact.prehash || certificate.key.algorithm.prehash || issuer->key.algorithm.prehash;
      if (hashed || !certificate.flaw.empty() || !issuer->flaw.empty()) artifact.standing = Standing::optional;
      artifact.appraise();
      if (artifact.standing == Standing::invalid) file.flaw = "invalid: its issuer's key does not verify its signature";
      note_row(artifact, file, "cert");
      artifact.notes.insert(artifact.notes.end(), {{"size", static_cast<std::int64_t>(one.der.size())},
                                                   {"not_before", file.not_before},
                                                   {"not_after", file.not_after}});
      if (artifact.standing != Standing::invalid) witnesses_.try_emplace(as_text(issuer->key.pk), artifact);
      inventory_.artifacts.push_back(std::move(artifact));
    } else {
      file.remark = certificate.algorithm.set ? "its signature is not checked: its issuer's certificate is not here"
                                              : "its signature is not checked: it is of another algorithm";
    }
    const ParameterSet* set = certificate.key.algorithm.set;
    const bool is_self_signed = issuer == &certificate;
    const bool can_be_used =
        set && (set->is_kem() || (!is_self_signed && signers_.contains(as_text(certificate.key.pk))));
    if (can_be_used) add_public_key(one, certificate.key, certificate.spki, "subject-key");
    if (!issuer && !can_be_used) file.fate = Fate::unused;
  }

  void add_public_key(Found& one, const PublicKeyInfo& key, ByteView spki, std::string_view type) {
    const ParameterSet& set = *key.algorithm.set;
    Artifact artifact{Kind::public_key, &set, one.file.name + (one.certificate ? "/subject-key" : "")};
    artifact.use_prehash(key.algorithm.prehash);
    artifact.parts = {{Field::spki, literal(to_bytes(spki))}, {Field::pk, literal(key.pk)}};
    if (!key.flaw.empty() || key.algorithm.prehash) artifact.standing = Standing::optional;
    if (!key.flaw.empty()) one.file.flaw = std::string(kNonStandard).append(key.flaw);
    if (!reference::check_pk(set, key.pk)) {
      artifact.standing = Standing::inconsistent;
      one.file.flaw = key.pk.size() == set.pk_size ? "invalid key: it fails the modulus check of FIPS 203"
                                                   : "invalid key: it has the wrong length";
    }
    note_row(artifact, one.file, type);
    const auto owner = signers_.find(as_text(key.pk));
    if (set.is_kem() && owner != signers_.end() && owner->second->set == &set) {
      artifact.parts[Field::sk] = owner->second->parts.at(Field::sk);
    }
    if (!set.is_kem() && !give_signature(artifact, as_text(key.pk))) {
      one.file.fate = Fate::unused;
      one.file.remark = "there is no signature, certificate or private key here that belongs to it";
      return;
    }
    inventory_.artifacts.push_back(std::move(artifact));
  }

  bool give_signature(Artifact& key, std::string_view pk) const {
    const auto witness = witnesses_.find(pk);
    const auto signer = signers_.find(pk);
    if (witness != witnesses_.end() && witness->second.set == key.set && witness->second.prehash == key.prehash) {
      for (const Field field : {Field::msg, Field::sig}) key.parts[field] = witness->second.parts.at(field);
    } else if (signer != signers_.end() && signer->second->set == key.set) {
      key.sign_test_message(signer->second->parts.at(Field::sk).bytes(), false);
    }
    return key.has(Field::sig);
  }

  // Private keys are held against the certificate or public key of their name, or else against the first of them.
  void compare_keys(const std::vector<Found*>& group) {
    const auto public_key = [&](const Found* one) -> ByteView {
      if (one->file.fate == Fate::other_set || !one->file.algorithm.set) return {};
      if (one->certificate) return one->certificate->key.pk;
      if (one->public_key) return one->public_key->pk;
      return keys_.contains(one) ? keys_.at(one).parts.at(Field::pk).payload->bytes() : ByteView{};
    };
    auto anchor =
        std::ranges::find_if(group, [&](Found* one) { return !one->private_key && !public_key(one).empty(); });
    if (anchor == group.end()) anchor = std::ranges::find_if(group, [&](Found* one) { return keys_.contains(one); });
    for (Found* one : group) {
      if (anchor == group.end() || one == *anchor || !one->private_key || one->file.fate != Fate::replayed) continue;
      const bool agrees = same(public_key(one), public_key(*anchor));
      inventory_.consistent.try_emplace(one->file.algorithm.oid, true).first->second &= agrees;
      if (agrees || !keys_.contains(one)) continue;
      one->file.flaw += fmt::format("{}{}{}", one->file.flaw.empty() ? "" : "; ", kMismatch, (*anchor)->file.name);
    }
  }

  // A ciphertext and a shared secret have no structure, so their names must say which key they belong to.
  void add_ciphertext(const std::vector<Found*>& group) {
    const auto ending_in = [&](std::string_view ending) -> Found* {
      const auto at = std::ranges::find_if(
          group, [&](Found* one) { return one->file.fate == Fate::unknown && one->file.name.ends_with(ending); });
      return at == group.end() ? nullptr : *at;
    };
    Found* ct = ending_in("_ciphertext.bin");
    Found* ss = ending_in("_ss.bin");
    const auto sibling = std::ranges::find_if(group, [](Found* one) { return !one->file.algorithm.oid.empty(); });
    for (Found* one : {ct, ss}) {
      if (!one) continue;
      one->file = {one->file.name, Fate::unused, one == ct ? "ciphertext" : "shared secret"};
      if (sibling != group.end()) one->file.algorithm = (*sibling)->file.algorithm;
      if (sibling != group.end() && (*sibling)->file.fate != Fate::replayed) one->file.fate = (*sibling)->file.fate;
      if (one->file.fate != Fate::unused) continue;
      one->file.remark = ct ? "no sound private key has the same name" : "no ciphertext has the same name";
    }
    for (const Found* key : group) {
      if (ct && keys_.contains(key) && keys_.at(key).set->is_kem()) add_ciphertext(keys_.at(key), *ct, ss);
    }
  }

  void add_ciphertext(const Artifact& key, Found& ct, Found* ss) {
    Artifact artifact =
        key.with_ciphertext(key.name + "/ciphertext", ct.raw, ss ? std::optional{ss->raw} : std::nullopt);
    artifact.notes.push_back({"ciphertext", ct.file.name});
    if (ct.raw.size() != key.set->output_size) {
      // Then it may be anything, a secret under the wrong name too.
      artifact.parts.at(Field::ct).secret = true;
      ct.file.flaw =
          fmt::format("invalid: it has {} bytes, but {} needs {}", ct.raw.size(), key.set->name, key.set->output_size);
    } else {
      ct.file.sha256 = to_hex(sha256(ct.raw));
      if (artifact.standing == Standing::invalid) {
        ct.file.flaw = fmt::format("invalid: with {} it does not give the stored shared secret", key.name);
      }
    }
    for (Found* one : {&ct, ss}) {
      if (!one) continue;
      one->file.fate = Fate::replayed;
      one->file.remark.clear();
    }
    inventory_.artifacts.push_back(std::move(artifact));
  }

  std::deque<Found>& found_;
  Inventory& inventory_;
  std::map<std::string_view, std::vector<Found*>> by_stem_;
  // By the key's set and a clue: its name, its key identifier, or none.
  std::map<std::pair<const ParameterSet*, std::string_view>, std::vector<const Certificate*>> issuers_;
  std::map<const Found*, Artifact> keys_;                // the sound ones
  std::map<std::string_view, const Artifact*> signers_;  // by public key
  std::map<std::string_view, Artifact> witnesses_;       // by public key: a certificate that it verifies
};

}  // namespace

Inventory read_artifacts(const Path& path, const std::vector<const ParameterSet*>& sets) {
  std::vector<std::string> unread;
  const std::vector<Entry> entries =
      read_entries(path, kMaxArtifactBytes, MappedFile::Links::refuse, &unread, Hidden::read);
  Inventory inventory;
  std::set<std::string> described;
  for (const Entry& entry : entries) {
    if (glob_matches(entry.alone ? "*.toml" : "artifacts.toml", Path(entry.name).filename().string())) {
      described.merge(add_described(entry, entries, sets, inventory));
    }
  }
  std::deque<Found> found;
  for (const Entry& entry : entries)
    if (!described.contains(entry.name)) sort_out(entry, found);
  for (Found& one : found) {
    if (one.file.algorithm.set && !std::ranges::count(sets, one.file.algorithm.set)) one.file.fate = Fate::other_set;
  }
  Matcher(found, inventory).match();
  for (Found& one : found) inventory.files.push_back(std::move(one.file));
  for (const std::string& name : unread) {
    const std::string_view kind = special_kind_of(path / name);
    if (kind.empty()) continue;  // a repository's own folder, or what macOS adds
    const std::string remark =
        fmt::format("it is {}, so it is not opened. Replace it with a copy, or move it out", kind);
    inventory.files.push_back({.name = name, .remark = remark, .may_hold_key = true});
  }
  std::ranges::sort(inventory.files, {}, &StoredFile::name);
  return inventory;
}

}  // namespace pqtrial
