// FIPS 205, with the standard's names. Lengths are the caller's to check.
#pragma once

#include "reference/reference.hpp"

namespace pqtrial::reference::slh_dsa {

inline constexpr int lg_w = 4;
inline constexpr int w = 1 << lg_w;

// Table 2.
struct Parameters {
  bool shake;
  int n, h, d, a, k, m;

  [[nodiscard]] constexpr int h_prime() const { return h / d; }
  [[nodiscard]] constexpr int len() const { return 2 * n + 3; }
};
inline constexpr Parameters kParameters[] = {
    {false, 16, 63, 7, 12, 14, 30}, {false, 16, 66, 22, 6, 33, 34}, {false, 24, 63, 7, 14, 17, 39},
    {false, 24, 66, 22, 8, 33, 42}, {false, 32, 64, 8, 14, 22, 47}, {false, 32, 68, 17, 9, 35, 49},
    {true, 16, 63, 7, 12, 14, 30},  {true, 16, 66, 22, 6, 33, 34},  {true, 24, 63, 7, 14, 17, 39},
    {true, 24, 66, 22, 8, 33, 42},  {true, 32, 64, 8, 14, 22, 47},  {true, 32, 68, 17, 9, 35, 49}};

[[nodiscard]] inline const Parameters& parameters(const ParameterSet& set) { return kParameters[set.index]; }

extern const Functions kFunctions;

// An n-byte value, kept off the heap.
struct Node {
  std::array<std::uint8_t, 32> bytes;
  std::size_t n;
  operator ByteView() const { return {bytes.data(), n}; }
};

// Sections 4.2 and 4.3: ADRS.
class Address {
 public:
  enum Type { wots_hash, wots_pk, tree, fors_tree, fors_roots, wots_prf, fors_prf };

  void set_layer(std::uint32_t layer) { put(0, layer); }
  void set_tree(std::uint64_t index) {
    put(8, static_cast<std::uint32_t>(index >> 32));
    put(12, static_cast<std::uint32_t>(index));
  }
  void set_type_and_clear(Type type) {
    put(16, type);
    for (const int offset : {20, 24, 28}) put(offset, 0);
  }
  void set_key_pair(std::uint32_t i) { put(20, i); }
  void set_chain(std::uint32_t i) { put(24, i); }
  void set_tree_height(std::uint32_t z) { put(24, z); }
  void set_hash(std::uint32_t i) { put(28, i); }
  void set_tree_index(std::uint32_t i) { put(28, i); }
  // A copy for the same key pair, of another type.
  [[nodiscard]] Address for_key_pair(Type type) const {
    Address copy = *this;
    copy.put(16, type);
    for (const int offset : {24, 28}) copy.put(offset, 0);
    return copy;
  }
  [[nodiscard]] ByteView bytes() const { return bytes_; }

 private:
  void put(int offset, std::uint32_t x) {
    for (int i = 0; i < 4; ++i) bytes_[offset + i] = static_cast<std::uint8_t>(x >> (24 - 8 * i));
  }
  std::array<std::uint8_t, 32> bytes_{};
};

// Section 11: the hash functions of one set under one PK.seed.
class Hashes {
 public:
  Hashes(const Parameters& p, ByteView pk_seed);
  ~Hashes();

  [[nodiscard]] Bytes H_msg(ByteView R, ByteView pk_root, ByteView M) const;
  [[nodiscard]] Bytes PRF_msg(ByteView sk_prf, ByteView opt_rand, ByteView M) const;
  [[nodiscard]] Node PRF(ByteView sk_seed, const Address& adrs) const { return F(adrs, sk_seed); }
  [[nodiscard]] Node F(const Address& adrs, ByteView M1) const;
  [[nodiscard]] Node H(const Address& adrs, ByteView left, ByteView right) const;
  [[nodiscard]] Node T(const Address& adrs, ByteView M) const { return H(adrs, M, {}); }

  const Parameters p;

 private:
  struct Sha2States;
  Bytes pk_seed_;
  std::unique_ptr<Sha2States> sha2_;
};

// Algorithm 19, lines 6 to 10.
struct DigestParts {
  Bytes md;
  std::uint64_t idx_tree;
  std::uint32_t idx_leaf;
};

inline void append(Bytes& out, ByteView more) { out.insert(out.end(), more.begin(), more.end()); }

// The sizes of the signatures inside a signature.
[[nodiscard]] inline std::size_t xmss_size(const Parameters& p) { return (p.len() + p.h_prime()) * p.n; }
[[nodiscard]] inline std::size_t fors_size(const Parameters& p) { return p.k * (1 + p.a) * p.n; }

// Sections 4 to 8. Each function that signs appends to `sig`.
[[nodiscard]] std::vector<std::uint32_t> base_2b(ByteView X, int b, int out_len);
[[nodiscard]] std::vector<std::uint32_t> wots_digits(const Parameters& p, ByteView M);
void wots_sign(Bytes& sig, const Hashes& hs, ByteView M, ByteView sk_seed, Address adrs);
[[nodiscard]] Node xmss_node(const Hashes& hs, ByteView sk_seed, std::uint32_t i, int z, Address adrs);
// The node at which the authentication path in `sig` ends: the root, if the path is whole.
[[nodiscard]] Node xmss_pk_from_sig(const Hashes& hs, std::uint32_t idx, ByteView sig, ByteView M, Address adrs);
void ht_sign(Bytes& sig, const Hashes& hs, Node M, ByteView sk_seed, std::uint64_t idx_tree, std::uint32_t idx_leaf);
// The root of the highest layer that `sig` covers.
[[nodiscard]] Node ht_root_from_sig(const Hashes& hs, Node M, ByteView sig, std::uint64_t idx_tree,
                                    std::uint32_t idx_leaf);
void fors_sign(Bytes& sig, const Hashes& hs, ByteView md, ByteView sk_seed, const Address& adrs);
[[nodiscard]] Node fors_pk_from_sig(const Hashes& hs, ByteView sig, ByteView md, Address adrs);

// Section 9.
[[nodiscard]] DigestParts split_digest(const Parameters& p, ByteView digest);
// The root that a signature leads to. One that is cut short after a layer leads to that layer's root.
[[nodiscard]] Node root_from_sig(const Hashes& hs, ByteView M, ByteView sig, ByteView pk_root);
[[nodiscard]] KeyPair keygen_internal(const Parameters& p, ByteView sk_seed, ByteView sk_prf, ByteView pk_seed);
[[nodiscard]] Bytes sign_internal(const Parameters& p, ByteView M, ByteView sk, std::optional<ByteView> addrnd);
[[nodiscard]] bool verify_internal(const Parameters& p, ByteView M, ByteView sig, ByteView pk);

}  // namespace pqtrial::reference::slh_dsa
