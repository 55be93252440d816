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
      {"a certificate depends on verification",
       {{symptom(kDsa, "certificate", Op::verify_cert, wrong, {in_container}), "a/ML-DSA/verify"},
        {symptom(kDsa, "verify", Op::verify, wrong, {systematic}), "a/ML-DSA/verify"}}},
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
