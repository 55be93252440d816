#include "wolfssl.hpp"

#include <algorithm>
#include <stdexcept>

#include "probe.hpp"
#include "registry.hpp"

namespace pqtrial::adapter::wolfssl {
namespace {

constexpr int kBadArgument = -173;    // BAD_FUNC_ARG
constexpr int kNotCompiledIn = -174;  // NOT_COMPILED_IN

// A build without malloc has no call that allocates a key, and SLH-DSA has none in any build. The largest key, that of
// ML-DSA with every cache inside it, takes 95 KiB.
struct alignas(64) KeyRoom {
  std::array<std::uint8_t, std::size_t{256} * 1024> bytes;
};

int initialise(const Library& wolf, const Set& set, void* key) {
  const std::string init = key_calls(set.family) + "Init";
  if (set.family == "ML-DSA") {
    constexpr std::uint8_t kLevels[] = {2, 3, 5};
    wolf.must(wolf.function<void*, void*, int>(init)(key, nullptr, kNoDevice));
    return wolf.function<void*, std::uint8_t>("wc_MlDsaKey_SetParams")(key, kLevels[signature_index(set)]);
  }
  // WC_ML_KEM_512 is 0, and enum SlhDsaParam has the six SHAKE sets first.
  const int number =
      is_slh_dsa(set) ? (signature_index(set) - 3 + 6) % 12 : static_cast<int>(&set - find_standard_set("ML-KEM-512"));
  return wolf.function<void*, int, void*, int>(init)(key, number, nullptr, kNoDevice);
}

}  // namespace

Library::Library(const std::string& path) : file(path) {
  if (file.get<int()>("wolfCrypt_Init")() != 0) throw std::runtime_error("wolfCrypt_Init fails in " + file.file());
  if (!has("wc_rng_new")) return;
  random_ = {file.get<void*(Out, Word, void*)>("wc_rng_new")(nullptr, 0, nullptr),
             file.get<void(void*)>("wc_rng_free")};
  if (!random_) throw std::runtime_error("wolfCrypt cannot start its random generator");
}

void* Library::random() const {
  if (!random_) throw Stop(unsupported("this build has no random generator"));
  return random_.get();
}

Result Library::result(int status) const {
  if (status >= 0) return ok();
  if (status == kNotCompiledIn) return unsupported("this build was configured without a part that the call needs");
  return refused(describe_ != nullptr ? describe_(status) : "error " + std::to_string(status));
}

int Library::must(int status) const {
  if (status < 0) throw Stop(result(status));
  return status;
}

std::string key_calls(std::string_view family) {
  return family == "ML-KEM" ? "wc_MlKemKey_" : family == "SLH-DSA" ? "wc_SlhDsaKey_" : "wc_MlDsaKey_";
}

Object new_key(const Library& wolf, const Set& set) {
  const auto release = wolf.require<void(void*)>(key_calls(set.family) + "Free");
  auto room = std::make_unique_for_overwrite<KeyRoom>();
  wolf.must(initialise(wolf, set, room.get()));
  return {room.release(), [=](KeyRoom* key) { release(std::unique_ptr<KeyRoom>(key).get()); }};
}

bool lacks_set(const Library& wolf, const Set& set) {
  if (!wolf.has(key_calls(set.family) + "Init")) return true;
  const int status = initialise(wolf, set, std::make_unique_for_overwrite<KeyRoom>().get());
  // A build with only the draft, Kyber, does not know ML-KEM's numbers.
  return status == kNotCompiledIn || (status == kBadArgument && set.family == "ML-KEM");
}

namespace {

// Declares the features of one family by the calls that the build exports.
class Features {
 public:
  Features(const Library& wolf, Identity& identity, std::string_view family)
      : wolf_(wolf), identity_(identity), family_(family) {}

  using Names = std::initializer_list<std::string_view>;

  // The features need all of `calls`.
  void need(Names features, std::initializer_list<std::string> calls) const {
    const auto* missing = std::ranges::find_if_not(calls, [&](const std::string& call) { return wolf_.has(call); });
    declare_if(missing == calls.end(), identity_, family_, features, missing == calls.end() ? "" : reason(*missing));
  }

  // The features need one of two calls: most come with signing or with verification.
  void need_either(Names features, const std::string& first, const std::string& second) const {
    need(features, {wolf_.has(second) ? second : first});
  }

  // An operation is not declared, but its absence is.
  void operation(std::string_view name, const std::string& call) const {
    if (!wolf_.has(call)) identity_.cannot(family_, {name}, reason(call));
  }

 private:
  static std::string reason(const std::string& call) { return "this build has no " + call; }

  const Library& wolf_;
  Identity& identity_;
  std::string_view family_;
};

void declare_kem(const Library& wolf, Identity& identity) {
  const Features features(wolf, identity, "ML-KEM");
  const std::string make = "wc_MlKemKey_MakeKeyWithRandom";
  const std::string encaps = "wc_MlKemKey_EncapsulateWithRandom";
  const std::string decaps = "wc_MlKemKey_Decapsulate";
  features.operation("keygen", make);
  features.operation("encaps", encaps);
  features.operation("decaps", decaps);
  features.need({"keygen-seed"}, {make});
  features.need({"keygen-random"}, {make, "wc_rng_new"});
  features.need({"encaps-given"}, {encaps});
  features.need({"encaps-random"}, {encaps, "wc_rng_new"});
  features.need_either({"key-expanded"}, decaps, make);
  identity.cannot("ML-KEM", {"check-sk"}, "it has no call whose purpose is to check a private key");
  identity.cannot("ML-KEM", {"spki", "pkcs8"}, "it has no ASN.1 forms for ML-KEM");
}

void declare_signatures(const Library& wolf, Identity& identity, std::string_view family) {
  const Features features(wolf, identity, family);
  const bool is_slh = family == "SLH-DSA";
  const std::string stem = key_calls(family);
  const auto call = [&](const char* ml_dsa, const char* slh_dsa) { return stem + (is_slh ? slh_dsa : ml_dsa); };
  const std::string make = call("MakeKeyFromSeed", "MakeKeyWithRandom");
  const std::string sign = call("SignCtxWithSeed", "SignWithRandom");
  const std::string verify = call("VerifyCtx", "Verify");
  features.operation("keygen", make);
  features.operation("sign", sign);
  features.operation("verify", verify);
  features.need({"keygen-seed"}, {make});
  features.need({"keygen-random"}, {make, "wc_rng_new"});
  features.need_either({"key-expanded"}, sign, make);
  features.need({"deterministic", "hedged"}, {sign});
  features.need_either({"pure", "context"}, verify, sign);
  features.need_either({"prehash"}, call("VerifyCtxHash", "VerifyHash"),
                       call("SignCtxHashWithSeed", "SignHashWithRandom"));
  features.need_either({"internal"}, call("Verify", "VerifyMsg"), call("SignWithSeed", "SignMsgWithRandom"));
  features.need({"spki"}, {stem + "PublicKeyDecode"});
  features.need({"pkcs8"}, {stem + "PrivateKeyDecode"});
  // A build without the family's ASN.1 still has the certificate calls, for other algorithms, but not this one.
  const std::string to_der = stem + "PublicKeyToDer";
  features.need({"x509-issue"}, {make, sign, "wc_rng_new", "wc_CertNew", "wc_GetSubjectRaw", "wc_SetIssuerRaw",
                                 "wc_MakeCert_ex", "wc_SignCert_ex", to_der});
  features.need({"x509-verify"}, {verify, to_der, "wc_GetSubjectPubKeyInfoDerFromCert", "wc_CheckCertSigPubKey"});
  if (is_slh) {
    features.need({"check-sk"}, {"wc_SlhDsaKey_CheckKey"});
  } else {
    features.need_either({"mu"}, "wc_MlDsaKey_VerifyMu", "wc_MlDsaKey_SignMuWithSeed");
    identity.cannot(family, {"check-sk"}, "wc_MlDsaKey_CheckKey needs the public key too");
  }
}

Identity identify(const Library& wolf) {
  // The numbers of key and certificate types in these files are those of 5.9.2, which also named ML-DSA's calls.
  if (wolf.has("wc_dilithium_init") && !wolf.has("wc_MlDsaKey_Init")) {
    throw std::runtime_error(wolf.file.file() + " is older than wolfSSL 5.9.2");
  }
  // The call belongs to the TLS half, which a build of wolfCrypt alone leaves out.
  auto* const version = wolf.file.find<const char*()>("wolfSSL_lib_version");
  Identity identity{.library = "wolfssl",
                    .version = version != nullptr ? version() : "unknown",
                    .files = {wolf.file.file()},
                    .parses_outside = true};
  const auto families = {std::string_view("ML-KEM"), std::string_view("ML-DSA"), std::string_view("SLH-DSA")};
  declare_sets(
      identity, families, [&](const Set& set) { return lacks_set(wolf, set); }, "this build was configured without it");
  require_a_set(identity, wolf.file.file() + " has no ML-KEM, ML-DSA or SLH-DSA");
  for (const std::string_view family : families) {
    if (!has_family(identity, family)) continue;
    identity.cannot(family, {"key-seed"}, "a key is imported from its expanded form");
    identity.cannot(family, {"check-pk"}, "it has no call whose purpose is to check a public key");
    family == "ML-KEM" ? declare_kem(wolf, identity) : declare_signatures(wolf, identity, family);
  }
  identity.cannot("X-Wing", "wolfSSL does not have it");
  return identity;
}

Adapter open(const std::string& path) {
  const auto wolf = std::make_shared<Library>(path);
  return {identify(*wolf), [=](Request& request) {
            const Set* set = find_standard_set(request.set());
            if (set == nullptr) throw Stop(unsupported("no such parameter set"));
            if (set->family == "ML-KEM") return prepare_kem(*wolf, request, *set);
            if (request.op() == "export") return export_key(*wolf, request, *set);
            if (request.op() == "issue") return issue(*wolf, request, *set);
            if (request.op() == "verify-cert") return verify_certificate(*wolf, request, *set);
            return prepare_signature(*wolf, request, *set);
          }};
}

const Registration kRegistration("wolfssl", open);

}  // namespace
}  // namespace pqtrial::adapter::wolfssl
