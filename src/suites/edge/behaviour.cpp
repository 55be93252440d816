// What no single result shows: fresh randomness, a heap that does not grow, and one key in several threads. Changed
// inputs and overruns need no cases of their own, since the worker watches every call.
#include <algorithm>

#include "suites/edge/generators.hpp"

namespace pqtrial::edge {
namespace {

const Rule kLeak = declare(every_family, "leak", "pqtrial's rule: the live heap does not grow with use",
                           "repeated calls", {.severity = Severity::medium});

std::array<Op, 3> operations(const ParameterSet& set) {
  return set.is_kem() ? std::array{Op::keygen, Op::encaps, Op::decaps} : std::array{Op::verify, Op::keygen, Op::sign};
}

// The bytes from `start` to `end`, after zeros.
Value part(const Value& value, std::size_t start, std::size_t end) {
  const Value head = edited(value, Edit::cut(static_cast<std::int64_t>(end)));
  return start == 0 ? head : edited(head, Edit::set(0, Bytes(start)));
}

// Two calls show a fixed source; more show one that repeats, or has only a few bits.
void all_differ(Case& c, Impl impl, const Call& call, Field output, std::size_t calls) {
  std::vector<Value> results;
  for (std::size_t i = 0; i < calls; ++i) {
    const Value result = c.accept(impl, call)[output];
    for (const Value& earlier : results) c.expect_different(result, earlier, Verdict::misbehaved);
    results.push_back(result);
  }
}

// The parts of an output that can repeat while the whole looks fresh.
void drawn_parts_differ(Case& c, Impl impl, const Call& call, Field field) {
  const Layout layout = c.set->family->layout(*c.set, field);
  if (std::ranges::none_of(layout, &Part::is_drawn)) return;
  const Value first = c.accept(impl, call)[field];
  const Value second = c.accept(impl, call)[field];
  for (std::size_t end = 0; const Part& each : layout) {
    const std::size_t start = std::exchange(end, end + each.bytes);
    if (each.is_drawn) c.expect_different(part(first, start, end), part(second, start, end), Verdict::misbehaved);
  }
}

Call without(Call call, Field field) {
  std::erase_if(call.inputs, [&](const Input& input) { return input.field == field; });
  call.deterministic = false;
  return call;
}

// Two signatures made with the library's defaults may be equal only if they are the deterministic variant's.
void signatures_differ(Case& c, Impl impl, const Call& repeatable) {
  constexpr std::string_view kNote = "signs deterministically by default, which the standard permits";
  const Call by_default = without(repeatable, Field::rnd);
  const Value first = c.add(impl, by_default)[Field::sig];
  const Value second = c.add(impl, by_default)[Field::sig];
  if (!repeatable.deterministic) return c.expect_different(first, second, Verdict::not_applicable, kNote);
  c.expect_different(first, c.add(impl, repeatable)[Field::sig], Verdict::not_applicable, kNote);
  c.expect_different(first, second, Verdict::misbehaved);
}

// Whether `call` succeeds is for the other groups to judge.
void watch_heap(CaseBuilder& builder, const Label& label, const std::function<Call(Impl)>& make) {
  builder.add(label, [&](Case& c, Impl impl) {
    Call call = make(impl);
    call.repeat = {.count = builder.set.is_slow() ? 1U : 4U, .measure = Measure::leak};
    c.expect_at_most(c.add(impl, std::move(call)), Observation::leaked, 0);
  });
}

Call with_message(Call call, const Message& message) {
  Call other = call::sign(call.inputs[0], message, {});
  for (const Input& input : call.inputs) {
    if (input.field == Field::sig || input.field == Field::rnd) other.inputs.push_back(input);
  }
  other.op = call.op;
  other.deterministic = call.deterministic;
  return other;
}

void randomness_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  const Rule& rule = rules::kFreshRandomness;
  const std::size_t calls = set.is_slow() ? 2 : builder.count(3, 24, 48);
  if (builder.affords(Op::keygen, 4)) {
    builder.add({rule, "keygen"}, [&](Case& c, Impl impl) { all_differ(c, impl, call::keygen(), Field::pk, calls); });
    builder.add({rule, "secret-parts"}, [&](Case& c, Impl impl) {
      drawn_parts_differ(c, impl, call::keygen(),
                         impl->can(set.family, Feature::key_expanded) ? Field::sk : Field::seed);
    });
  }
  if (set.is_kem()) {
    const auto encaps = [&](Impl impl) { return without(builder.ordinary_call(impl, Op::encaps), Field::m); };
    builder.add({rule, "encaps"}, [&](Case& c, Impl impl) { all_differ(c, impl, encaps(impl), Field::ss, calls); });
    builder.add({rule, "ct-parts"}, [&](Case& c, Impl impl) { drawn_parts_differ(c, impl, encaps(impl), Field::ct); });
  } else if (builder.affords(Op::sign, 3)) {
    builder.add({rule, "sign"},
                [&](Case& c, Impl impl) { signatures_differ(c, impl, builder.ordinary_call(impl, Op::sign)); });
  }
}

void leak_cases(CaseBuilder& builder) {
  const ParameterSet& set = builder.set;
  for (const Op op : operations(set)) {
    if (!builder.affords(op, 4)) continue;
    const auto label = [&](std::string_view path, Depth depth = Depth::standard) {
      return Label{kLeak, fmt::format("{}/{}", name_of(op), path), depth};
    };
    const auto ordinary = [&](Impl impl) { return builder.ordinary_call(impl, op); };
    watch_heap(builder, label("ordinary", Depth::quick), ordinary);
    // Early returns are where memory is most often forgotten.
    if (op == Op::decaps || op == Op::verify) {
      const Field field = op == Op::decaps ? Field::ct : Field::sig;
      const auto changed = [&](const Edit& edit) {
        return
            [&, edit](Impl impl) { return with(ordinary(impl), {field, edited(*ordinary(impl).input(field), edit)}); };
      };
      watch_heap(builder, label("first-byte-wrong", Depth::quick), changed(Edit::flip(0, 1)));
      watch_heap(builder, label("last-byte-wrong"), changed(Edit::flip(-1, 0x80)));
    }
    if (op == Op::encaps) {
      const Input bad{Field::pk, edited(builder.ordinary.keys->pk, Edit::set(0, {0xff, 0xff}))};
      watch_heap(builder, label("bad-key"), [&](Impl impl) { return with(ordinary(impl), bad); });
    }
    if (op != Op::sign && op != Op::verify) continue;
    const Value msg = builder.random("msg", 5000);
    std::vector<std::pair<std::string_view, Message>> messages{
        {"context", Message::pure(msg, builder.random("ctx", 255))},
        {"prehash", Message::prehash(msg, literal({}), *find_prehash("SHA2-512"))},
        {"internal", Message::internal(msg)}};
    if (set.family->traits.has_mu) messages.emplace_back("mu", Message::mu(builder.random("mu", 64)));
    for (const auto& named : messages) {
      if (!builder.affords(op, 4)) break;
      watch_heap(builder, label(named.first), [&](Impl impl) { return with_message(ordinary(impl), named.second); });
    }
  }
}

void thread_cases(CaseBuilder& builder) {
  constexpr std::uint64_t kThreads = 4;
  const Rule rule{"threads", "the library's own promise that one key works from several threads",
                  "one key that is used from several threads"};
  for (const Op op : operations(builder.set)) {
    if (!builder.affords(op, kThreads)) continue;
    builder.add({rule, std::string(name_of(op))}, [&](Case& c, Impl impl) {
      Call call = builder.ordinary_call(impl, op);
      const bool is_repeatable = op == Op::decaps || op == Op::verify || call.deterministic ||
                                 call.input(op == Op::keygen ? Field::seed
                                            : op == Op::sign ? Field::rnd
                                                             : Field::m) != nullptr;
      if (!is_repeatable) return;
      // Long enough for the threads to overlap.
      const std::uint64_t span = builder.count(2'000, 15'000, 100'000);
      call.repeat = {.count = affordable(impl, cost_of(builder.set, op), span, span), .threads = kThreads};
      c.expect_at_most(c.add(impl, std::move(call)), Observation::distinct, 1);
    });
  }
}

const Generators kBehaviour{{70, "randomness", every_family, randomness_cases, 200},
                            {71, "leaks", every_family, leak_cases, 500},
                            {72, "threads", every_family, thread_cases, 1500}};

}  // namespace
}  // namespace pqtrial::edge
