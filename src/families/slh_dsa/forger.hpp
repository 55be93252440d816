// Makes valid SLH-DSA signatures for about the cost of verifying one, even in the `s` sets.
//
// A verifier knows only the root of the top tree. So all below that tree can be arbitrary bytes, and the top layer
// signs whatever they lead to. Only 16 of its leaves are real, and R is varied until the message falls on one of them.
#pragma once

#include <functional>

#include "families/slh_dsa/family.hpp"

namespace pqtrial::slh_dsa {

struct Wish {
  // The root that the public key states, if it is not the true one.
  std::optional<Bytes> stated_root;
  std::function<bool(const slh::DigestParts&)> digest;
  // Of the top layer's WOTS+ signature.
  std::function<bool(int)> checksum;
};

class Forger {
 public:
  Forger(const ParameterSet& set, ByteView seed);

  [[nodiscard]] Bytes pk() const { return concat({pk_seed_, root_}); }
  // A signature on M′ = `M`.
  [[nodiscard]] Bytes forge(ByteView M, const Wish& wish = {}) const;

 private:
  static constexpr int kRealHeight = 4;
  [[nodiscard]] slh::Address layer(int j, std::uint64_t tree) const;
  void append_top_signature(Bytes& sig, ByteView M, std::uint32_t leaf) const;

  const ParameterSet& set_;
  Bytes sk_seed_, pk_seed_;
  slh::Hashes hashes_;
  int real_height_;
  std::uint32_t subtree_;                     // which of the top tree's subtrees is real
  std::vector<std::vector<slh::Node>> real_;  // its nodes, by height
  Bytes upper_path_, root_;
};

}  // namespace pqtrial::slh_dsa
