// Makes ML-DSA signatures that the signing algorithm would not: valid ones at a chosen corner, and invalid ones that
// are right in every respect but one.
//
// The forger chooses the mask y and the commitment w1, and then varies only the message. With z = y + c·s1 the verifier
// computes Ay + c·noise, where noise = A·s1 − t1·2^d, and the hints are whatever leads from there to w1.
#pragma once

#include <functional>

#include "families/ml_dsa/family.hpp"

namespace pqtrial::ml_dsa {

using reference::Poly;
using reference::Vector;

// A coefficient of a vector.
struct Place {
  int poly, index;
  [[nodiscard]] std::int32_t& in(Vector& v) const { return v[poly][index]; }
  [[nodiscard]] std::int32_t in(const Vector& v) const { return v[poly][index]; }
  bool operator==(const Place&) const = default;
};

// A signature before its message is found.
struct Blueprint {
  Vector y, w, w1;
  std::vector<Place> exact_z;  // where z must equal y
  std::vector<Place> exact_w;  // where the verifier must see w
  std::optional<int> hints;    // how many there must be; else at most ω
  // Changes c̃ before c is derived from it, or returns false to try another message.
  std::function<bool(Bytes&)> alter_c_tilde;
  const Prehash* prehash = nullptr;  // else the interface is pure; the context is empty
  std::uint64_t first_message = 0;
};

struct Forgery {
  std::uint64_t counter;
  Bytes msg;  // the counter, in decimal
  dsa::Signature signature;
};

class Forger {
 public:
  // A key from key generation. Its noise is some 15,000 wide, so a place in `exact_w` takes about 40,000 messages.
  static Forger honest(const ParameterSet& set, ByteView seed);
  // A key with s1 = 0 and t1 in {0, 1023}. Since 1023·2^d = −1, its noise is a few units, and none in row `zero_noise`.
  static Forger low_noise(const ParameterSet& set, ByteView seed, std::optional<int> zero_noise = std::nullopt);
  // s1 = 0 and any t1 whose coefficients are near 0 or 1023.
  static Forger from_t1(const ParameterSet& set, ByteView rho, Vector t1);

  [[nodiscard]] const Bytes& pk() const { return pk_; }

  // A mask so far inside the bound that z is too.
  [[nodiscard]] Vector mask(ByteView seed) const;
  // Commits to HighBits(Ay), as a signer does.
  [[nodiscard]] Blueprint blueprint(Vector y) const;
  // A draft in which the verifier's UseHint gets exactly (hint, r) at `place`.
  [[nodiscard]] Blueprint aim(ByteView seed, Place place, std::int32_t r, int hint) const;
  // Commits to the value that only a hint at `place` leads to.
  void force_hint(Blueprint& blueprint, Place place) const;

  [[nodiscard]] Forgery forge(const Blueprint& blueprint) const;

 private:
  Forger(const ParameterSet& set, const dsa::PublicKey& key, Vector s1);
  [[nodiscard]] std::optional<Vector> hints_for(const Blueprint& blueprint, const Vector& seen) const;

  const dsa::Parameters& p_;
  Bytes pk_, tr_;
  reference::Matrix A_hat_;
  Vector s1_, s1_hat_, noise_, noise_hat_;
};

}  // namespace pqtrial::ml_dsa
