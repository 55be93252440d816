// SPHINCS+ 3.1, and slips that SLH-DSA's implementations have made.
#include "families/slh_dsa/family.hpp"

#include <algorithm>

namespace pqtrial::slh_dsa {
namespace {

// The same set over the other family of hash functions.
const ParameterSet& sibling_of(const ParameterSet& set) {
  return *find_set(
      fmt::format("SLH-DSA-{}{}", slh::parameters(set).shake ? "SHA2" : "SHAKE", set.name.substr(set.name.rfind('-'))));
}

std::string sibling_note(const ParameterSet& set) {
  return slh::parameters(set).shake ? "a SHAKE set is computed with SHA-2" : "a SHA2 set is computed with SHAKE";
}

Deviations of_keygen(const StepValues& q, Oracle& oracle) {
  const ByteView seed = q.in(Field::seed);
  // The keys show their seeds, so only an order that fits them costs a key generation.
  constexpr std::array<std::string_view, 3> kParts{"SK.seed", "SK.prf", "PK.seed"};
  const std::size_t n = slh::parameters(q.set).n;
  std::array<std::size_t, 3> at{0, 1, 2};
  while (std::ranges::next_permutation(at).found) {
    const Bytes moved = concat({seed.subspan(at[0] * n, n), seed.subspan(at[1] * n, n), seed.subspan(at[2] * n, n)});
    const bool fits = q.outputs.contains(Field::sk)
                          ? as_text(q.out(Field::sk)).starts_with(as_text(moved))
                          : as_text(q.out(Field::pk)).starts_with(as_text(moved).substr(2 * n));
    if (!fits || !gave_keys(q, oracle.keys(q.set, moved))) continue;
    std::array<std::string_view, 3> order;
    for (std::size_t part = 0; part < 3; ++part) order[at[part]] = kParts[part];
    return proven(kSwappedSeeds, fmt::format("the seed is read as {} ‖ {} ‖ {}", order[0], order[1], order[2]));
  }
  return gave_keys(q, oracle.keys(sibling_of(q.set), seed)) ? proven(kAnotherHash, sibling_note(q.set)) : Deviations{};
}

// The FORS indices are read low bit first, so the digest's bits are moved to where FIPS 205 reads them.
bool sphincs_verify(const ParameterSet& set, ByteView pk, const reference::Message& message, ByteView sig) {
  using namespace slh;
  const Parameters& p = parameters(set);
  const auto M = reference::m_prime(message);
  if (!M) return false;
  const Hashes hashes(p, pk.first(p.n));
  const DigestParts parts = split_digest(p, hashes.H_msg(sig.first(p.n), pk.last(p.n), *M));
  Bytes md(parts.md.size());
  for (int from = 0; from < p.k * p.a; ++from) {
    const int to = from / p.a * p.a + p.a - 1 - from % p.a;
    md[to / 8] |= (parts.md[from / 8] >> from % 8 & 1) << (7 - to % 8);
  }
  Address adrs;
  adrs.set_tree(parts.idx_tree);
  adrs.set_type_and_clear(Address::fors_tree);
  adrs.set_key_pair(parts.idx_leaf);
  const Node fors = fors_pk_from_sig(hashes, sig.subspan(p.n, fors_size(p)), md, adrs);
  return same(ht_root_from_sig(hashes, fors, sig.subspan(p.n + fors_size(p)), parts.idx_tree, parts.idx_leaf),
              pk.last(p.n));
}

std::vector<OtherVerifier> other_verifiers(const ParameterSet& set) {
  return {{&kDraft, "FORS indices are read low bit first, as in SPHINCS+", sphincs_verify},
          {&kAnotherHash, sibling_note(set), [](auto& own, auto pk, auto& message, auto sig) {
             return reference::verify(sibling_of(own), pk, message, sig);
           }}};
}

}  // namespace

const KnownDeviations kDeviations{.keygen = of_keygen, .verifiers = other_verifiers};

}  // namespace pqtrial::slh_dsa
