// OpenSSL 3.5 and later, through EVP.
#include "openssl.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>

#include "openssl_cms.hpp"
#include "probe.hpp"
#include "registry.hpp"

namespace pqtrial::adapter {

Key OpenSsl::generate(const char* algorithm, const Params& params, OSSL_LIB_CTX* scope) const {
  const Owned<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(scope, algorithm, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_keygen_init(maker.get()) <= 0 || EVP_PKEY_CTX_set_params(maker.get(), params.get()) <= 0 ||
      EVP_PKEY_keygen(maker.get(), &key) <= 0) {
    throw Stop(refusal());
  }
  return own(key);
}

Key OpenSsl::import(const char* algorithm, Part part, const Params& params, OSSL_LIB_CTX* scope) const {
  const Owned<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(scope, algorithm, nullptr), EVP_PKEY_CTX_free);
  const int selection = part == Part::public_key ? EVP_PKEY_PUBLIC_KEY : EVP_PKEY_KEYPAIR;
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(maker.get()) <= 0 || EVP_PKEY_fromdata(maker.get(), &key, selection, params.get()) <= 0) {
    throw Stop(refusal());
  }
  return own(key);
}

bool OpenSsl::has(const std::string& kind, const char* algorithm) const {
  void* found =
      library.get<void*(OSSL_LIB_CTX*, const char*, const char*)>(kind + "_fetch")(nullptr, algorithm, nullptr);
  const bool is_found = found != nullptr;
  library.get<void(void*)>(kind + "_free")(found);
  ERR_clear_error();
  return is_found;
}

std::string OpenSsl::provider_file(const char* algorithm) const {
  const Owned<EVP_KEYMGMT> keys(EVP_KEYMGMT_fetch(nullptr, algorithm, nullptr), EVP_KEYMGMT_free);
  const OSSL_DISPATCH* calls = OSSL_PROVIDER_get0_dispatch(EVP_KEYMGMT_get0_provider(keys.get()));
  return file_containing(reinterpret_cast<const void*>(calls->function));
}

namespace {

constexpr int kOff = 0;
constexpr int kOn = 1;
constexpr std::size_t kSharedSecret = 32;

// The standards' names are OpenSSL's too, and the table's are literals, so they end with a zero.
const char* name_of(const Set& set) { return set.name.data(); }  // NOLINT(bugprone-suspicious-stringview-data-usage)

class PostQuantum : public OpenSsl {
 public:
  explicit PostQuantum(const std::string& path) : OpenSsl(path) {
    if (OpenSslCms::is_built(library)) cms.emplace(path);
  }

  std::optional<OpenSslCms> cms;

  Call prepare(Request& request, const Set& set) {
    ERR_clear_error();
    const std::string_view op = request.op();
    if (op == "keygen") return keygen(request, set);
    if (op == "verify-cert") return verify_certificate(request);
    if (op == "verify-cms" && cms) return cms->verify(request);
    if (op == "encrypt-cms" && cms) return cms->encrypt(request);
    if (op == "export") return export_key(request, from_seed(request, set, scope_for(request.text("form"), set)));
    const Key key = key_in(request, set);
    if (op == "encaps") return encaps(request, set, key);
    if (op == "decaps") return decaps(request, key);
    if (op == "sign" || op == "verify") return sign_or_verify(request, set, key);
    if (op == "check") return check(request, key);
    if (op == "issue") return issue(key);
    if (op == "sign-cms" && cms) return cms->sign(request, key);
    if (op == "decrypt-cms" && cms) return cms->decrypt(request, key);
    throw Stop(unsupported("no such operation"));
  }

 private:
  [[nodiscard]] Call keygen(const Request& request, const Set& set) const {
    Params params;
    if (const auto seed = request.find("seed")) params.bytes("seed", *seed);
    return [=, this](Reply& reply) {
      return result(put_raw_keys(generate(name_of(set), params).get(), set.pk, set.sk, reply));
    };
  }

  [[nodiscard]] Key from_seed(const Request& request, const Set& set, OSSL_LIB_CTX* scope) const {
    const Params params = Params().bytes("seed", request.get("seed"));
    if (set.family == "SLH-DSA") return generate(name_of(set), params, scope);
    return import(name_of(set), Part::private_key, params, scope);
  }

  [[nodiscard]] Key key_in(const Request& request, const Set& set) const {
    if (Key key = decode(request)) return key;
    if (const auto pk = request.find("pk")) return import(name_of(set), Part::public_key, Params().bytes("pub", *pk));
    if (const auto sk = request.find("sk")) return import(name_of(set), Part::private_key, Params().bytes("priv", *sk));
    return from_seed(request, set, nullptr);
  }

  // The PKCS#8 form is a setting of the provider, so each form has a library context of its own.
  OSSL_LIB_CTX* scope_for(std::string_view form, const Set& set) {
    if (form == "spki" || form == "default") return nullptr;
    if (set.family == "SLH-DSA") throw Stop(unsupported("an SLH-DSA private key has only one form"));
    const char* setting = form == "seed" ? "seed-only" : form == "expanded" ? "priv-only" : "seed-priv";
    OSSL_LIB_CTX*& scope = scopes_[setting];
    if (scope != nullptr) return scope;
    scope = OSSL_LIB_CTX_new();
    OSSL_PROVIDER* provider = OSSL_PROVIDER_load(scope, "default");
    if (provider == nullptr || add_setting(provider, "ml-kem.output_formats", setting) <= 0 ||
        add_setting(provider, "ml-dsa.output_formats", setting) <= 0) {
      throw std::runtime_error("cannot configure OpenSSL's default provider");
    }
    return scope;
  }

  [[nodiscard]] Call encaps(const Request& request, const Set& set, const Key& key) const {
    Params params;
    if (const auto m = request.find("m")) params.bytes("ikme", *m);
    return [=, this](Reply& reply) {
      const auto operation = context(key.get());
      std::size_t ct_size = set.output;
      std::size_t ss_size = kSharedSecret;
      if (EVP_PKEY_encapsulate_init(operation.get(), params.get()) <= 0 ||
          EVP_PKEY_encapsulate(operation.get(), reply.output("ct", ct_size), &ct_size, reply.output("ss", ss_size),
                               &ss_size) <= 0) {
        return refusal();
      }
      reply.shorten("ct", ct_size);
      return ok();
    };
  }

  [[nodiscard]] Call decaps(const Request& request, const Key& key) const {
    const View ct = request.get("ct");
    return [=, this](Reply& reply) {
      const auto operation = context(key.get());
      std::size_t size = kSharedSecret;
      return result(EVP_PKEY_decapsulate_init(operation.get(), nullptr) > 0 &&
                    EVP_PKEY_decapsulate(operation.get(), reply.output("ss", size), &size, ct.data(), ct.size()) > 0);
    };
  }

  // Returns the bytes to sign or verify, and adds the parameters that say what they are.
  static View message(Request& request, Params& params) {
    const std::string_view interface = request.text("interface");
    if (interface == "mu") {
      params.number("mu", &kOn);
      return request.get("mu");
    }
    if (interface == "pure") {
      if (const auto ctx = request.find("ctx")) params.bytes("context-string", *ctx);
      return request.get("msg");
    }
    // OpenSSL's manual leaves the prehash encoding to the caller.
    params.number("message-encoding", &kOff);
    return interface == "internal" ? request.get("msg") : request.framed();
  }

  [[nodiscard]] Call sign_or_verify(Request& request, const Set& set, const Key& key) const {
    Params params;
    const View msg = message(request, params);
    const std::shared_ptr<EVP_SIGNATURE> scheme(EVP_SIGNATURE_fetch(nullptr, name_of(set), nullptr),
                                                EVP_SIGNATURE_free);
    if (const auto sig = request.find("sig")) {
      return [=, this](Reply&) {
        const auto operation = context(key.get());
        return result(verify_init(operation.get(), scheme.get(), params.get()) > 0 &&
                      EVP_PKEY_verify(operation.get(), sig->data(), sig->size(), msg.data(), msg.size()) > 0);
      };
    }
    if (const auto rnd = request.find("rnd")) params.bytes("test-entropy", *rnd);
    if (request.has("deterministic")) params.number("deterministic", &kOn);
    return [=, this](Reply& reply) {
      const auto operation = context(key.get());
      std::size_t size = set.output;
      if (sign_init(operation.get(), scheme.get(), params.get()) <= 0 ||
          EVP_PKEY_sign(operation.get(), reply.output("sig", size), &size, msg.data(), msg.size()) <= 0) {
        return refusal();
      }
      reply.shorten("sig", size);
      return ok();
    };
  }

  std::map<std::string_view, OSSL_LIB_CTX*> scopes_;
  PQTRIAL_SYMBOL(OSSL_LIB_CTX_new);
  PQTRIAL_SYMBOL(OSSL_PROVIDER_load);
  PQTRIAL_SYMBOL(EVP_PKEY_encapsulate_init);
  PQTRIAL_SYMBOL(EVP_PKEY_decapsulate_init);
  PQTRIAL_SYMBOL(EVP_SIGNATURE_fetch);
  PQTRIAL_SYMBOL(EVP_SIGNATURE_free);
  // These are newer than the headers that pqtrial builds with.
  using MessageInit = int(EVP_PKEY_CTX*, EVP_SIGNATURE*, const OSSL_PARAM*);
  using AddSetting = int(OSSL_PROVIDER*, const char*, const char*);
  MessageInit* sign_init = library.get<MessageInit>("EVP_PKEY_sign_message_init");
  MessageInit* verify_init = library.get<MessageInit>("EVP_PKEY_verify_message_init");
  AddSetting* add_setting = library.get<AddSetting>("OSSL_PROVIDER_add_conf_parameter");
};

Identity identify(const SharedLibrary& library) {
  const std::string version = library.get<decltype(OpenSSL_version)>("OpenSSL_version")(OPENSSL_VERSION_STRING);
  if (library.get<decltype(OpenSSL_version_num)>("OpenSSL_version_num")() < 0x30500000) {
    throw std::runtime_error(library.file() + " is not OpenSSL 3.5 or later, the first with ML-KEM and ML-DSA");
  }
  return {.library = "openssl", .version = version, .files = {library.file()}, .parses_outside = true, .threads = true};
}

void declare_cms(const PostQuantum& openssl, const Set& set, Identity& identity) {
  const bool is_kem = set.family == "ML-KEM";
  std::string_view gap;
  if (!openssl.cms) {
    gap = "this build has no CMS";
  } else if (!openssl.has_formats(name_of(set))) {
    gap = OpenSsl::kNoFormats;
  } else if (is_kem && !openssl.cms->has_kem_recipients()) {
    gap = "KEMRecipientInfo came in OpenSSL 3.6";
  }
  declare_if(gap.empty(), identity, set.family,
             {is_kem ? "cms-encrypt" : "cms-sign", is_kem ? "cms-decrypt" : "cms-verify"}, gap);
}

void declare_standard_set(const PostQuantum& openssl, const Set& set, Identity& identity) {
  const bool is_kem = set.family == "ML-KEM";
  const bool is_provided =
      openssl.has("EVP_KEYMGMT", name_of(set)) && openssl.has(is_kem ? "EVP_KEM" : "EVP_SIGNATURE", name_of(set));
  declare_set_if(is_provided, identity, set.name, OpenSsl::kNotProvided);
  if (!is_provided) return;
  // The FIPS provider, for one, is a file of its own, and it is then the code under test.
  const std::string file = openssl.provider_file(name_of(set));
  if (std::ranges::find(identity.files, file) == identity.files.end()) identity.files.push_back(file);

  const std::string_view family = set.family;
  const bool has_formats = openssl.has_formats(name_of(set));
  identity.can(family, {"keygen-seed", "keygen-random", "key-expanded", "check-pk", "check-sk"});
  declare_if(has_formats, identity, family, {"spki", "pkcs8"}, OpenSsl::kNoFormats);
  declare_if(family != "SLH-DSA", identity, family, {"key-seed"}, "a private key is always the standard's 4n bytes");
  declare_cms(openssl, set, identity);
  if (is_kem) {
    identity.can(family, {"encaps-given", "encaps-random"});
    return;
  }
  identity.can(family, {"pure", "prehash", "internal", "context", "deterministic", "hedged"});
  declare_if(has_formats, identity, family, {"x509-issue", "x509-verify"}, OpenSsl::kNoFormats);
  if (family == "ML-DSA") identity.can(family, {"mu"});
}

Adapter open(const std::string& path) {
  Identity identity = identify(SharedLibrary(path));
  const auto standard = std::make_shared<PostQuantum>(path);
  for (const Set& set : standard_sets()) declare_standard_set(*standard, set, identity);
  require_a_set(identity, "no provider of " + identity.files.front() +
                              " offers ML-KEM, ML-DSA or SLH-DSA. Check the providers and default_properties in its "
                              "configuration file, which OPENSSL_CONF names");
  identity.cannot("X-Wing", "OpenSSL does not have it: its X25519MLKEM768 is another KEM");
  const auto classical = add_classical_sets(path, identity);
  return {std::move(identity), [=](Request& request) {
            const Set* set = find_standard_set(request.set());
            return set != nullptr ? standard->prepare(request, *set) : classical(request);
          }};
}

const Registration kRegistration("openssl", open);

}  // namespace
}  // namespace pqtrial::adapter
