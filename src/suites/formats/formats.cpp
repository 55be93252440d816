// Keys in SubjectPublicKeyInfo and PKCS#8, certificates and CMS. A key counts as read only once it has been used.
#include <fmt/core.h>

#include <algorithm>

#include "base/lazy.hpp"
#include "formats/keys/certificate.hpp"
#include "suites/formats/sample.hpp"

namespace pqtrial {
namespace formats {

Call in_encoding(Call call, Encoding encoding) {
  if (call.input(Field::spki) || call.input(Field::pkcs8)) call.encoding = encoding;
  return call;
}

Call verify_certificate(Value cert, Value issuer) {
  return {Op::verify_cert, {{Field::cert, std::move(cert)}, {Field::issuer, std::move(issuer)}}};
}

Call verify_cms(Value cms, Value cert, std::optional<Value> content) {
  Call call{Op::verify_cms, {{Field::cms, std::move(cms)}, {Field::cert, std::move(cert)}}};
  if (content) call.inputs.push_back({Field::msg, *std::move(content)});
  return call;
}

Call decrypt_cms(Value cms, Input key, std::optional<Value> cert) {
  Call call{Op::decrypt_cms, {{Field::cms, std::move(cms)}, std::move(key)}};
  if (cert) call.inputs.push_back({Field::cert, *std::move(cert)});
  return in_encoding(std::move(call), Encoding::der);
}

// The control says something only if the certificate itself is taken.
Case with_tampered_certificate(const Case& valid, const std::string& name) {
  Case control = valid.fork(valid.impls, name + "/tampered", kTamperedCertificate);
  control.checks.back().otherwise = Verdict::not_applicable;
  control.checks.back().why = "refuses the certificate even unchanged";
  const Call& call = valid.steps.back()->call;
  control.refuse(valid.impls.back(),
                 verify_certificate(edited(*call.input(Field::cert), Edit::flip(-100, 1)), *call.input(Field::issuer)));
  return control;
}

std::string Variant::name() const { return fmt::format("{}-{}", name_of(form), name_of(encoding)); }

std::size_t allowance(const Plan& plan, std::uint64_t slowness, const ParameterSet& set, Op op) {
  const auto budget = by_profile<std::uint64_t>(plan, 30'000, 120'000, 60'000'000);
  const std::size_t count = budget / (cost_of(set, op) * slowness + 1);
  return set.is_slow() ? count : std::max<std::size_t>(count, 16);
}

Sample::Sample(const Plan& plan, const ParameterSet& set)
    : set(set),
      seed(generated(plan.seed, fmt::format("formats/{}/seed", set.name), set.seed_size)),
      keys(*reference::keygen(set, seed.bytes())),
      usable_(allowance(plan, 1, set, Op::sign) > 0),
      pk_(literal(keys.pk)),
      randomness_(generated(plan.seed, fmt::format("formats/{}/randomness", set.name), set.randomness_size)) {
  if (set.is_kem()) {
    sent_ = reference_encapsulation(set, pk_, randomness_);
  } else if (usable_) {
    // The certificate's body serves as the message, which saves a signature.
    certificate = literal(write_certificate(set, keys));
    const Certificate parts = *read_certificate(certificate.payload->bytes());
    message_ = Message::pure(literal(to_bytes(parts.tbs)), literal({}));
    sig_ = literal(to_bytes(parts.signature));
  }
}

Bytes Sample::der(KeyForm form, bool with_public_key) const {
  if (form == KeyForm::spki) return write_spki(set, keys.pk);
  return write_pkcs8(set, write_private_key(set, form, seed.bytes(), keys.sk), with_public_key ? keys.pk : Bytes{});
}

Call Sample::use(Impl impl, const Value& key, Variant variant) const {
  const Input input{variant.is_public() ? Field::spki : Field::pkcs8, key};
  const auto m = if_taken(impl, set, Feature::encaps_given, randomness_);
  if (set.is_kem()) {
    return in_encoding(variant.is_public() ? call::encaps(input, m) : call::decaps(input, sent_.ct), variant.encoding);
  }
  return in_encoding(variant.is_public() ? call::verify(input, message_, sig_)
                                         : call::sign(input, message_, repeatable_signing(impl, set, randomness_)),
                     variant.encoding);
}

StepRef Sample::expect_use(Case& c, Impl impl, const Value& key, Variant variant, Verdict refusal,
                           Verdict wrong) const {
  const StepRef used = c.accept(impl, use(impl, key, variant), refusal,
                                refusal == Verdict::not_applicable ? "does not read this form of private key" : "");
  const Call& call = c.steps.back()->call;
  if (call.op == Op::sign) {
    c.accept(impl, call::verify({Field::pk, pk_}, message_, used[Field::sig]), wrong);
  } else if (call.op == Op::decaps || call.input(Field::m)) {
    c.expect_equal(used[Field::ss], sent_.ss, wrong);
  } else if (call.op == Op::encaps) {
    const Input own = private_key(impl, set, seed, literal(keys.sk));
    c.expect_equal(c.accept(impl, call::decaps(own, used[Field::ct]))[Field::ss], used[Field::ss], wrong);
  }
  return used;
}

// An ordinary use leaves out the secret of implicit rejection, and the secret that a signer derives its randomness
// from.
void Sample::expect_exact(Case& c, StepRef used, Impl impl, const Value& key, Variant variant) const {
  if (set.is_kem()) {
    const Value ct = edited(sent_.ct, Edit::flip(0, 1));
    const StepRef rejected = c.accept(impl, in_encoding(call::decaps({Field::pkcs8, key}, ct), variant.encoding));
    c.expect_equal(rejected[Field::ss], literal(*reference::rejection_secret(set, keys.sk, ct.bytes())),
                   Verdict::vector_mismatch);
  } else if (impl->can(set.family, Feature::deterministic)) {
    c.expect_equal(used[Field::sig], sig_, Verdict::vector_mismatch);
  }
}

void add_certificates(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties,
                      std::vector<Case>& cases) {
  const ParameterSet& set = sample.set;
  const auto check = [&](const Case& start, const std::vector<Impl>& impls, const std::string& name,
                         const Value& cert) {
    Case valid = start.fork(impls, name, kCertificate);
    valid.accept(impls.back(), verify_certificate(cert, cert),
                 impls.size() == 1 ? Verdict::rejected_valid : Verdict::interop_failure);
    cases.push_back(valid);
    if (impls.back()->can(set.family, Feature::x509_verify)) cases.push_back(with_tampered_certificate(valid, name));
  };
  for (const Impl producer : parties) {
    if (producer->role != Implementation::Role::subject) continue;
    Case start("formats", set, {producer}, "", kCertificate);
    check(start, {producer}, "certificate/reference", sample.certificate);
    if (!producer->can(set.family, Feature::x509_issue) || allowance(plan, producer->slowness, set, Op::issue) == 0) {
      continue;
    }
    const Value cert = start.accept(producer, {Op::issue, {{Field::seed, sample.seed}}})[Field::cert];
    check(start, {producer}, "certificate/own", cert);
    for (const Impl consumer : parties) {
      if (consumer != producer) check(start, {producer, consumer}, "certificate", cert);
    }
  }
}

}  // namespace formats

namespace {

bool has_formats(Impl impl, const Family* family) {
  return formats::has_cms(impl, family) ||
         std::ranges::any_of(std::array{Feature::spki, Feature::pkcs8, Feature::x509_issue, Feature::x509_verify},
                             [&](Feature feature) { return impl->can(family, feature); });
}

}  // namespace

void formats_groups(const Plan& plan, Schedule& schedule) {
  using namespace formats;
  for (const ParameterSet* set : testable_sets(plan)) {
    if (set->family->keys == nullptr) continue;
    const std::vector<Impl> parties = parties_for(plan, "formats", *set, schedule);
    const auto add = [&](std::string_view name, std::uint64_t cost, const auto& fill) {
      schedule.groups.push_back({fmt::format("formats/{}/{}", set->name, name), cost, [fill] {
                                   std::vector<Case> cases;
                                   fill(cases);
                                   return cases;
                                 }});
    };
    std::vector<Impl> able;
    for (const Impl impl : parties) {
      if (impl->role != Implementation::Role::subject) continue;
      if (has_formats(impl, set->family)) {
        able.push_back(impl);
      } else {
        schedule.add(fmt::format("formats/{}/{}", set->name, impl->label),
                     {not_applicable("formats", *set, {impl}, "all", impl->why_not(set->family, Feature::spki))});
      }
    }
    if (able.empty()) continue;

    if (set->is_slow() && plan.profile != Profile::full) {
      schedule.omit(
          "formats: {} keys are used, and certificates and CMS messages signed, only where signing is quick; the slow "
          "sets "
          "have only their encodings checked.",
          set->family->name);
    }
    const Lazy<Sample> sample([&plan, set] { return Sample(plan, *set); });
    const bool usable = allowance(plan, 1, *set, Op::sign) > 0;
    const Op op = set->is_kem() ? Op::decaps : usable ? Op::sign : Op::keygen;
    const std::uint64_t calls = set->is_slow() ? 2 : 10;
    add("export", calls * cost_on(able, *set, op),
        [&plan, sample, parties](std::vector<Case>& cases) { add_exports(plan, *sample, parties, cases); });
    if (!usable) continue;
    add("import", calls * cost_on(able, *set, op), [&plan, sample, able](std::vector<Case>& cases) {
      for (const Impl impl : able) add_imports(plan, *sample, impl, cases);
    });
    if (std::ranges::any_of(able, [&](Impl impl) { return has_cms(impl, set->family); })) {
      add("cms", calls * cost_on(able, *set, op),
          [&plan, sample, parties](std::vector<Case>& cases) { add_messages(plan, *sample, parties, cases); });
    }
    if (set->is_kem()) continue;
    add("certificate", cost_on(able, *set, op),
        [&plan, sample, parties](std::vector<Case>& cases) { add_certificates(plan, *sample, parties, cases); });
  }
}

}  // namespace pqtrial
