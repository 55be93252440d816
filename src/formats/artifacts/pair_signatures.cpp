// Signatures with their keys and messages: raw ones, JWS and CMS. Nobody has said that these messages are public, and a
// signature lets a guess at one be checked, so both are kept secret.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/artifacts/pairing.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using Standing = Artifact::Standing;
using Attributes = CmsSigner::Signed::Attributes;

// An explanation takes about as long as this many verifications.
constexpr std::uint64_t kExplaining = 50;
constexpr std::uint64_t kBytesPerMicrosecond = 300;
constexpr std::uint64_t kLikelyKeys = 4;

std::uint64_t cost_of_verifying(const ParameterSet& set, ByteView message) {
  return cost_of(set, Op::verify) + message.size() / kBytesPerMicrosecond;
}

// One signature, of any of the three kinds.
class Search {
 public:
  Search(Pairing& pairing, Found& one, std::string name, ByteView signature)
      : pairing_(pairing), one_(one), name_(std::move(name)), signature_(secret(to_bytes(signature))) {}

  // The key that verifies it over these bytes, or null.
  KnownKey* signer(const ParameterSet& set, const Value& message, const Prehash* prehash = nullptr) {
    const std::uint64_t cost = cost_of_verifying(set, message.payload->bytes());
    if (!std::exchange(has_allowance_, true)) pairing_.keys.allow(kLikelyKeys * cost);
    return pairing_.keys.search(
        one_, set, cost, [&](KnownKey& key) { return artifact(key, message, prehash).standing != Standing::invalid; });
  }

  // The key under which a known mistake, or a prehash, gives it.
  KnownKey* deviant_signer(const ParameterSet& set, const Value& message, const Prehash*& prehash) {
    const std::uint64_t cost = kExplaining * cost_of_verifying(set, message.payload->bytes());
    return pairing_.keys.search(one_, set, cost, [&](KnownKey& key) {
      const auto explanation = pairing_.options.explain(artifact(key, message, nullptr));
      prehash = explanation ? explanation->prehash : nullptr;
      return explanation.has_value();
    });
  }

  [[nodiscard]] Artifact artifact(const KnownKey& key, const Value& message, const Prehash* prehash) const {
    Artifact made{Artifact::Kind::signature,
                  &key.set(),
                  name_,
                  {{Field::pk, key.pk()}, {Field::msg, message}, {Field::sig, signature_}}};
    made.use_prehash(prehash);
    made.appraise();
    return made;
  }

  void add(Artifact made, KnownKey& key, const Entry* message) {
    if (made.standing == Standing::invalid) {
      note_invalid(made, one_.file, "the key that it names does not verify it", pairing_.options.explain);
    }
    note_file(made, one_.file);
    if (message) pairing_.messages.try_emplace(message->name, &one_.file);
    pairing_.add(std::move(made), key, one_.file);
  }

 private:
  Pairing& pairing_;
  Found& one_;
  std::string name_;
  Value signature_;
  bool has_allowance_ = false;
};

// Whether `test` passes for a file that may be the message. X.sig must be that of X, if there is an X: a backup that
// it still fits is no help.
bool any_message(const Pairing& pairing, const Found& one, const std::function<bool(const Entry&)>& test) {
  const auto passes = [&](const std::string& name) {
    const auto entry = pairing.contents.find(name);
    return entry && test(*entry);
  };
  const std::vector<std::string> named = pairing.contents.named_by(one.source);
  const auto own = filtered(named, [&](const std::string& name) { return one.source.starts_with(name + '.'); });
  if (!own.empty()) return std::ranges::any_of(own, passes);
  return std::ranges::any_of(named, passes) ||
         (!pairing.keys.is_exhausted() && std::ranges::any_of(pairing.contents.beside(one.source), passes));
}

// In place of the reason for a signature that found no message, if that was never tried.
void mention_limit(const Pairing& pairing, Found& one) {
  if (one.is_wanted() || one.file.fate == Fate::unusable ||
      !pairing.contents.is_too_large(Path(one.source).replace_extension()))
    return;
  if (one.file.fate == Fate::unused || (one.is_loose() && one.file.may_hold_key)) {
    one.file.set_aside(Fate::unused, "the file that it may sign is larger than the limit of 64 MiB",
                       "Replay a signature of that key on a smaller file");
  }
}

void pair_raw(Pairing& pairing, Found& one) {
  std::vector<const ParameterSet*> sets;
  for (const auto& [set, field] : values_of_size(one.raw->size()))
    if (field == Field::sig && std::ranges::count(pairing.options.sets, set) > 0) sets.push_back(set);
  if (sets.empty() || !one.file.may_hold_key) return;
  Search search(pairing, one, one.file.name, *one.raw);
  for (const bool deviates : {false, true}) {
    const auto is_message = [&](const Entry& entry) {
      const Value message = secret(to_bytes(entry.bytes));
      return std::ranges::any_of(sets, [&](const ParameterSet* set) {
        const Prehash* prehash = nullptr;
        KnownKey* key = deviates ? search.deviant_signer(*set, message, prehash) : search.signer(*set, message);
        if (!key) return false;
        one.file = {one.file.name, Fate::replayed, "signature", algorithm_of(*set)};
        search.add(search.artifact(*key, message, prehash), *key, &entry);
        return true;
      });
    };
    if (any_message(pairing, one, is_message)) return;
  }
}

// Only a key in its header is surely the signer's. A "kid" is a name, and is often used again for a new key.
void pair_jws(Pairing& pairing, Found& one) {
  const jose::Signature& jws = *one.jws;
  const ParameterSet& set = *jws.algorithm.set;
  Search search(pairing, one, one.file.name, jws.signature);
  KnownKey* own = jws.header_key.empty() ? nullptr : &pairing.keys.obtain(set, jws.header_key);
  const auto is_signed = [&](const Entry* detached) {
    const Value input = secret(jws.signing_input(detached ? detached->bytes : ByteView{}));
    const Prehash* prehash = nullptr;
    KnownKey* key = search.signer(set, input);
    if (!key && !detached) key = search.deviant_signer(set, input, prehash);
    if (!key && !jws.payload.empty()) key = own;
    if (key) search.add(search.artifact(*key, input, nullptr), *key, detached);
    return key != nullptr;
  };
  if (!set.is_kem() && is_signed(nullptr)) return;
  const auto is_payload = [&](const Entry& entry) { return is_signed(&entry); };
  if (!set.is_kem() && jws.payload.empty() && any_message(pairing, one, is_payload)) return;
  one.file.set_aside(Fate::unused, "no key here verifies it: its key or its payload is missing, or it was changed",
                     "Add its signer's key, and its payload if that is detached");
}

class CmsSigning {
 public:
  CmsSigning(Pairing& pairing, Found& one, const CmsSigner& signer, const std::string& name)
      : pairing_(pairing), one_(one), signer_(signer), search_(pairing, one, name, signer.signature) {}

  void pair() {
    const std::optional<Bytes>& content = one_.cms->content;
    if (signer_.signed_part({}).attributes == Attributes::unknown_digest) {
      return one_.file.set_aside(Fate::unused, "pqtrial lacks its digest, " + signer_.digest.name, "Move it out");
    }
    // S/MIME signs text with CRLF, and so does `openssl cms` unless it is told otherwise.
    const auto is_content = [&](const Entry& entry) {
      return is_signed(entry.bytes, &entry) || is_signed(as_bytes(with_crlf(as_text(entry.bytes))), &entry);
    };
    if (content            ? is_signed(*content, nullptr)
        : one_.signed_text ? is_content({.bytes = *one_.signed_text})
                           : any_message(pairing_, one_, is_content))
      return;
    if (one_.file.fate == Fate::unusable) return;
    if (content || has_content_) {
      one_.file.set_aside(Fate::unused, "its signer's certificate is not here", "Add that certificate");
    } else if (one_.signed_text) {
      one_.file.set_aside(Fate::unused, "its text is not what it signs: that was changed, or signed as binary",
                          "Get a good copy");
    } else {
      one_.file.set_aside(Fate::unused,
                          "it is detached, and no file beside it is what it signs: that is missing or was changed",
                          "Put the signed file beside it, under the same name");
    }
  }

 private:
  [[nodiscard]] const Found* certificate_of(const KnownKey& key) const {
    const auto is_named = [&](const Found* one) { return one->certificate && signer_.id.names(one->der); };
    const auto found = std::ranges::find_if(key.holders, is_named);
    return found == key.holders.end() ? nullptr : *found;
  }

  bool is_signed(ByteView content, const Entry* detached) {
    const ParameterSet& set = *signer_.algorithm.set;
    auto [bytes, attributes] = signer_.signed_part(content);
    if (attributes == Attributes::wrong_digest && detached) return false;
    if (attributes != Attributes::agree) {
      one_.file.set_aside(Fate::unusable,
                          attributes == Attributes::wrong_digest
                              ? "invalid: its content does not have the digest that was signed"
                              : "invalid: its signed attributes do not name its content's type",
                          "Get a good copy, or have it signed again");
      return false;
    }
    const bool is_surely_content = !detached || !signer_.attributes.empty();
    has_content_ = has_content_ || is_surely_content;
    const Value message = secret(std::move(bytes));
    KnownKey* key = search_.signer(set, message, signer_.algorithm.prehash);
    if (!key && is_surely_content) {
      key = pairing_.keys.search(one_, set, 1, [&](KnownKey& other) { return certificate_of(other) != nullptr; });
    }
    if (!key) return false;
    Artifact artifact = search_.artifact(*key, message, signer_.algorithm.prehash);
    if (const Found* certificate = certificate_of(*key)) {
      artifact.parts.insert({{Field::cms, secret(one_.der)}, {Field::cert, literal(certificate->der)}});
      if (detached) artifact.parts[Field::data] = secret(to_bytes(content));
      const bool is_weak =
          !signer_.attributes.empty() && signer_.digest.prehash && set.is_stronger_than(*signer_.digest.prehash);
      if (is_weak) {
        one_.file.flaw =
            fmt::format("{}a digest, {}, that is weaker than the key", kNonStandard, signer_.digest.prehash->name);
        one_.file.remedy = "Sign it again with SHA-512";
      }
      const bool is_unusual =
          is_weak || artifact.prehash || !signer_.algorithm.flaw.empty() || !certificate->certificate->flaw.empty();
      if (is_unusual && artifact.standing == Standing::standard) artifact.standing = Standing::optional;
    } else {
      one_.file.container = "CMS";
    }
    search_.add(std::move(artifact), *key, detached);
    return true;
  }

  Pairing& pairing_;
  Found& one_;
  const CmsSigner& signer_;
  Search search_;
  bool has_content_ = false;
};

}  // namespace

void pair_signatures(Pairing& pairing) {
  for (Found& one : pairing.found) {
    if (one.is_loose()) pair_raw(pairing, one);
    if (one.is_wanted() && one.jws) pair_jws(pairing, one);
    for (std::size_t i = 0; one.cms && i < one.cms->signers.size() && one.is_wanted(); ++i) {
      const CmsSigner& signer = one.cms->signers[i];
      if (std::ranges::count(pairing.options.sets, signer.algorithm.set) == 0) continue;
      if (signer.algorithm.set->is_kem()) {
        one.file.set_aside(Fate::unusable, "invalid: it names a KEM as its signature algorithm",
                           "Have it signed again");
      } else {
        CmsSigning(pairing, one, signer, fmt::format("{}/signer-{}", one.file.name, i + 1)).pair();
      }
    }
    if (one.raw || one.jws || one.cms) mention_limit(pairing, one);
  }
}

}  // namespace pqtrial
