// The rules that hold for more than one family, and that more than one file needs. A family's own are in its folder.
#pragma once

#include "model/step_values.hpp"

namespace pqtrial::rules {

using enum Rule::Kind;

Detection has_wrong_length(const StepValues& step, std::initializer_list<Field> fields);

template <Field... fields>
Rule length_rule(FamilyFilter families, std::string_view id, Citation clause, std::string_view about) {
  const auto detect = [](const StepValues& q) { return has_wrong_length(q, {fields...}); };
  return declare(families, id, clause, about, {.kind = invalid_input, .detect = detect});
}

template <Field field>
Detection has_empty(const StepValues& step) {
  return found_if(step.has(field) && step.in(field).empty());
}
Detection needs_implicit_rejection(const StepValues& step);

// Each operation on ordinary input.
inline const Rule kKeygen =
    declare(every_family, "keygen", &Clauses::keygen, "key generation from a seed", {.kind = operation});
inline const Rule kEncaps =
    declare(kem_family, "encaps", &Clauses::produce, "ordinary {} encapsulations", {.kind = operation});
// Decapsulation encrypts again.
inline const Rule kDecaps = declare(kem_family, "decaps", &Clauses::consume, "ordinary {} ciphertexts",
                                    {.kind = operation, .depends_on = Op::encaps});
inline const Rule kSign =
    declare(signature_family, "sign", &Clauses::produce, "ordinary {} signing with no context", {.kind = operation});
inline const Rule kVerify = declare(signature_family, "verify", &Clauses::consume,
                                    "ordinary {} signatures with no context", {.kind = operation});

[[nodiscard]] const Rule& of_operation(Op op);

// Inputs of the wrong length.
inline const Rule kSeedLength =
    length_rule<Field::seed>(every_family, "seed-length", &Clauses::keygen, "seeds of the wrong length");
inline const Rule kPkLength =
    length_rule<Field::pk>(every_family, "public-key-length", &Clauses::pk_length, "public keys of the wrong length");
inline const Rule kSkLength =
    length_rule<Field::sk>(every_family, "private-key-length", &Clauses::sk_length, "private keys of the wrong length");
inline const Rule kCtLength = length_rule<Field::ct>(kem_family, "ciphertext-length", &Clauses::output_length,
                                                     "{} ciphertexts of the wrong length");
inline const Rule kSigLength = length_rule<Field::sig>(signature_family, "signature-length", &Clauses::output_length,
                                                       "signatures of the wrong length");
inline const Rule kRandomnessLength = length_rule<Field::m, Field::rnd>(
    every_family, "randomness-length", &Clauses::given_randomness, "randomness of the wrong length");
inline const Rule kLongContext = length_rule<Field::ctx>(signature_family, "context-too-long", &Clauses::exchange,
                                                         "contexts of more than 255 bytes");

// What valid inputs often have, the rarest first.
inline const Rule kEmptyMessage = declare(signature_family, "empty-message", &Clauses::exchange, "empty messages",
                                          {.kind = common_input, .detect = has_empty<Field::msg>});
inline const Rule kSeedKey =
    declare(every_family, "seed-key", &Clauses::seed_key, "private keys that are given as a seed",
            {.kind = common_input, .depends_on = Op::keygen, .detect = [](auto& q) {
               return found_if(q.call.op != Op::keygen && q.has(Field::seed));
             }});
inline const Rule kPrehash =
    declare(signature_family, "prehash", &Clauses::prehash, "prehashed messages",
            {.kind = common_input,
             .detect = [](auto& q) { return found_if(q.call.interface == Interface::prehash); },
             .is_about_framing = true,
             .likely_cause = "the OID or the digest that goes into M′"});
inline const Rule kGivenRandomness =
    declare(signature_family, "given-randomness", &Clauses::given_randomness, "signing with given randomness",
            {.kind = common_input, .detect = [](auto& q) { return found_if(q.has(Field::rnd)); }});
inline const Rule kContext = declare(signature_family, "context", &Clauses::exchange, "messages with a context",
                                     {.kind = common_input,
                                      .detect = [](auto& q) { return found_if(!q.in(Field::ctx).empty()); },
                                      .is_about_framing = true});
inline const Rule kEmptyContext =
    declare(signature_family, "empty-context", &Clauses::exchange, "the empty context in {}",
            {.kind = common_input, .detect = has_empty<Field::ctx>});

// Changed outputs.
inline const Rule kRejection =
    declare(kem_family, "implicit-rejection", &Clauses::changed_output, "{} ciphertexts that need implicit rejection",
            {.kind = rare_input, .detect = needs_implicit_rejection});
inline const Rule kChangedCiphertext = kRejection.reworded("{} ciphertexts with a changed bit");
inline const Rule kChangedInput{.id = "changed-input",
                                .about = "{} signatures after a change to the signature, key, message or context",
                                .cites = &Clauses::changed_output};

inline const Rule kFreshRandomness{.id = "fresh-randomness",
                                   .about = "repeated calls that need fresh randomness",
                                   .cites = &Clauses::fresh_randomness};

// Between libraries.
inline const Rule kKemExchange = declare(kem_family, "exchange", &Clauses::exchange,
                                         "{} keys and ciphertexts of another library", {.hands_over = "ciphertexts"});
inline const Rule kSignatureExchange = declare(signature_family, "exchange", &Clauses::exchange,
                                               "{} signatures of another library", {.hands_over = "signatures"});

}  // namespace pqtrial::rules
