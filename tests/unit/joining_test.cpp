// Each row gives the symptoms of a run, and the finding that each must end up in.
#include "findings/joining.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "suites/rules.hpp"

namespace pqtrial::joining_test {
namespace {

using enum FailureKind;
using Change = std::function<void(Diagnosis&)>;

Impl library(const std::string& label) {
  static std::map<std::string, Implementation> all;
  all[label].label = label;
  return &all[label];
}

// A failure of library `a`, under a rule as a bundle would give it.
Diagnosis symptom(std::string_view set, std::string_view rule, Op op, FailureKind failure = wrong,
                  std::initializer_list<Change> changes = {}) {
  Diagnosis d{.culprit = library("a"), .parties = {library("a")}, .set = find_set(set), .op = op, .failure = failure};
  d.rule = stored_rule(*d.set->family, rule, {}, {});
  d.is_general = d.rule.kind == Rule::Kind::operation || rule == "forgery";
  for (const Change& change : changes) change(d);
  return d;
}

constexpr std::string_view kKem = "ML-KEM-768", kDsa = "ML-DSA-44";
void systematic(Diagnosis& d) { d.is_systematic = true; }
void refusal(Diagnosis& d) { d.is_refusal = true; }
void in_container(Diagnosis& d) { d.in_container = true; }
void of_b(Diagnosis& d) { d.culprit = library("b"); }
void of_a_pair(Diagnosis& d) {
  d.culprit = nullptr;
  d.parties = {library("a"), library("b")};
  d.reads_an_export = true;
}
Change with(const Rule& property) {
  return [&](Diagnosis& d) { d.properties.push_back(property); };
}
void unusable(Diagnosis& d) { d.is_unusable = true; }
void wrong_key(Diagnosis& d) { d.holds_wrong_key = true; }
void beside_passes(Diagnosis& d) { d.passes_exchanges = true; }
Change exchanges(std::uint64_t count) {
  return [count](Diagnosis& d) { d.odd_exchanges = count; };
}
Change meeting(std::string_view rule) {
  return [rule](Diagnosis& d) { d.meets.push_back(stored_rule(*d.set->family, rule, {}, {})); };
}
Change like(const Cause& cause, bool is_proven) {
  return [&cause, is_proven](Diagnosis& d) { d.deviations.push_back({&cause, "so", is_proven}); };
}

struct Row {
  const char* name;
  std::vector<std::pair<Diagnosis, std::string>> symptoms;
};

std::vector<Row> rows() {
  return {
      {"corners of an operation that always fails",
       {{symptom(kDsa, "sign", Op::sign, wrong, {systematic}), "a/ML-DSA/sign"},
        {symptom(kDsa, "make-hint", Op::sign), "a/ML-DSA/sign"}}},
      {"a lone corner names a rare failure",
       {{symptom(kDsa, "sign", Op::sign), "a/ML-DSA/make-hint"},
        {symptom(kDsa, "make-hint", Op::sign), "a/ML-DSA/make-hint"}}},
      {"two corners do not",
       {{symptom(kDsa, "sign", Op::sign), "a/ML-DSA/sign"},
        {symptom(kDsa, "make-hint", Op::sign), "a/ML-DSA/sign"},
        {symptom(kDsa, "message", Op::sign), "a/ML-DSA/sign"}}},
      {"another set, operation, library or way of failing stays apart",
       {{symptom(kDsa, "sign", Op::sign, wrong, {systematic}), "a/ML-DSA/sign"},
        {symptom("ML-DSA-65", "make-hint", Op::sign), "a/ML-DSA/make-hint"},
        {symptom(kDsa, "decompose", Op::verify), "a/ML-DSA/decompose"},
        {symptom(kDsa, "message", Op::sign, wrong, {of_b}), "b/ML-DSA/message"},
        {symptom(kDsa, "context", Op::sign, crashes), "a/ML-DSA/context-crash"}}},
      {"one forgery does not explain a missing check",
       {{symptom(kDsa, "forgery", Op::verify, accepts), "a/ML-DSA/forgery"},
        {symptom(kDsa, "z-bound", Op::verify, accepts), "a/ML-DSA/z-bound"}}},
      {"most forgeries do",
       {{symptom(kDsa, "forgery", Op::verify, accepts, {systematic}), "a/ML-DSA/forgery"},
        {symptom(kDsa, "z-bound", Op::verify, accepts), "a/ML-DSA/forgery"}}},
      {"a common input names a failure if its own cases fail",
       {{symptom(kDsa, "verify", Op::verify, wrong, {with(rules::kContext)}), "a/ML-DSA/context"},
        {symptom(kDsa, "context", Op::verify), "a/ML-DSA/context"}}},
      {"and not otherwise", {{symptom(kDsa, "verify", Op::verify, wrong, {with(rules::kContext)}), "a/ML-DSA/verify"}}},
      {"lenient use joins a failed check",
       {{symptom(kKem, "modulus-check", Op::encaps, lenient), "a/ML-KEM/modulus-check"},
        {symptom(kKem, "modulus-check", Op::check, accepts), "a/ML-KEM/modulus-check"},
        {symptom(kKem, "hash-check", Op::decaps, lenient), "a/ML-KEM/hash-check-lenient"}}},
      {"dependencies are followed to their end",
       {{symptom(kKem, "pkcs8-import", Op::decaps, wrong, {in_container}), "a/ML-KEM/encaps"},
        {symptom(kKem, "compress", Op::decaps), "a/ML-KEM/encaps"},
        {symptom(kKem, "decaps", Op::decaps, wrong, {systematic}), "a/ML-KEM/encaps"},
        {symptom(kKem, "encaps", Op::encaps, wrong, {systematic}), "a/ML-KEM/encaps"}}},
      {"a refusal is no wrong result to repeat",
       {{symptom(kKem, "decaps", Op::decaps), "a/ML-KEM/decaps"},
        {symptom(kKem, "encaps", Op::encaps, wrong, {refusal}), "a/ML-KEM/encaps"}}},
      {"a seed and a signer's key check repeat key generation",
       {{symptom(kDsa, "keygen", Op::keygen), "a/ML-DSA/keygen"},
        {symptom(kDsa, "seed-key", Op::sign), "a/ML-DSA/keygen"},
        {symptom(kDsa, "key-check", Op::check), "a/ML-DSA/keygen"},
        {symptom(kKem, "keygen", Op::keygen), "a/ML-KEM/keygen"},
        {symptom(kKem, "key-check", Op::check), "a/ML-KEM/key-check"}}},
      {"a corner that names one operation's failures names another's",
       {{symptom(kKem, "keygen", Op::keygen), "a/ML-KEM/sample-ntt"},
        {symptom(kKem, "sample-ntt", Op::keygen), "a/ML-KEM/sample-ntt"},
        {symptom(kKem, "encaps", Op::encaps), "a/ML-KEM/sample-ntt"},
        {symptom(kKem, "sample-ntt", Op::encaps), "a/ML-KEM/sample-ntt"},
        {symptom(kKem, "extreme-key", Op::encaps), "a/ML-KEM/sample-ntt"}}},
      {"a rule joins an input that all its failures have",
       {{symptom(kDsa, "prehash", Op::verify, wrong, {meeting("prehash")}), "a/ML-DSA/prehash"},
        {symptom(kDsa, "decompose", Op::verify, wrong, {meeting("prehash")}), "a/ML-DSA/prehash"},
        {symptom(kDsa, "hint-layout", Op::verify, wrong, {meeting("prehash")}), "a/ML-DSA/hint-layout"},
        {symptom(kDsa, "hint-layout", Op::verify), "a/ML-DSA/hint-layout"}}},
      {"but only if that input's own cases fail in the same way",
       {{symptom(kDsa, "decompose", Op::verify, wrong, {meeting("prehash")}), "a/ML-DSA/decompose"},
        {symptom(kDsa, "prehash", Op::verify, crashes), "a/ML-DSA/prehash-crash"},
        {symptom(kDsa, "prehash", Op::sign), "a/ML-DSA/prehash"}}},
      {"empty inputs name an ordinary failure",
       {{symptom(kDsa, "sign", Op::sign, wrong, {systematic, beside_passes, meeting("empty-context")}),
         "a/ML-DSA/empty-context"},
        {symptom(kDsa, "verify", Op::verify, wrong, {exchanges(7), meeting("empty-context")}),
         "a/ML-DSA/empty-context"},
        {symptom(kDsa, "verify", Op::verify, wrong, {exchanges(1), meeting("empty-message")}),
         "a/ML-DSA/empty-message"}}},
      {"not in a few exchanges",
       {{symptom(kDsa, "sign", Op::sign, wrong, {systematic, beside_passes, meeting("empty-context")}),
         "a/ML-DSA/sign"},
        {symptom(kDsa, "sign", Op::sign, wrong, {exchanges(7), meeting("empty-context")}), "a/ML-DSA/sign"}}},
      {"nor if other input fails too",
       {{symptom(kDsa, "sign", Op::sign, wrong, {systematic, beside_passes, meeting("empty-context")}),
         "a/ML-DSA/sign"},
        {symptom(kDsa, "sign", Op::sign, wrong, {exchanges(50), meeting("empty-context")}), "a/ML-DSA/sign"},
        {symptom(kDsa, "sign", Op::sign, wrong, {exchanges(1), meeting("context")}), "a/ML-DSA/sign"}}},
      {"a corner that the ordinary case meets names it, if other input passes",
       {{symptom("X-Wing", "encaps", Op::encaps, wrong, {systematic, beside_passes, meeting("secret-zero-byte")}),
         "a/X-Wing/secret-zero-byte"},
        {symptom("X-Wing", "encaps", Op::encaps, wrong, {of_b, systematic, meeting("secret-zero-byte")}),
         "b/X-Wing/encaps"}}},
      {"rules that test the same code",
       {{symptom(kDsa, "hint-order", Op::verify, accepts), "a/ML-DSA/hint-order"},
        {symptom(kDsa, "hint-repeated", Op::verify, accepts), "a/ML-DSA/hint-order"},
        {symptom(kDsa, "hint-repeated", Op::verify, crashes), "a/ML-DSA/hint-repeated-crash"},
        {symptom(kDsa, "hint-padding", Op::verify, accepts), "a/ML-DSA/hint-padding"}}},
      {"a partial comparison explains a few forgeries",
       {{symptom(kDsa, "forgery", Op::verify, accepts), "a/ML-DSA/commitment-hash"},
        {symptom(kDsa, "commitment-hash", Op::verify, accepts), "a/ML-DSA/commitment-hash"}}},
      {"and not most",
       {{symptom(kDsa, "forgery", Op::verify, accepts, {systematic}), "a/ML-DSA/forgery"},
        {symptom(kDsa, "commitment-hash", Op::verify, accepts), "a/ML-DSA/forgery"}}},
      {"another function throughout",
       {{symptom(kDsa, "keygen", Op::keygen, wrong, {systematic, unusable}), "a/ML-DSA/keygen"},
        {symptom(kDsa, "sign", Op::sign, wrong, {systematic, unusable}), "a/ML-DSA/keygen"},
        {symptom(kDsa, "verify", Op::verify, wrong, {systematic, refusal}), "a/ML-DSA/keygen"}}},
      {"a valid signature or a right public key has a fault of its own",
       {{symptom(kDsa, "sign", Op::sign, wrong, {systematic}), "a/ML-DSA/sign"},
        {symptom(kDsa, "verify", Op::verify, wrong, {systematic, refusal}), "a/ML-DSA/verify"},
        {symptom(kKem, "keygen", Op::keygen, wrong, {systematic}), "a/ML-KEM/keygen"},
        {symptom(kKem, "encaps", Op::encaps, wrong, {systematic}), "a/ML-KEM/encaps"}}},
      {"a rare wrong key explains a file's key, and not its form",
       {{symptom(kKem, "keygen", Op::keygen), "a/ML-KEM/keygen"},
        {symptom(kKem, "spki-encoding", Op::export_key, wrong, {in_container, wrong_key}), "a/ML-KEM/keygen"},
        {symptom(kKem, "pkcs8-encoding", Op::export_key, wrong, {in_container}), "a/ML-KEM/pkcs8-encoding"}}},
      {"a certificate depends on verification",
       {{symptom(kDsa, "certificate", Op::verify_cert, wrong, {in_container}), "a/ML-DSA/verify"},
        {symptom(kDsa, "verify", Op::verify, wrong, {systematic}), "a/ML-DSA/verify"}}},
      {"CMS joins even a rare fault of its operation, but no corner and no other kind of failure",
       {{symptom(kKem, "cms-envelope", Op::encrypt_cms, wrong, {in_container}), "a/ML-KEM/encaps"},
        {symptom(kKem, "encaps", Op::encaps), "a/ML-KEM/encaps"},
        {symptom(kDsa, "cms-signature", Op::verify_cms, wrong, {in_container}), "a/ML-DSA/cms-signature"},
        {symptom(kDsa, "use-hint-zero", Op::verify), "a/ML-DSA/use-hint-zero"},
        {symptom(kDsa, "forgery", Op::verify, accepts), "a/ML-DSA/forgery"}}},
      {"a refusal joins a proven deviation",
       {{symptom(kDsa, "sign", Op::sign, wrong, {like(kInternalInterface, true)}), "a/ML-DSA/internal-interface"},
        {symptom(kDsa, "verify", Op::verify, wrong, {like(kDraft, false), like(kInternalInterface, false)}),
         "a/ML-DSA/internal-interface"}}},
      {"but proves none", {{symptom(kDsa, "verify", Op::verify, wrong, {like(kDraft, false)}), "a/ML-DSA/verify"}}},
      {"nor does an acceptance alone",
       {{symptom(kDsa, "forgery", Op::verify, accepts, {like(kDraft, true)}), "a/ML-DSA/forgery"}}},
      {"a draft takes in the internal interface",
       {{symptom(kDsa, "keygen", Op::keygen, wrong, {like(kDraft, true)}), "a/ML-DSA/draft"},
        {symptom(kDsa, "sign", Op::sign, wrong, {like(kInternalInterface, true)}), "a/ML-DSA/draft"}}},
      {"a pair joins the writer's bad encoding",
       {{symptom(kDsa, "pkcs8-import", Op::sign, wrong, {of_a_pair}), "a/ML-DSA/pkcs8-encoding"},
        {symptom(kDsa, "pkcs8-encoding", Op::export_key), "a/ML-DSA/pkcs8-encoding"}}},
      {"and not the reader's",
       {{symptom(kDsa, "pkcs8-import", Op::sign, wrong, {of_a_pair}), "pair/ML-DSA/pkcs8-import"},
        {symptom(kDsa, "pkcs8-encoding", Op::export_key, wrong, {of_b}), "b/ML-DSA/pkcs8-encoding"}}}};
}

TEST(Joining, EachRowInEveryOrder) {
  for (const Row& row : rows()) {
    std::vector<std::size_t> order(row.symptoms.size());
    std::iota(order.begin(), order.end(), 0);
    do {
      std::vector<Diagnosis> symptoms;
      symptoms.reserve(order.size());
      for (const std::size_t i : order) symptoms.push_back(row.symptoms[i].first);
      const std::vector<Joined> joined = join(symptoms);
      for (std::size_t i = 0; i < order.size(); ++i)
        EXPECT_EQ(joined[i].root.id(), row.symptoms[order[i]].second) << row.name;
    } while (std::ranges::next_permutation(order).found);
  }
}

}  // namespace
}  // namespace pqtrial::joining_test
