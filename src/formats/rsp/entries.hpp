// The text of an .rsp file: `name = value` lines, in entries. `count` starts an entry; in a file without it, an empty
// line ends one. A line that starts with # is a comment, and one in brackets a title.
#pragma once

#include <map>

#include "formats/vectors/vector.hpp"

namespace pqtrial::rsp {

inline constexpr std::size_t kMaxFields = 64;

struct TextEntry {
  std::size_t line = 0;
  std::map<std::string, std::string_view, std::less<>> fields;  // by name, in lower case

  // In bytes, of the first of these fields that it has.
  [[nodiscard]] std::optional<std::size_t> hex_size(std::initializer_list<std::string_view> names) const;
};

struct Text {
  std::vector<TextEntry> entries;
  // The first line that cannot be read. It does not matter in another algorithm's file.
  std::string fault;
};

[[nodiscard]] Text split(std::string_view text);

// One entry's values, whatever its dialect calls them. Each is null if absent.
struct Kat {
  std::size_t line = 0;
  std::int64_t group = 1, id = 0;
  std::string shape;  // entries of one group and shape are read in one way
  Blob seed;          // of the DRBG, or of the key
  Blob key_seed;      // where another name leaves no doubt
  Blob pk, sk;
  Blob m, ct, ss, rejected_ct, rejected_ss;
  Blob msg, ctx, rnd, sig;
  Blob digest, m_prime;               // steps on the way to the signature
  std::optional<std::uint64_t> mlen;  // the length of the message, or in Bouncy Castle's files of M′
  const Prehash* hash = nullptr;
  bool is_valid = true;
  std::string comment;
};

// The sets whose sizes the entry has. Only a slow family has several.
[[nodiscard]] std::vector<const ParameterSet*> sets_that_fit(const TextEntry& entry);
// The set whose public key it has, though another size is wrong. Null where that proves nothing.
[[nodiscard]] const ParameterSet* nearest_set(const TextEntry& entry);

// Every field must be known, and have the size that the set gives it.
[[nodiscard]] Kat read_kat(const TextEntry& entry, const ParameterSet& set);

}  // namespace pqtrial::rsp
