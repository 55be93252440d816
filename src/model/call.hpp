// What a step asks of an implementation, and what comes back. docs/protocol.md gives the meaning of each field.
#pragma once

#include "model/family.hpp"
#include "model/value.hpp"

namespace pqtrial {

struct Input {
  Field field;
  Value value;
};

struct Repeat {
  std::uint64_t count = 0;  // 0 is a plain call
  std::optional<Measure> measure;
  std::optional<std::uint64_t> vary;
  std::uint64_t threads = 0;
};

struct Call {
  Op op;
  std::vector<Input> inputs;
  std::optional<Interface> interface;
  const Prehash* hash = nullptr;
  bool deterministic = false;
  std::optional<Encoding> encoding;
  std::optional<KeyForm> form;
  bool detached = false, no_attributes = false;  // of a CMS signature
  Repeat repeat;
  // Calls of one case to one implementation that have the same number, from 1, share state in its worker.
  std::uint64_t session = 0;
  const ParameterSet* set = nullptr;  // null for the case's
  // Sends zeros as the prehash's digest, to learn whether the library hashes the message itself. Never in evidence.
  bool zero_digest = false;

  // Null if the call has no such input.
  [[nodiscard]] const Value* input(Field field) const;
};

// The one table of a call's options: each with its name on the wire and in the evidence, in the evidence's order.
void for_each_option(auto& call, auto visit) {
  visit("interface", call.interface);
  visit("hash", call.hash);
  visit("deterministic", call.deterministic);
  visit("encoding", call.encoding);
  visit("form", call.form);
  visit("detached", call.detached);
  visit("no-attributes", call.no_attributes);
  visit("repeat", call.repeat.count);
  visit("measure", call.repeat.measure);
  visit("vary", call.repeat.vary);
  visit("threads", call.repeat.threads);
  visit("session", call.session);
}

// The same for those that the call has. Each value is a name, a number or `true`.
void for_each_given_option(const Call& call, auto visit) {
  for_each_option(call, [&]<class T>(std::string_view name, const T& option) {
    if (!option) return;
    if constexpr (std::integral<T>) {
      visit(name, option);
    } else if constexpr (std::is_pointer_v<T>) {
      visit(name, option->name);
    } else if constexpr (std::integral<typename T::value_type>) {
      visit(name, *option);
    } else {
      visit(name, name_of(*option));
    }
  });
}

// What is signed, by way of one interface.
struct Message {
  Interface interface;
  Value body;  // the message, or mu
  std::optional<Value> context;
  const Prehash* hash = nullptr;

  static Message pure(Value msg, Value ctx) { return {Interface::pure, std::move(msg), std::move(ctx)}; }
  static Message prehash(Value msg, Value ctx, const Prehash& hash) {
    return {Interface::prehash, std::move(msg), std::move(ctx), &hash};
  }
  static Message internal(Value msg) { return {Interface::internal, std::move(msg)}; }
  static Message mu(Value mu) { return {Interface::mu, std::move(mu)}; }
};

// Where a signer's randomness comes from. With neither member set, the library does what it does by default.
struct Signing {
  bool deterministic = false;
  std::optional<Value> rnd;
};

// An absent seed or m is the library's own randomness. A key is {Field::pk, value}, {Field::seed, value} and so on.
namespace call {
[[nodiscard]] Call keygen(std::optional<Value> seed = {});
[[nodiscard]] Call encaps(Input key, std::optional<Value> m = {});
[[nodiscard]] Call decaps(Input key, Value ct);
[[nodiscard]] Call sign(Input key, const Message& message, const Signing& signing);
[[nodiscard]] Call verify(Input key, const Message& message, Value sig);
[[nodiscard]] Call check(Input key);
[[nodiscard]] Call in_session(std::uint64_t session, Call call);
}  // namespace call

struct Output {
  Field field;
  PayloadRef payload;  // null for a secret read back from evidence
};

struct Reply {
  Status status = Status::pending;
  Route route = Route::api;
  std::string reason;
  std::string changed;          // the input that the library altered, if any
  std::vector<Output> outputs;  // a refusal has none, but for `data` in a session
  std::vector<std::pair<Observation, std::uint64_t>> observations;

  [[nodiscard]] const Output* output(Field field) const;
  [[nodiscard]] std::optional<std::uint64_t> observed(Observation what) const;
};

}  // namespace pqtrial
