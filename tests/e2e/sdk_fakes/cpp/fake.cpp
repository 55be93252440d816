// Does what a request's `act` says, to test the SDK. test_sdks.py lists the acts.
#include <atomic>
#include <iostream>
#include <thread>

#include "adapter.hpp"
#include "helpers.hpp"

using namespace pqtrial::adapter;

namespace {

char* volatile kept;
int ended = 0;

struct Transcript {
  ~Transcript() { ++ended; }
  std::string text;
};

[[gnu::noinline]] void use_stack() {
  volatile char frame[100'000];
  for (volatile char& byte : frame) byte = 0;
}

Result sign(Request& request, Reply& reply, int count) {
  const std::string_view act = request.text("act");
  const View msg = request.get("msg");
  reply.put("sig", msg);
  if (act == "print") std::cout << "noise\n" << std::flush;
  if (act == "leak" || act == "leak-and-refuse") kept = new char[1000];
  if (act == "alert") reply.put("data", msg);
  if (act.ends_with("refuse") || act == "alert" || (act == "refuse-second" && count == 2)) return refused("no");
  if (act == "own-error") throw std::runtime_error("broken");
  if (act == "wipe") const_cast<std::uint8_t&>(request.get("sk")[0]) ^= 1;
  if (act == "allocate") {
    kept = new char[1'000'000];
    delete[] kept;
  }
  if (act == "recurse") use_stack();
  if (act == "sleep") std::this_thread::sleep_for(std::chrono::milliseconds(25));
  if (act == "die") std::_Exit(9);
  if (act == "count" || act == "ended") reply.put("sig", view_of(std::to_string(act == "count" ? count : ended)));
  if (act == "append") reply.put("sig", view_of(request.session<Transcript>().text += text_of(msg)));
  return ok();
}

Call prepare(Request& request) {
  if (request.text("act") == "bad-key") throw Stop(refused("no key"));
  if (request.text("act") == "unsupported") {
    request.route = Route::rng;
    throw Stop(unsupported("not here"));
  }
  return
      [&request, calls = std::make_shared<std::atomic<int>>()](Reply& reply) { return sign(request, reply, ++*calls); };
}

}  // namespace

int main(int argc, char** argv) {
  return serve([&] {
    if (argc > 1 && std::string_view(argv[1]) != "no-sessions") throw std::runtime_error(argv[1]);
    Identity identity{.library = "fake",
                      .version = "1",
                      .files = {real_path("/proc/self/exe")},
                      .sets = {"ML-DSA-44"},
                      .threads = true,
                      .sessions = argc == 1};
    identity.can("ML-DSA", {"pure", "context"});
    identity.cannot("ML-KEM", "it only signs");
    return Adapter{identity, prepare};
  });
}
