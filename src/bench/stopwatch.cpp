#include "bench/stopwatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "bench/own_time.hpp"

namespace pqtrial::bench {
namespace {

constexpr std::uint64_t kWarmUpCalls = 10;
constexpr std::uint64_t kFewestBatches = 3;
constexpr std::uint64_t kMostBatchCalls = 1 << 24;
// A 99th percentile needs the first; more than the second adds little.
constexpr std::uint64_t kFewestLaps = 100, kMostLaps = 1000;
constexpr std::uint64_t kMemoryCalls = 10;

// A JIT compiler gets this many batches' time in the first launch. In the others it gets up to twice that to come
// within `kSteady` of the speed that the row has shown so far.
constexpr double kCompileBatches = 25;
constexpr double kSteady = 1.05;

// Each batch signs messages of its own, and the same ones on every library.
constexpr std::uint64_t kMessagesApart = std::uint64_t{1} << 32;
constexpr std::uint64_t kLapMessages = std::uint64_t{1} << 50, kWarmUpMessages = std::uint64_t{1} << 51;

std::uint64_t how_many_fit(double whole, double each, std::uint64_t most) {
  return static_cast<std::uint64_t>(std::clamp(whole / std::max(each, 1.0), 0.0, static_cast<double>(most)));
}

// Empty unless the field has one for each of the calls.
std::vector<std::uint64_t> laps_in(const Reply& reply, Field field, std::uint64_t calls) {
  const Output* output = reply.output(field);
  if (!output || output->payload->size() != 8 * calls) return {};
  std::vector<std::uint64_t> laps;
  for (ByteView rest = output->payload->bytes(); !rest.empty(); rest = rest.subspan(8))
    laps.push_back(read_u32(rest) | std::uint64_t{read_u32(rest.subspan(4))} << 32);
  return laps;
}

}  // namespace

Stopwatch::Stopwatch(const Case& precheck, const Step& step, const Method& method)
    : method_(method), row_{step.impl, precheck.set, step.call.op, method.clock}, call_(step.call) {
  for (Input& input : call_.inputs) input.value = literal(*precheck.bytes_of(input.value));
  row_.given_randomness = call_.input(row_.op == Op::keygen ? Field::seed : Field::m) != nullptr;
  if (row_.op == Op::decaps) secret_ = step.reply.output(Field::ss)->payload;
}

Call Stopwatch::repeated(Measure measure, std::uint64_t count, std::uint64_t first_message) const {
  Call call = call_;
  call.repeat.measure = measure;
  call.repeat.count = count;
  if (call.repeat.vary) call.repeat.vary = first_message;
  return call;
}

void Stopwatch::stop(bool failed, std::string reason) {
  stopped_ = {row_.impl, row_.set, row_.op, failed, std::move(reason)};
}

std::optional<Reply> Stopwatch::ask(WorkerSet& workers, Call call) {
  if (stopped_) return std::nullopt;
  const bool is_optional = call.repeat.measure != Measure::time;
  Reply reply = workers.ask(row_.impl, *row_.set, std::move(call));
  if (reply.status == Status::unsupported && is_optional) return std::nullopt;
  if (reply.status != Status::ok) {
    stop(reply.status != Status::unsupported,
         fmt::format("{}{}{}", name_of(reply.status), reply.reason.empty() ? "" : ": ", first_line(reply.reason)));
  } else if (secret_ && !same(secret_->bytes(), reply.output(Field::ss)->payload->bytes())) {
    stop(true, "it gave another shared secret than in the gate");
  }
  return stopped_ ? std::nullopt : std::optional(std::move(reply));
}

Batch Stopwatch::time(WorkerSet& workers, std::uint64_t count, std::uint64_t first_message) {
  const auto reply = ask(workers, repeated(Measure::time, count, first_message));
  if (!reply) return {};
  const auto ns = reply->observed(Observation::ns);
  if (!ns) {
    stop(true, "the worker answered ok, but sent no ns");
    return {};
  }
  const auto lost = row_.clock == Clock::own ? time_lost_in(*reply, *ns) : std::nullopt;
  if (!lost) row_.clock = Clock::wall;
  // A coarse clock may not move in a few calls.
  return {.calls = count, .ns = std::max<std::uint64_t>(*ns - lost.value_or(0), 1), .lost = lost};
}

double Stopwatch::rehearse(WorkerSet& workers, std::uint64_t count) {
  if (count == 0) return 0;
  const auto ns = static_cast<double>(time(workers, count, kWarmUpMessages + rehearsed_).ns);
  rehearsed_ += count;
  return ns;
}

Compilation Stopwatch::detect_compilation(WorkerSet& workers) const {
  const Reply reply = workers.ask(row_.impl, *row_.set, repeated(Measure::leak, 1, 0));
  return reply.status == Status::unsupported ? Compilation::just_in_time : Compilation::ahead_of_time;
}

// Doubles the batch up to the size nearest to the target.
void Stopwatch::calibrate(WorkerSet& workers) {
  const double enough = method_.batch_ms * 1e6 / std::numbers::sqrt2;
  double ns = 0;
  for (batch_calls_ = 1; !stopped_; batch_calls_ *= 2) {
    ns = rehearse(workers, batch_calls_);
    // One interruption must not end the doubling early.
    if (ns >= enough) ns = std::min(ns, rehearse(workers, batch_calls_));
    if (ns >= enough || batch_calls_ == kMostBatchCalls) break;
  }
  call_ns_ = ns / static_cast<double>(batch_calls_);
}

void Stopwatch::await_steady_speed(WorkerSet& workers) {
  double sum = 0;
  for (const Batch& batch : row_.batches) sum += batch.per_call();
  const double steady = kSteady * sum / static_cast<double>(row_.batches.size()) * static_cast<double>(batch_calls_);
  for (double spent = 0; spent < 2 * kCompileBatches * method_.batch_ms * 1e6;) {
    const double ns = rehearse(workers, batch_calls_);
    if (ns <= steady) return;
    spent += ns;
  }
}

void Stopwatch::warm_up(WorkerSet& workers, std::uint64_t launch, Compilation compilation) {
  const bool has_jit = compilation == Compilation::just_in_time;
  const double budget = method_.budget * 1e9;
  // A call that takes longer than this warms itself up.
  const double allowance = budget / static_cast<double>(2 * method_.launches);
  rehearsed_ = 0;
  if (launch > 0) {
    if (stopped_ || share(batches_, launch) == 0) return;
    rehearse(workers, how_many_fit(allowance, call_ns_, kWarmUpCalls));
    if (has_jit) await_steady_speed(workers);
    row_.warm_up = std::min(row_.warm_up, rehearsed_);
    return;
  }

  call_ns_ = rehearse(workers, 1);
  // The first call may have loaded and compiled the code.
  if (has_jit && call_ns_ < budget) call_ns_ = rehearse(workers, 1);
  rehearse(workers, how_many_fit(allowance, call_ns_, kWarmUpCalls - 1));
  for (double spent = call_ns_; has_jit && !stopped_ && spent < kCompileBatches * method_.batch_ms * 1e6;) {
    const std::uint64_t count = 1 + how_many_fit(method_.batch_ms * 1e6, call_ns_, kMostBatchCalls);
    const double ns = rehearse(workers, count);
    call_ns_ = ns / static_cast<double>(count);
    spent += ns;
  }
  if (call_ns_ < std::max(allowance, 10 * method_.batch_ms * 1e6)) calibrate(workers);
  row_.warm_up = rehearsed_;

  batches_ = method_.batches;
  if (batch_calls_ == 1)
    batches_ = std::min(batches_, std::max(kFewestBatches, how_many_fit(budget, call_ns_, batches_)));
  row_.reduced = batches_ < method_.batches;
  // A batch of one call is a single call already.
  const std::uint64_t singles = batch_calls_ == 1 ? batches_ : 0;
  const std::uint64_t wanted = std::clamp(batch_calls_ * method_.launches, kFewestLaps, kMostLaps);
  laps_ = std::max({how_many_fit(budget, call_ns_, wanted), singles, std::min(batches_, kFewestBatches)}) - singles;
}

std::uint64_t Stopwatch::share(std::uint64_t total, std::uint64_t launch) const {
  const std::uint64_t launches = std::min(method_.launches, batches_);
  return launch < launches ? total / launches + (launch < total % launches ? 1 : 0) : 0;
}

bool Stopwatch::take_batch(WorkerSet& workers, std::uint64_t launch, std::uint64_t round, std::uint64_t turn) {
  if (stopped_ || round >= share(batches_, launch)) return false;
  const Batch batch = time(workers, batch_calls_, (round * method_.launches + launch) * kMessagesApart);
  if (!stopped_) row_.batches.push_back({launch, turn, batch.calls, batch.ns, batch.lost});
  return true;
}

void Stopwatch::take_laps(WorkerSet& workers, std::uint64_t launch) {
  const std::uint64_t count = share(laps_, launch);
  if (count == 0) return;
  // The first calls after another process's turn find the caches cold, and would be the whole of the 99th percentile.
  const std::uint64_t cold = std::min(batch_calls_ / 2, kWarmUpCalls);
  const auto reply = ask(workers, repeated(Measure::laps, cold + count, kLapMessages + launch * kMessagesApart - cold));
  if (!reply) return;
  const std::vector<std::uint64_t> wall = laps_in(*reply, Field::laps, cold + count);
  if (wall.empty()) return stop(true, "the worker sent no lap for each call");
  std::vector<std::uint64_t> queued(wall.size());
  if (row_.clock == Clock::own) queued = laps_in(*reply, Field::queued_laps, wall.size());
  // A row has one clock.
  if (queued.empty()) return;
  Laps& laps = row_.laps.emplace_back(Laps{launch});
  // A wait that is longer than its lap came between two laps.
  for (std::size_t i = cold; i < wall.size(); ++i) laps.ns.push_back(wall[i] - (queued[i] < wall[i] ? queued[i] : 0));
}

void Stopwatch::finish_launch(WorkerSet& workers, std::uint64_t launch) {
  take_laps(workers, launch);
  if (launch + 1 != std::min(method_.launches, batches_)) return;
  if (const auto reply = ask(workers, repeated(Measure::memory, std::min(batch_calls_, kMemoryCalls), 0))) {
    row_.heap = reply->observed(Observation::heap);
    row_.stack = reply->observed(Observation::stack);
  }
}

}  // namespace pqtrial::bench
