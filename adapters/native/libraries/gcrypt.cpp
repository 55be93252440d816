// Libgcrypt 1.11 and later: ML-KEM by gcry_kem_*, and from 1.12 ML-DSA by S-expressions under Dilithium's names.
#include <memory>
#include <stdexcept>

#include "probe.hpp"
#include "registry.hpp"

namespace pqtrial::adapter::gcrypt {
namespace {

using Size = std::size_t;
using Error = unsigned;  // gcry_error_t: 0 is success
struct Expression;
using Sexp = std::shared_ptr<Expression>;

constexpr Size kSharedSecret = 32;
constexpr const char* kNoKemRandomness = "Libgcrypt takes the randomness of ML-KEM from 1.12";

int kem_number(const Set& set) { return set.name == "ML-KEM-512" ? 3 : set.name == "ML-KEM-768" ? 4 : 5; }

const char* dsa_name(const Set& set) {
  return set.name == "ML-DSA-44" ? "dilithium2" : set.name == "ML-DSA-65" ? "dilithium3" : "dilithium5";
}

// What "%b" takes before the bytes.
int length(View bytes) { return static_cast<int>(bytes.size()); }

class Gcrypt {
 public:
  explicit Gcrypt(const std::string& path) : library_(path) {}

  [[nodiscard]] Identity start() const {
    const auto control = library_.get<Error(int, ...)>("gcry_control");
    constexpr int kDisableSecureMemory = 37;
    constexpr int kInitializationFinished = 38;
    control(kDisableSecureMemory, 0);
    control(kInitializationFinished, 0);
    return {.library = "gcrypt", .version = version_, .files = {library_.file()}, .slowness = 3, .threads = true};
  }

  [[nodiscard]] bool lacks(const Set& set) const {
    if (set.family == "ML-DSA") return algorithm_named_(dsa_name(set)) == 0;
    // No call lists the KEMs, so one of them has to be made.
    constexpr Error kUnknownAlgorithm = 149;  // GPG_ERR_UNKNOWN_ALGORITHM
    constexpr Error kCodeBits = 0xffff;       // the others name the library that the error comes from
    const std::vector<std::uint8_t> sk(set.sk);
    const std::vector<std::uint8_t> ct(set.output);
    std::array<std::uint8_t, kSharedSecret> ss{};
    const Error error =
        decap_(kem_number(set), sk.data(), sk.size(), ct.data(), ct.size(), ss.data(), ss.size(), nullptr, 0);
    return (error & kCodeBits) == kUnknownAlgorithm;
  }

  // 1.12 made both of ML-KEM's random inputs public, with this call.
  [[nodiscard]] bool takes_kem_randomness() const { return genkey_ != nullptr; }

  [[nodiscard]] Call prepare(const Request& request, const Set& set) const {
    const std::string_view op = request.op();
    if (op == "keygen") return set.family == "ML-KEM" ? kem_keygen(request, set) : dsa_keygen(request, set);
    if (op == "encaps") return encaps(request, set);
    if (op == "decaps") return decaps(request, set);
    if (op == "sign") return sign(request, set);
    if (op == "verify") return verify(request, set);
    throw Stop(unsupported("no such operation"));
  }

 private:
  Result result(Error error) const { return error == 0 ? ok() : refused(describe_(error)); }

  [[nodiscard]] Call kem_keygen(const Request& request, const Set& set) const {
    if (request.has("seed") && !takes_kem_randomness()) throw Stop(unsupported(kNoKemRandomness));
    return [=, this, algorithm = kem_number(set), seed = request.find("seed")](Reply& reply) {
      std::uint8_t* pk = reply.output("pk", set.pk);
      std::uint8_t* sk = reply.output("sk", set.sk);
      return result(seed ? genkey_(algorithm, pk, set.pk, sk, set.sk, seed->data(), seed->size())
                         : keypair_(algorithm, pk, set.pk, sk, set.sk));
    };
  }

  [[nodiscard]] Call encaps(const Request& request, const Set& set) const {
    const View m = request.find("m").value_or(View{});
    return [=, this, algorithm = kem_number(set), pk = request.get("pk")](Reply& reply) {
      return result(encap_(algorithm, pk.data(), pk.size(), reply.output("ct", set.output), set.output,
                           reply.output("ss", kSharedSecret), kSharedSecret, m.data(), m.size()));
    };
  }

  [[nodiscard]] Call decaps(const Request& request, const Set& set) const {
    return [this, algorithm = kem_number(set), sk = request.get("sk"), ct = request.get("ct")](Reply& reply) {
      return result(decap_(algorithm, sk.data(), sk.size(), ct.data(), ct.size(), reply.output("ss", kSharedSecret),
                           kSharedSecret, nullptr, 0));
    };
  }

  template <class... Values>
  Sexp build(const std::string& format, Values... values) const {
    Expression* built = nullptr;
    if (const Error error = build_(&built, nullptr, format.c_str(), values...)) throw Stop(result(error));
    return {built, release_};
  }

  // Takes ownership of a result, and copies out the values of its elements.
  Result put(Expression* list, std::initializer_list<std::pair<const char*, const char*>> names, Reply& reply) const {
    const Sexp owner(list, release_);
    for (const auto& [token, output] : names) {
      const Sexp element(find_(list, token, 0), release_);
      Size size = 0;
      const std::uint8_t* value = nth_data_(element.get(), 1, &size);
      if (value == nullptr) throw std::runtime_error(std::string("the result has no element ") + token);
      reply.put(output, {value, size});
    }
    return ok();
  }

  [[nodiscard]] Call dsa_keygen(const Request& request, const Set& set) const {
    const auto seed = request.find("seed");
    const Sexp parameters = seed ? build("(genkey(%s(S%b)))", dsa_name(set), length(*seed), seed->data())
                                 : build("(genkey(%s))", dsa_name(set));
    return [=, this](Reply& reply) {
      Expression* pair = nullptr;
      if (const Error error = pk_genkey_(&pair, parameters.get())) return result(error);
      return put(pair, {{"p", "pk"}, {"s", "sk"}}, reply);
    };
  }

  // Builds the data to sign or verify. That is part of each call, because an S-expression copies the message.
  [[nodiscard]] std::function<Sexp()> data(const Request& request) const {
    const bool is_internal = request.text("interface") == "internal";
    const View ctx = request.find("ctx").value_or(View{});
    const auto rnd = request.has("deterministic") ? View(kZeroRnd) : request.find("rnd");
    const Sexp label = is_internal   ? build("(flags no-prefix)")
                       : ctx.empty() ? nullptr
                                     : build("(label%b)", length(ctx), ctx.data());
    const Sexp random = rnd ? build("(random-override%b)", length(*rnd), rnd->data()) : nullptr;
    return [=, this, msg = request.get("msg")] {
      return build("(data(raw)(value%b)%S%S)", length(msg), msg.data(), label.get(), random.get());
    };
  }

  [[nodiscard]] Call sign(const Request& request, const Set& set) const {
    const View sk = request.get("sk");
    const Sexp key = build("(private-key(%s(s%b)))", dsa_name(set), length(sk), sk.data());
    return [=, this, message = data(request)](Reply& reply) {
      Expression* signature = nullptr;
      if (const Error error = pk_sign_(&signature, message().get(), key.get())) return result(error);
      return put(signature, {{"s", "sig"}}, reply);
    };
  }

  [[nodiscard]] Call verify(const Request& request, const Set& set) const {
    const View pk = request.get("pk");
    const View sig = request.get("sig");
    const Sexp key = build("(public-key(%s(p%b)))", dsa_name(set), length(pk), pk.data());
    const Sexp signature = build("(sig-val(%s(s%b)))", dsa_name(set), length(sig), sig.data());
    return [=, this, message = data(request)](Reply&) {
      return result(pk_verify_(signature.get(), message().get(), key.get()));
    };
  }

  // Converts to whichever function pointer it initialises.
  struct Symbol {
    const SharedLibrary& library;
    const char* name;
    template <class Function>
    operator Function*() const {
      return library.get<Function>(name);
    }
  };
  [[nodiscard]] Symbol symbol(const char* name) const { return {library_, name}; }

  // This is also the call that initialises the library.
  static std::string checked_version(const SharedLibrary& library) {
    const char* version = library.get<const char*(const char*)>("gcry_check_version")("1.11.0");
    if (version == nullptr) throw std::runtime_error(library.file() + " is older than Libgcrypt 1.11");
    return version;
  }

  using Genkey = Error(int, void* pk, Size, void* sk, Size, const void* seed, Size);

  SharedLibrary library_;
  std::string version_ = checked_version(library_);
  int (*algorithm_named_)(const char*) = symbol("gcry_pk_map_name");
  const char* (*describe_)(Error) = symbol("gcry_strerror");
  Error (*keypair_)(int, void* pk, Size, void* sk, Size) = symbol("gcry_kem_keypair");
  Genkey* genkey_ = library_.find<Genkey>("gcry_kem_genkey");
  Error (*encap_)(int, const void* pk, Size, void* ct, Size, void* ss, Size, const void* m,
                  Size) = symbol("gcry_kem_encap");
  Error (*decap_)(int, const void* sk, Size, const void* ct, Size, void* ss, Size, const void*,
                  Size) = symbol("gcry_kem_decap");
  Error (*build_)(Expression**, Size*, const char* format, ...) = symbol("gcry_sexp_build");
  void (*release_)(Expression*) = symbol("gcry_sexp_release");
  Expression* (*find_)(Expression*, const char* token, Size) = symbol("gcry_sexp_find_token");
  const std::uint8_t* (*nth_data_)(Expression*, int, Size*) = symbol("gcry_sexp_nth_data");
  Error (*pk_genkey_)(Expression** pair, Expression* parameters) = symbol("gcry_pk_genkey");
  Error (*pk_sign_)(Expression** signature, Expression* data, Expression* key) = symbol("gcry_pk_sign");
  Error (*pk_verify_)(Expression* signature, Expression* data, Expression* key) = symbol("gcry_pk_verify");
};

Adapter open(const std::string& path) {
  const auto gcrypt = std::make_shared<Gcrypt>(path);
  Identity identity = gcrypt->start();
  declare_sets(
      identity, {"ML-KEM", "ML-DSA"}, [&](const Set& set) { return gcrypt->lacks(set); },
      "this build of Libgcrypt does not have it");
  require_a_set(identity, identity.files.front() + " was configured without ML-KEM and ML-DSA");
  for (const char* family : {"ML-KEM", "ML-DSA"}) {
    if (!has_family(identity, family)) continue;
    identity.can(family, {"keygen-random", "key-expanded"});
    identity.cannot(family, {"key-seed"}, "its operations take only the expanded private key");
    identity.cannot(family, {"check-pk", "check-sk"}, "it has no call that checks such a key");
    identity.cannot(family, {"spki", "pkcs8"}, "it has no ASN.1 key formats");
  }
  if (has_family(identity, "ML-KEM")) {
    identity.can("ML-KEM", {"encaps-random"});
    declare_if(gcrypt->takes_kem_randomness(), identity, "ML-KEM", {"keygen-seed", "encaps-given"}, kNoKemRandomness);
  }
  if (has_family(identity, "ML-DSA")) {
    identity.can("ML-DSA", {"keygen-seed", "pure", "internal", "context", "deterministic", "hedged"});
    identity.cannot("ML-DSA", {"prehash"}, "it has no HashML-DSA");
    identity.cannot("ML-DSA", {"mu"}, "it has no entry point that takes μ");
    identity.cannot("ML-DSA", {"x509-issue", "x509-verify"}, "it has no certificates");
  }
  for (const char* family : {"SLH-DSA", "X-Wing"}) identity.cannot(family, "Libgcrypt does not have it");
  return {std::move(identity), [=](Request& request) {
            const Set* set = find_standard_set(request.set());
            if (set == nullptr || set->family == "SLH-DSA") throw Stop(unsupported("no such parameter set"));
            return gcrypt->prepare(request, *set);
          }};
}

const Registration kRegistration("gcrypt", open);

}  // namespace
}  // namespace pqtrial::adapter::gcrypt
