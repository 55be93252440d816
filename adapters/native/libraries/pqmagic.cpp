// PQMagic, built with SHAKE or with SM3. The two builds have the same name and the same symbols.
#include <map>
#include <stdexcept>

#include "nist_api.hpp"
#include "probe.hpp"
#include "registry.hpp"

namespace pqtrial::adapter::pqmagic {
namespace {

using nist::In;
using nist::Out;
using Size = std::size_t;

constexpr Size kSecretSize = 32;

constexpr Set kAigisSets[] = {
    {"Aigis-Enc-1", "Aigis-Enc", 64, 672, 1568, 736},   {"Aigis-Enc-2", "Aigis-Enc", 64, 896, 2208, 992},
    {"Aigis-Enc-3", "Aigis-Enc", 64, 992, 2304, 1056},  {"Aigis-Enc-4", "Aigis-Enc", 64, 1440, 3168, 1568},
    {"Aigis-Sig-1", "Aigis-Sig", 32, 1056, 2448, 1852}, {"Aigis-Sig-2", "Aigis-Sig", 32, 1312, 3376, 2445},
    {"Aigis-Sig-3", "Aigis-Sig", 32, 1568, 3888, 3046},
};

// PQMagic's own randombytes, unless a request gives the randomness.
void (*random_source)(Out, Size) = draw_random;

std::string symbol_prefix(const Set& set) {
  std::string name = "pqmagic_" + nist::c_name(set.name);
  if (set.family == "SLH-DSA") return name + "_simple_std_sign_";
  if (set.family == "Aigis-Sig") name.erase(name.size() - 2, 1);  // aigis_sig1
  return name + "_std_";
}

// One parameter set.
class Scheme {
 public:
  Scheme(const SharedLibrary& library, const Set& set);
  void declare(Identity& identity) const;
  [[nodiscard]] Call prepare(Request& request) const;
  // The first bytes of the public key from a seed of zeros.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  [[nodiscard]] bool is_kem() const { return set_.family == "ML-KEM" || set_.family == "Aigis-Enc"; }
  Call keygen(Request& request) const;
  Call encaps(Request& request) const;
  Call sign(Request& request) const;
  Call sign_lattice(Request& request) const;
  Call verify(Request& request) const;

  Set set_;
  int (*keypair_)(Out, Out) = nullptr;
  int (*keypair_internal_)(Out, Out, In seed) = nullptr;
  int (*enc_)(Out, Out, In) = nullptr;
  int (*enc_internal_)(Out, Out, In, In m) = nullptr;
  int (*dec_)(Out, In, In) = nullptr;
  int (*sign_with_context_)(Out, Size*, In m, Size, In ctx, Size, In sk) = nullptr;
  int (*verify_with_context_)(In, Size, In m, Size, In ctx, Size, In pk) = nullptr;
  int (*sign_with_rnd_)(Out, Size*, In m, Size, In rnd, In sk) = nullptr;
  int (*sign_bare_)(Out, Size*, In m, Size, In sk) = nullptr;
  int (*verify_bare_)(In, Size, In m, Size, In pk) = nullptr;
};

Scheme::Scheme(const SharedLibrary& library, const Set& set) : set_(set) {
  const std::string prefix = symbol_prefix(set);
  library.bind(keypair_, prefix + "keypair");
  if (set.family == "SLH-DSA") {
    library.bind(sign_bare_, prefix + "signature");
    library.bind(verify_bare_, prefix + "verify");
    return;
  }
  library.bind(keypair_internal_, prefix + "keypair_internal");
  if (is_kem()) {
    library.bind(enc_, prefix + "enc");
    library.bind(enc_internal_, prefix + "enc_internal");
    library.bind(dec_, prefix + "dec");
    return;
  }
  library.bind(sign_with_context_, prefix + "signature");
  library.bind(verify_with_context_, prefix + "verify");
  library.bind(verify_bare_, prefix + "verify_internal");
  if (set.family == "ML-DSA") {
    library.bind(sign_with_rnd_, prefix + "signature_internal");
  } else {
    library.bind(sign_bare_, prefix + "signature_internal");
  }
}

void Scheme::declare(Identity& identity) const {
  const std::string_view family = set_.family;
  identity.sets.emplace_back(set_.name);
  identity.can(family, {"keygen-seed", "keygen-random", "key-expanded"});
  identity.cannot(family, {"key-seed", "spki", "pkcs8"}, "PQMagic takes only raw, expanded keys");
  identity.cannot(family, {"check-pk", "check-sk"}, "PQMagic has no call that checks a key");
  if (is_kem()) {
    identity.can(family, {"encaps-given", "encaps-random"});
    return;
  }
  identity.can(family, {"pure", "internal", "deterministic"});
  identity.cannot(family, {"prehash"}, "PQMagic has no prehash signing");
  identity.cannot(family, {"x509-issue", "x509-verify"}, "PQMagic has no X.509");
  if (family == "ML-DSA") identity.cannot(family, {"mu"}, "PQMagic takes no external mu");
  if (family != "Aigis-Sig") identity.can(family, {"hedged"});
  if (family == "SLH-DSA") {
    identity.cannot(family, {"context"}, "PQMagic's SLH-DSA calls take no context");
  } else {
    identity.can(family, {"context"});
  }
}

std::uint64_t Scheme::fingerprint() const {
  const std::vector<std::uint8_t> seed(set_.seed);
  std::vector<std::uint8_t> pk(set_.pk);
  std::vector<std::uint8_t> sk(set_.sk);
  keypair_internal_(pk.data(), sk.data(), seed.data());
  return load_u32(pk) | std::uint64_t{load_u32(View(pk).subspan(4))} << 32;
}

Call randomised(Request& request, std::optional<View> given, Call call) {
  if (!given) return call;
  request.route = Route::rng;
  random_source = draw_random;
  return nist::with_random(*given, std::move(call));
}

Call Scheme::keygen(Request& request) const {
  if (!request.has("seed")) return nist::keygen(set_, keypair_);
  const View seed = request.exact("seed", set_.seed);
  if (keypair_internal_ == nullptr) return randomised(request, seed, nist::keygen(set_, keypair_));
  request.route = Route::internal;
  return nist::keygen(set_, [=, this](Out pk, Out sk) { return keypair_internal_(pk, sk, seed.data()); });
}

Call Scheme::encaps(Request& request) const {
  if (!request.has("m")) return nist::encaps(request, set_, kSecretSize, enc_);
  const In m = request.exact("m", 32).data();
  request.route = Route::internal;
  return nist::encaps(request, set_, kSecretSize,
                      [=, this](Out ct, Out ss, In pk) { return enc_internal_(ct, ss, pk, m); });
}

// SLH-DSA has one signing call. It is advertised as FIPS 205's, so it stands for `pure` as well as for `internal`.
Call Scheme::sign(Request& request) const {
  const View m = request.get("msg");
  const auto bare = [=, this](Out sig, Size* size, In sk) { return sign_bare_(sig, size, m.data(), m.size(), sk); };
  if (set_.family == "SLH-DSA") {
    return randomised(request, nist::signing_random(request, set_), nist::sign(request, set_, bare));
  }
  if (set_.family == "Aigis-Sig" && request.text("interface") == "internal") {
    request.route = Route::internal;
    return nist::sign(request, set_, bare);
  }
  return sign_lattice(request);
}

Call Scheme::sign_lattice(Request& request) const {
  if (sign_with_rnd_ != nullptr && (request.has("rnd") || request.text("interface") == "internal")) {
    const In rnd = nist::signing_random(request, set_).value_or(kZeroRnd).data();
    const View m = request.framed();
    return nist::sign(request, set_, [=, this](Out sig, Size* size, In sk) {
      return sign_with_rnd_(sig, size, m.data(), m.size(), rnd, sk);
    });
  }
  const View m = request.get("msg");
  const View ctx = request.get("ctx");
  // The public signer is deterministic, but for a build with ML_DSA_RANDOMIZED_SIGNING, which then draws zeros.
  const bool is_deterministic = request.has("deterministic");
  if (is_deterministic) random_source = draw_random;
  return nist::sign(request, set_, [=, this](Out sig, Size* size, In sk) {
    const GivenRandom zeros(is_deterministic ? View(kZeroRnd) : View{});
    return sign_with_context_(sig, size, m.data(), m.size(), ctx.data(), ctx.size(), sk);
  });
}

Call Scheme::verify(Request& request) const {
  const View m = request.get("msg");
  if (verify_with_context_ != nullptr && request.text("interface") == "pure") {
    return nist::verify(request, set_, [this, m, ctx = request.get("ctx")](In sig, Size size, In pk) {
      return verify_with_context_(sig, size, m.data(), m.size(), ctx.data(), ctx.size(), pk);
    });
  }
  if (verify_with_context_ != nullptr) request.route = Route::internal;
  return nist::verify(request, set_,
                      [=, this](In sig, Size size, In pk) { return verify_bare_(sig, size, m.data(), m.size(), pk); });
}

Call Scheme::prepare(Request& request) const {
  const std::string_view op = request.op();
  if (op == "keygen") return keygen(request);
  if (is_kem() && op == "encaps") return encaps(request);
  if (is_kem() && op == "decaps") return nist::decaps(request, set_, kSecretSize, dec_);
  const std::string_view interface = request.text("interface");
  const bool can_express = (interface == "pure" || interface == "internal") &&
                           (sign_with_context_ != nullptr || request.text("ctx").empty());
  if (!is_kem() && can_express && op == "sign") return sign(request);
  if (!is_kem() && can_express && op == "verify") return verify(request);
  throw Stop(unsupported("PQMagic has no such operation"));
}

using Schemes = std::map<std::string_view, Scheme>;

// A build that gives neither known answer, or crashes, is only a faulty one, and stands trial under the name that it
// was given.
void check_hash(const Schemes& schemes, bool expects_sm3, const std::string& file) {
  struct KnownAnswer {
    std::string_view set;
    std::uint64_t shake;
    std::uint64_t sm3;
  };
  constexpr KnownAnswer kAnswers[] = {
      {"ML-KEM-512", 0x956e4177868417df, 0x72e117a0b923038c},  {"ML-KEM-768", 0x143bc68578794a25, 0x603b76fa0a567cc7},
      {"ML-KEM-1024", 0x02828b0b902c57b1, 0x0bfa88facfc412e1}, {"ML-DSA-44", 0xebba114ef6f971ba, 0xad3cdd0a68e93b2d},
      {"ML-DSA-65", 0xb3d5587e262f4b42, 0xda3509797101622b},   {"ML-DSA-87", 0x85b83dc78cfc5fe4, 0x7b962f321980f649},
  };
  for (const KnownAnswer& answer : kAnswers) {
    const auto scheme = schemes.find(answer.set);
    if (scheme == schemes.end()) continue;
    const std::uint64_t other_hash = expects_sm3 ? answer.shake : answer.sm3;
    if (!ask_in_child({[&] { return scheme->second.fingerprint() == other_hash; }})[0]) return;
    throw std::runtime_error(file + (expects_sm3
                                         ? " is PQMagic built with SHAKE, not SM3. Name it as pqmagic:PATH"
                                         : " is PQMagic built with SM3, which is not the FIPS algorithms. Name it as "
                                           "pqmagic-sm3:PATH, or build it again with -DUSE_SHAKE=ON"));
  }
}

// PQMagic has no call for it. The installed copy has it in its file name.
std::string version_of(const std::string& file) {
  const std::size_t suffix = file.find(".so.", file.rfind('/') + 1);
  return suffix == std::string::npos ? "unknown" : file.substr(suffix + 4);
}

Adapter open(const std::string& path, bool is_sm3) {
  const SharedLibrary library(path);
  Identity identity{.library = "PQMagic", .version = version_of(library.file()), .files = {library.file()}};
  Schemes schemes;
  const auto offer = [&](const Set& set) {
    if (is_sm3 && set.family == "SLH-DSA") {
      identity.cannot(set.family, "the choice of SM3 does not touch SLH-DSA, so pqmagic covers it");
    } else if (library.find<void()>(symbol_prefix(set) + "keypair") == nullptr) {
      identity.cannot(set.name, "this build of PQMagic leaves out the set");
    } else {
      schemes.try_emplace(set.name, library, set).first->second.declare(identity);
    }
  };
  for (const Set& set : standard_sets()) offer(set);
  for (const Set& set : kAigisSets) offer(set);
  require_a_set(identity,
                library.file() + " has no symbol pqmagic_ml_kem_768_std_keypair, nor any other set of PQMagic");
  check_hash(schemes, is_sm3, library.file());
  identity.cannot("X-Wing", "PQMagic does not have it");
  if (is_sm3) identity.variant = "SM3";

  auto* const own_random = library.find<void(Out, Size)>("randombytes");
  return {identity, [schemes, own_random](Request& request) {
            const auto scheme = schemes.find(request.set());
            if (scheme == schemes.end()) throw Stop(unsupported("this build of PQMagic leaves out that set"));
            if (own_random != nullptr) random_source = own_random;
            return scheme->second.prepare(request);
          }};
}

const Registration kShake("pqmagic", [](const std::string& path) { return open(path, false); });
const Registration kSm3("pqmagic-sm3", [](const std::string& path) { return open(path, true); });

}  // namespace

// PQMagic has no way to set its random source, but it calls randombytes through the dynamic linker, and the worker
// exports this one.
extern "C" void randombytes(Out out, Size size) { random_source(out, size); }

}  // namespace pqtrial::adapter::pqmagic
