// Each library writes the sample's key. That is held against the reference's bytes, and read by each other library.

#include "suites/formats/sample.hpp"

namespace pqtrial::formats {
namespace {

using enum KeyForm;
using enum Encoding;

// In falling importance: where the budget is short, the last ones go.
constexpr Variant kVariants[] = {{library_default, der}, {spki, der}, {spki, pem}, {library_default, pem}, {seed, der},
                                 {expanded, der},        {both, der}, {seed, pem}, {expanded, pem},        {both, pem}};
constexpr std::size_t kVariantsOfOneForm = 4;
constexpr StepRef kExport{0};
const Rule kRoundTrip{"pkcs8-round-trip", {}, "{} private keys that it wrote itself", &Clauses::pkcs8};

// Ends the case as a PASS if the export is this value. So a check may allow several.
void allow(Case& c, const Value& actual, Value value, std::string_view why) {
  c.expect_different(actual, std::move(value), Verdict::pass, why);
}

class Exports {
 public:
  Exports(const Plan& plan, const Sample& sample, std::vector<Case>& cases)
      : plan_(plan), sample_(sample), set_(sample.set), cases_(cases) {}

  void add(Variant variant, Impl producer, const std::vector<Impl>& parties) {
    Case start("formats", set_, {producer}, "", {});
    start.accept(producer, {.op = Op::export_key,
                            .inputs = {{Field::seed, sample_.seed}},
                            .encoding = variant.encoding,
                            .form = variant.form});
    if (variant.encoding == der) {
      check_der(start, variant);
      written_as_der_.insert_or_assign({producer, variant.form}, start);
    } else if (has_one_encoding(variant.form) || variant.form != library_default) {
      check_pem(start, variant);
    }
    if (!sample_.is_usable() || producer->declines(set_, start.steps[0]->call)) return;
    for (const Impl consumer : parties) read_with(consumer, start, variant);
  }

 private:
  [[nodiscard]] bool has_one_encoding(KeyForm form) const { return form == spki || !set_.family->traits.has_seed_keys; }

  Case& fork(const Case& start, std::vector<Impl> impls, const char* what, Variant variant, const Rule& rule) {
    return cases_.emplace_back(start.fork(std::move(impls), what + variant.name(), rule));
  }

  void check_der(const Case& start, Variant variant) {
    Case& c = fork(start, start.impls, "export/", variant, variant.is_public() ? kSpkiEncoding : kPkcs8Encoding);
    // PKCS#8 lets a writer add attributes of its choice.
    const Value data =
        variant.is_public() ? kExport[Field::data] : edited(kExport[Field::data], Edit::drop_attributes());
    const bool any_form = variant.form == library_default && !has_one_encoding(variant.form);
    if (!variant.is_public()) {
      for (const KeyForm form : any_form ? std::vector{seed, expanded, both} : std::vector{variant.form}) {
        if (any_form && form != seed) allow(c, data, literal(sample_.der(form)), "another standard form");
        allow(c, data, literal(sample_.der(form, true)), "a standard form, with the public key");
      }
      // The commonest departures get their names.
      const auto name = [&](ByteView content, std::string_view why) {
        c.expect_different(data, literal(write_pkcs8(set_, content)), Verdict::vector_mismatch, why);
      };
      const Bytes bare_seed = sample_.seed.bytes();
      name(bare_seed, "it writes a bare seed with no tag");
      if (any_form) name(sample_.keys.sk, "it writes a bare expanded key with no tag");
      if (any_form) name(der::wrap(der::kOctetString, {bare_seed}), "it tags the seed as an OCTET STRING, not as [0]");
    }
    c.expect_equal(data, literal(sample_.der(variant.form)), Verdict::vector_mismatch,
                   "what it writes is not a standard encoding of the key");
  }

  // RFC 7468 fixes the label and the width of the lines, but not how they end.
  void check_pem(const Case& start, Variant variant) {
    const Case& as_der = written_as_der_.at({start.impls[0], variant.form});
    Case& c = fork(as_der, start.impls, "export/", variant, kPemLayout);
    c.rule.clause = variant.is_public() ? "RFC 7468, sections 2 and 13" : "RFC 7468, sections 2 and 10";
    c.expect_equal(kExport[Field::data], literal(sample_.der(variant.form)), Verdict::not_applicable,
                   "its DER is not the reference's, so there is no PEM to expect");
    const Value data = c.share(start)[Field::data];
    const Bytes text = encoded(sample_.der(variant.form), variant.form, pem);
    Bytes with_crlf;
    for (const std::uint8_t byte : text) {
      if (byte == '\n') with_crlf.push_back('\r');
      with_crlf.push_back(byte);
    }
    const Value lf = literal(text);
    const Value crlf = literal(with_crlf);
    for (const Value& value : {edited(lf, Edit::cut(-1)), crlf, edited(crlf, Edit::cut(-2))}) {
      allow(c, data, value, "other line endings");
    }
    c.expect_equal(data, lf, Verdict::vector_mismatch,
                   "its PEM is not its DER under the standard label, in lines of 64");
  }

  void read_with(Impl consumer, const Case& start, Variant variant) {
    const Impl producer = start.impls[0];
    const bool own = consumer == producer;
    const bool one_encoding = has_one_encoding(variant.form);
    // Where there is one encoding, the exact check and the reference's own encoding cover these two.
    if (one_encoding && (own || consumer->role == Implementation::Role::partner)) return;
    if (own && variant.form != library_default) return;
    const Op op = sample_.use(consumer, {}, variant).op;
    const bool essential =
        variant.encoding == der && (variant.is_public() || (variant.form == library_default && !one_encoding));
    if (++spent_[{consumer, op}] > allowance(plan_, consumer->slowness, set_, op) && !essential) return;

    // No RFC makes a library read all three forms, so turning down another's choice is no failure.
    const Verdict refusal = own            ? Verdict::rejected_valid
                            : one_encoding ? Verdict::interop_failure
                                           : Verdict::not_applicable;
    const Rule& rule = own ? kRoundTrip : variant.is_public() ? kSpkiImport : kPkcs8Import;
    Case& c = fork(start, own ? start.impls : std::vector{producer, consumer}, own ? "round-trip/" : "", variant, rule);
    sample_.expect_use(c, consumer, kExport[Field::data], variant, refusal,
                       own ? Verdict::vector_mismatch : Verdict::interop_failure);
  }

  const Plan& plan_;
  const Sample& sample_;
  const ParameterSet& set_;
  std::vector<Case>& cases_;
  std::map<std::pair<Impl, KeyForm>, Case> written_as_der_;
  std::map<std::pair<Impl, Op>, std::size_t> spent_;
};

}  // namespace

void add_exports(const Plan& plan, const Sample& sample, const std::vector<Impl>& parties, std::vector<Case>& cases) {
  const ParameterSet& set = sample.set;
  Exports exports(plan, sample, cases);
  for (std::size_t i = 0; i < (set.family->traits.has_seed_keys ? std::size(kVariants) : kVariantsOfOneForm); ++i) {
    for (const Impl producer : parties) {
      const bool writes = producer->can(set.family, Feature::spki) || producer->can(set.family, Feature::pkcs8);
      const bool affordable = i == 0 || i < allowance(plan, producer->slowness, set, Op::keygen);
      if (producer->role == Implementation::Role::subject && writes && affordable) {
        exports.add(kVariants[i], producer, parties);
      }
    }
  }
}

}  // namespace pqtrial::formats
