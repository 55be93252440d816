// What the ML-DSA generators share.
#pragma once

#include "families/ml_dsa/edge/corners.hpp"

namespace pqtrial::ml_dsa {

// A forger whose signatures are ready for a builder.
struct Issuer {
  Issuer(CaseBuilder& builder, Forger forger, bool crafted_key);
  [[nodiscard]] static Issuer honest(CaseBuilder& builder);
  [[nodiscard]] static Issuer low_noise(CaseBuilder& builder, std::optional<int> zero_noise = std::nullopt);

  // With a mask that depends on `label`.
  [[nodiscard]] Blueprint random_blueprint(std::string_view label) const;
  [[nodiscard]] Signed present(const Forgery& forgery, const Prehash* prehash = nullptr) const;
  [[nodiscard]] Signed issue(const Blueprint& blueprint) const {
    return present(forger.forge(blueprint), blueprint.prehash);
  }

  // Each makes the draft only if the profile wants the case. A quick case is also made for the prehash interface.
  void accepts(const Label& label, const std::function<Blueprint()>& make) const;
  void refuses(const Label& label, const std::function<Blueprint()>& make) const;
  void accepts(const Label& label, const Signed& valid) const;

  CaseBuilder& builder;
  Forger forger;
  Value pk;
  std::optional<Signed> control;  // under a crafted key
};

inline constexpr Rule kZInside{"z-inside-bound", "FIPS 204, Algorithm 8",
                               "ML-DSA signatures whose z is just inside its bound"};
// MakeHint is defined by Decompose.
inline const Rule kDecompose =
    declare(is_family, "decompose", "FIPS 204, Algorithm 36", "ML-DSA signatures that meet a boundary of Decompose",
            {.kind = Rule::Kind::chance_input, .detect = meets_boundary<Op::verify>, .explains = "make-hint"});
inline constexpr Rule kHintLayout{"hint-layout", "FIPS 204, Algorithm 21",
                                  "ML-DSA signatures whose hints are unusual but well formed"};

[[nodiscard]] inline std::string name_of(Place place) { return fmt::format("{}-{}", place.poly, place.index); }

}  // namespace pqtrial::ml_dsa
