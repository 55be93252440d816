// Times the reference beside PQMagic's portable C:  reference_vs_pqmagic [benchmark options] libpqmagic_std.so
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "reference/reference.hpp"

namespace {

using namespace pqtrial;
using Out = std::uint8_t*;
using In = const std::uint8_t*;
using Size = std::size_t;

// One set's inputs, and room for PQMagic's outputs.
struct Trial {
  const ParameterSet& set;
  void* library;
  Bytes seed = Bytes(set.seed_size, 1);
  reference::KeyPair keys = *reference::keygen(set, seed);
  Bytes first = Bytes(set.output_size + set.sk_size);
  Bytes second = first;

  // SLH-DSA-SHA2-128f is pqmagic_slh_dsa_sha2_128f_simple_std.
  template <class... Arguments>
  auto* function(std::string_view operation) const {
    std::string name(set.name);
    std::ranges::transform(name, name.begin(), [](char c) { return c == '-' ? '_' : std::tolower(c); });
    name = fmt::format("pqmagic_{}{}_std_{}", name, set.family->name == "SLH-DSA" ? "_simple" : "", operation);
    void* address = dlsym(library, name.c_str());
    if (address == nullptr) throw std::runtime_error("the library has no " + name);
    return reinterpret_cast<int (*)(Arguments...)>(address);
  }

  // The message differs from call to call, since the time to sign depends on it.
  void add(std::string_view operation, const std::function<bool(ByteView)>& ours,
           const std::function<int(ByteView)>& theirs) const {
    const auto add_one = [&](std::string_view side, std::function<bool(ByteView)> call) {
      const auto loop = [call = std::move(call)](benchmark::State& state) {
        std::string msg;
        for (Size i = 0; state.KeepRunning(); ++i) {
          msg.clear();
          append_u32(msg, i);
          if (!call(as_bytes(msg))) state.SkipWithError("the call failed");
        }
      };
      const std::string name = fmt::format("{}/{}/{}", set.name, operation, side);
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
      benchmark::RegisterBenchmark(name.c_str(), loop)->Unit(benchmark::kMicrosecond);
    };
    add_one("reference", ours);
    add_one("pqmagic", [theirs](ByteView msg) { return theirs(msg) == 0; });
  }
};

void add_kem(Trial& t) {
  const Bytes m(32, 2);
  const Bytes ct = reference::encaps(t.set, t.keys.pk, m)->ct;
  t.add(
      "encaps", [&t, m](ByteView) { return reference::encaps(t.set, t.keys.pk, m).has_value(); },
      [&t, m, f = t.function<Out, Out, In, In>("enc_internal")](ByteView) {
        return f(t.first.data(), t.second.data(), t.keys.pk.data(), m.data());
      });
  t.add(
      "decaps", [&t, ct](ByteView) { return reference::decaps(t.set, t.keys.sk, ct).has_value(); },
      [&t, ct, f = t.function<Out, In, In>("dec")](ByteView) {
        return f(t.first.data(), ct.data(), t.keys.sk.data());
      });
}

// PQMagic's SLH-DSA calls take no context, and are the standard's internal interface.
void add_signature(Trial& t) {
  const bool slh = t.set.family->name == "SLH-DSA";
  const Interface interface = slh ? Interface::internal : Interface::pure;
  const auto sign = [&t, interface](ByteView msg) {
    return reference::sign(t.set, t.keys.sk, {.interface = interface, .msg = msg});
  };
  const auto our_sign = [sign](ByteView msg) { return sign(msg).has_value(); };
  const Bytes sig = *sign(t.seed);
  const auto our_verify = [&t, interface, sig](ByteView) {
    return reference::verify(t.set, t.keys.pk, {.interface = interface, .msg = t.seed}, sig);
  };
  if (slh) {
    t.add("sign", our_sign, [&t, f = t.function<Out, Size*, In, Size, In>("sign_signature")](ByteView msg) {
      Size size = 0;
      return f(t.first.data(), &size, msg.data(), msg.size(), t.keys.sk.data());
    });
    t.add("verify", our_verify, [&t, sig, f = t.function<In, Size, In, Size, In>("sign_verify")](ByteView) {
      return f(sig.data(), sig.size(), t.seed.data(), t.seed.size(), t.keys.pk.data());
    });
    return;
  }
  t.add("sign", our_sign, [&t, f = t.function<Out, Size*, In, Size, In, Size, In>("signature")](ByteView msg) {
    Size size = 0;
    return f(t.first.data(), &size, msg.data(), msg.size(), nullptr, 0, t.keys.sk.data());
  });
  t.add("verify", our_verify, [&t, sig, f = t.function<In, Size, In, Size, In, Size, In>("verify")](ByteView) {
    return f(sig.data(), sig.size(), t.seed.data(), t.seed.size(), nullptr, 0, t.keys.pk.data());
  });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (library == nullptr) {
    fmt::print(stderr, "error: name PQMagic's SHAKE build, libpqmagic_std.so\n");
    return 2;
  }
  std::vector<std::unique_ptr<Trial>> trials;
  for (const ParameterSet& set : parameter_sets()) {
    if (!set.is_standard()) continue;
    Trial& t = *trials.emplace_back(new Trial{set, library});
    t.add(
        "keygen", [&t](ByteView) { return reference::keygen(t.set, t.seed).has_value(); },
        [&t, f = t.function<Out, Out>(set.family->name == "SLH-DSA" ? "sign_keypair" : "keypair")](ByteView) {
          return f(t.first.data(), t.second.data());
        });
    set.is_kem() ? add_kem(t) : add_signature(t);
  }
  benchmark::RunSpecifiedBenchmarks();
}
