// SLH-DSA's verifier: the comparison of the root, and the ends of each index and of the WOTS+ checksum.
#include <algorithm>
#include <cmath>

#include "families/slh_dsa/forger.hpp"

namespace pqtrial::slh_dsa {
namespace {

// Any changed signature has a chance to pass a partial comparison.
const Rule kRoot =
    declare(is_family, "root", "FIPS 205, Algorithm 13", "SLH-DSA signatures that lead to a partly different root",
            {.explains = "forgery", .likely_cause = "a comparison that misses part of PK.root"});
constexpr Rule kIndex{"tree-index", "FIPS 205, Algorithms 17 and 20",
                      "SLH-DSA signatures at the first or last index of a tree"};
constexpr Rule kChecksum{"wots-checksum", "FIPS 205, Algorithm 8",
                         "SLH-DSA signatures whose WOTS+ checksum is unusual"};
// The root is all that can disagree in a PKCS#8 key.
const Rule kKeyRoot =
    declare(is_family, "private-key-root", "FIPS 205, section 3.1",
            "SLH-DSA private keys whose root does not follow from their seeds", {.explains = "inconsistent-key"});

using Accepts = std::function<void(const Label&, const Wish&)>;

void indices(const slh::Parameters& p, const Accepts& accepts) {
  using Parts = const slh::DigestParts&;
  for (const bool last : {false, true}) {
    const auto label = [&](std::string_view what, Depth depth) {
      return Label{kIndex, fmt::format("{}-{}", last ? "last" : "first", what), depth};
    };
    const auto end = [last](int bits) { return last ? (1U << bits) - 1 : 0; };
    accepts(label("leaf", Depth::quick), {.digest = [&](Parts parts) { return parts.idx_leaf == end(p.h_prime()); }});
    accepts(label("fors-leaf", Depth::standard), {.digest = [&](Parts parts) {
              return std::ranges::count(slh::base_2b(parts.md, p.a, p.k), end(p.a)) > 0;
            }});
    // Where the whole top tree is real. The index has 63 or 64 bits there, which a signed type gets wrong.
    if (p.h_prime() > 4) continue;
    accepts(label("trees", Depth::standard),
            {.digest = [&](Parts parts) { return parts.idx_tree >> (p.h - p.h_prime() - 8) == end(8); }});
  }
}

// The sum of 2n digits has a mean of 15n. Within reach are 3.5 standard deviations, and the carries among them.
void checksums(const slh::Parameters& p, const Accepts& accepts) {
  const int reach = static_cast<int>(3.5 * std::sqrt(2 * p.n * 255 / 12.0));
  const int low = 15 * p.n - reach;
  const int high = 15 * p.n + reach;
  accepts({kChecksum, "low", Depth::standard}, {.checksum = [&](int csum) { return csum <= low; }});
  accepts({kChecksum, "high", Depth::standard}, {.checksum = [&](int csum) { return csum >= high; }});
  for (const int value : {255, 256, 511, 512}) {
    if (value < low || value > high) continue;
    accepts({kChecksum, std::to_string(value)}, {.checksum = [&](int csum) { return csum == value; }});
  }
}

// Beyond `quick`, one whose root has a zero byte.
Bytes key_seed(const CaseBuilder& builder) {
  for (int i = 0;; ++i) {
    Bytes seed = builder.random_bytes(fmt::format("key-{}", i));
    if (!builder.wants(Depth::standard)) return seed;
    if (has_early_zero(ByteView(Forger(builder.set, seed).pk()).last(slh::parameters(builder.set).n))) return seed;
  }
}

void private_roots(CaseBuilder& builder) {
  const int n = slh::parameters(builder.set).n;
  for (const auto& [name, offset] : {std::pair{"last-byte", 4 * n - 1}, {"first-byte", 3 * n}, {"other-sk-seed", 0}}) {
    if (!builder.affords(Op::keygen)) return;
    const Input key{Field::sk, edited(builder.ordinary.keys->sk, Edit::flip(offset, 1))};
    builder.add({kKeyRoot, name}, [&](Case& c, Impl impl) { c.refuse(impl, call::check(key)); });
  }
}

void tree_cases(CaseBuilder& builder) {
  const slh::Parameters& p = slh::parameters(builder.set);
  const Forger forger(builder.set, key_seed(builder));
  const Bytes pk = forger.pk();
  const Text& text = builder.ordinary.text;
  const Bytes framed = text.framed();

  // The message digest covers the stated root, so the signature is made for it and fails only the last comparison.
  for (const auto& [name, depth, apply] : differences(p.n)) {
    Bytes root(pk.begin() + p.n, pk.end());
    if (!builder.wants(depth) || !apply(root)) continue;
    builder.refuses({kRoot, name, depth}, {literal(concat({ByteView(pk).first(p.n), root})), text,
                                           literal(forger.forge(framed, {.stated_root = root}))});
  }
  const Accepts accepts = [&](const Label& label, const Wish& wish) {
    if (builder.wants(label.depth)) builder.accepts(label, {literal(pk), text, literal(forger.forge(framed, wish))});
  };
  indices(p, accepts);
  checksums(p, accepts);
  private_roots(builder);
}

const Generators kTreeCases{{40, "trees", is_family, tree_cases, 1000}};

}  // namespace
}  // namespace pqtrial::slh_dsa
