// AWS-LC's libcrypto, through EVP. Signing with a given rnd and the internal interface go through the entry points
// that it exports for its ACVP wrapper.
#include "libcrypto.hpp"
#include "probe.hpp"
#include "registry.hpp"

namespace pqtrial::adapter::aws_lc {
namespace {

constexpr std::size_t kSharedSecret = 32;

// "ML-DSA-44" gives "44".
std::string number_of(const Set& set) { return std::string(set.name.substr(set.family.size() + 1)); }
bool is_kem(const Set& set) { return set.family == "ML-KEM"; }

// Reasons in its error queue, which say that a call is not there for a type of key.
constexpr int kCommandNotSupported = 101;   // EVP_R_COMMAND_NOT_SUPPORTED
constexpr int kNotForThisKeyType = 125;     // EVP_R_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE
constexpr int kUnsupportedAlgorithm = 128;  // EVP_R_UNSUPPORTED_ALGORITHM

constexpr const char* kKeepsNoSeed = "this release keeps only the expanded form of an ML-KEM key";

class AwsLc : public Libcrypto {
 public:
  using Libcrypto::Libcrypto;

  [[nodiscard]] Call prepare(Request& request, const Set& set) const {
    ERR_clear_error();
    const std::string_view op = request.op();
    if (op == "keygen") return keygen(request, set);
    if (op == "verify-cert") return verify_certificate(request);
    const bool is_internal = request.text("interface") == "internal";
    if (op == "verify" && is_internal) return verify_internal(request, set);
    const Key key = key_in(request, set);
    if (op == "encaps") return encaps(request, set, key);
    if (op == "decaps") return decaps(request, key);
    // A context that is too long, or a μ of the wrong length, has no right signature: it is the public signer's to
    // refuse. The internal one counts on that.
    const bool is_signable =
        request.text("ctx").size() <= 255 && (!request.has("mu") || request.get("mu").size() == 64);
    const bool fixes_rnd = (request.has("rnd") || request.has("deterministic")) && is_signable;
    if (op == "sign" && (is_internal || fixes_rnd)) return sign_internal(request, set, key);
    if (op == "sign") return sign(request, set, key);
    if (op == "verify") return verify(request, key);
    if (op == "check") return check(request, key);
    if (op == "issue") return issue(key);
    if (op != "export") throw Stop(unsupported("no such operation"));
    const std::string_view form = request.text("form");
    if (form == "both") throw Stop(unsupported("it does not write both forms in one key"));
    if (form == "seed" && is_kem(set) && forgets_seed(key, set)) throw Stop(unsupported(kKeepsNoSeed));
    return export_key(request, form == "expanded" ? without_seed(key, set) : key);
  }

  [[nodiscard]] bool lacks(const Set& set) const { return nid(set) == 0 || (!is_kem(set) && choose_dsa == nullptr); }

  // Its calls are older than what they can do for these keys, so a symbol proves nothing.
  void declare_kem(Identity& identity) const {
    const Set& set = *find_standard_set("ML-KEM-768");
    const std::vector<std::uint8_t> zeros(set.seed);
    const auto key = [&] { return generate(set, nid(set), zeros); };
    auto* const check = key_check(Part::public_key);
    const std::vector<bool> lacks = ask_in_child({
        [&] { return der_size(key().get(), Part::public_key) == 0 && failed_for(kUnsupportedAlgorithm); },
        [&] { return check == nullptr || (check(context(key().get()).get()) <= 0 && failed_for(kNotForThisKeyType)); },
        [&] { return forgets_seed(key(), set); },
    });
    identity.can("ML-KEM", {"keygen-seed", "keygen-random", "key-expanded", "encaps-given", "encaps-random"});
    declare_if(!lacks[0], identity, "ML-KEM", {"spki", "pkcs8"}, "this release has no ASN.1 forms for ML-KEM");
    declare_if(!lacks[1], identity, "ML-KEM", {"check-pk", "check-sk"},
               "EVP_PKEY_check does not take ML-KEM keys in this release");
    declare_if(!lacks[0] && !lacks[2], identity, "ML-KEM", {"key-seed"}, kKeepsNoSeed);
  }

  void declare_dsa(Identity& identity) const {
    const Set& set = *find_standard_set("ML-DSA-44");
    const auto lacks_context = [&] {
      const std::vector<std::uint8_t> zeros(set.pk);
      const Key key = own(dsa_public_key(nid(set), zeros.data(), zeros.size()));
      return !start(EVP_DigestVerifyInit, key, view_of("context")) && failed_for(kCommandNotSupported);
    };
    identity.can("ML-DSA", {"keygen-seed", "keygen-random", "key-expanded", "key-seed", "pure", "mu", "spki", "pkcs8",
                            "x509-issue", "x509-verify"});
    declare_if(set_context != nullptr && !ask_in_child({lacks_context})[0], identity, "ML-DSA", {"context"},
               "EVP takes no context for ML-DSA in this release");
    declare_if(library.find<void()>("ml_dsa_44_sign_internal") != nullptr, identity, "ML-DSA",
               {"internal", "deterministic", "hedged"}, "this build does not export ML-DSA's internal entry points");
    identity.cannot("ML-DSA", {"prehash"}, "it has no HashML-DSA");
    identity.cannot("ML-DSA", {"check-pk", "check-sk"}, "EVP_PKEY_check does not take ML-DSA keys");
  }

 private:
  // Whether the oldest entry in the error queue, which this empties, has that reason.
  [[nodiscard]] bool failed_for(int reason) const {
    constexpr unsigned kReasonBits = 0xfff;
    const bool matches = static_cast<int>(ERR_get_error() & kReasonBits) == reason;
    ERR_clear_error();
    return matches;
  }

  // No call chooses the form of a private key. Before 1.72, one made from a seed is written expanded all the same.
  [[nodiscard]] bool forgets_seed(const Key& key, const Set& set) const {
    return der_size(key.get(), Part::private_key) > set.sk;
  }

  [[nodiscard]] int nid(const Set& set) const {
    return OBJ_sn2nid(((is_kem(set) ? "MLKEM" : "MLDSA") + number_of(set)).c_str());
  }

  [[nodiscard]] Key generate(const Set& set, int id, std::optional<View> seed) const {
    if (seed && !is_kem(set)) {
      if (seed->size() == set.sk) throw Stop(unsupported("it takes a seed of this length for an expanded key"));
      return own(dsa_private_key(id, seed->data(), seed->size()));
    }
    const Owned<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_id(is_kem(set) ? kKemType : kDsaType, nullptr), EVP_PKEY_CTX_free);
    EVP_PKEY* key = nullptr;
    std::size_t size = seed ? seed->size() : 0;
    if ((is_kem(set) ? choose_kem : choose_dsa)(maker.get(), id) <= 0 || EVP_PKEY_keygen_init(maker.get()) <= 0 ||
        (seed ? keygen_with(maker.get(), &key, seed->data(), &size) : EVP_PKEY_keygen(maker.get(), &key)) <= 0) {
      throw Stop(refusal());
    }
    return own(key);
  }

  [[nodiscard]] Call keygen(const Request& request, const Set& set) const {
    return [=, this, id = nid(set), seed = request.find("seed")](Reply& reply) {
      return result(put_raw_keys(generate(set, id, seed).get(), set.pk, set.sk, reply));
    };
  }

  [[nodiscard]] Key private_key(const Set& set, View sk, bool with_public_part) const {
    if (!is_kem(set)) {
      if (sk.size() == set.seed) throw Stop(unsupported("it takes a private key of this length for a seed"));
      return own(dsa_private_key(nid(set), sk.data(), sk.size()));
    }
    if (!with_public_part || sk.size() != set.sk) return own(kem_private_key(nid(set), sk.data(), sk.size()));
    // Its manual says to supply both halves of a key that is to be checked. dk ends with ek ‖ H(ek) ‖ z.
    return own(kem_key_pair(nid(set), sk.last(set.pk + 64).data(), set.pk, sk.data(), sk.size()));
  }

  [[nodiscard]] Key key_in(const Request& request, const Set& set) const {
    if (Key key = decode(request)) return key;
    if (const auto pk = request.find("pk")) {
      return own((is_kem(set) ? kem_public_key : dsa_public_key)(nid(set), pk->data(), pk->size()));
    }
    if (const auto sk = request.find("sk")) return private_key(set, *sk, request.op() == "check");
    return generate(set, nid(set), request.get("seed"));
  }

  [[nodiscard]] std::vector<std::uint8_t> expanded(const Key& key, const Set& set) const {
    std::vector<std::uint8_t> sk(set.sk);
    std::size_t size = sk.size();
    if (EVP_PKEY_get_raw_private_key(key.get(), sk.data(), &size) <= 0) throw Stop(refusal());
    if (size != set.sk) throw Stop(unsupported("the key is of another parameter set"));
    return sk;
  }

  // A key that has lost its seed is written in the expanded form, if at all.
  [[nodiscard]] Key without_seed(const Key& key, const Set& set) const {
    if (!is_kem(set)) throw Stop(unsupported("it writes an ML-DSA key only as its seed"));
    return private_key(set, expanded(key, set), true);
  }

  [[nodiscard]] Call encaps(const Request& request, const Set& set, const Key& key) const {
    return [=, this, m = request.find("m")](Reply& reply) {
      const auto operation = context(key.get());
      std::size_t ct_size = set.output;
      std::size_t ss_size = kSharedSecret;
      std::size_t m_size = m ? m->size() : 0;
      std::uint8_t* ct = reply.output("ct", ct_size);
      std::uint8_t* ss = reply.output("ss", ss_size);
      if ((m ? encapsulate_with(operation.get(), ct, &ct_size, ss, &ss_size, m->data(), &m_size)
             : EVP_PKEY_encapsulate(operation.get(), ct, &ct_size, ss, &ss_size)) <= 0) {
        return refusal();
      }
      reply.shorten("ct", ct_size);
      return ok();
    };
  }

  [[nodiscard]] Call decaps(const Request& request, const Key& key) const {
    return [=, this, ct = request.get("ct")](Reply& reply) {
      std::size_t size = kSharedSecret;
      std::uint8_t* ss = reply.output("ss", size);
      return result(EVP_PKEY_decapsulate(context(key.get()).get(), ss, &size, ct.data(), ct.size()) > 0);
    };
  }

  // Null if the library refuses the key or the context.
  template <class Init>
  Owned<EVP_MD_CTX> start(Init* init, const Key& key, View ctx) const {
    auto operation = digest_context();
    EVP_PKEY_CTX* inner = nullptr;
    if (init(operation.get(), &inner, nullptr, nullptr, key.get()) <= 0 ||
        (!ctx.empty() && set_context(inner, ctx.data(), ctx.size()) <= 0)) {
      operation.reset();
    }
    return operation;
  }

  [[nodiscard]] Call sign(const Request& request, const Set& set, const Key& key) const {
    const bool is_mu = request.text("interface") == "mu";
    const View msg = request.get(is_mu ? "mu" : "msg");
    return [=, this, ctx = request.find("ctx").value_or(View{})](Reply& reply) {
      std::size_t size = set.output;
      std::uint8_t* sig = reply.output("sig", size);
      if (is_mu) {
        const auto operation = context(key.get());
        return result(EVP_PKEY_sign_init(operation.get()) > 0 &&
                      EVP_PKEY_sign(operation.get(), sig, &size, msg.data(), msg.size()) > 0);
      }
      const auto operation = start(EVP_DigestSignInit, key, ctx);
      return result(operation && EVP_DigestSign(operation.get(), sig, &size, msg.data(), msg.size()) > 0);
    };
  }

  [[nodiscard]] Call verify(const Request& request, const Key& key) const {
    const bool is_mu = request.text("interface") == "mu";
    const View msg = request.get(is_mu ? "mu" : "msg");
    return [=, this, sig = request.get("sig"), ctx = request.find("ctx").value_or(View{})](Reply&) {
      if (is_mu) {
        const auto operation = context(key.get());
        return result(EVP_PKEY_verify_init(operation.get()) > 0 &&
                      EVP_PKEY_verify(operation.get(), sig.data(), sig.size(), msg.data(), msg.size()) > 0);
      }
      const auto operation = start(EVP_DigestVerifyInit, key, ctx);
      return result(operation && EVP_DigestVerify(operation.get(), sig.data(), sig.size(), msg.data(), msg.size()) > 0);
    };
  }

  // The key still comes in by the public API, which is where the library checks it.
  [[nodiscard]] Call sign_internal(Request& request, const Set& set, const Key& key) const {
    using Sign =
        int(const std::uint8_t* sk, std::uint8_t* sig, std::size_t* sig_size, const std::uint8_t* msg,
            std::size_t msg_size, const std::uint8_t* prefix, std::size_t prefix_size, const std::uint8_t* rnd);
    const bool is_mu = request.text("interface") == "mu";
    const auto sign_with = library.get<Sign>((is_mu ? "ml_dsa_extmu_" : "ml_dsa_") + number_of(set) + "_sign_internal");
    request.route = Route::internal;
    const View prefix = is_mu ? View{} : request.prefix();
    const auto rnd = request.signing_random(kZeroRnd.size(), kZeroRnd);
    if (!rnd) throw Stop(unsupported("the internal signer has no randomness of its own"));
    return [=, sk = expanded(key, set), msg = request.get(is_mu ? "mu" : "msg")](Reply& reply) {
      std::size_t size = set.output;
      return ok_if(sign_with(sk.data(), reply.output("sig", size), &size, msg.data(), msg.size(), prefix.data(),
                             prefix.size(), rnd->data()) > 0);
    };
  }

  [[nodiscard]] Call verify_internal(Request& request, const Set& set) const {
    using Verify = int(const std::uint8_t* pk, const std::uint8_t* sig, std::size_t sig_size, const std::uint8_t* msg,
                       std::size_t msg_size, const std::uint8_t* prefix, std::size_t prefix_size);
    const auto verify_with = library.get<Verify>("ml_dsa_" + number_of(set) + "_verify_internal");
    request.route = Route::internal;
    if (!request.has("pk")) throw Stop(unsupported("the internal verifier takes only a raw key"));
    return [=, pk = request.exact("pk", set.pk), sig = request.get("sig"), msg = request.get("msg")](Reply&) {
      return ok_if(verify_with(pk.data(), sig.data(), sig.size(), msg.data(), msg.size(), nullptr, 0) > 0);
    };
  }

  PQTRIAL_SYMBOL(OBJ_sn2nid);
  PQTRIAL_SYMBOL(EVP_PKEY_CTX_new_id);
  PQTRIAL_SYMBOL(EVP_PKEY_sign_init);
  PQTRIAL_SYMBOL(EVP_PKEY_verify_init);
  // The rest are AWS-LC's own. Its FIPS releases before 4 have none of those for ML-DSA.
  static constexpr int kKemType = 970;  // EVP_PKEY_KEM
  static constexpr int kDsaType = 993;  // EVP_PKEY_PQDSA
  using Choose = int(EVP_PKEY_CTX*, int nid);
  using RawKey = EVP_PKEY*(int nid, const std::uint8_t*, std::size_t);
  using RawPair = EVP_PKEY*(int nid, const std::uint8_t* pk, std::size_t, const std::uint8_t* sk, std::size_t);
  using Keygen = int(EVP_PKEY_CTX*, EVP_PKEY**, const std::uint8_t* seed, std::size_t*);
  using Encapsulate = int(EVP_PKEY_CTX*, std::uint8_t* ct, std::size_t*, std::uint8_t* ss, std::size_t*,
                          const std::uint8_t* m, std::size_t*);
  using SetContext = int(EVP_PKEY_CTX*, const std::uint8_t*, std::size_t);
  Choose* choose_kem = library.get<Choose>("EVP_PKEY_CTX_kem_set_params");
  Choose* choose_dsa = library.find<Choose>("EVP_PKEY_CTX_pqdsa_set_params");
  RawKey* kem_public_key = library.get<RawKey>("EVP_PKEY_kem_new_raw_public_key");
  RawKey* kem_private_key = library.get<RawKey>("EVP_PKEY_kem_new_raw_secret_key");
  RawPair* kem_key_pair = library.get<RawPair>("EVP_PKEY_kem_new_raw_key");
  RawKey* dsa_public_key = library.find<RawKey>("EVP_PKEY_pqdsa_new_raw_public_key");
  RawKey* dsa_private_key = library.find<RawKey>("EVP_PKEY_pqdsa_new_raw_private_key");
  Keygen* keygen_with = library.get<Keygen>("EVP_PKEY_keygen_deterministic");
  Encapsulate* encapsulate_with = library.get<Encapsulate>("EVP_PKEY_encapsulate_deterministic");
  SetContext* set_context = library.find<SetContext>("EVP_PKEY_CTX_set_signature_context");
};

Adapter open(const std::string& path) {
  const SharedLibrary library(path);
  Identity identity{.library = "aws-lc",
                    .version = library.get<const char*()>("awslc_version_string")(),
                    .files = {library.file()},
                    .parses_outside = true,
                    .threads = true};
  identity.version.erase(0, identity.version.rfind(' ') + 1);  // from "AWS-LC 5.16.0" or "AWS-LC FIPS 3.0.0"
  const auto aws = std::make_shared<AwsLc>(path);
  declare_sets(
      identity, {"ML-KEM", "ML-DSA"}, [&](const Set& set) { return aws->lacks(set); }, "this release does not have it");
  require_a_set(identity, library.file() + " has neither ML-KEM nor ML-DSA");
  if (has_family(identity, "ML-KEM")) aws->declare_kem(identity);
  if (has_family(identity, "ML-DSA")) aws->declare_dsa(identity);
  for (const char* family : {"SLH-DSA", "X-Wing"}) identity.cannot(family, "AWS-LC does not have it");
  return {std::move(identity), [=](Request& request) {
            const Set* set = find_standard_set(request.set());
            if (set == nullptr || set->family == "SLH-DSA") throw Stop(unsupported("no such parameter set"));
            return aws->prepare(request, *set);
          }};
}

const Registration kRegistration("aws-lc", open);

}  // namespace
}  // namespace pqtrial::adapter::aws_lc
