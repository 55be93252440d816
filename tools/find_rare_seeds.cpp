// Searches for the counters in the `rare_seeds` of ML-KEM and ML-DSA.
//
//   find_rare_seeds SET keygen TRIES        seeds whose key generation meets a corner
//   find_rare_seeds SET key TRIES           the ML-DSA seed with the widest polynomial in t0
//   find_rare_seeds SET signing TRIES KEY   messages whose signing meets a corner, under that seed
//   find_rare_seeds SET targets 1 KEY       messages that complete the blueprints of honest_targets
//
// The counters go to standard output, and what each one adds to standard error.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "families/ml_dsa/edge/corners.hpp"
#include "families/ml_kem/family.hpp"

namespace {

using namespace pqtrial;
using namespace pqtrial::ml_dsa;

std::string kind_of(const std::string& name) {
  return name.substr(0, std::min({name.find("-in-"), name.find("-at-"), name.find("-for-")}));
}

// Keeps each counter that adds a hit. One that meets two corners is passed over, since it could not tell them apart.
void collect(std::uint64_t tries, const std::function<CornerHits(std::uint64_t)>& hits_of) {
  std::set<std::pair<const Rule*, std::string>> seen, seen_kinds;
  Counters found;
  for (std::uint64_t counter = 0; counter < tries; ++counter) {
    const CornerHits hits = hits_of(counter);
    if (std::ranges::any_of(hits, [&](const CornerHit& hit) { return hit.rule != hits[0].rule; })) continue;
    std::string added;
    bool is_new_kind = false;
    for (const CornerHit& hit : hits) {
      if (seen.emplace(hit.rule, hit.name).second) added += " " + hit.name;
      is_new_kind |= seen_kinds.emplace(hit.rule, kind_of(hit.name)).second;
    }
    if (added.empty()) continue;
    (is_new_kind ? found.kinds : found.positions).push_back(counter);
    fmt::print(stderr, "{}: corner {}:{}\n", counter, hits[0].rule->id, added);
  }
  fmt::print("{{{{{}}}, {{{}}}}}", fmt::join(found.kinds, ", "), fmt::join(found.positions, ", "));
}

dsa::PrivateKey private_key(const ParameterSet& set, std::uint64_t counter) {
  return dsa::sk_decode(dsa::parameters(set),
                        dsa::keygen_internal(dsa::parameters(set), counted_seed(set, counter)).sk);
}

// Under the best of a million keys, ‖c·t0‖∞ reaches γ2 about a hundred times as often as under an average one.
void widest_t0(const ParameterSet& set, std::uint64_t tries) {
  std::pair<std::int64_t, std::uint64_t> best{};
  for (std::uint64_t counter = 0; counter < tries; ++counter) {
    for (const Poly& t0 : private_key(set, counter).t0) {
      best = std::max(best, {std::inner_product(t0.begin(), t0.end(), t0.begin(), std::int64_t{0}), counter});
    }
  }
  fmt::print("{}", best.second);
  fmt::print(stderr, "mean square {}\n", best.first / 256);
}

bool search(const ParameterSet& set, std::string_view what, std::uint64_t tries, std::uint64_t key) {
  const bool is_ml_kem = ml_kem::is_family(*set.family);
  if (!is_family(*set.family) && !(is_ml_kem && what == "keygen")) return false;
  if (what == "keygen") {
    const auto hits_of = is_ml_kem ? ml_kem::keygen_hits : keygen_hits;
    collect(tries, [&](std::uint64_t counter) { return hits_of(set, counted_seed(set, counter)); });
  } else if (what == "key") {
    widest_t0(set, tries);
  } else if (what == "signing") {
    const dsa::Signer signer(dsa::parameters(set), private_key(set, key));
    collect(tries, [&](std::uint64_t counter) { return trace_signing(dsa::parameters(set), signer, counter).hits; });
  } else if (what == "targets") {
    const Forger forger = Forger::honest(set, counted_seed(set, key));
    for (const HintTarget& target : honest_targets(dsa::parameters(set)))
      fmt::print("{}, ", forge_honest_target(set, forger, target, 0).counter);
  } else {
    return false;
  }
  fmt::print("\n");
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const auto number = [&](int i) { return i < argc ? std::strtoull(argv[i], nullptr, 10) : 0; };
  const ParameterSet* set = argc >= 4 ? find_set(argv[1]) : nullptr;
  if (set != nullptr && search(*set, argv[2], number(3), number(4))) return 0;
  fmt::print(stderr, "usage: find_rare_seeds SET keygen|key|signing|targets TRIES [KEY]\n");
  return 2;
}
