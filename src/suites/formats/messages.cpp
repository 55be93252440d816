// CMS: each library reads the reference's messages, its own and each other library's, and refuses changed ones.
#include <algorithm>

#include "formats/keys/certificate.hpp"
#include "formats/keys/cms.hpp"
#include "suites/formats/sample.hpp"

namespace pqtrial::formats {
namespace {

const Rule kCmsSignature =
    declare(signature_family, "cms-signature", &Clauses::cms, "{} signatures in CMS", {.hands_over = "CMS signatures"});
const Rule kCmsBareSignature =
    declare(signature_family, "cms-no-attributes", &Clauses::cms, "{} signatures in CMS that have no signed attributes",
            {.severity = Severity::medium, .hands_over = "CMS signatures with no signed attributes"});
const Rule kCmsEnvelope =
    declare(kem_family, "cms-envelope", &Clauses::cms, "{} envelopes in CMS", {.hands_over = "CMS envelopes"});
const Rule kTamperedSignedData = declare(signature_family, "tampered-cms", "RFC 5652, section 5.6",
                                         "{} signatures in CMS with a changed bit", {.has_premise = true});
const Rule kTamperedEnvelope = declare(kem_family, "tampered-cms", "RFC 3394, section 2.2.3, and RFC 5083, section 2",
                                       "{} envelopes in CMS with a changed bit", {.has_premise = true});

// It has line ends of both kinds, which a library that takes the content for text would change.
constexpr std::string_view kCmsContent = "A line\nand another\r\nof pqtrial's content";

struct SignedLayout {
  std::string_view name;
  CmsLayout layout;
};
// A slow family gets only the first few.
constexpr SignedLayout kSignedLayouts[] = {{"cms-attached", {}},
                                           {"cms-detached-no-attributes", {.detached = true, .no_attributes = true}},
                                           {"cms-detached", {.detached = true}},
                                           {"cms-attached-no-attributes", {.no_attributes = true}}};

// Adds to `valid`, whose last step takes the reference's message, the same call with a bit changed in `part`.
void add_changed(const Case& valid, const std::string& name, Field field, ByteView part, std::vector<Case>& cases) {
  Case& control =
      cases.emplace_back(valid.fork(valid.impls, name, valid.set->is_kem() ? kTamperedEnvelope : kTamperedSignedData));
  control.checks.resize(1);
  control.checks[0].otherwise = Verdict::not_applicable;
  control.checks[0].why = "refuses the message even unchanged";
  Call call = valid.steps.back()->call;
  Value& value = std::ranges::find(call.inputs, field, &Input::field)->value;
  const ByteView bytes = value.payload->bytes();
  value = edited(value, Edit::flip(std::ranges::search(bytes, part).begin() - bytes.begin(), 1));
  control.refuse(valid.impls.back(), std::move(call));
}

// An adapter that says nothing of CMS may be older than these operations, so its silence is not held against the
// library.
bool speaks_of(Impl impl, const Family* family, Feature feature) {
  return impl->can(family, feature) ||
         impl->gaps.contains(std::string(family->name).append(" ").append(name_of(feature)));
}

// `read` adds the consumer's step, and its checks.
void add_exchanges(const Case& made, const std::vector<Impl>& parties, Feature reading, const std::string& name,
                   const auto& read, std::vector<Case>& cases) {
  const Impl producer = made.impls[0];
  for (const Impl consumer : parties) {
    if (!speaks_of(consumer, made.set->family, reading)) continue;
    const bool is_own = consumer == producer;
    Case c =
        is_own ? made.fork({producer}, name + "/own", made.rule) : made.fork({producer, consumer}, name, made.rule);
    read(c, is_own ? Verdict::rejected_valid : Verdict::interop_failure);
    cases.push_back(std::move(c));
  }
}

std::vector<Impl> subjects_with(const std::vector<Impl>& parties, const ParameterSet& set, Feature feature) {
  std::vector<Impl> able = parties;
  std::erase_if(able, [&](Impl impl) {
    return impl->role != Implementation::Role::subject || !speaks_of(impl, set.family, feature);
  });
  return able;
}

void add_signed_layout(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties, std::size_t index,
                       std::vector<Case>& cases) {
  const ParameterSet& set = sample.set;
  const std::string name(kSignedLayouts[index].name);
  const CmsLayout layout = kSignedLayouts[index].layout;
  const Rule& rule = layout.no_attributes ? kCmsBareSignature : kCmsSignature;
  const ByteView text = as_bytes(kCmsContent);
  const Value content = literal(to_bytes(text));
  const std::optional<Value> detached = layout.detached ? std::optional{content} : std::nullopt;

  const Value message =
      literal(write_signed_cms(set, sample.keys.sk, sample.certificate.bytes(), text, layout).value());
  for (const Impl impl : subjects_with(parties, set, Feature::cms_verify)) {
    Case valid("formats", set, {impl}, name + "/reference", rule);
    valid.accept(impl, verify_cms(message, sample.certificate, detached));
    cases.push_back(valid);
    if (!impl->can(set.family, Feature::cms_verify)) continue;
    add_changed(valid, name + "/changed-signature", Field::cms, message.payload->bytes().last(set.output_size), cases);
    add_changed(valid, name + "/changed-content", layout.detached ? Field::msg : Field::cms, text, cases);
  }

  for (const Impl producer : subjects_with(parties, set, Feature::cms_sign)) {
    if (!producer->can(set.family, Feature::cms_sign) ||
        allowance(plan, producer->slowness, set, Op::sign_cms) <= index)
      continue;
    Case made("formats", set, {producer}, "", rule);
    const Value own = made.accept(
        producer, {.op = Op::sign_cms,
                   .inputs = {{Field::seed, sample.seed}, {Field::cert, sample.certificate}, {Field::msg, content}},
                   .detached = layout.detached,
                   .no_attributes = layout.no_attributes})[Field::cms];
    const auto read = [&](Case& c, Verdict refusal) {
      c.accept(c.impls.back(), verify_cms(own, sample.certificate, detached), refusal);
    };
    add_exchanges(made, parties, Feature::cms_verify, name, read, cases);
    if (!layout.no_attributes) continue;
    // The message ends in a plain signature of the content, which can be checked with no CMS code.
    const auto size = static_cast<std::int64_t>(set.output_size);
    cases.emplace_back(made.fork({producer}, name + "/plain", rule))
        .accept(producer, call::verify({Field::pk, literal(sample.keys.pk)}, Message::pure(content, literal({})),
                                       sliced(own, -size, size)));
  }
}

void add_envelopes(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties, std::vector<Case>& cases) {
  const ParameterSet& set = sample.set;
  const Value content = literal(to_bytes(as_bytes(kCmsContent)));
  const Value cert = literal(write_recipient_certificate(set, sample.keys.pk));
  // From the seed, since a library need not read any one form of PKCS#8.
  const auto expect_opened = [&](Case& c, const Value& message, bool has_cert, Verdict refusal, Verdict wrong) {
    Call call = decrypt_cms(message, {Field::seed, sample.seed}, has_cert ? std::optional{cert} : std::nullopt);
    c.expect_equal(c.accept(c.impls.back(), std::move(call), refusal)[Field::data], content, wrong);
  };

  for (const bool is_authenticated : {false, true}) {
    const std::string name = is_authenticated ? "cms-auth-enveloped" : "cms-enveloped";
    const Value m = generated(plan.seed, "formats/" + std::string(set.name) + "/" + name, set.randomness_size);
    const Value message =
        literal(write_enveloped_cms(set, cert.bytes(), content.bytes(), m.bytes(), is_authenticated).value());
    const CmsRecipient parts = read_cms(message.payload->bytes()).value().recipients.at(0);
    for (const Impl impl : subjects_with(parties, set, Feature::cms_decrypt)) {
      Case valid("formats", set, {impl}, name + "/reference", kCmsEnvelope);
      expect_opened(valid, message, true, Verdict::rejected_valid, Verdict::vector_mismatch);
      cases.push_back(valid);
      if (!impl->can(set.family, Feature::cms_decrypt)) continue;
      expect_opened(cases.emplace_back("formats", set, std::vector{impl}, name + "/no-certificate", kCmsEnvelope),
                    message, false, Verdict::rejected_valid, Verdict::vector_mismatch);
      add_changed(valid, name + "/changed-ciphertext", Field::cms, parts.ciphertext, cases);
      if (is_authenticated)
        add_changed(valid, name + "/changed-content", Field::cms, *parts.encrypted->ciphertext, cases);
    }
  }

  for (const Impl producer : subjects_with(parties, set, Feature::cms_encrypt)) {
    if (!producer->can(set.family, Feature::cms_encrypt)) continue;
    Case made("formats", set, {producer}, "", kCmsEnvelope);
    const Value own =
        made.accept(producer, {Op::encrypt_cms, {{Field::cert, cert}, {Field::msg, content}}})[Field::cms];
    const auto read = [&](Case& c, Verdict refusal) { expect_opened(c, own, true, refusal, Verdict::interop_failure); };
    add_exchanges(made, parties, Feature::cms_decrypt, "cms-envelope", read, cases);
  }
}

}  // namespace

bool has_cms(Impl impl, const Family* family) {
  return std::ranges::any_of(
      std::array{Feature::cms_sign, Feature::cms_verify, Feature::cms_encrypt, Feature::cms_decrypt},
      [&](Feature feature) { return impl->can(family, feature); });
}

void add_messages(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties, std::vector<Case>& cases) {
  if (sample.set.is_kem()) return add_envelopes(plan, sample, parties, cases);
  const std::size_t count = std::min(std::size(kSignedLayouts), allowance(plan, 1, sample.set, Op::sign_cms));
  for (std::size_t i = 0; i < count; ++i) add_signed_layout(plan, sample, parties, i, cases);
}

}  // namespace pqtrial::formats
