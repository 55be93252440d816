// The C++ SDK for pqtrial workers. docs/protocol.md says what each field means.
//
//   int main() {
//     return serve([] {
//       Adapter adapter{.identity = {.library = "mine", .version = "1.0", .sets = {"ML-KEM-768"}}};
//       adapter.identity.can("ML-KEM", {"key-expanded"});
//       adapter.prepare = [](Request& request) -> Call {
//         const View sk = request.exact("sk", 2400), ct = request.exact("ct", 1088);
//         return [=](Reply& reply) { return ok_if(decaps(reply.output("ss", 32), ct.data(), sk.data()) == 0); };
//       };
//       return adapter;
//     });
//   }
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guarded.hpp"
#include "wire.hpp"

namespace pqtrial::adapter {

enum class Status { ok, refused, unsupported, error };
enum class Route { api, internal, rng, framed };

struct [[nodiscard]] Result {
  Status status = Status::ok;
  std::string reason;
};

inline Result ok() { return {}; }
inline Result refused(std::string reason = {}) { return {Status::refused, std::move(reason)}; }
inline Result unsupported(std::string reason) { return {Status::unsupported, std::move(reason)}; }
inline Result ok_if(bool accepted) { return accepted ? ok() : refused(); }

// Ends a request early: `throw Stop(refused("bad key"))`. Any other exception is the adapter's `error`.
// A call should return its result instead, because throwing takes microseconds.
struct Stop : std::exception {
  explicit Stop(Result why) : result(std::move(why)) {}
  [[nodiscard]] const char* what() const noexcept override { return result.reason.c_str(); }
  Result result;
};

struct Identity {
  std::string library;
  std::string version;
  std::vector<std::string> files;
  std::vector<std::string> sets;
  std::vector<std::string> abilities;  // the hello's `can`
  std::vector<std::string> gaps;       // the hello's `cannot`
  unsigned slowness = 1;
  bool parses_outside = false;
  bool threads = false;
  std::string variant;
  std::string wraps;
  bool sessions = false;  // the adapter keeps state in `Request::session`

  void can(std::string_view family, std::initializer_list<std::string_view> features);
  void cannot(std::string_view family, std::initializer_list<std::string_view> features, std::string_view reason);
  void cannot(std::string_view family_or_set, std::string_view reason);
  void write(Writer& out) const;
};

// Each byte input ends at an inaccessible page, and is compared with what was sent once the calls are over.
// Views stay valid until the reply is written.
class Request {
 public:
  [[nodiscard]] std::string_view op() const { return text("op"); }
  [[nodiscard]] std::string_view set() const { return text("set"); }
  [[nodiscard]] bool has(std::string_view name) const { return find(name).has_value(); }
  [[nodiscard]] std::optional<View> find(std::string_view name) const;
  // Empty if the field is absent.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint64_t> number(std::string_view name) const;
  // An absent field is an `error`.
  [[nodiscard]] View get(std::string_view name) const;
  // For a call that takes no length: any other size is `unsupported`.
  [[nodiscard]] View exact(std::string_view name, std::size_t size) const;
  // `rnd`, which must have `size` bytes; else `fixed` if the request is `deterministic`; else nothing.
  [[nodiscard]] std::optional<View> signing_random(std::size_t size, View fixed) const;

  // M′ is prefix ‖ `msg` for `pure`, prefix ‖ `digest` for `prehash`, and `msg` for `internal`, whose prefix is empty.
  // Both set the route to `framed`, or to `internal`. A context over 255 bytes has no M′, so it is `unsupported`.
  [[nodiscard]] View prefix();
  [[nodiscard]] View framed();

  // The state of the request's session: made on first use, and destroyed when the session ends. Use one type for all
  // of a session's requests. Outside a session it is an `error`.
  template <class State>
  [[nodiscard]] State& session() {
    std::shared_ptr<void>& state = sessions_[std::string(text_of(get("session")))];
    if (!state) state = std::make_shared<State>();
    return *static_cast<State*>(state.get());
  }

  Route route = Route::api;

  // For the SDK.
  void end_session() { sessions_.erase(std::string(text("session"))); }
  void load(View body);
  void vary(std::uint64_t counter);
  [[nodiscard]] std::string_view changed() const;

 private:
  struct Input {
    std::string_view name;
    View sent;
    Buffer copy;
  };
  static constexpr std::size_t kMostInputs = 19;
  Buffer guard(std::size_t slot, std::string_view name, View bytes);
  View derive(std::size_t slot, std::string_view name, std::string& original, View tail);

  std::vector<Field> fields_;
  std::array<Input, kMostInputs> inputs_;
  std::array<GuardedBuffer, kMostInputs> buffers_;
  std::string prefix_;
  std::string framed_;
  bool varied_ = false;
  std::map<std::string, std::shared_ptr<void>> sessions_;  // the only part that outlasts `load`
};

// The outputs of a call. They are sent only if its result is `ok`, but for the `data` of a refusal in a session.
// Names must outlive the request, as literals do.
class Reply {
 public:
  // Room for the library to fill, which ends at an inaccessible page. A repeated call gets the same room again.
  [[nodiscard]] std::uint8_t* output(std::string_view name, std::size_t size);
  // For a library that reports how much of the room it filled.
  void shorten(std::string_view name, std::size_t size);
  // For bytes that are in the library's own memory.
  void put(std::string_view name, View bytes);

  // For the SDK.
  void clear() { count_ = 0; }
  void write(Writer& out, std::string_view only = {}) const;

 private:
  struct Output {
    std::string_view name;
    GuardedBuffer buffer;
    Buffer room;
    std::size_t filled = 0;
  };
  Output* find(std::string_view name);

  std::array<Output, 4> outputs_;
  std::size_t count_ = 0;
};

// The library's operation and nothing else, since this is what a benchmark times. It may be made many times, and from
// several threads at once if the identity says `threads`. It must read `msg` through its view each time.
using Call = std::function<Result(Reply&)>;

struct Adapter {
  Identity identity;
  std::function<Call(Request&)> prepare;
};

// Runs the worker and returns its exit status. `open` runs once standard output is safe from the library's prints;
// what it throws becomes the hello's `error`.
[[nodiscard]] int serve(const std::function<Adapter()>& open);

}  // namespace pqtrial::adapter
