#include "formats/rsp/reading.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/rsp/drbg.hpp"
#include "formats/vectors/json.hpp"
#include "formats/vectors/plausible.hpp"

namespace pqtrial::rsp {
namespace {

using Seed = Reading::Seed;
using Randomness = Reading::Randomness;
using Kats = std::span<const Kat* const>;

// One wrong entry must not hide what the others mean.
constexpr std::size_t kEntriesTried = 3;

bool has_drbg_seed(const Kat& kat) { return kat.seed && kat.seed->size() == Drbg::kSeedSize; }

struct Draws {
  Blob key_seed, next;
};

// Key generation draws first, and then encapsulation or signing.
Draws draws_of(const Kat& kat, const Reading& reading) {
  const ParameterSet& set = *reading.set;
  Drbg drbg(*kat.seed);
  const std::size_t parts = reading.seed > Seed::drawn ? set.family->vectors->acvp_seed_parts.size() : 1;
  Bytes seed;
  for (std::size_t i = 0; i < parts; ++i) {
    const Bytes part = drbg.draw(set.seed_size / parts);
    seed.insert(reading.seed == Seed::drawn_in_reverse ? seed.begin() : seed.end(), part.begin(), part.end());
  }
  return {blob(std::move(seed)), blob(drbg.draw(set.randomness_size))};
}

Blob key_seed_of(const Kat& kat, const Reading& reading) {
  if (reading.seed == Seed::given) return kat.key_seed;
  return reading.seed == Seed::itself ? kat.seed : draws_of(kat, reading).key_seed;
}

Vector vector_with(const Kat& kat, const Reading& reading, Task task,
                   std::initializer_list<std::pair<Field, Blob>> values) {
  Vector v{.set = reading.set,
           .task = task,
           .group = kat.group,
           .id = kat.id,
           .validity = Validity::valid,
           .comment = kat.comment};
  for (const auto& [field, value] : values) v[field] = value;
  return v;
}

Blob pk_of(const Kat& kat, const Reading& reading) {
  return kat.pk ? kat.pk : blob(reference::public_key(*reading.set, *kat.sk));
}

Vector keygen_of(const Kat& kat, const Reading& reading) {
  return vector_with(kat, reading, Task::keygen,
                     {{Field::seed, key_seed_of(kat, reading)}, {Field::pk, kat.pk}, {Field::sk, kat.sk}});
}

// Null if the entry has neither the key nor its seed.
Blob sk_of(const Kat& kat, const Reading& reading) {
  const Blob seed = kat.sk ? nullptr : key_seed_of(kat, reading);
  return seed ? blob(reference::keygen(*reading.set, *seed)->sk) : kat.sk;
}

Vector with_message(Vector v, const Kat& kat, const Reading& reading) {
  v.interface = reading.interface;
  v.hash = reading.hash;
  v[Field::msg] = kat.msg;
  v[Field::sig] = kat.sig;
  if (v.interface != Interface::internal) v[Field::ctx] = kat.ctx ? kat.ctx : blob(Bytes());
  return v;
}

Vector verification_of(const Kat& kat, const Reading& reading) {
  Vector v = with_message(vector_with(kat, reading, Task::verify, {{Field::pk, pk_of(kat, reading)}}), kat, reading);
  if (!v[Field::pk]) throw InputError("\"sk\" is malformed");
  if (!kat.is_valid) v.validity = Validity::invalid;
  return v;
}

Vector signing_of(const Kat& kat, const Reading& reading) {
  const Blob rnd = reading.randomness == Randomness::drawn ? draws_of(kat, reading).next : kat.rnd;
  return with_message(vector_with(kat, reading, Task::sign, {{Field::sk, sk_of(kat, reading)}, {Field::rnd, rnd}}), kat,
                      reading);
}

// Where the private key shows its seed, a wrong reading costs no key generation.
bool may_be_its_seed(const Vector& v) {
  return v.task != Task::keygen || !v.set->family->traits.sk_starts_with_seed || !v[Field::sk] ||
         as_text(*v[Field::sk]).starts_with(as_text(*v[Field::seed]));
}

using Make = Vector (*)(const Kat&, const Reading&);

std::optional<Reading> that_agrees(const std::vector<Reading>& options, Kats kats, Make make) {
  for (const Kat* kat : kats) {
    for (const Reading& option : options)
      if (const Vector v = make(*kat, option); may_be_its_seed(v) && reference_agrees(v)) return option;
  }
  return std::nullopt;
}

// The deviations of a prehash would explain one hash as the slip of another.
std::optional<Reading> that_explains(const std::vector<Reading>& options, Kats kats, Make make) {
  if (const auto reading = that_agrees(options, kats, make)) return reading;
  for (const Reading& option : options) {
    const bool is_guess = option.hash != nullptr && option.hash != kats[0]->hash;
    if (!is_guess && option.set->family->vectors->departure(make(*kats[0], option))) return option;
  }
  return std::nullopt;
}

std::vector<Reading> interfaces_for(const Kat& kat, const std::vector<Reading>& so_far) {
  std::vector<Reading> options;
  const auto add = [&](Interface interface, const Prehash* hash) {
    for (Reading reading : so_far) {
      reading.interface = interface;
      reading.hash = hash;
      options.push_back(reading);
    }
  };
  if (kat.hash == nullptr) add(Interface::pure, nullptr);
  if (kat.hash == nullptr && !kat.ctx) add(Interface::internal, nullptr);
  for (const Prehash& hash : prehashes())
    if (kat.hash == nullptr || kat.hash == &hash) add(Interface::prehash, &hash);
  return options;
}

std::vector<Reading> seeds_for(const Kat& kat, const std::vector<Reading>& so_far) {
  std::vector<Reading> options;
  for (Reading reading : so_far) {
    const auto add = [&](Seed seed, bool applies) {
      reading.seed = seed;
      if (applies) options.push_back(reading);
    };
    const bool has_parts = !reading.set->family->vectors->acvp_seed_parts.empty();
    add(Seed::given, kat.key_seed != nullptr);
    add(Seed::itself, !kat.key_seed && kat.seed->size() == reading.set->seed_size);
    add(Seed::drawn, !kat.key_seed && has_drbg_seed(kat));
    add(Seed::drawn_in_parts, !kat.key_seed && has_drbg_seed(kat) && has_parts);
    add(Seed::drawn_in_reverse, !kat.key_seed && has_drbg_seed(kat) && has_parts);
  }
  return options;
}

Reading with_randomness(Reading reading, Kats kats) {
  const Kat& kat = *kats[0];
  if (kat.rnd) return reading;
  std::vector<Reading> options(has_drbg_seed(kat) && reading.seed != Seed::itself ? 2 : 1, reading);
  options.back().randomness = Randomness::drawn;
  options.front().randomness = Randomness::deterministic;
  reading.randomness = Randomness::unknown;
  return sk_of(kat, reading) ? that_agrees(options, kats, signing_of).value_or(reading) : reading;
}

// They say how the signature was made, so they must fit the reading.
void require_same_steps(const Kat& kat, const Vector& v) {
  const Bytes m_prime = *reference::m_prime(message_in(v));
  if (kat.mlen && kat.mlen != kat.msg->size() && kat.mlen != m_prime.size())
    throw InputError(R"("mlen" is {}, but the message has {})", *kat.mlen, counted(kat.msg->size(), "byte"));
  if (kat.m_prime && m_prime != *kat.m_prime) throw InputError(R"("message_prime" is not the M′ that was signed)");
  if (kat.digest && (v.hash == nullptr || v.hash->digest(*kat.msg) != *kat.digest))
    throw InputError(R"("message_hash" is not the digest that was signed)");
}

void add_kem_vectors(const Kat& kat, const Reading& reading, std::vector<std::pair<std::string_view, Vector>>& all) {
  const Blob m = kat.m || reading.seed < Seed::drawn ? kat.m : draws_of(kat, reading).next;
  const Blob sk = sk_of(kat, reading);
  if (!sk && (kat.rejected_ct || (kat.ct && !m))) missing("sk");
  if (kat.ct && m) {
    all.emplace_back(
        "rsp-encaps",
        vector_with(kat, reading, Task::encaps,
                    {{Field::pk, pk_of(kat, reading)}, {Field::m, m}, {Field::ct, kat.ct}, {Field::ss, kat.ss}}));
  }
  const auto decapsulation = [&](std::string_view mode, const Blob& ct, const Blob& ss) {
    if (sk && ct)
      all.emplace_back(mode,
                       vector_with(kat, reading, Task::decaps, {{Field::sk, sk}, {Field::ct, ct}, {Field::ss, ss}}));
  };
  decapsulation("rsp-decaps", kat.ct, kat.ss);
  decapsulation("rsp-reject", kat.rejected_ct, kat.rejected_ss);
}

}  // namespace

Reading reading_of(Kats all, const std::vector<const ParameterSet*>& sets) {
  std::vector<const Kat*> kats = filtered(std::vector(all.begin(), all.end()), &Kat::is_valid);
  if (kats.empty()) throw InputError("no entry like it has a valid signature, which would show the interface");
  kats.resize(std::min(kats.size(), kEntriesTried));
  const Kat& kat = *kats[0];
  std::vector<Reading> options = mapped(sets, [](const ParameterSet* set) { return Reading{set}; });
  if (kat.sig) {
    const auto found = that_explains(interfaces_for(kat, options), kats, verification_of);
    if (!found) {
      throw InputError(
          "the signature has the size of {}'s, but verifies under no interface, prehash or known draft. "
          "The file may be for another algorithm or version",
          sets[0]->family->name);
    }
    options = {*found};
  }
  if (kat.seed || kat.key_seed) {
    options = seeds_for(kat, options);
    const auto found = options.size() == 1 ? options[0] : that_explains(options, kats, keygen_of);
    if (!found) {
      throw InputError(
          "the seed does not give these keys in {} or a known draft, neither by itself nor through NIST's "
          "DRBG. The file may be for another algorithm or version",
          sets[0]->family->name);
    }
    options = {*found};
  }
  return kat.sig ? with_randomness(options[0], kats) : options[0];
}

std::vector<std::pair<std::string_view, Vector>> vectors_of(const Kat& kat, const Reading& reading) {
  // Beside a seed that is given by name, the DRBG's says only where that came from.
  if (kat.key_seed && kat.seed && !has_drbg_seed(kat) && *kat.seed != *kat.key_seed)
    throw InputError(R"("seed" is neither the key's seed nor one for NIST's DRBG)");
  std::vector<std::pair<std::string_view, Vector>> all;
  if (kat.seed || kat.key_seed) all.emplace_back("rsp-keygen", keygen_of(kat, reading));
  if (reading.set->is_kem()) add_kem_vectors(kat, reading, all);
  if (kat.sig) {
    if (kat.is_valid && reading.randomness != Randomness::unknown) {
      if (Vector signing = signing_of(kat, reading); signing[Field::sk])
        all.emplace_back("rsp-sign", std::move(signing));
    }
    require_same_steps(kat, all.emplace_back("rsp-verify", verification_of(kat, reading)).second);
  }
  if (all.empty()) throw InputError("it has only keys, and nothing to test them with");
  return all;
}

}  // namespace pqtrial::rsp
