#include "families/ml_dsa/edge/issuer.hpp"

namespace pqtrial::ml_dsa {
namespace {

void for_each_framing(const Issuer& issuer, const Label& label, const std::function<Blueprint()>& make,
                      const std::function<void(const Signed&)>& use) {
  if (!issuer.builder.wants(label.depth)) return;
  Blueprint blueprint = make();
  use(issuer.issue(blueprint));
  if (label.depth != Depth::quick) return;
  blueprint.prehash = find_prehash("SHA2-512");
  use(issuer.issue(blueprint));
}

}  // namespace

Issuer::Issuer(CaseBuilder& builder, Forger forger, bool crafted_key)
    : builder(builder), forger(std::move(forger)), pk(literal(this->forger.pk())) {
  if (crafted_key) control = issue(random_blueprint("control"));
}

Issuer Issuer::honest(CaseBuilder& builder) {
  return {builder, Forger::honest(builder.set, builder.random_bytes("key")), false};
}

Issuer Issuer::low_noise(CaseBuilder& builder, std::optional<int> zero_noise) {
  return {builder, Forger::low_noise(builder.set, builder.random_bytes("rho"), zero_noise), true};
}

Blueprint Issuer::random_blueprint(std::string_view label) const {
  return forger.blueprint(forger.mask(builder.random_bytes(label)));
}

Signed Issuer::present(const Forgery& forgery, const Prehash* prehash) const {
  const Value msg = literal(forgery.msg);
  const Text text = prehash != nullptr ? Text{Message::prehash(msg, literal({}), *prehash)} : Text::any(msg);
  return {pk, text, literal(dsa::sig_encode(dsa::parameters(builder.set), forgery.signature))};
}

void Issuer::accepts(const Label& label, const Signed& valid) const {
  builder.accepts(label, valid, control ? &*control : nullptr);
}

void Issuer::accepts(const Label& label, const std::function<Blueprint()>& make) const {
  for_each_framing(*this, label, make, [&](const Signed& valid) { accepts(label, valid); });
}

void Issuer::refuses(const Label& label, const std::function<Blueprint()>& make) const {
  for_each_framing(*this, label, make, [&](const Signed& invalid) { builder.refuses(label, invalid); });
}

}  // namespace pqtrial::ml_dsa
