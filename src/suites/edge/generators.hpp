// The generators of the edge suite's cases, and what several of them share. docs/edge.md describes the cases.
#pragma once

#include "suites/edge/case_builder.hpp"

namespace pqtrial::edge {

// Generators of one group write into one builder, in the order of their ranks.
struct CaseGenerator {
  int rank;
  std::string_view group;
  FamilyFilter families;
  void (*write)(CaseBuilder&);
  std::uint64_t weight = 0;  // in `standard`, about as much work as so many KEM operations or verifications
  int (*parts)(const ParameterSet&) = nullptr;  // if the group is split
};

// A constant of this type adds a file's generators to the suite. A family's own groups have the ranks 40 to 59.
struct Generators {
  Generators(std::initializer_list<CaseGenerator> generators);
};

// The first group, on which the others build.
void ordinary_cases(CaseBuilder& builder);

// The multiples of 17 meet each of 16 vector lanes and each block of 16 once, and include both ends.
[[nodiscard]] inline Depth depth_of_index(int index, bool in_sweep = false) {
  return index % 17 == 0 ? Depth::standard : in_sweep ? Depth::sweep : Depth::full;
}

// Encapsulates `m` to the key, and decapsulates the result.
void round_trip(CaseBuilder& builder, const Label& label, const Keys& keys, const Value& m);

// A comparison of C strings would stop there, before the last byte.
[[nodiscard]] inline bool has_early_zero(ByteView value) { return as_text(value).find('\0') < value.size() - 1; }

// A change to a hash value that a comparison might miss.
struct Difference {
  std::string name;
  Depth depth;
  // False if this value does not lend itself to the change.
  std::function<bool(Bytes&)> apply;
};
// Each byte, each bit, and pairs of changes that cancel when differences are summed or XORed.
[[nodiscard]] std::vector<Difference> differences(std::size_t size);

// Each argument of the wrong length in place of `right`, in the call that `make` gives.
void wrong_lengths(CaseBuilder& builder, const Rule& rule, std::string_view name, const Input& right,
                   const std::function<Call(Impl)>& make);
// Through each interface, since each may have a check of its own.
void signature_lengths(CaseBuilder& builder, std::string_view name, const Signed& valid);

// A corner that only a rare seed or message reaches. `tools/find_rare_seeds.cpp` searches for them, and each family
// keeps what it found, as counters.
struct CornerHit {
  const Rule* rule;
  std::string name;  // fit for a case's id; a position follows "-in-", "-at-" or "-for-"
};
using CornerHits = std::vector<CornerHit>;

struct Counters {
  std::vector<std::uint32_t> kinds;      // each is the first to have some hit
  std::vector<std::uint32_t> positions;  // each has a known hit in a new place
};

// The key-generation seed that a counter stands for.
[[nodiscard]] Bytes counted_seed(const ParameterSet& set, std::uint64_t counter);
void rare_seed_cases(CaseBuilder& builder, const Counters& counters,
                     CornerHits (*hits_of)(const ParameterSet&, ByteView seed));

}  // namespace pqtrial::edge
