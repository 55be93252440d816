#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "adapter.hpp"
#include "answer.hpp"
#include "crash.hpp"
#include "helpers.hpp"

namespace pqtrial::adapter {
namespace {

constexpr std::array<std::string_view, 4> kStatuses = {"ok", "refused", "unsupported", "error"};
constexpr std::array<std::string_view, 4> kRoutes = {"api", "internal", "rng", "framed"};
constexpr std::array<std::string_view, 13> kOperations = {
    "keygen", "encaps",      "decaps",   "sign",       "verify",      "check",      "export",
    "issue",  "verify-cert", "sign-cms", "verify-cms", "encrypt-cms", "decrypt-cms"};
constexpr std::array<std::string_view, 5> kMeasures = {"", "time", "laps", "memory", "leak"};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string joined(std::string_view left, std::string_view separator, std::string_view right) {
  return std::string(left).append(separator).append(right);
}

// An adapter may declare a family once for each of its sets.
void add_once(std::vector<std::string>& list, std::string entry) {
  if (std::find(list.begin(), list.end(), entry) == list.end()) list.push_back(std::move(entry));
}

Result run(const Adapter& adapter, Request& request, Reply& reply, Writer& out) {
  if (request.op() == "end") {
    request.end_session();
    return ok();
  }
  // An adapter may well take an operation that it has never heard of for the last one of its list.
  if (!is_among(kOperations, request.op())) return unsupported(joined("no such operation", ": ", request.op()));
  if (const std::string_view measure = request.text("measure"); !is_among(kMeasures, measure)) {
    return unsupported(joined("no such measure", ": ", measure));
  }
  if (request.has("session") && !adapter.identity.sessions) return unsupported("the adapter has no sessions");
  return request.has("repeat") ? repeat(adapter, request, reply, out) : adapter.prepare(request)(reply);
}

void answer(const Adapter& adapter, Request& request, Reply& reply, Writer& out) {
  reply.clear();
  out.begin_frame();
  if (const auto id = request.find("id")) out.field("id", *id);
  const Result result = attempt([&] { return run(adapter, request, reply, out); });
  write_result(out, result);
  if (result.status == Status::ok) reply.write(out);
  if (result.status == Status::refused && request.has("session")) reply.write(out, "data");
  write_route(out, request.route);
  if (const std::string_view name = request.changed(); !name.empty()) out.field("changed", name);
  out.end_frame();
}

void answer_all(const Adapter& adapter, Output& out) {
  ReadBuffer in;
  Request request;
  Reply reply;
  while (in.fill(STDIN_FILENO)) {
    while (const auto body = in.next_frame()) {
      request.load(*body);
      answer(adapter, request, reply, out);
      out.flush_if_due();
    }
    out.flush();
  }
  if (!in.pending().empty()) throw std::runtime_error("the input ends inside a frame");
}

}  // namespace

void Identity::can(std::string_view family, std::initializer_list<std::string_view> features) {
  for (const std::string_view feature : features) add_once(abilities, joined(family, " ", feature));
}

void Identity::cannot(std::string_view family, std::initializer_list<std::string_view> features,
                      std::string_view reason) {
  for (const std::string_view feature : features) cannot(joined(family, " ", feature), reason);
}

void Identity::cannot(std::string_view family_or_set, std::string_view reason) {
  add_once(gaps, joined(family_or_set, ": ", reason));
}

void Identity::write(Writer& out) const {
  out.field("library", library);
  out.field("version", version);
  for (const std::string& file : files) out.field("file", file);
  for (const std::string& set : sets) out.field("set", set);
  for (const std::string& ability : abilities) out.field("can", ability);
  for (const std::string& gap : gaps) out.field("cannot", gap);
  if (slowness != 1) out.number("slowness", slowness);
  if (parses_outside) out.field("parsing", "outside");
  if (threads) out.number("threads", 1);
  if (sessions) out.number("sessions", 1);
  if (!variant.empty()) out.field("variant", variant);
  if (!wraps.empty()) out.field("wraps", wraps);
}

void write_result(Writer& out, const Result& result) {
  out.field("status", kStatuses[static_cast<int>(result.status)]);
  if (!result.reason.empty()) out.field("reason", result.reason);
}

void write_route(Writer& out, Route route) {
  if (route != Route::api) out.field("route", kRoutes[static_cast<int>(route)]);
}

bool greet(Output& out, const std::function<Identity()>& open) {
  out.begin_frame();
  out.number("protocol", 1);
  const Result result = attempt([&] {
    open().write(out);
    return ok();
  });
  out.field("adapter", real_path("/proc/self/exe"));
  if (result.status != Status::ok) out.field("error", result.reason);
  out.end_frame();
  out.flush();
  return result.status == Status::ok;
}

int serve(const std::function<Adapter()>& open) {
  report_crashes();
  try {
    Output out;
    Adapter adapter;
    if (!greet(out, [&] { return (adapter = open()).identity; })) return 1;
    answer_all(adapter, out);
    return 0;
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "error: %s\n", problem.what());
    return 1;
  }
}

}  // namespace pqtrial::adapter
