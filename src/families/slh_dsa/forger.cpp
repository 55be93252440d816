#include "families/slh_dsa/forger.hpp"

#include <algorithm>

namespace pqtrial::slh_dsa {
namespace {

Bytes expand(std::size_t size, ByteView seed, std::string_view label) {
  return hash_of(Hash::shake128, size, {seed, as_bytes(label)});
}

// Counts upward in the first bytes of `value`.
void increment(std::span<std::uint8_t> value) {
  for (std::size_t i = 0; ++value[i] == 0 && i + 1 < value.size();) ++i;
}

int checksum_of(const slh::Parameters& p, ByteView M) {
  const auto digits = slh::wots_digits(p, M);
  int csum = 0;
  for (int i = 2 * p.n; i < p.len(); ++i) csum = csum * slh::w + static_cast<int>(digits[i]);
  return csum;
}

slh::Node parent(const slh::Hashes& hashes, slh::Address adrs, int height, std::uint32_t index, ByteView left,
                 ByteView right) {
  adrs.set_type_and_clear(slh::Address::tree);
  adrs.set_tree_height(height);
  adrs.set_tree_index(index);
  return hashes.H(adrs, left, right);
}

}  // namespace

Forger::Forger(const ParameterSet& set, ByteView seed)
    : set_(set),
      sk_seed_(expand(slh::parameters(set).n, seed, "SK.seed")),
      pk_seed_(expand(slh::parameters(set).n, seed, "PK.seed")),
      hashes_(slh::parameters(set), pk_seed_),
      real_height_(std::min(kRealHeight, slh::parameters(set).h_prime())),
      subtree_(expand(1, seed, "subtree")[0] % (1U << (slh::parameters(set).h_prime() - real_height_))),
      real_(real_height_),
      upper_path_(expand((slh::parameters(set).h_prime() - real_height_) * slh::parameters(set).n, seed, "path")) {
  const slh::Address top = layer(slh::parameters(set).d - 1, 0);
  for (int z = 0; z < real_height_; ++z) {
    const std::uint32_t count = 1U << (real_height_ - z);
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t index = subtree_ * count + i;
      real_[z].push_back(z == 0 ? slh::xmss_node(hashes_, sk_seed_, index, 0, top)
                                : parent(hashes_, top, z, index, real_[z - 1][2 * i], real_[z - 1][2 * i + 1]));
    }
  }
  const std::uint32_t leaf = subtree_ << real_height_;
  Bytes sig;
  append_top_signature(sig, pk_seed_, leaf);
  root_ = to_bytes(slh::xmss_pk_from_sig(hashes_, leaf, sig, pk_seed_, top));
}

slh::Address Forger::layer(int j, std::uint64_t tree) const {
  slh::Address adrs;
  adrs.set_layer(j);
  adrs.set_tree(tree);
  return adrs;
}

void Forger::append_top_signature(Bytes& sig, ByteView M, std::uint32_t leaf) const {
  slh::Address adrs = layer(slh::parameters(set_).d - 1, 0);
  adrs.set_key_pair(leaf);
  slh::wots_sign(sig, hashes_, M, sk_seed_, adrs);
  for (int z = 0; z < real_height_; ++z) slh::append(sig, real_[z][((leaf >> z) ^ 1) % real_[z].size()]);
  slh::append(sig, upper_path_);
}

Bytes Forger::forge(ByteView M, const Wish& wish) const {
  const slh::Parameters& p = slh::parameters(set_);
  const std::size_t n = p.n;
  const Bytes root = wish.stated_root.value_or(root_);
  Bytes sig = hash_of(Hash::shake128, set_.output_size - slh::xmss_size(p), {root, M.first(std::min(M.size(), n))});

  // The top tree's leaf is the highest h′ bits of the tree index, and the next layer's leaf the h′ bits below those.
  const auto leaf_in_layer = [&](const slh::DigestParts& parts, int j) {
    return static_cast<std::uint32_t>(parts.idx_tree >> ((j - 1) * p.h_prime())) % (1U << p.h_prime());
  };
  slh::DigestParts parts;
  do {
    increment(std::span(sig).first(n));
    parts = slh::split_digest(p, hashes_.H_msg(ByteView(sig).first(n), root, M));
  } while (leaf_in_layer(parts, p.d - 1) >> real_height_ != subtree_ || (wish.digest && !wish.digest(parts)));

  // The last n bytes so far enter only the last hash below the top layer, so varying them is cheap.
  const std::uint32_t top_leaf = leaf_in_layer(parts, p.d - 1);
  const std::uint32_t leaf = leaf_in_layer(parts, p.d - 2);
  const slh::Address adrs = layer(p.d - 2, top_leaf);
  const std::size_t start = sig.size() - slh::xmss_size(p);
  const slh::Node below = slh::root_from_sig(hashes_, M, ByteView(sig).first(start), root);
  const slh::Node child =
      slh::xmss_pk_from_sig(hashes_, leaf, ByteView(sig).subspan(start, slh::xmss_size(p) - n), below, adrs);
  const bool child_is_left = leaf >> (p.h_prime() - 1) == 0;
  const std::span sibling = std::span(sig).last(n);
  slh::Node signed_root;
  do {
    increment(sibling);
    signed_root = child_is_left ? parent(hashes_, adrs, p.h_prime(), 0, child, sibling)
                                : parent(hashes_, adrs, p.h_prime(), 0, sibling, child);
  } while (wish.checksum && !wish.checksum(checksum_of(p, signed_root)));
  append_top_signature(sig, signed_root, top_leaf);
  return sig;
}

}  // namespace pqtrial::slh_dsa
