
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "bench/inputs.hpp"

namespace pqtrial::bench {
namespace {

constexpr double kMaxCount = 1e18;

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
  term.count = typed_number(text.substr(equals + 1)).value_or(-1);
  if (term.count < 0 || term.count > kMaxCount) throw wrong("a count is a number from 0 to 1e18");
  return term;
}

std::optional<Workload> workload_of(const std::vector<Term>& mix, const Results& results, Workload total) {
  for (const Term& term : mix) {
    const ParameterSet* set = term.set ? term.set : total.set;
    const Sizes* sizes = results.sizes_of(total.impl, set);
    const Row* row = term.op ? results.find(total.impl, set, *term.op) : nullptr;
    if (!sizes || !fits(term, *set) || (term.op && !row)) return std::nullopt;
    if (row) total.ns += term.count * row->time.mean;
    if (term.sent) total.bytes += term.count * static_cast<double>(term.sent == Field::pk ? sizes->pk : sizes->output);
  }
  return total;
}

}  // namespace

std::vector<Term> parse_mix(const std::vector<std::string>& texts) {
  std::vector<Term> mix = mapped(texts, parse_term);
  if (std::ranges::any_of(mix, &Term::set) && !std::ranges::all_of(mix, &Term::set))
    throw InputError("--mix names a set for some counts and not for others. Name it for all, or for none");
  return mix;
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
