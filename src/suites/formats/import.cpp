// Each library reads the reference's encodings: every standard one, and others that are right in all respects but one.
#include <numeric>

#include <algorithm>

#include "suites/formats/sample.hpp"

namespace pqtrial::formats {
namespace {

using enum KeyForm;

const Rule kMalformedKey =
    declare(every_family, "malformed-key", "", "{} keys in a malformed container", {.has_premise = true});
const Rule kSpkiForgery{"spki-forgery",
                        {},
                        "{} signatures with a changed bit, under a key read from SubjectPublicKeyInfo",
                        &Clauses::changed_output};

struct BadKey {
  const char* name;
  KeyForm twin;  // the good form that it departs from
  Bytes der;
  Citation malformed = nullptr;  // the clause that it breaks; else its parts do not agree
};

std::vector<BadKey> bad_keys(const Sample& sample) {
  const ParameterSet& set = sample.set;
  const Bytes good_seed = sample.seed.bytes();
  const Bytes& sk = sample.keys.sk;
  const auto key = [&](KeyForm form, ByteView own_seed, ByteView own_sk) {
    return write_pkcs8(set, write_private_key(set, form, own_seed, own_sk));
  };
  const auto flipped = [](Bytes bytes, std::int64_t offset) {
    Edit::flip(offset, 1).apply(bytes);
    return bytes;
  };
  std::vector<BadKey> keys{
      {"spki-null-parameters", spki, write_spki(set, sample.keys.pk, der::wrap(der::kNull, {})), &Clauses::identifiers},
      {"spki-long-key", spki, write_spki(set, concat({sample.keys.pk, Bytes{0}})), &Clauses::spki}};
  if (set.family->traits.has_seed_keys) {
    keys.push_back({"long-seed", seed, key(seed, concat({good_seed, Bytes{0}}), {}), &Clauses::pkcs8});
    keys.push_back({"short-seed", seed, key(seed, ByteView(good_seed).first(set.seed_size - 1), {}), &Clauses::pkcs8});
    keys.push_back({"long-expanded-key", expanded, key(expanded, {}, concat({sk, Bytes{0}})), &Clauses::pkcs8});
    keys.push_back({"other-seed", both, key(both, flipped(good_seed, 0), sk)});
  }
  for (const auto& [name, form, offsets] : set.family->keys->inconsistent_keys) {
    keys.push_back({name, form, key(form, good_seed, std::accumulate(offsets.begin(), offsets.end(), sk, flipped))});
  }
  return keys;
}

}  // namespace

void add_imports(const Plan& plan, const Sample& sample, Impl impl, std::vector<Case>& cases) {
  const ParameterSet& set = sample.set;
  const bool has_one_form = !set.family->traits.has_seed_keys;
  const std::size_t allowed = set.is_slow() ? allowance(plan, impl->slowness, set, Op::sign) : SIZE_MAX;
  std::size_t signatures = 0;
  const auto affordable = [&](KeyForm form) { return form == spki || ++signatures <= allowed; };

  std::map<KeyForm, Case> premises;
  for (const KeyForm form :
       has_one_form ? std::vector{spki, library_default} : std::vector{spki, seed, expanded, both}) {
    for (const Encoding encoding : all_of<Encoding>()) {
      if (!affordable(form)) continue;
      const Variant variant{form, encoding};
      Case c("formats", set, {impl}, "import/" + variant.name(), form == spki ? kSpkiImport : kPkcs8Import);
      const Value key = literal(encoded(sample.der(form), form, encoding));
      // No RFC makes a library read all three forms.
      const Verdict refusal = form == spki || has_one_form ? Verdict::rejected_valid : Verdict::not_applicable;
      const StepRef used = sample.expect_use(c, impl, key, variant, refusal, Verdict::vector_mismatch);
      if (encoding == Encoding::der) {
        Case& premise = premises[form] = c;
        premise.steps.resize(1);
        premise.checks = {{.kind = Check::Kind::accepted,
                           .otherwise = Verdict::not_applicable,
                           .step = used.index,
                           .why = "does not read this form of key even when it is sound"}};
      }
      if (form != spki) sample.expect_exact(c, used, impl, key, variant);
      cases.push_back(std::move(c));
    }
  }
  if (!set.is_kem()) {
    Call forged = sample.use(impl, literal(sample.der(spki)), {spki, Encoding::der});
    Value& sig = std::ranges::find(forged.inputs, Field::sig, &Input::field)->value;
    sig = edited(sig, Edit::flip(0, 1));
    cases.emplace_back("formats", set, std::vector{impl}, "import/spki-forgery", kSpkiForgery)
        .refuse(impl, std::move(forged));
  }
  for (BadKey& bad : bad_keys(sample)) {
    if (!affordable(bad.twin)) continue;
    const Rule rule = bad.malformed      ? kMalformedKey.reworded(kMalformedKey.about, bad.malformed)
                      : bad.twin == both ? kInconsistentKey
                                         : kInconsistentSk;
    cases.emplace_back(premises.at(bad.twin).fork({impl}, std::string("import/") + bad.name, rule))
        .refuse(impl, sample.use(impl, literal(std::move(bad.der)), {bad.twin, Encoding::der}), Verdict::lenient);
  }
}

}  // namespace pqtrial::formats
