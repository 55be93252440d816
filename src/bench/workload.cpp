
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "bench/inputs.hpp"

namespace pqtrial::bench {
namespace {

constexpr double kMaxCount = 1e18;

struct TimeUnit {
  std::string_view name;
  double seconds;
};
constexpr TimeUnit kTimeUnits[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86'400}};

bool fits(const Term& term, const ParameterSet& set) {
  if (term.op == Op::keygen || term.sent == Field::pk) return true;
  return set.is_kem() == (term.op == Op::encaps || term.op == Op::decaps || term.sent == Field::ct);
}

Term parse_term(std::string_view text) {
  const auto wrong = [&](std::string_view why) { return InputError("--mix has \"{}\", but {}", text, why); };
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw wrong("takes [SET:]NAME=COUNT, with no comma in the count");
  std::string_view name = trimmed(text.substr(0, equals));
  Term term{};
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    term.set = typed_set(name.substr(0, colon));
    if (!term.set) throw wrong("there is no such parameter set");
    name = trimmed(name.substr(colon + 1));
  }
  term.op = typed_operation(name);
  if (name == "pk" || name == "ct" || name == "sig") term.sent = named<Field>(name);
  if (!term.op && !term.sent) throw wrong("the names are keygen, encaps, decaps, sign, verify, pk, ct and sig");
  if (term.set && !fits(term, *term.set)) throw wrong(fmt::format("{} has no {}", term.set->name, name));
  const std::string_view amount = text.substr(equals + 1);
  const std::size_t slash = amount.find('/');
  term.count = typed_number(amount.substr(0, slash)).value_or(-1);
  if (term.count < 0 || term.count > kMaxCount) throw wrong("a count is a number from 0 to 1e18");
  if (slash == std::string_view::npos) return term;
  const auto* unit = std::ranges::find(kTimeUnits, folded(amount.substr(slash + 1)), &TimeUnit::name);
  if (unit == std::end(kTimeUnits)) throw wrong("a rate ends in /s, /min, /h or /d");
  term.count /= unit->seconds;
  term.is_rate = true;
  return term;
}

std::optional<Workload> workload_of(const std::vector<Term>& mix, const Results& results, Workload total) {
  Sum calls;
  for (const Term& term : mix) {
    const ParameterSet* set = term.set ? term.set : total.set;
    const Sizes* sizes = results.sizes_of(total.impl, set);
    const Row* row = term.op ? results.find(total.impl, set, *term.op) : nullptr;
    if (!sizes || !fits(term, *set) || (term.op && !row)) return std::nullopt;
    if (row) {
      total.ns += term.count * row->time.mean;
      total.clock = std::max(total.clock, row->clock);
      calls.push_back({&row->batches, term.count});
    }
    const bool is_key = term.sent == Field::pk || term.op == Op::keygen;
    if (term.sent || implies_bytes(mix))
      total.bytes += term.count * static_cast<double>(is_key ? sizes->pk : sizes->output);
  }
  total.interval = interval_of(calls);
  return total;
}

}  // namespace

std::vector<Term> parse_mix(const std::vector<std::string>& texts) {
  std::vector<Term> mix = mapped(texts, parse_term);
  if (std::ranges::any_of(mix, &Term::set) && !std::ranges::all_of(mix, &Term::set))
    throw InputError("--mix names a set for some counts and not for others. Name it for all, or for none");
  if (std::ranges::any_of(mix, &Term::is_rate) && !std::ranges::all_of(mix, &Term::is_rate))
    throw InputError("--mix has both rates and counts. Give a rate such as 500/s for all, or for none");
  return mix;
}

bool implies_bytes(const std::vector<Term>& mix) {
  return std::ranges::all_of(mix, [](const Term& term) { return term.is_rate && !term.sent; });
}

std::vector<Workload> workloads(const std::vector<Term>& mix, const Results& results) {
  std::vector<Workload> all;
  for (const Sizes& sizes : results.sizes) {
    if (mix.empty() || (mix[0].set && mix[0].set != sizes.set)) continue;
    if (const auto total = workload_of(mix, results, {sizes.impl, mix[0].set ? nullptr : sizes.set})) {
      all.push_back(*total);
    }
  }
  return all;
}

}  // namespace pqtrial::bench
