// FIPS 205, sections 4 to 9.
#include "families/slh_dsa/reference/slh_dsa.hpp"

#include <algorithm>

namespace pqtrial::reference::slh_dsa {
namespace {

// The i-th n-byte value.
ByteView block(const Hashes& hs, ByteView bytes, int i) { return bytes.subspan(i * hs.p.n, hs.p.n); }

// Algorithm 2, mod 2^bits.
std::uint64_t to_int(ByteView X, int bits) {
  std::uint64_t total = 0;
  for (const std::uint8_t x : X) total = 256 * total + x;
  return bits == 64 ? total : total % (std::uint64_t{1} << bits);
}

// Algorithm 5.
Node chain(const Hashes& hs, ByteView X, std::uint32_t i, std::uint32_t s, Address adrs) {
  Node tmp{.n = X.size()};
  std::ranges::copy(X, tmp.bytes.begin());
  for (std::uint32_t j = i; j < i + s; ++j) {
    adrs.set_hash(j);
    tmp = hs.F(adrs, tmp);
  }
  return tmp;
}

// Algorithms 6 and 7: the secret value of chain i, taken `steps` steps.
Node chain_from_secret(const Hashes& hs, ByteView sk_seed, int i, std::uint32_t steps, Address adrs) {
  Address sk_adrs = adrs.for_key_pair(Address::wots_prf);
  sk_adrs.set_chain(i);
  adrs.set_chain(i);
  return chain(hs, hs.PRF(sk_seed, sk_adrs), 0, steps, adrs);
}

// Algorithm 6.
Node wots_pk_gen(const Hashes& hs, ByteView sk_seed, const Address& adrs) {
  Bytes tmp;
  for (int i = 0; i < hs.p.len(); ++i) append(tmp, chain_from_secret(hs, sk_seed, i, w - 1, adrs));
  return hs.T(adrs.for_key_pair(Address::wots_pk), tmp);
}

// Algorithm 8.
Node wots_pk_from_sig(const Hashes& hs, ByteView sig, ByteView M, Address adrs) {
  const auto msg = wots_digits(hs.p, M);
  Bytes tmp;
  for (int i = 0; i < hs.p.len(); ++i) {
    adrs.set_chain(i);
    append(tmp, chain(hs, block(hs, sig, i), msg[i], w - 1 - msg[i], adrs));
  }
  return hs.T(adrs.for_key_pair(Address::wots_pk), tmp);
}

// Algorithm 11, lines 8 to 18, and Algorithm 17, lines 8 to 18: from leaf `index` up an authentication path.
Node climb(const Hashes& hs, Node node, std::uint32_t index, ByteView auth, Address adrs) {
  for (int k = 0; k < static_cast<int>(auth.size()) / hs.p.n; ++k, index /= 2) {
    adrs.set_tree_height(k + 1);
    adrs.set_tree_index(index / 2);
    node = index % 2 == 0 ? hs.H(adrs, node, block(hs, auth, k)) : hs.H(adrs, block(hs, auth, k), node);
  }
  return node;
}

// Algorithm 10.
void xmss_sign(Bytes& sig, const Hashes& hs, ByteView M, ByteView sk_seed, std::uint32_t idx, Address adrs) {
  adrs.set_type_and_clear(Address::wots_hash);
  adrs.set_key_pair(idx);
  wots_sign(sig, hs, M, sk_seed, adrs);
  for (int j = 0; j < hs.p.h_prime(); ++j) append(sig, xmss_node(hs, sk_seed, (idx >> j) ^ 1, j, adrs));
}

// Algorithms 12 and 13: the position in the next layer up.
void ascend(const Parameters& p, std::uint64_t& idx_tree, std::uint32_t& idx_leaf) {
  idx_leaf = idx_tree % (1U << p.h_prime());
  idx_tree >>= p.h_prime();
}

// Algorithm 14.
Node fors_sk_gen(const Hashes& hs, ByteView sk_seed, const Address& adrs, std::uint32_t idx) {
  Address sk_adrs = adrs.for_key_pair(Address::fors_prf);
  sk_adrs.set_tree_index(idx);
  return hs.PRF(sk_seed, sk_adrs);
}

// Algorithm 15.
Node fors_node(const Hashes& hs, ByteView sk_seed, std::uint32_t i, int z, Address adrs) {
  adrs.set_tree_height(z);
  adrs.set_tree_index(i);
  if (z == 0) return hs.F(adrs, fors_sk_gen(hs, sk_seed, adrs, i));
  return hs.H(adrs, fors_node(hs, sk_seed, 2 * i, z - 1, adrs), fors_node(hs, sk_seed, 2 * i + 1, z - 1, adrs));
}

// Algorithm 19, lines 11 to 13.
Address fors_address(const DigestParts& parts) {
  Address adrs;
  adrs.set_tree(parts.idx_tree);
  adrs.set_type_and_clear(Address::fors_tree);
  adrs.set_key_pair(parts.idx_leaf);
  return adrs;
}

}  // namespace

// Algorithm 4.
std::vector<std::uint32_t> base_2b(ByteView X, int b, int out_len) {
  std::vector<std::uint32_t> baseb(out_len);
  std::size_t in = 0;
  int bits = 0;
  std::uint32_t total = 0;
  for (std::uint32_t& digit : baseb) {
    for (; bits < b; bits += 8) total = (total << 8) + X[in++];
    bits -= b;
    digit = (total >> bits) % (1U << b);
  }
  return baseb;
}

// Algorithm 7, lines 1 to 7: the message's digits, then the three of its checksum.
std::vector<std::uint32_t> wots_digits(const Parameters& p, ByteView M) {
  auto msg = base_2b(M, lg_w, 2 * p.n);
  std::uint32_t csum = 0;
  for (const std::uint32_t digit : msg) csum += w - 1 - digit;
  for (const int shift : {2 * lg_w, lg_w, 0}) msg.push_back((csum >> shift) % w);
  return msg;
}

// Algorithm 7.
void wots_sign(Bytes& sig, const Hashes& hs, ByteView M, ByteView sk_seed, Address adrs) {
  const auto msg = wots_digits(hs.p, M);
  for (int i = 0; i < hs.p.len(); ++i) append(sig, chain_from_secret(hs, sk_seed, i, msg[i], adrs));
}

// Algorithm 9.
Node xmss_node(const Hashes& hs, ByteView sk_seed, std::uint32_t i, int z, Address adrs) {
  if (z == 0) {
    adrs.set_type_and_clear(Address::wots_hash);
    adrs.set_key_pair(i);
    return wots_pk_gen(hs, sk_seed, adrs);
  }
  const Node lnode = xmss_node(hs, sk_seed, 2 * i, z - 1, adrs);
  const Node rnode = xmss_node(hs, sk_seed, 2 * i + 1, z - 1, adrs);
  adrs.set_type_and_clear(Address::tree);
  adrs.set_tree_height(z);
  adrs.set_tree_index(i);
  return hs.H(adrs, lnode, rnode);
}

// Algorithm 11.
Node xmss_pk_from_sig(const Hashes& hs, std::uint32_t idx, ByteView sig, ByteView M, Address adrs) {
  adrs.set_type_and_clear(Address::wots_hash);
  adrs.set_key_pair(idx);
  const Node leaf = wots_pk_from_sig(hs, sig, M, adrs);
  adrs.set_type_and_clear(Address::tree);
  return climb(hs, leaf, idx, sig.subspan(hs.p.len() * hs.p.n), adrs);
}

// Algorithm 12.
void ht_sign(Bytes& sig, const Hashes& hs, Node M, ByteView sk_seed, std::uint64_t idx_tree, std::uint32_t idx_leaf) {
  Address adrs;
  for (int j = 0; j < hs.p.d; ++j, ascend(hs.p, idx_tree, idx_leaf)) {
    adrs.set_layer(j);
    adrs.set_tree(idx_tree);
    xmss_sign(sig, hs, M, sk_seed, idx_leaf, adrs);
    M = xmss_pk_from_sig(hs, idx_leaf, ByteView(sig).last(xmss_size(hs.p)), M, adrs);
  }
}

// Algorithm 13, but for its last comparison.
Node ht_root_from_sig(const Hashes& hs, Node M, ByteView sig, std::uint64_t idx_tree, std::uint32_t idx_leaf) {
  const std::size_t size = xmss_size(hs.p);
  Address adrs;
  for (std::size_t j = 0; j < sig.size() / size; ++j, ascend(hs.p, idx_tree, idx_leaf)) {
    adrs.set_layer(j);
    adrs.set_tree(idx_tree);
    M = xmss_pk_from_sig(hs, idx_leaf, sig.subspan(j * size, size), M, adrs);
  }
  return M;
}

// Algorithm 16.
void fors_sign(Bytes& sig, const Hashes& hs, ByteView md, ByteView sk_seed, const Address& adrs) {
  const auto indices = base_2b(md, hs.p.a, hs.p.k);
  for (int i = 0; i < hs.p.k; ++i) {
    const std::uint32_t leaf = (i << hs.p.a) + indices[i];
    append(sig, fors_sk_gen(hs, sk_seed, adrs, leaf));
    for (int j = 0; j < hs.p.a; ++j) append(sig, fors_node(hs, sk_seed, (leaf >> j) ^ 1, j, adrs));
  }
}

// Algorithm 17.
Node fors_pk_from_sig(const Hashes& hs, ByteView sig, ByteView md, Address adrs) {
  const auto indices = base_2b(md, hs.p.a, hs.p.k);
  const std::size_t size = (1 + hs.p.a) * hs.p.n;
  Bytes roots;
  for (int i = 0; i < hs.p.k; ++i) {
    const ByteView tree = sig.subspan(i * size, size);
    const std::uint32_t leaf = (i << hs.p.a) + indices[i];
    adrs.set_tree_height(0);
    adrs.set_tree_index(leaf);
    append(roots, climb(hs, hs.F(adrs, tree.first(hs.p.n)), leaf, tree.subspan(hs.p.n), adrs));
  }
  return hs.T(adrs.for_key_pair(Address::fors_roots), roots);
}

// Algorithm 18.
KeyPair keygen_internal(const Parameters& p, ByteView sk_seed, ByteView sk_prf, ByteView pk_seed) {
  Address adrs;
  adrs.set_layer(p.d - 1);
  const Node pk_root = xmss_node(Hashes(p, pk_seed), sk_seed, 0, p.h_prime(), adrs);
  return {concat({pk_seed, pk_root}), concat({sk_seed, sk_prf, pk_seed, pk_root})};
}

DigestParts split_digest(const Parameters& p, ByteView digest) {
  const std::size_t md_size = (p.k * p.a + 7) / 8;
  const int tree_bits = p.h - p.h_prime();
  const std::size_t tree_size = (tree_bits + 7) / 8;
  return {.md = to_bytes(digest.first(md_size)),
          .idx_tree = to_int(digest.subspan(md_size, tree_size), tree_bits),
          .idx_leaf = static_cast<std::uint32_t>(to_int(digest.subspan(md_size + tree_size), p.h_prime()))};
}

// Algorithm 19.
Bytes sign_internal(const Parameters& p, ByteView M, ByteView sk, std::optional<ByteView> addrnd) {
  const ByteView pk_seed = sk.subspan(2 * p.n, p.n);
  const Hashes hs(p, pk_seed);
  const ByteView sk_seed = block(hs, sk, 0);
  const ByteView sk_prf = block(hs, sk, 1);
  const ByteView pk_root = block(hs, sk, 3);
  const Bytes R = hs.PRF_msg(sk_prf, addrnd.value_or(pk_seed), M);
  const DigestParts parts = split_digest(p, hs.H_msg(R, pk_root, M));
  const Address adrs = fors_address(parts);
  Bytes sig = R;
  fors_sign(sig, hs, parts.md, sk_seed, adrs);
  const Node pk_fors = fors_pk_from_sig(hs, ByteView(sig).subspan(p.n), parts.md, adrs);
  ht_sign(sig, hs, pk_fors, sk_seed, parts.idx_tree, parts.idx_leaf);
  return sig;
}

// Algorithm 20, from line 4.
Node root_from_sig(const Hashes& hs, ByteView M, ByteView sig, ByteView pk_root) {
  const Parameters& p = hs.p;
  const DigestParts parts = split_digest(p, hs.H_msg(sig.first(p.n), pk_root, M));
  const Node pk_fors = fors_pk_from_sig(hs, sig.subspan(p.n, fors_size(p)), parts.md, fors_address(parts));
  return ht_root_from_sig(hs, pk_fors, sig.subspan(p.n + fors_size(p)), parts.idx_tree, parts.idx_leaf);
}

// Algorithm 20.
bool verify_internal(const Parameters& p, ByteView M, ByteView sig, ByteView pk) {
  const ByteView pk_root = pk.last(p.n);
  return same(root_from_sig(Hashes(p, pk.first(p.n)), M, sig, pk_root), pk_root);
}

// Algorithms 21 to 25.
const Functions kFunctions{
    .keygen =
        [](auto& set, ByteView seed) {
          const std::size_t n = parameters(set).n;
          return keygen_internal(parameters(set), seed.first(n), seed.subspan(n, n), seed.last(n));
        },
    .public_key = [](auto& set, ByteView sk) { return to_bytes(sk.last(set.pk_size)); },
    .check_sk = [](auto& set, ByteView sk) { return same(keygen(set, sk.first(set.seed_size))->sk, sk); },
    .sign =
        [](auto& set, ByteView sk, const Message& message, std::optional<ByteView> rnd) {
          const auto M = m_prime(message);
          return M ? std::optional{sign_internal(parameters(set), *M, sk, rnd)} : std::nullopt;
        },
    .verify =
        [](auto& set, ByteView pk, const Message& message, ByteView sig) {
          const auto M = m_prime(message);
          return M && verify_internal(parameters(set), *M, sig, pk);
        },
    .signature_start =
        [](auto& set, ByteView sk, const Message& message, std::optional<ByteView> rnd) {
          const std::size_t n = parameters(set).n;
          const ByteView seed = sk.subspan(2 * n, n);
          return Hashes(parameters(set), seed)
              .PRF_msg(sk.subspan(n, n), rnd.value_or(seed), m_prime(message).value_or(Bytes{}));
        }};

}  // namespace pqtrial::reference::slh_dsa
