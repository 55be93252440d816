// Wrong lengths that a library could overlook only with certain contents.
#include "families/ml_dsa/edge/issuer.hpp"

namespace pqtrial::ml_dsa {
namespace {

const Rule kMuLength =
    rules::length_rule<Field::mu>(is_family, "mu-length", &Clauses::internal, "a μ that does not have 64 bytes");

void lengths(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Keys& keys = *builder.ordinary.keys;
  // With no hints a signature ends in zeros, and with a silent last row so does a key.
  const Issuer issuer = Issuer::low_noise(builder, dsa::parameters(set).k - 1);
  Blueprint blueprint = issuer.forger.blueprint(Vector(dsa::parameters(set).l));
  signature_lengths(builder, "ends-in-zero", issuer.issue(blueprint));
  const Signed ends_in_zero = issuer.issue(blueprint);
  builder.refuses({rules::kPkLength, "ends-in-zero"},
                  {edited(ends_in_zero.pk, Edit::cut(-1)), {ends_in_zero.text.message}, ends_in_zero.sig});
  blueprint.prehash = find_prehash("SHA2-512");
  signature_lengths(builder, "prehash", issuer.issue(blueprint));

  // A library may parse the bytes that it wants, and yet hash all that it was given.
  const Value long_pk = edited(keys.pk, Edit::append({0}));
  dsa::PrivateKey key = dsa::sk_decode(dsa::parameters(set), keys.sk.bytes());
  key.tr = dsa::public_key_hash(long_pk.bytes());
  const Text text{builder.ordinary.text.message};
  const Bytes mu = dsa::message_representative(key.tr, text.framed());
  builder.refuses({rules::kPkLength, "hashed-whole"},
                  {long_pk, text, literal(dsa::Signer(dsa::parameters(set), key).sign_internal(mu, Bytes(32)))});

  const Input right{Field::mu,
                    literal(dsa::message_representative(dsa::public_key_hash(keys.pk.bytes()), text.framed()))};
  const Message message = Message::mu(right.value);
  wrong_lengths(builder, kMuLength, "sign", right, [&](Impl impl) {
    return call::sign(keys.private_input(impl, set), message, repeatable_signing(impl, set, builder.ordinary.m));
  });
  wrong_lengths(builder, kMuLength, "verify", right,
                [&](Impl) { return call::verify({Field::pk, keys.pk}, message, *builder.ordinary.sig); });
}

const Generators kLengths{{31, "lengths", is_family, lengths}};

}  // namespace
}  // namespace pqtrial::ml_dsa
