// liboqs 0.12 to 0.16, through its exported functions. The function pointers in its structs have moved twice.
#include <algorithm>
#include <cctype>
#include <map>

#include "liboqs_internal.hpp"
#include "probe.hpp"
#include "registry.hpp"

namespace pqtrial::adapter::liboqs {
namespace {

using nist::In;
using nist::Out;
using Size = std::size_t;

// The start of OQS_KEM and of OQS_SIG, which is the same in every version.
struct Algorithm {
  const char* name;
  const char* version;
  std::array<std::uint8_t, 4> claims;
  Size pk;
  Size sk;
  Size output;
  Size secret;  // in OQS_KEM only
};
using Handle = const Algorithm*;

constexpr Set kBenchmarkSets[] = {{"Classic-McEliece-348864", "other-KEM"},
                                  {"FrodoKEM-640-AES", "other-KEM"},
                                  {"Falcon-512", "other-signature"},
                                  {"Falcon-1024", "other-signature"}};

bool is_kem(const Set& set) { return set.family.ends_with("KEM"); }

// Each prehash of each SLH-DSA set is an algorithm of its own, such as SLH_DSA_SHA2_512_224_PREHASH_SHAKE_128F.
std::string name_in_liboqs(const Set& set, std::string_view hash) {
  if (set.family != "SLH-DSA") return std::string(set.name);
  const std::string mode = hash.empty() ? "PURE" : std::string(hash) + "-PREHASH";
  std::string name = nist::c_name(std::string(set.name).insert(set.family.size(), "-" + mode));
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return name;
}

class Liboqs {
 public:
  explicit Liboqs(const std::string& path);
  [[nodiscard]] Identity identity();
  [[nodiscard]] Call prepare(Request& request);

 private:
  struct Offer {
    Set set;
    Handle algorithm;
    Internals internals;
  };

  Handle algorithm(const Set& set, std::string_view hash = {});
  void offer(Identity& identity, Set set);
  void declare_signatures(Identity& identity, const Offer& offer);
  bool has_slh_dsa_prehash();
  Call randomised(Request& request, std::optional<View> given, Call call) const;
  Call keygen(Request& request, const Offer& offer) const;
  Call encaps(Request& request, const Offer& offer) const;
  Call sign_or_verify(Request& request, const Offer& offer);

  SharedLibrary library_;
  std::map<std::string, Handle> algorithms_;
  std::map<std::string_view, Offer> offers_;
  const char* default_random_ = "OpenSSL";
  bool is_embedded_ = false;  // OQS_EMBEDDED_BUILD, which leaves the random source to its user

  int (*switch_random_)(const char*) = nullptr;
  void (*replace_random_)(void (*)(Out, Size)) = nullptr;
  Handle (*kem_new_)(const char*) = nullptr;
  int (*kem_keypair_)(Handle, Out, Out) = nullptr;
  int (*kem_keypair_derand_)(Handle, Out, Out, In) = nullptr;  // from 0.13
  int (*encaps_)(Handle, Out, Out, In) = nullptr;
  int (*encaps_derand_)(Handle, Out, Out, In, In) = nullptr;  // from 0.15
  int (*decaps_)(Handle, Out, In, In) = nullptr;
  Handle (*sig_new_)(const char*) = nullptr;
  int (*sig_keypair_)(Handle, Out, Out) = nullptr;
  int (*sign_)(Handle, Out, Size*, In m, Size, In ctx, Size, In sk) = nullptr;
  int (*verify_)(Handle, In m, Size, In sig, Size, In ctx, Size, In pk) = nullptr;
};

Liboqs::Liboqs(const std::string& path) : library_(path) {
  library_.get<void()>("OQS_init")();
  library_.bind(switch_random_, "OQS_randombytes_switch_algorithm");
  library_.bind(replace_random_, "OQS_randombytes_custom_algorithm");
  library_.bind(kem_new_, "OQS_KEM_new");
  library_.bind(kem_keypair_, "OQS_KEM_keypair");
  library_.bind_if_present(kem_keypair_derand_, "OQS_KEM_keypair_derand");
  library_.bind(encaps_, "OQS_KEM_encaps");
  library_.bind_if_present(encaps_derand_, "OQS_KEM_encaps_derand");
  library_.bind(decaps_, "OQS_KEM_decaps");
  library_.bind(sig_new_, "OQS_SIG_new");
  library_.bind(sig_keypair_, "OQS_SIG_keypair");
  library_.bind(sign_, "OQS_SIG_sign_with_ctx_str");
  library_.bind(verify_, "OQS_SIG_verify_with_ctx_str");
  // A build draws from OpenSSL exactly if it can.
  if (switch_random_(default_random_) == 0) return;
  default_random_ = "system";
  const auto draw_a_byte = [random = library_.get<void(Out, Size)>("OQS_randombytes")] {
    std::uint8_t byte = 0;
    random(&byte, 1);
  };
  is_embedded_ = errors_in_child(draw_a_byte).find("not available in an embedded build") != std::string::npos;
}

// Null if the build lacks it.
Handle Liboqs::algorithm(const Set& set, std::string_view hash) {
  const auto [entry, is_new] = algorithms_.try_emplace(name_in_liboqs(set, hash));
  if (is_new) entry->second = (is_kem(set) ? kem_new_ : sig_new_)(entry->first.c_str());
  return entry->second;
}

void Liboqs::offer(Identity& identity, Set set) {
  const Handle handle = algorithm(set);
  if (handle == nullptr) {
    const bool is_too_old = set.family == "SLH-DSA" && encaps_derand_ == nullptr;
    identity.cannot(is_too_old ? set.family : set.name,
                    is_too_old ? "liboqs has SLH-DSA from 0.15" : "this build of liboqs leaves out the set");
    return;
  }
  set.pk = handle->pk;
  set.sk = handle->sk;
  set.output = handle->output;
  Offer& offer = offers_[set.name] = {set, handle};
  identity.sets.emplace_back(set.name);
  constexpr std::string_view kNoSource = "an embedded build of liboqs has no random source of its own";
  declare_if(!is_embedded_, identity, set.family, {"keygen-random"}, kNoSource);
  identity.can(set.family, {"key-expanded"});
  if (is_kem(set)) {
    declare_if(!is_embedded_, identity, set.family, {"encaps-random"}, kNoSource);
  } else {
    identity.can(set.family, {"pure"});
  }
  if (set.family.starts_with("other")) return;

  identity.can(set.family, {"keygen-seed"});
  identity.cannot(set.family, {"key-seed", "spki", "pkcs8"}, "liboqs takes only raw, expanded keys");
  identity.cannot(set.family, {"check-pk", "check-sk"}, "liboqs has no call that checks a key");
  if (is_kem(set)) {
    identity.can(set.family, {"encaps-given"});
  } else {
    offer.internals = Internals(library_, set);
    declare_signatures(identity, offer);
  }
}

void Liboqs::declare_signatures(Identity& identity, const Offer& offer) {
  const std::string_view family = offer.set.family;
  identity.can(family, {"context", "deterministic", "hedged"});
  identity.cannot(family, {"x509-issue", "x509-verify"}, "liboqs has no X.509");
  declare_if(offer.internals.has("internal"), identity, family, {"internal"},
             "this build of liboqs does not export the internal interface");
  if (family == "SLH-DSA") return;
  for (const std::string_view interface : {"prehash", "mu"}) {
    declare_if(offer.internals.has(interface), identity, family, {interface},
               "liboqs exports ML-DSA's prehash and external mu from 0.16");
  }
}

// Each prehash of each set can be left out by itself.
bool Liboqs::has_slh_dsa_prehash() {
  return std::ranges::any_of(offers_, [&](const auto& entry) {
    const Set& set = entry.second.set;
    return set.family == "SLH-DSA" &&
           std::ranges::any_of(kHashes, [&](std::string_view hash) { return algorithm(set, hash) != nullptr; });
  });
}

Identity Liboqs::identity() {
  Identity identity{.library = "liboqs",
                    .version = library_.get<const char*()>("OQS_version")(),
                    .files = {library_.file()},
                    .threads = true};
  for (const Set& set : standard_sets()) offer(identity, set);
  for (const Set& set : kBenchmarkSets) offer(identity, set);
  require_a_set(identity, library_.file() + " was built without ML-KEM, ML-DSA and SLH-DSA");
  if (has_family(identity, "SLH-DSA")) {
    declare_if(has_slh_dsa_prehash(), identity, "SLH-DSA", {"prehash"},
               "this build of liboqs leaves out every prehash");
  }
  identity.cannot("X-Wing", "liboqs does not have it");
  return identity;
}

// Unless randomness is given, the library's own source is on trial too.
Call Liboqs::randomised(Request& request, std::optional<View> given, Call call) const {
  if (!given && !is_embedded_) return call;
  request.route = Route::rng;
  replace_random_(draw_random);
  return nist::with_random(given.value_or(View{}), std::move(call));
}

Call Liboqs::keygen(Request& request, const Offer& offer) const {
  const Handle handle = offer.algorithm;
  const auto seed = request.has("seed") ? std::optional(request.exact("seed", offer.set.seed)) : std::nullopt;
  if (seed && is_kem(offer.set) && kem_keypair_derand_ != nullptr) {
    return nist::keygen(offer.set,
                        [=, this](Out pk, Out sk) { return kem_keypair_derand_(handle, pk, sk, seed->data()); });
  }
  auto* const keypair = is_kem(offer.set) ? kem_keypair_ : sig_keypair_;
  return randomised(request, seed, nist::keygen(offer.set, [=](Out pk, Out sk) { return keypair(handle, pk, sk); }));
}

Call Liboqs::encaps(Request& request, const Offer& offer) const {
  const Handle handle = offer.algorithm;
  const auto m = request.has("m") ? std::optional(request.exact("m", 32)) : std::nullopt;
  if (m && encaps_derand_ != nullptr) {
    return nist::encaps(request, offer.set, handle->secret,
                        [=, this](Out ct, Out ss, In pk) { return encaps_derand_(handle, ct, ss, pk, m->data()); });
  }
  const auto encaps = [=, this](Out ct, Out ss, In pk) { return encaps_(handle, ct, ss, pk); };
  return randomised(request, m, nist::encaps(request, offer.set, handle->secret, encaps));
}

Call Liboqs::sign_or_verify(Request& request, const Offer& offer) {
  const std::string_view interface = request.text("interface");
  if (offer.internals.has(interface)) return offer.internals.prepare(request, offer.set);
  Handle handle = interface == "pure" ? offer.algorithm : nullptr;
  if (interface == "prehash" && offer.set.family == "SLH-DSA") handle = algorithm(offer.set, request.text("hash"));
  if (handle == nullptr) throw Stop(unsupported("this build of liboqs leaves out that interface or hash"));

  const View m = request.get("msg");
  // No context is a null pointer, as OQS_SIG_sign passes it. Falcon takes no other.
  const View ctx = request.text("ctx").empty() ? View{} : request.get("ctx");
  if (request.op() == "verify") {
    return nist::verify(request, offer.set, [=, this](In sig, Size size, In pk) {
      return verify_(handle, m.data(), m.size(), sig, size, ctx.data(), ctx.size(), pk);
    });
  }
  Call sign = nist::sign(request, offer.set, [=, this](Out sig, Size* size, In sk) {
    return sign_(handle, sig, size, m.data(), m.size(), ctx.data(), ctx.size(), sk);
  });
  return randomised(request, nist::signing_random(request, offer.set), std::move(sign));
}

Call Liboqs::prepare(Request& request) {
  const auto found = offers_.find(request.set());
  if (found == offers_.end()) throw Stop(unsupported("this build of liboqs leaves out that set"));
  const Offer& offer = found->second;
  const std::string_view op = request.op();
  if (is_embedded_) {
    replace_random_(draw_random);
  } else {
    switch_random_(default_random_);
  }
  if (op == "keygen") return keygen(request, offer);
  if (is_kem(offer.set) && op == "encaps") return encaps(request, offer);
  if (is_kem(offer.set) && op == "decaps") {
    return nist::decaps(request, offer.set, offer.algorithm->secret,
                        [this, &offer](Out ss, In ct, In sk) { return decaps_(offer.algorithm, ss, ct, sk); });
  }
  if (!is_kem(offer.set) && (op == "sign" || op == "verify")) return sign_or_verify(request, offer);
  throw Stop(unsupported("liboqs has no such operation"));
}

Adapter open(const std::string& path) {
  // Never destroyed, like the library and the algorithms that it holds.
  static Liboqs* const liboqs = new Liboqs(path);
  return {liboqs->identity(), [](Request& request) { return liboqs->prepare(request); }};
}

const Registration kRegistration("liboqs", open);

}  // namespace
}  // namespace pqtrial::adapter::liboqs
