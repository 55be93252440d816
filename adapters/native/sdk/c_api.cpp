// pqtrial.h, over the C++ SDK. No exception may pass through the adapter's C code.
#include <memory>
#include <stdexcept>

#include "answer.hpp"
#include "helpers.hpp"
#include "pqtrial.h"

using namespace pqtrial::adapter;

struct pqtrial_job {
  Request& request;
  Reply* reply = nullptr;
  Result problem;  // the first that the SDK met, which overrides what the adapter returns
  std::string reason;
  std::optional<GivenRandom> random;

  // Null if `action` throws.
  template <class Action>
  const std::uint8_t* bytes_of(std::size_t* size, const Action& action) {
    View bytes;
    Result result = attempt([&] {
      bytes = action();
      return ok();
    });
    if (problem.status == Status::ok) problem = std::move(result);
    if (size != nullptr) *size = bytes.size();
    return bytes.data();
  }

  [[nodiscard]] Reply& outputs() const {
    if (reply == nullptr) throw std::logic_error("outputs belong in call, not in prepare");
    return *reply;
  }

  Result finish(pqtrial_status status) {
    if (problem.status != Status::ok) return std::move(problem);
    if (status < PQTRIAL_OK || status > PQTRIAL_ERROR) return {Status::error, "the adapter returned no pqtrial_status"};
    if (status >= PQTRIAL_UNSUPPORTED && reason.empty()) reason = "the adapter gave no reason";
    Result result{static_cast<Status>(status), std::move(reason)};
    return random ? random->check(std::move(result)) : result;
  }
};

namespace {

struct SessionState {
  SessionState() = default;
  SessionState(const SessionState&) = delete;
  SessionState& operator=(const SessionState&) = delete;
  ~SessionState() {
    if (state != nullptr) end(state);
  }

  void* state = nullptr;
  void (*end)(void*) = nullptr;
};

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

std::vector<std::string> list_of(const char* const* items) {
  std::vector<std::string> list;
  for (; items != nullptr && *items != nullptr; ++items) list.emplace_back(*items);
  return list;
}

Identity identity_of(const pqtrial_adapter& c) {
  const auto* function = c.function != nullptr ? reinterpret_cast<void*>(c.function) : reinterpret_cast<void*>(list_of);
  return {.library = text_or_empty(c.library),
          .version = text_or_empty(c.version),
          .files = {file_containing(function)},
          .sets = list_of(c.sets),
          .abilities = list_of(c.can),
          .gaps = list_of(c.cannot),
          .slowness = c.slowness != 0 ? c.slowness : 1,
          .parses_outside = c.prepare != nullptr,
          .threads = c.threads != 0,
          .variant = text_or_empty(c.variant),
          .wraps = text_or_empty(c.wraps),
          .sessions = c.end_session != nullptr};
}

Call prepare(const pqtrial_adapter& c, Request& request) {
  if (request.has("session")) request.session<SessionState>().end = c.end_session;
  std::shared_ptr<void> state;
  if (c.prepare != nullptr) {
    pqtrial_job job{request};
    void* made = nullptr;
    Result result = job.finish(c.prepare(&job, &made));
    if (made != nullptr) state.reset(made, c.release != nullptr ? c.release : +[](void*) {});
    if (result.status != Status::ok) throw Stop(std::move(result));
  }
  return [call = c.call, &request, state](Reply& reply) {
    pqtrial_job job{request, &reply};
    return job.finish(call(&job, state.get()));
  };
}

}  // namespace

int pqtrial_serve(const char* (*open)(pqtrial_adapter*)) {
  return serve([&]() -> Adapter {
    pqtrial_adapter c{};
    if (const char* problem = open(&c)) throw std::runtime_error(problem);
    if (c.call == nullptr) throw std::runtime_error("the adapter did not set its call");
    return {identity_of(c), [c](Request& request) { return prepare(c, request); }};
  });
}

int pqtrial_is(const pqtrial_job* job, const char* name, const char* value) { return job->request.text(name) == value; }

int pqtrial_has(const pqtrial_job* job, const char* name) { return job->request.has(name); }

const uint8_t* pqtrial_input(pqtrial_job* job, const char* name, size_t* size) {
  return job->bytes_of(size, [&] { return job->request.get(name); });
}

const uint8_t* pqtrial_exact(pqtrial_job* job, const char* name, size_t size) {
  return job->bytes_of(nullptr, [&] { return job->request.exact(name, size); });
}

const uint8_t* pqtrial_framed(pqtrial_job* job, size_t* size) {
  return job->bytes_of(size, [&] { return job->request.framed(); });
}

// Its result goes straight to a library, so a failure has to end the worker.
uint8_t* pqtrial_output(pqtrial_job* job, const char* name, size_t size) {
  return [&]() noexcept { return job->outputs().output(name, size); }();
}

void pqtrial_shorten(pqtrial_job* job, const char* name, size_t size) {
  job->bytes_of(nullptr, [&] {
    job->outputs().shorten(name, size);
    return View{};
  });
}

void** pqtrial_session(pqtrial_job* job) {
  return job->request.has("session") ? &job->request.session<SessionState>().state : nullptr;
}

pqtrial_status pqtrial_because(pqtrial_job* job, pqtrial_status status, const char* reason) {
  job->reason = text_or_empty(reason);
  return status;
}

void pqtrial_set_route(pqtrial_job* job, pqtrial_route route) { job->request.route = static_cast<Route>(route); }

void pqtrial_draw_random(uint8_t* out, size_t size) { draw_random(out, size); }

void pqtrial_give_random(pqtrial_job* job, const uint8_t* bytes, size_t size) {
  job->random.emplace(View(bytes, size));
}
