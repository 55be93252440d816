// The worker for pqtrial's own implementation.
#include <openssl/rand.h>

#include "formats/keys/certificate.hpp"
#include "formats/keys/cms.hpp"
#include "formats/keys/pem.hpp"
#include "sdk/adapter.hpp"
#include "sdk/helpers.hpp"

namespace pqtrial::adapter {
namespace {

Bytes random_bytes(std::size_t size) {
  Bytes bytes(size);
  if (RAND_bytes(bytes.data(), static_cast<int>(size)) != 1) throw std::runtime_error("libcrypto has no randomness");
  return bytes;
}

Bytes given_or_random(const std::optional<View>& given, std::size_t size) {
  return given ? to_bytes(*given) : random_bytes(size);
}

Result put(Reply& reply, std::string_view name, const std::optional<Bytes>& value) {
  if (value) reply.put(name, *value);
  return ok_if(value.has_value());
}

Bytes der_in(const Request& request, std::string_view field) {
  if (request.text("encoding") != "pem") return to_bytes(request.get(field));
  std::vector<pem::Block> blocks = pem::read(request.get(field));
  if (blocks.empty()) throw Stop(refused("it is not PEM"));
  return std::move(blocks[0].der);
}

// The reference takes only what the RFCs define.
template <class Info>
Info strictly(const ParameterSet& set, std::optional<Info> info) {
  if (!info) throw Stop(refused("it is not the DER of such a key"));
  if (info->algorithm.set != &set) throw Stop(refused("it names another algorithm: " + info->algorithm.oid));
  if (!info->flaw.empty()) throw Stop(refused("it has " + std::string(info->flaw)));
  return *std::move(info);
}

Bytes public_key(const ParameterSet& set, const Request& request) {
  if (!request.has("spki")) return to_bytes(request.get("pk"));
  return strictly(set, read_spki(der_in(request, "spki"))).pk;
}

reference::KeyPair keys_from_seed(const ParameterSet& set, const Request& request) {
  auto keys = reference::keygen(set, request.get("seed"));
  if (!keys) throw Stop(refused("the seed has the wrong length"));
  return *std::move(keys);
}

Bytes private_key(const ParameterSet& set, const Request& request) {
  if (request.has("seed")) return keys_from_seed(set, request).sk;
  if (!request.has("pkcs8")) return to_bytes(request.get("sk"));
  OpenedKey opened = open_key(strictly(set, read_pkcs8(der_in(request, "pkcs8"))));
  if (!opened.inconsistency.empty()) throw Stop(refused(std::string(opened.inconsistency)));
  return std::move(opened.keys.sk);
}

reference::Message message_of(const Request& request) {
  const std::string_view interface = request.text("interface");
  if (interface == "mu") return {.interface = Interface::mu, .mu = request.get("mu")};
  if (interface == "internal") return {.interface = Interface::internal, .msg = request.get("msg")};
  return {.interface = interface == "prehash" ? Interface::prehash : Interface::pure,
          .msg = request.get("msg"),
          .ctx = request.find("ctx").value_or(View{}),
          .prehash = find_prehash(request.text("hash"))};
}

Call keygen(const ParameterSet& set, const Request& request) {
  return [&set, seed = request.find("seed")](Reply& reply) {
    const auto keys = reference::keygen(set, given_or_random(seed, set.seed_size));
    if (!keys) return refused();
    reply.put("pk", keys->pk);
    return put(reply, "sk", keys->sk);
  };
}

Call encaps(const ParameterSet& set, const Request& request) {
  return [&set, pk = public_key(set, request), m = request.find("m")](Reply& reply) {
    const auto sent = reference::encaps(set, pk, given_or_random(m, set.randomness_size));
    if (!sent) return refused();
    reply.put("ct", sent->ct);
    return put(reply, "ss", sent->ss);
  };
}

Call decaps(const ParameterSet& set, const Request& request) {
  return [&set, sk = private_key(set, request), ct = request.get("ct")](Reply& reply) {
    return put(reply, "ss", reference::decaps(set, sk, ct));
  };
}

Call sign(const ParameterSet& set, const Request& request) {
  return [&set, sk = private_key(set, request), message = message_of(request), rnd = request.find("rnd"),
          deterministic = request.has("deterministic")](Reply& reply) {
    if (deterministic) return put(reply, "sig", reference::sign(set, sk, message));
    return put(reply, "sig", reference::sign(set, sk, message, given_or_random(rnd, set.randomness_size)));
  };
}

Call verify(const ParameterSet& set, const Request& request) {
  return [&set, pk = public_key(set, request), message = message_of(request), sig = request.get("sig")](Reply&) {
    return ok_if(reference::verify(set, pk, message, sig));
  };
}

Call check(const ParameterSet& set, const Request& request) {
  if (const auto pk = request.find("pk")) return [&set, pk](Reply&) { return ok_if(reference::check_pk(set, *pk)); };
  return [&set, sk = request.get("sk")](Reply&) { return ok_if(reference::check_sk(set, sk)); };
}

Call export_key(const ParameterSet& set, const Request& request) {
  const KeyForm form = named<KeyForm>(request.text("form")).value();
  if (!set.family->traits.has_seed_keys && form != KeyForm::spki && form != KeyForm::library_default) {
    throw Stop(unsupported("this private key has only one form"));
  }
  return [&set, form, keys = keys_from_seed(set, request), seed = request.get("seed"),
          encoding = named<Encoding>(request.text("encoding")).value()](Reply& reply) {
    Bytes der = form == KeyForm::spki ? write_spki(set, keys.pk)
                                      : write_pkcs8(set, write_private_key(set, form, seed, keys.sk));
    return put(reply, "data", encoded(std::move(der), form, encoding));
  };
}

Call issue(const ParameterSet& set, const Request& request) {
  return [&set, keys = keys_from_seed(set, request)](Reply& reply) {
    return put(reply, "cert", write_certificate(set, keys));
  };
}

Call verify_certificate(const ParameterSet& set, const Request& request) {
  const auto issuer = read_certificate(request.get("issuer"));
  if (!issuer) throw Stop(refused("the issuer is not a certificate"));
  return [key = strictly(set, std::optional{issuer->key}), der = request.get("cert")](Reply&) {
    const auto certificate = read_certificate(der);
    if (!certificate) return refused("it is not a certificate");
    if (!certificate->flaw.empty()) return refused("it has " + std::string(certificate->flaw));
    return ok_if(certificate->is_signed_by(key));
  };
}

Call sign_cms(const ParameterSet& set, const Request& request) {
  return [&set, keys = keys_from_seed(set, request), cert = request.get("cert"), msg = request.get("msg"),
          layout = CmsLayout{request.has("detached"), request.has("no-attributes")}](Reply& reply) {
    return put(reply, "cms", write_signed_cms(set, keys.sk, cert, msg, layout));
  };
}

Call verify_cms(const ParameterSet& /*set*/, const Request& request) {
  return [cms = request.get("cms"), cert = request.get("cert"), msg = request.find("msg")](Reply&) {
    const auto valid = is_valid_cms(cms, cert, msg);
    return valid ? ok_if(*valid) : unsupported("the reference lacks an algorithm of this message");
  };
}

Call encrypt_cms(const ParameterSet& set, const Request& request) {
  return [&set, cert = request.get("cert"), msg = request.get("msg")](Reply& reply) {
    return put(reply, "cms", write_enveloped_cms(set, cert, msg, random_bytes(set.randomness_size)));
  };
}

Call decrypt_cms(const ParameterSet& set, const Request& request) {
  return [&set, sk = private_key(set, request), cms = request.get("cms"), cert = request.find("cert")](Reply& reply) {
    const CmsOpened opened = open_cms(cms, set, sk, cert);
    if (opened.result == CmsOpened::Result::unsupported) return unsupported("the reference lacks " + opened.lacks);
    return opened.result == CmsOpened::Result::opened ? put(reply, "data", opened.content) : refused();
  };
}

Call prepare(Request& request) {
  using Operation = Call (*)(const ParameterSet&, const Request&);
  constexpr std::pair<std::string_view, Operation> kOperations[] = {{"keygen", keygen},
                                                                    {"encaps", encaps},
                                                                    {"decaps", decaps},
                                                                    {"sign", sign},
                                                                    {"verify", verify},
                                                                    {"check", check},
                                                                    {"export", export_key},
                                                                    {"issue", issue},
                                                                    {"verify-cert", verify_certificate},
                                                                    {"sign-cms", sign_cms},
                                                                    {"verify-cms", verify_cms},
                                                                    {"encrypt-cms", encrypt_cms},
                                                                    {"decrypt-cms", decrypt_cms}};
  const ParameterSet* set = find_set(request.set());
  if (set == nullptr || !set->has_reference()) throw Stop(unsupported("no such set"));
  for (const auto& [name, operation] : kOperations) {
    if (name == request.op()) return operation(*set, request);
  }
  throw Stop(unsupported("no such operation"));
}

void declare_features(Identity& identity, const Family& family) {
  const std::string_view name = family.name;
  identity.can(name, {"keygen-seed", "keygen-random", "key-expanded", "check-pk", "check-sk"});
  if (family.traits.has_seed_keys) identity.can(name, {"key-seed"});
  if (family.traits.has_mu) identity.can(name, {"mu"});
  if (family.keys != nullptr) identity.can(name, {"spki", "pkcs8"});
  if (family.traits.is_kem) {
    identity.can(name, {"encaps-given", "encaps-random"});
    if (family.keys != nullptr) identity.can(name, {"cms-encrypt", "cms-decrypt"});
  } else {
    identity.can(name, {"pure", "prehash", "internal", "context", "deterministic", "hedged"});
    if (family.keys != nullptr) identity.can(name, {"x509-issue", "x509-verify", "cms-sign", "cms-verify"});
  }
}

Adapter open() {
  Identity identity{.library = "reference",
                    .version = PQTRIAL_VERSION,
                    .files = {file_containing(reinterpret_cast<const void*>(&prepare))},
                    .threads = true};
  for (const ParameterSet& set : parameter_sets()) {
    if (!set.has_reference()) continue;
    identity.sets.emplace_back(set.name);
    if (set.index == 0) declare_features(identity, *set.family);
  }
  return {identity, prepare};
}

}  // namespace
}  // namespace pqtrial::adapter

int main() { return pqtrial::adapter::serve(pqtrial::adapter::open); }
