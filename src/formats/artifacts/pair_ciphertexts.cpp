// Ciphertexts and CMS envelopes with the private keys that open them, and with their shared secrets.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/artifacts/pairing.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using Standing = Artifact::Standing;

constexpr std::size_t kMostSuspects = 64;

class Ciphertexts {
 public:
  explicit Ciphertexts(Pairing& pairing) : pairing_(pairing) {
    for (Found& one : pairing.found) {
      by_stem_[one.stem].push_back(&one);
      if (one.raw && one.raw->size() == kSharedSecretSize) secrets_.emplace(as_text(*one.raw), &one);
    }
  }

  void pair() {
    for (Found& one : pairing_.found) {
      if (one.is_loose()) pair_raw(one);
      if (one.is_wanted() && one.cms && !one.cms->recipients.empty()) pair_envelope(one);
    }
    // Now that each secret that fits a ciphertext is taken.
    for (auto& [one, key] : opened_) add_raw(*one, key->owners);
    for (const auto& [stem, group] : by_stem_) pair_by_name(group);
  }

 private:
  // Under any other key, decapsulation gives the secret for a rejection.
  KnownKey* opener_of(const Found& one, const ParameterSet& set, ByteView ct, Bytes& ss) {
    pairing_.keys.allow(4 * cost_of(set, Op::decaps));
    KnownKey* key = pairing_.keys.search(one, set, cost_of(set, Op::decaps), [&](KnownKey& other) {
      if (other.owners.empty() && other.guesses.empty()) return false;
      const Bytes sk = other.owners.empty() ? reference::keygen(set, *other.guesses[0]->raw).value().sk
                                            : other.owners[0]->opened->parts.at(Field::sk).bytes();
      ss = reference::decaps(set, sk, ct).value_or(Bytes{});
      return !ss.empty() && ss != reference::rejection_secret(set, sk, ct);
    });
    if (key) pairing_.keys.confirm(*key, one.file.name);
    if (!key || key->owners.empty()) return nullptr;
    for (auto [at, end] = secrets_.equal_range(as_text(ss)); at != end; ++at)
      if (at->second->is_loose()) take_secret(*at->second, one, set);
    return key;
  }

  void take_secret(Found& ss, const Found& ct, const ParameterSet& set) {
    ss.file = {ss.file.name, Fate::replayed, "shared secret", algorithm_of(set)};
    ss.file.used_with = ct.file.name;
    secret_of_[&ct] = &ss;
  }

  void pair_raw(Found& one) {
    for (const auto& [set, field] : values_of_size(one.raw->size())) {
      Bytes ss;
      if (KnownKey* key = field == Field::ct ? opener_of(one, *set, *one.raw, ss) : nullptr) {
        one.file = {one.file.name, Fate::replayed, "ciphertext", algorithm_of(*set)};
        opened_.emplace_back(&one, key);
        return;
      }
    }
  }

  // A secret that is not the ciphertext's belongs to it if its name says so, or if a known mistake gives it.
  void find_wrong_secret(const Found& ct, const Artifact& key) {
    for (Found* one : by_stem_[ct.stem]) {
      if (one->is_loose() && one->file.name.ends_with("_ss.bin")) return take_secret(*one, ct, *key.set);
    }
    std::size_t tried = 0;
    for (auto at = secrets_.begin(); at != secrets_.end() && tried < kMostSuspects; ++at, ++tried) {
      Found& one = *at->second;
      if (one.is_loose() && pairing_.options.explain(key.with_ciphertext("", *ct.raw, *one.raw)))
        return take_secret(one, ct, *key.set);
    }
  }

  void add_raw(Found& ct, const std::vector<Found*>& owners) {
    if (!secret_of_.contains(&ct)) find_wrong_secret(ct, *owners[0]->opened);
    const Found* ss = secret_of_.contains(&ct) ? secret_of_.at(&ct) : nullptr;
    // With each form of the key that has the ciphertext's name, as the hackathon's table asks; else with one.
    std::vector<Found*> keys = filtered(owners, [&](const Found* key) { return key->stem == ct.stem; });
    const std::string name = !keys.empty() && ct.file.name.ends_with("_ciphertext.bin") ? "ciphertext" : ct.file.name;
    if (keys.empty()) keys = {owners[0]};
    for (const Found* owner : keys) {
      const Artifact& key = *owner->opened;
      Artifact artifact =
          key.with_ciphertext(key.name + '/' + name, *ct.raw, ss ? std::optional<ByteView>{*ss->raw} : std::nullopt);
      artifact.notes.push_back({"ciphertext", ct.file.name});
      ct.file.sha256 = to_hex(sha256(pairing_.contents.find(ct.source).value_or(Entry{.bytes = *ct.raw}).bytes));
      if (artifact.standing == Standing::invalid) {
        note_invalid(artifact, ct.file, fmt::format("with {} it does not give the stored shared secret", key.name),
                     pairing_.options.explain);
      }
      pairing_.inventory.artifacts.push_back(std::move(artifact));
    }
  }

  // The hackathon's names say which key a ciphertext is for, even if that key rejects it or is of another algorithm.
  void pair_by_name(const std::vector<Found*>& group) {
    const auto sibling = std::ranges::find_if(group, [](Found* one) { return !one->file.algorithm.oid.empty(); });
    if (sibling == group.end()) return;
    const StoredFile& known = (*sibling)->file;
    const auto owners = filtered(group, [](Found* one) { return one->opened && one->opened->set->is_kem(); });
    for (Found* one : group) {
      const bool is_ciphertext = one->file.name.ends_with("_ciphertext.bin");
      if (one->file.fate != Fate::unknown || (!is_ciphertext && !one->file.name.ends_with("_ss.bin"))) continue;
      if (known.fate == Fate::other_algorithm || known.fate == Fate::other_set) {
        one->file = {one->file.name, known.fate, is_ciphertext ? "ciphertext" : "shared secret", known.algorithm};
      } else if (is_ciphertext && !owners.empty()) {
        add_named(*one, owners);
      }
    }
  }

  void add_named(Found& ct, const std::vector<Found*>& owners) {
    const ParameterSet& set = *owners[0]->opened->set;
    const std::size_t size = ct.raw ? ct.raw->size() : pairing_.contents.find(ct.source).value_or(Entry{}).bytes.size();
    ct.file = {ct.file.name, Fate::replayed, "ciphertext", algorithm_of(set)};
    if (size != set.output_size) {
      return ct.file.set_aside(Fate::unusable, "invalid: " + wrong_size(set, Field::ct, size), "Get a whole copy");
    }
    find_wrong_secret(ct, *owners[0]->opened);
    if (secret_of_.contains(&ct)) return add_raw(ct, owners);
    ct.file.set_aside(Fate::unused, "the private key of its name does not open it", "Add its private key");
  }

  // One recipient is enough: the others may be other people.
  void pair_envelope(Found& one) {
    for (const CmsRecipient& recipient : one.cms->recipients) {
      const ParameterSet* set = recipient.algorithm.set;
      Bytes ss;
      const KnownKey* key = set && set->is_kem() ? opener_of(one, *set, recipient.ciphertext, ss) : nullptr;
      if (key) return add_envelope(one, recipient, *key, recipient.open(ss));
    }
    one.file.set_aside(Fate::unused, "no private key here opens it: that is missing, or the message was changed",
                       "Add a recipient's private key");
  }

  void add_envelope(Found& one, const CmsRecipient& recipient, const KnownKey& key, const CmsOpened& opened) {
    using Result = CmsOpened::Result;
    if (opened.result == Result::unsupported) {
      return one.file.set_aside(Fate::unused, "pqtrial lacks " + opened.lacks, "Move it out");
    }
    if (opened.result != Result::opened) {
      return one.file.set_aside(Fate::unusable,
                                opened.result == Result::damaged ? "invalid: its content is damaged"
                                                                 : "invalid: its shared secret does not unwrap its key",
                                "Get a good copy, or have it encrypted again");
    }
    Artifact artifact = key.owners[0]->opened->with_ciphertext(one.file.name, recipient.ciphertext, std::nullopt);
    artifact.notes.push_back({"ciphertext", one.file.name});
    std::erase_if(artifact.notes, [](const Note& note) { return note.key == "type"; });
    if (artifact.has(Field::pkcs8)) {
      artifact.parts.insert({{Field::cms, secret(one.der)}, {Field::data, secret(opened.content)}});
      for (const Found* holder : key.holders)
        if (holder->certificate && recipient.id.names(holder->der)) artifact.parts[Field::cert] = literal(holder->der);
    } else {
      one.file.container = "CMS";
    }
    pairing_.inventory.artifacts.push_back(std::move(artifact));
  }

  Pairing& pairing_;
  std::map<std::string_view, std::vector<Found*>> by_stem_;
  std::multimap<std::string_view, Found*> secrets_;  // by their bytes
  std::map<const Found*, const Found*> secret_of_;
  std::vector<std::pair<Found*, KnownKey*>> opened_;
};

}  // namespace

void pair_ciphertexts(Pairing& pairing) { Ciphertexts(pairing).pair(); }

}  // namespace pqtrial
