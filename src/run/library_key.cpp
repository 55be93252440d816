#include "run/library_key.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/system.hpp"
#include "findings/diagnosis.hpp"

namespace pqtrial {
namespace {

Limits limits_for_secrets(const ImplOptions& options) {
  Limits limits = options.limits();
  limits.keep_errors = false;
  return limits;
}

// By its name, its hello and its code: it may be a copy, or behind a wrapper that gives it another name.
bool runs_the_reference(const Implementation& impl) {
  const std::string own = to_hex(sha256_of_file(libexec_folder() / "pqtrial-reference"));
  const auto is_among = [&](const auto& files) { return std::ranges::count(files, own, &HashedFile::sha256) > 0; };
  return impl.spec == "reference" || impl.library == "reference" || impl.wraps == "reference" || is_among(impl.files) ||
         is_among(impl.setup.code);
}

// With the library's own randomness: a fault in deterministic signing can give the key away.
Call signing_call(const Input& key, ByteView message) {
  return call::sign(key, Message::pure(literal(to_bytes(message)), literal({})), {});
}

Bytes output_of(const Reply& reply, Field field) {
  const Output* output = reply.output(field);
  return output ? to_bytes(output->payload->bytes()) : Bytes{};
}

}  // namespace

LibraryKey::LibraryKey(const ImplOptions& options, const PrivateKeyInfo& key, const std::optional<Signer>& named)
    : key_(key), form_(key.form()), set_(*key.algorithm.set), pool_(limits_for_secrets(options)) {
  start_workers(options, plan_, pool_);
  if (runs_the_reference(library())) {
    throw InputError(
        "{} is pqtrial's reference, which is not hardened and never gets your private key. Name a real library, as in "
        "--impl openssl",
        library().label);
  }
  const Call bare{.op = Op::sign, .interface = Interface::pure};
  if (const auto why = library().declines(set_, bare)) {
    throw InputError("{} cannot sign with {}: {}. Name another library", display_name(library()), set_.name, *why);
  }
  if (key_.seed.empty() && set_.family->traits.sk_starts_with_seed) {
    key_.seed = to_bytes(ByteView(key_.sk).first(set_.seed_size));
  }
  expand_seed();
  choose_input();
  choose_signer(named);
}

void LibraryKey::expand_seed() {
  const Bytes trial_seed(set_.seed_size, 1);
  if (key_.seed.empty() || library().declines(set_, call::keygen(literal(trial_seed)))) return;
  // A library that follows a draft would derive another public key, under which nobody would look for the signature.
  const Reply trial = ask(call::keygen(literal(trial_seed)));
  const auto right = reference::keygen(set_, trial_seed).value();
  if (output_of(trial, Field::pk) != right.pk || (trial.output(Field::sk) && output_of(trial, Field::sk) != right.sk)) {
    throw TrialError("{} does not generate {} keys as {} says, so it does not get your key. Name another library",
                     display_name(library()), set_.name, set_.family->document);
  }
  const Reply reply = ask(call::keygen(secret(key_.seed)));
  if (reply.status != Status::ok) refuse_form("refuses to expand");
  for (const auto& [field, stored] : {std::pair{Field::pk, &key_.pk}, {Field::sk, &key_.sk}}) {
    const Bytes derived = output_of(reply, field);
    if (derived.empty()) continue;
    if (!stored->empty() && *stored != derived) {
      throw InputError("the private key is inconsistent: its seed does not give its {} key. Restore it from a backup",
                       field == Field::pk ? "public" : "expanded");
    }
    *stored = derived;
  }
}

// The bare key, so that it does not matter which wrappings the library's own parser takes.
void LibraryKey::choose_input() {
  for (const auto& [field, bytes] : {std::pair{Field::seed, key_.seed}, {Field::sk, key_.sk}}) {
    input_ = {field, secret(bytes)};
    if (!bytes.empty() && !library().declines(set_, signing_call(*input_, {}))) return;
  }
  refuse_form("cannot read");
}

void LibraryKey::choose_signer(const std::optional<Signer>& named) {
  if (key_.pk.empty() && !named) {
    throw InputError(
        "the public key is needed to check the signature, and this private key does not give it. Name it, or its "
        "certificate, with --public-key");
  }
  signer_ = key_.pk.empty() ? named : Signer(set_, key_.pk);
  if (named && (named->set() != &set_ || named->id() != signer_->id())) {
    throw InputError("--public-key is not the public half of this {} key", set_.name);
  }
}

Reply LibraryKey::ask(Call call) {
  const std::string_view deed = operation(call.op).noun;
  Reply reply = workers_.ask(&library(), set_, std::move(call));
  if (reply.status <= Status::unsupported) return reply;
  throw TrialError("{} failed in {} {}, so nothing is signed: {}. Try it with `pqtrial run`, or name another library",
                   display_name(library()), set_.name, deed, reply.reason);
}

void LibraryKey::refuse_form(std::string_view what_happens) const {
  const std::string name = display_name(library());
  if (form_ == KeyForm::expanded && !library().can(set_.family, Feature::key_expanded)) {
    throw InputError(
        "this key is expanded, and {} reads only seeds. A seed cannot be recovered, so name another library, as in "
        "--impl openssl",
        name);
  }
  const std::string_view form = form_ == KeyForm::seed   ? "is a seed"
                                : form_ == KeyForm::both ? "has both forms"
                                                         : "is expanded";
  throw InputError("{} {} this key, which {}. Name another library, or try this one with `pqtrial run`", name,
                   what_happens, form);
}

Bytes LibraryKey::sign(ByteView message) {
  const Reply reply = ask(signing_call(*input_, message));
  if (reply.status != Status::ok) refuse_form("refuses to sign with");
  Bytes signature = output_of(reply, Field::sig);
  if (signer_->verifies(message, signature)) return signature;
  // It is shown nowhere: a faulty signature can give the key away.
  throw TrialError("the signature that {} made does not verify, so nothing is signed. {}", display_name(library()),
                   key_.pk.empty() ? "Either --public-key is another key's, or the library is at fault"
                                   : "The key is damaged, or the library is at fault");
}

}  // namespace pqtrial
