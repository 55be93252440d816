// The frames of docs/protocol.md.
#pragma once

#include <stdexcept>

#include "base/error.hpp"
#include "engine/mask.hpp"
#include "model/case.hpp"

namespace pqtrial::wire {

inline constexpr std::size_t kMaxBody = 128 << 20;

// The worker's output is not the protocol.
struct Violation : Error {
  using Error::Error;
};

// It has written more replies than it had requests, or fewer, so the earlier ones may belong to other requests too.
struct OutOfStep : Violation {
  using Violation::Violation;
};

struct Pair {
  std::string_view name, value;
};

// Takes one whole frame off the front of `stream`, if it is there. Garbage is a Violation as soon as it shows.
[[nodiscard]] bool take_frame(std::string_view& stream, std::vector<Pair>& fields);

// Every input must be at hand in `c`.
void append_request(std::string& out, const Case& c, const Call& call, std::uint64_t id);
// Tells the worker to free the state of the session that the call is in.
void append_end(std::string& out, const Call& call, std::uint64_t id);
// Whether the reply repeats the request's id. It may have none; another one is OutOfStep.
[[nodiscard]] bool echoes(const std::vector<Pair>& reply, std::uint64_t id);
[[nodiscard]] Reply read_reply(const std::vector<Pair>& fields, const Mask& mask = {});
// A hello with an `error` is a Violation that gives its text.
[[nodiscard]] Identity read_hello(const std::vector<Pair>& fields, const Mask& mask = {});

}  // namespace pqtrial::wire
