#include "engine/connection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/last_words.hpp"

namespace pqtrial {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick(100);
constexpr std::size_t kBatchBytes = 1 << 16;
constexpr std::size_t kKeptErrorBytes = 1 << 16;  // a sanitizer's report fits
constexpr std::uint64_t kMaxErrorBytes = 64 << 20;
// A healthy library may be this much slower than its estimate: under an emulator, say, on a busy machine.
constexpr double kCostMargin = 60;
// A runtime may take longer to start than a call may.
constexpr double kStartMargin = 3;
constexpr std::chrono::seconds kTimeToExit(2);
constexpr const char* kSurplus = "wrote more replies than it had requests";
constexpr const char* kShortfall = "left a request without a reply";

double expected_seconds(const Job& job) { return 1e-6 * static_cast<double>(expected_micros(job)); }

}  // namespace

std::uint64_t expected_micros(const Job& job) {
  const Call& call = job.step->call;
  std::uint64_t micros = cost_of(job.set(), call.op);
  for (const Input& input : call.inputs)
    if (job.owner->has(input.value)) micros += job.owner->size_of(input.value) / 200;
  const std::uint64_t rounds = call.repeat.measure == Measure::leak ? 4 : std::max(call.repeat.threads, 1UL);
  return micros * job.step->impl->slowness * std::max(call.repeat.count, 1UL) * rounds;
}

Death Connection::died(Status status, const std::string& what, bool from_outside) const {
  const std::size_t size = std::min<std::size_t>(errors_in_exchange_, kKeptErrorBytes);
  const std::string tail = mask_.excerpt(errors_, errors_.size() - size, size);
  return {status, valid_utf8(account_of_death(what, limits_.keep_errors ? tail : "")), from_outside};
}

Death Connection::out_of_step(const std::string& what) const {
  Death death = died(Status::error, what);
  death.out_of_step = true;
  return death;
}

std::optional<Death> Connection::pump(std::string_view& unsent, double& waited, double allowed) {
  const auto start = Clock::now();
  const std::size_t errors_before = errors_.size();
  const bool open = process_.pump(unsent, replies_, errors_, kTick);
  errors_since_reply_ += errors_.size() - errors_before;
  errors_in_exchange_ += errors_.size() - errors_before;
  const std::size_t kept = kKeptErrorBytes + mask_.longest_value();
  if (errors_.size() > 2 * kept) errors_.erase(0, errors_.size() - kept);
  if (!open) {
    const std::optional<Ending> ending = process_.finish(kTimeToExit);
    if (!ending) return died(Status::error, "closed its standard output");
    ended_well_ = ending->succeeded();
    return died(Status::crash, ending->describe(), ending->came_from_outside());
  }
  if (errors_since_reply_ > kMaxErrorBytes) return died(Status::error, "wrote over 64 MiB of errors in one request");

  // At most two ticks count, so that the time for which the whole run was suspended does not.
  const auto now = Clock::now();
  waited += std::chrono::duration<double>(std::min<Clock::duration>(now - start, 2 * kTick)).count();
  if (waited > allowed) return died(Status::timeout, fmt::format("gave no answer in {:.1f} s", allowed));
  if (now - weighed_ > kTick) {
    weighed_ = now;
    if (process_.resident_bytes() > limits_.memory) {
      return died(Status::crash, fmt::format("was stopped at its memory limit of {} MiB", limits_.memory >> 20));
    }
  }
  return std::nullopt;
}

std::variant<Identity, Death> Connection::greet() {
  std::string_view nothing;
  try {
    for (double waited = 0;;) {
      if (auto death = pump(nothing, waited, kStartMargin * limits_.timeout)) return *std::move(death);
      if (std::string_view stream = replies_; wire::take_frame(stream, fields_)) {
        Identity identity = wire::read_hello(fields_, mask_);
        replies_.erase(0, replies_.size() - stream.size());
        errors_in_exchange_ = 0;
        return identity;
      }
    }
  } catch (const wire::Violation& violation) {
    return died(Status::error, violation.what());
  }
}

void Connection::receive(std::span<const Job> jobs, Attempt& attempt) {
  std::string_view stream = replies_;
  while (attempt.answered < attempt.sent && wire::take_frame(stream, fields_)) {
    in_step_ = wire::echoes(fields_, ++received_);
    jobs[attempt.answered].step->reply = wire::read_reply(fields_, mask_);
    ++attempt.answered;
  }
  replies_.erase(0, replies_.size() - stream.size());
  if (attempt.answered == attempt.sent && !replies_.empty()) throw wire::OutOfStep(kSurplus);
}

// A worker that is stuck in a call takes no notice of the end of its input. One that has passed over a request exits.
bool Connection::was_waiting_for_input() {
  const std::size_t unread = replies_.size();
  const double allowed = std::min<double>(kTimeToExit.count(), limits_.timeout);
  process_.close_input();
  std::string_view nothing;
  for (double waited = 0; !pump(nothing, waited, allowed);)
    if (replies_.size() > unread) return false;
  return ended_well_ && replies_.size() == unread;
}

Connection::Attempt Connection::exchange(std::span<const Job> jobs, double haste) {
  return exchange(jobs, haste, false);
}

Connection::Attempt Connection::exchange_last(std::span<const Job> jobs) { return exchange(jobs, 1, true); }

Connection::Attempt Connection::exchange(std::span<const Job> jobs, double haste, bool ends_input) {
  Attempt attempt;
  std::string_view unsent;
  errors_in_exchange_ = 0;
  try {
    for (double waited = 0; attempt.answered < jobs.size() && !attempt.death;) {
      if (ends_input && unsent.empty() && attempt.sent == jobs.size()) process_.close_input();
      if (unsent.empty()) {
        requests_.clear();
        for (; attempt.sent < jobs.size() && requests_.size() < kBatchBytes; ++attempt.sent) {
          const Job& job = jobs[attempt.sent];
          if (job.ends_session) {
            wire::append_end(requests_, job.step->call, ++sent_);
          } else {
            wire::append_request(requests_, *job.owner, job.step->call, ++sent_);
          }
        }
        unsent = requests_;
      }
      // A worker may hold a quick reply back while it works on the next request.
      const std::size_t awaited = attempt.answered;
      const double expected =
          expected_seconds(jobs[awaited]) + expected_seconds(jobs[std::min(awaited + 1, attempt.sent - 1)]);
      attempt.death = pump(unsent, waited, limits_.timeout / haste + kCostMargin / 2 * expected);
      receive(jobs, attempt);
      if (attempt.answered > awaited) {
        waited = 0;
        errors_since_reply_ = 0;
      }
    }
    if (attempt.death && attempt.answered < jobs.size()) {
      const bool timed_out = attempt.death->status == Status::timeout;
      if (ends_input ? ended_well_ : timed_out && was_waiting_for_input()) throw wire::OutOfStep(kShortfall);
    }
  } catch (const wire::OutOfStep& violation) {
    attempt.answered = 0;
    attempt.death = out_of_step(violation.what());
  } catch (const wire::Violation& violation) {
    // Stray output may have shifted the replies, so none of this batch can be trusted.
    attempt.answered = 0;
    attempt.death = died(Status::error, violation.what());
  }
  return attempt;
}

std::optional<Death> Connection::close(const Job& last, double haste) {
  process_.close_input();
  const double allowed = limits_.timeout / haste + kCostMargin * expected_seconds(last);
  std::string_view nothing;
  try {
    for (double waited = 0;;) {
      const std::optional<Death> death = pump(nothing, waited, allowed);
      if (std::string_view stream = replies_; wire::take_frame(stream, fields_)) return out_of_step(kSurplus);
      if (death) return ended_well_ ? std::nullopt : death;
    }
  } catch (const wire::Violation&) {
    // A library's buffered prints come out when its process exits. They are no reply.
    return std::nullopt;
  }
}

}  // namespace pqtrial
