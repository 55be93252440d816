// floor GLOB CASES THREADS LIBRARY LIBRARY: the calls that the interop suite's exchanges make into liboqs or PQMagic,
// in both directions, in a bare loop. It prints their seconds.
#include <dlfcn.h>
#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "suites/interop/interop.hpp"

using namespace pqtrial;

namespace {

using In = const std::uint8_t*;
using Out = std::uint8_t*;

struct Buffers {
  std::uint8_t seed[64], pk[2600], sk[4900], output[4700], sent[32], received[32], msg[1000], ctx[255];
};

// liboqs takes its seeds from a random source, as it does in a run.
thread_local In next_random = nullptr;

void give_random(Out out, std::size_t size) {
  next_random ? std::memcpy(out, next_random, size) : std::memset(out, 0, size);
}

// One set of liboqs or of PQMagic, told apart by their symbols.
class Scheme {
 public:
  Scheme(const char* path, const ParameterSet& set) : library_(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    if (!library_) throw InputError(dlerror());
    oqs_ = dlsym(library_, "OQS_init") != nullptr;
    const std::string name = fmt::format("ml_{}_{}", set.is_kem() ? "kem" : "dsa", set.name.substr(7));
    prefix_ =
        oqs_ ? fmt::format("OQS_{}_{}_", set.is_kem() ? "KEM" : "SIG", name) : fmt::format("pqmagic_{}_std_", name);
    keygen_ = find("keypair", "keypair_internal");
    make_ = set.is_kem() ? find("encaps", "enc_internal") : find("sign_with_ctx_str", "signature");
    use_ = set.is_kem() ? find("decaps", "dec") : find("verify_with_ctx_str", "verify");
    if (oqs_) {
      call<>(dlsym(library_, "OQS_init"));
      call(dlsym(library_, "OQS_randombytes_custom_algorithm"), give_random);
    }
  }

  void keygen(Buffers& b) const { seeded(keygen_, b, Out{b.pk}, Out{b.sk}); }
  void encaps(Buffers& b) const { seeded(make_, b, Out{b.output}, Out{b.sent}, In{b.pk}); }
  void decaps(Buffers& b) const {
    require(call(use_, Out{b.received}, In{b.output}, In{b.sk}) == 0 && same(b.sent, b.received));
  }
  void sign(Buffers& b, std::size_t msg, std::size_t ctx) const {
    std::size_t size = 0;
    next_random = nullptr;
    require(call(make_, Out{b.output}, &size, In{b.msg}, msg, In{b.ctx}, ctx, In{b.sk}) == 0);
  }
  void verify(Buffers& b, std::size_t size, std::size_t msg, std::size_t ctx) const {
    require(0 == (oqs_ ? call(use_, In{b.msg}, msg, In{b.output}, size, In{b.ctx}, ctx, In{b.pk})
                       : call(use_, In{b.output}, size, In{b.msg}, msg, In{b.ctx}, ctx, In{b.pk})));
  }

 private:
  static void require(bool succeeded) {
    if (!succeeded) throw TrialError("a call into the library failed");
  }
  template <class... Arguments>
  static int call(void* function, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  }
  template <class... Arguments>
  void seeded(void* function, const Buffers& b, Arguments... arguments) const {
    next_random = b.seed;
    require(0 == (oqs_ ? call(function, arguments...) : call(function, arguments..., In{b.seed})));
  }
  void* find(const char* in_oqs, const char* in_pqmagic) const {
    void* function = dlsym(library_, (prefix_ + (oqs_ ? in_oqs : in_pqmagic)).c_str());
    if (!function) throw InputError(dlerror());
    return function;
  }

  void* library_;
  bool oqs_ = false;
  std::string prefix_;
  void *keygen_ = nullptr, *make_ = nullptr, *use_ = nullptr;
};

using Task = std::function<void(Buffers&)>;

void add_exchanges(std::vector<Task>& tasks, const ParameterSet& set, const Scheme& producer, const Scheme& consumer,
                   std::size_t cases) {
  constexpr std::size_t kChunk = 64;
  for (std::size_t first = 0; first < cases; first += kChunk) {
    tasks.emplace_back([=, &set](Buffers& b) {
      for (std::size_t i = first; i < std::min(first + kChunk, cases); ++i) {
        std::memcpy(b.seed, &i, sizeof i);
        producer.keygen(b);
        if (set.is_kem()) {
          consumer.encaps(b);
          producer.decaps(b);
        } else {
          producer.sign(b, exchange_message_size(i), exchange_context_size(i));
          consumer.verify(b, set.output_size, exchange_message_size(i), exchange_context_size(i));
        }
      }
    });
  }
}

double seconds_for(const std::vector<Task>& tasks, std::size_t threads) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    Buffers buffers{};
    for (std::size_t task = next++; task < tasks.size(); task = next++) tasks[task](buffers);
  };
  const auto start = std::chrono::steady_clock::now();
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < threads) others.emplace_back(work);
    work();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  std::vector<Task> tasks;
  for (const ParameterSet& set : parameter_sets()) {
    if (!glob_matches(argv[1], set.name)) continue;
    const Scheme a(argv[4], set);
    const Scheme b(argv[5], set);
    add_exchanges(tasks, set, a, b, std::stoul(argv[2]));
    add_exchanges(tasks, set, b, a, std::stoul(argv[2]));
  }
  fmt::print("{}\n", seconds_for(tasks, std::stoul(argv[3])));
}
