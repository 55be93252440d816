// The one table of operations: what each takes and gives, and the features that a worker must have declared for it.
#pragma once

#include <algorithm>

#include "model/call.hpp"

namespace pqtrial {

struct Operation {
  // An input or an option, with the feature that a call needs if it has it, and if it has not.
  template <class Name>
  struct Takes {
    Name name;
    std::optional<Feature> if_given, if_absent;
  };

  // As a member of a constant, std::initializer_list is too much for GCC 12.
  template <class T>
  struct List {
    constexpr List(std::initializer_list<T> list = {}) : size(list.size()) { std::ranges::copy(list, items.begin()); }
    [[nodiscard]] const T* begin() const { return items.data(); }
    [[nodiscard]] const T* end() const { return items.data() + size; }
    std::array<T, 8> items{};
    std::size_t size;
  };

  Op op;
  std::string_view name;  // on the wire and in the evidence
  std::string_view noun;  // in reports
  List<Takes<Field>> inputs;
  List<Field> outputs;                    // of a reply that is `ok`
  List<Takes<std::string_view>> options;  // beside `session` and those of `Repeat`, which any call may have
  std::optional<Feature> (*feature)(const Call&) = nullptr;
};

namespace operation_table {

using enum Field;
using F = Feature;

constexpr std::optional<F> of_interface(const Call& call) {
  return call.interface ? named<F>(name_of(*call.interface)) : std::nullopt;
}
constexpr std::optional<F> of_form(const Call& call) { return call.form == KeyForm::spki ? F::spki : F::pkcs8; }
template <F feature>
constexpr std::optional<F> always(const Call&) {
  return feature;
}

// clang-format off
inline constexpr Operation kRows[] = {
    {Op::keygen, "keygen", "key generation", {{seed, F::keygen_seed, F::keygen_random}}, {pk, sk}},
    {Op::encaps, "encaps", "encapsulation",
     {{pk}, {spki, F::spki}, {m, F::encaps_given, F::encaps_random}}, {ct, ss}, {{"encoding"}}},
    {Op::decaps, "decaps", "decapsulation",
     {{sk, F::key_expanded}, {seed, F::key_seed}, {pkcs8, F::pkcs8}, {ct}}, {ss}, {{"encoding"}}},
    {Op::sign, "sign", "signing",
     {{sk, F::key_expanded}, {seed, F::key_seed}, {pkcs8, F::pkcs8}, {msg}, {mu}, {ctx, F::context}, {rnd, F::hedged}},
     {sig}, {{"interface"}, {"hash"}, {"deterministic", F::deterministic}, {"encoding"}}, of_interface},
    {Op::verify, "verify", "verification", {{pk}, {spki, F::spki}, {msg}, {mu}, {ctx, F::context}, {sig}},
     {}, {{"interface"}, {"hash"}, {"encoding"}}, of_interface},
    {Op::check, "check", "key checking", {{pk, F::check_pk}, {sk, F::check_sk}}},
    {Op::export_key, "export", "key export", {{seed}}, {data}, {{"encoding"}, {"form"}}, of_form},
    {Op::issue, "issue", "certificate issuing", {{seed}, {sk, F::key_expanded}}, {cert}, {}, always<F::x509_issue>},
    {Op::verify_cert, "verify-cert", "certificate verification", {{cert}, {issuer}}, {}, {}, always<F::x509_verify>},
    {Op::sign_cms, "sign-cms", "CMS signing", {{seed}, {cert}, {msg}}, {cms}, {{"detached"}, {"no-attributes"}},
     always<F::cms_sign>},
    {Op::verify_cms, "verify-cms", "CMS verification", {{cms}, {cert}, {msg}}, {}, {}, always<F::cms_verify>},
    {Op::encrypt_cms, "encrypt-cms", "CMS encryption", {{cert}, {msg}}, {cms}, {}, always<F::cms_encrypt>},
    {Op::decrypt_cms, "decrypt-cms", "CMS decryption", {{cms}, {seed}, {pkcs8}, {cert}}, {data}, {{"encoding"}},
     always<F::cms_decrypt>},
};
// clang-format on

}  // namespace operation_table

[[nodiscard]] constexpr const Operation& operation(Op op) {
  return operation_table::kRows[static_cast<std::size_t>(op)];
}

// The algorithm that an operation on certificates or messages is a layer over. Any other operation is its own.
[[nodiscard]] constexpr Op underlying(Op op) {
  if (op == Op::issue || op == Op::sign_cms) return Op::sign;
  if (op == Op::verify_cert || op == Op::verify_cms) return Op::verify;
  if (op == Op::encrypt_cms) return Op::encaps;
  return op == Op::decrypt_cms ? Op::decaps : op;
}

template <>
inline constexpr auto kNames<Op> = [] {
  std::array<std::string_view, static_cast<std::size_t>(Op::last) + 1> names;
  for (const Operation& row : operation_table::kRows) names.at(static_cast<std::size_t>(row.op)) = row.name;
  return names;
}();

static_assert(std::ranges::equal(operation_table::kRows, all_of<Op>(), {}, &Operation::op),
              "each Op has one row, in the order of the enum");

}  // namespace pqtrial
