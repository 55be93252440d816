// Where stored artifacts come from: the records of an earlier run, or a user's files.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/keys/certificate.hpp"
#include "formats/keys/cms.hpp"
#include "formats/keys/pem.hpp"
#include "suites/catalogue.hpp"
#include "suites/replay/replay.hpp"

namespace pqtrial {
namespace {

using Kind = Artifact::Kind;
using Standing = Artifact::Standing;

void appraise(Artifact& artifact) { artifact.appraise(); }

// A key pair that a library made: an unsound one is not to be taken for good.
void appraise_key_pair(Artifact& key) {
  const bool sound = reference::check_pk(*key.set, key.parts.at(Field::pk).bytes()) &&
                     (!key.has(Field::sk) || reference::check_pairwise(*key.set, key.parts.at(Field::sk).bytes()));
  if (!sound) key.standing = Standing::inconsistent;
}

// A key that a library exported from a known seed.
void appraise_export(Artifact& key) {
  const auto keys = reference::keygen(*key.set, key.parts.at(Field::seed).bytes()).value();
  key.parts[Field::pk] = literal(keys.pk);
  key.parts[Field::sk] = literal(keys.sk);
  bool standard = false;
  if (key.kind == Kind::public_key) {
    const auto info = read_spki(pem::unwrapped(key.parts.at(Field::spki).bytes()));
    standard = info && info->algorithm.set == key.set && info->flaw.empty();
    if (!key.set->is_kem()) key.sign_test_message(keys.sk, true);
  } else {
    const auto info = read_pkcs8(pem::unwrapped(key.parts.at(Field::pkcs8).bytes()));
    standard = info && info->algorithm.set == key.set && info->flaw.empty();
  }
  if (!standard) key.standing = Standing::optional;
}

void appraise_certificate(Artifact& artifact) {
  const Value& der = artifact.parts[Field::issuer] = artifact.parts.at(Field::cert);
  const Certificate certificate = read_certificate(der.payload->bytes()).value_or(Certificate{});
  artifact.parts[Field::pk] = literal(certificate.key.pk);
  artifact.parts[Field::msg] = literal(to_bytes(certificate.tbs));
  artifact.parts[Field::sig] = literal(to_bytes(certificate.signature));
  if (!certificate.flaw.empty()) artifact.standing = Standing::optional;
  artifact.appraise();
}

// A message that a library signed. Until here, `msg` is the content that it was given.
void appraise_signed_message(Artifact& artifact) {
  const Bytes content = artifact.parts.at(Field::msg).bytes();
  const Cms message = read_cms(artifact.parts.at(Field::cms).payload->bytes()).value_or(Cms{});
  const Value& cert = artifact.parts.at(Field::cert);
  artifact.parts[Field::pk] = literal(read_certificate(cert.payload->bytes()).value_or(Certificate{}).key.pk);
  artifact.parts[Field::sig] = literal({});
  if (!message.signers.empty()) {
    CmsSigner::Signed part =
        message.signers[0].signed_part(artifact.has(Field::data) ? content : message.content.value_or(Bytes()));
    // Attributes that are about something else leave this content unsigned.
    if (part.attributes == CmsSigner::Signed::Attributes::agree)
      artifact.parts[Field::msg] = literal(std::move(part.bytes));
    artifact.parts[Field::sig] = literal(message.signers[0].signature);
  }
  artifact.appraise();
}

// An envelope that a library made for the key of a known seed.
void appraise_envelope(Artifact& artifact) {
  const ParameterSet& set = *artifact.set;
  const Bytes sk = reference::keygen(set, artifact.parts.at(Field::seed).bytes()).value().sk;
  const ByteView message = artifact.parts.at(Field::cms).payload->bytes();
  const std::vector<CmsRecipient> recipients = read_cms(message).value_or(Cms{}).recipients;
  const Bytes ct = recipients.empty() ? Bytes() : recipients[0].ciphertext;
  const CmsOpened opened = open_cms(message, set, sk);
  const bool is_sound =
      opened.result == CmsOpened::Result::unsupported ||
      (opened.result == CmsOpened::Result::opened && opened.content == artifact.parts.at(Field::data).bytes());
  artifact.parts[Field::sk] = literal(sk);
  artifact.parts[Field::ct] = literal(ct);
  artifact.parts[Field::ss] = literal(is_sound ? reference::decaps(set, sk, ct).value_or(Bytes()) : Bytes());
  artifact.appraise();
}

// Takes what the implementations on trial made in earnest. Edited values, and all that other suites feed to a library,
// are tests and not artifacts.
class Harvest {
 public:
  Harvest(Plan& plan, Schedule& schedule) : plan_(plan), schedule_(schedule) {}

  void add(const Case& c) {
    if (!suite_named(c.suite).in_pairs || !std::ranges::count(plan_.sets, c.set)) return;
    for (int i = 0; i < static_cast<int>(c.steps.size()); ++i) {
      const Step& step = *c.steps[i];
      if (step.impl->role != Implementation::Role::subject || step.reply.status != Status::ok || step.took_secret)
        continue;
      Stored stored{.artifact = {.set = c.set}};
      if (take(c, i, stored) && is_new(step.impl, stored.artifact)) keep(c, step, std::move(stored));
    }
  }

  std::vector<Stored> all;

 private:
  // Copies the value out. A generated one becomes bytes, because this run's seed may be another.
  static bool put(const Case& c, const Value* value, Field field, Artifact& artifact) {
    const Payload* payload = value && value->edits.empty() ? c.payload_of(*value) : nullptr;
    if (!payload) return false;
    const PayloadRef& ref =
        value->is_output() ? c.steps[value->step]->reply.output(value->field)->payload : value->payload;
    artifact.parts[field] = payload->is_generated() ? literal(to_bytes(payload->bytes())) : Value{ref};
    return true;
  }

  static bool put_output(const Case& c, int step, Field output, Field field, Artifact& artifact) {
    const Value value = StepRef{step}[output];
    return put(c, &value, field, artifact);
  }

  static bool put_keys(const Case& c, int keygen, Artifact& artifact) {
    const bool seed = put(c, c.steps[keygen]->call.input(Field::seed), Field::seed, artifact) ||
                      put_output(c, keygen, Field::seed, Field::seed, artifact);
    const bool sk = put_output(c, keygen, Field::sk, Field::sk, artifact);
    return (seed || sk) && put_output(c, keygen, Field::pk, Field::pk, artifact);
  }

  // The key that the earlier run held the signature against.
  static const Value* verifying_key(const Case& c, int signing) {
    for (const auto& step : c.steps) {
      const Value* sig = step->call.input(Field::sig);
      if (sig && sig->step == signing && sig->edits.empty()) return step->call.input(Field::pk);
    }
    return nullptr;
  }

  static bool take(const Case& c, int index, Stored& stored) {
    const Call& call = c.steps[index]->call;
    Artifact& artifact = stored.artifact;
    const auto output = [&](Field from, Field as) { return put_output(c, index, from, as, artifact); };
    const auto input = [&](Field field) { return put(c, call.input(field), field, artifact); };
    const auto is = [&](Kind kind, void (*prepare)(Artifact&)) {
      artifact.kind = kind;
      stored.prepare = prepare;
    };
    if (call.op == Op::keygen) {
      is(Kind::private_key, appraise_key_pair);
      return put_keys(c, index, artifact);
    }
    if (call.op == Op::encaps) {
      is(Kind::ciphertext, appraise);
      const Value* pk = call.input(Field::pk);
      return pk && pk->is_output() && pk->edits.empty() && put_keys(c, pk->step, artifact) &&
             output(Field::ct, Field::ct) && output(Field::ss, Field::ss);
    }
    if (call.op == Op::sign && call.interface) {
      is(Kind::signature, appraise);
      artifact.interface = *call.interface;
      artifact.prehash = call.hash;
      return put(c, verifying_key(c, index), Field::pk, artifact) && input(Field::msg) && input(Field::ctx) &&
             output(Field::sig, Field::sig);
    }
    if (call.op == Op::export_key && call.encoding) {
      const bool is_public = call.form == KeyForm::spki;
      is(is_public ? Kind::public_key : Kind::private_key, appraise_export);
      artifact.encoding = *call.encoding;
      return input(Field::seed) && artifact.parts.at(Field::seed).payload->size() == c.set->seed_size &&
             output(Field::data, is_public ? Field::spki : Field::pkcs8);
    }
    if (call.op == Op::sign_cms && !c.set->is_kem()) {
      is(Kind::signature, appraise_signed_message);
      return output(Field::cms, Field::cms) && input(Field::cert) && input(Field::msg) &&
             (!call.detached || put(c, call.input(Field::msg), Field::data, artifact));
    }
    if (call.op == Op::encrypt_cms && c.set->is_kem()) {
      is(Kind::ciphertext, appraise_envelope);
      // The step that opened it has the key.
      return output(Field::cms, Field::cms) && input(Field::cert) &&
             put(c, call.input(Field::msg), Field::data, artifact) &&
             put(c, c.steps.back()->call.input(Field::seed), Field::seed, artifact) &&
             artifact.parts.at(Field::seed).payload->size() == c.set->seed_size;
    }
    is(Kind::certificate, appraise_certificate);
    return call.op == Op::issue && output(Field::cert, Field::cert);
  }

  bool is_new(Impl producer, const Artifact& artifact) {
    Sha256 identity;
    // Using a key means signing. Where that is slow, one in each container stands for all.
    const bool sampled = artifact.set->is_slow() && artifact.kind == Kind::private_key;
    for (const auto& [field, value] : artifact.parts) {
      identity.update(as_bytes(name_of(field)));
      if (!sampled) identity.update(value.payload->digest());
    }
    if (sampled)
      schedule_.omit("replay: of each producer's {} private keys, one bare and one in PKCS#8 for each set.",
                     artifact.set->family->name);
    return seen_.emplace(producer, artifact.set, identity.digest()).second;
  }

  void keep(const Case& c, const Step& step, Stored stored) {
    Impl& producer = producers_[step.impl];
    if (!producer) {
      Implementation copy = *step.impl;
      copy.role = Implementation::Role::recorded;
      if (plan_.labelled(copy.label)) copy.label = plan_.free_label("stored-" + copy.label);
      producer = &plan_.implementations.emplace_back(std::move(copy));
    }
    stored.producer = producer;
    Artifact& artifact = stored.artifact;
    std::string kind(name_of(artifact.kind));
    std::ranges::replace(kind, ' ', '-');
    artifact.name = fmt::format("{}/{}", kind, numbers_[{producer, c.set, artifact.kind}]++);
    artifact.notes = {{"record", c.id}};
    if ((artifact.kind == Kind::signature || artifact.kind == Kind::ciphertext) && !artifact.has(Field::cms)) {
      stored.origin = Step{producer, step.call, step.reply, false, true};
      stored.origin->reply.changed.clear();  // the earlier run has judged that
      for (Input& input : stored.origin->call.inputs) {
        Artifact copied{};
        if (!put(c, &input.value, input.field, copied)) return;
        input.value = copied.parts.at(input.field);
      }
    }
    all.push_back(std::move(stored));
  }

  Plan& plan_;
  Schedule& schedule_;
  std::map<Impl, Impl> producers_;
  std::set<std::tuple<Impl, const ParameterSet*, Digest>> seen_;
  std::map<std::tuple<Impl, const ParameterSet*, Kind>, std::size_t> numbers_;
};

}  // namespace

std::vector<Stored> stored_in(const Bundle& bundle, Plan& plan, Schedule& schedule) {
  Harvest harvest(plan, schedule);
  bundle.for_each_record([&](const Record& record) { harvest.add(record.trial); });
  schedule.inputs.push_back({(bundle.folder() / kManifestFile).string(), to_hex(bundle.file(kManifestFile)->sha256())});
  if (!bundle.plan().keep_all)
    schedule.omit("replay: the earlier run kept only its findings, so only those are replayed.");
  return std::move(harvest.all);
}

std::vector<Stored> stored_in(const Inventory& inventory, Plan& plan, Schedule& schedule) {
  Implementation files;
  files.label = plan.free_label("files");
  files.library = "stored files";
  files.role = Implementation::Role::recorded;
  const Impl producer = &plan.implementations.emplace_back(std::move(files));

  // A finding about a file is in the evidence too, as a record that accuses no library.
  std::vector<Case> findings;
  std::map<StoredFile::Fate, std::uint64_t> fates;
  for (const StoredFile& file : inventory.files) {
    ++fates[file.fate];
    if (file.fate == StoredFile::Fate::replayed) schedule.inputs.push_back({file.name, file.sha256});
    if (file.flaw.empty() || !file.algorithm.set) continue;
    findings.push_back(not_applicable("replay", *file.algorithm.set, {producer}, file.name, file.flaw));
    findings.back().notes = {{"file", file.name}};
  }
  if (!findings.empty()) schedule.add("replay/files", std::move(findings));
  for (const auto& [fate, count] : fates) {
    if (fate == StoredFile::Fate::replayed) continue;
    schedule.omit("replay: {} not replayed: {}.", counted(count, "file"), name_of(fate));
  }
  return mapped(inventory.artifacts, [&](const Artifact& artifact) { return Stored{producer, artifact}; });
}

}  // namespace pqtrial
