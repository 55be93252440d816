#include "report/estimate/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace pqtrial {
namespace {

struct Basis {
  std::string_view prefix;  // of the set's name
  std::string_view problem;
  std::string_view standing;  // the standard, or for a classical set the estimate in bits
  bool classical = false;
};

// The bits are those of NIST SP 800-57 Part 1, which has no entry between RSA-3072 and RSA-7680.
constexpr Basis kBases[] = {
    {"Classic-McEliece", "syndrome decoding", "no FIPS"},   {"FrodoKEM", "LWE", "no FIPS"},
    {"Falcon", "NTRU lattices", "the basis of FN-DSA"},     {"RSA-2048", "integer factorisation", "112", true},
    {"RSA-3072", "integer factorisation", "128", true},     {"RSA-4096", "integer factorisation", "128 to 192", true},
    {"", "elliptic-curve discrete logarithm", "128", true},
};

Basis basis_of(const ParameterSet& set) {
  if (!set.is_bench_only()) return {set.name, set.family->problem, set.family->document};
  return *std::ranges::find_if(kBases, [&](const Basis& basis) { return set.name.starts_with(basis.prefix); });
}

struct SizeClass {
  std::uint64_t pk, sk, output;
  std::set<std::string> labels;  // of the libraries that gave these sizes
};

std::vector<SizeClass> classes_of(const ParameterSet& set, const std::vector<bench::Sizes>& measured) {
  std::vector<SizeClass> classes;
  for (const bench::Sizes& sizes : measured) {
    if (sizes.set != &set) continue;
    auto same_sizes = std::ranges::find_if(
        classes, [&](const SizeClass& c) { return c.pk == sizes.pk && c.sk == sizes.sk && c.output == sizes.output; });
    if (same_sizes == classes.end()) same_sizes = classes.insert(same_sizes, {sizes.pk, sizes.sk, sizes.output});
    same_sizes->labels.insert(sizes.impl->label);
  }
  if (classes.empty() && !set.is_bench_only()) classes.push_back({set.pk_size, set.sk_size, set.output_size});
  return classes;
}

}  // namespace

Section artifact_sizes(const Sets& sets, const std::vector<bench::Sizes>& measured) {
  Section section{"Sizes, in bytes",
                  "measured or theoretical; the sums are derived",
                  {{"set", "evidence", "pk", "sk", "ct or sig", "pk + ct or sig"}},
                  2};
  for (const ParameterSet* set : sets) {
    for (const auto& [pk, sk, output, labels] : classes_of(*set, measured)) {
      section.table.push_back({std::string(set->name), labels.empty() ? "theoretical" : "measured: " + joined(labels),
                               with_commas(pk), with_commas(sk), with_commas(output), with_commas(pk + output)});
    }
  }
  return section;
}

Section certificate_sizes(const Sets& sets, const std::vector<bench::Sizes>& measured, std::uint64_t allowance) {
  Section section{"Self-signed certificates, in bytes",
                  "estimated or measured",
                  {{"set", "evidence", "method", "size"}},
                  3,
                  {"No chain and no handshake is counted."}};
  for (const ParameterSet* set : sets) {
    if (set->is_kem()) continue;
    if (const auto classes = classes_of(*set, measured); !classes.empty()) {
      section.table.push_back({std::string(set->name), "estimated", fmt::format("pk + sig + {}", allowance),
                               with_commas(classes[0].pk + classes[0].output + allowance)});
    }
    for (const bench::Sizes& sizes : measured) {
      if (sizes.set != set || !sizes.certificate) continue;
      section.table.push_back(
          {std::string(set->name), "measured", "DER, issued by " + sizes.impl->label, with_commas(*sizes.certificate)});
    }
  }
  return section;
}

Section nist_categories(const Sets& sets) {
  Section section{"Claimed NIST security categories",
                  "theoretical",
                  {{"set", "problem", "standard", "category"}},
                  3,
                  {"A category is no number of bits, and a variant such as SM3 does not inherit it."}};
  for (const ParameterSet* set : sets) {
    const Basis& basis = basis_of(*set);
    if (basis.classical) continue;
    section.table.push_back({std::string(set->name), std::string(basis.problem), std::string(basis.standing),
                             set->category > 0 ? std::to_string(set->category) : "none"});
  }
  return section;
}

Section classical_estimates(const Sets& sets) {
  Section section{"Estimated bits against classical computers",
                  "theoretical",
                  {{"set", "problem", "bits"}},
                  2,
                  {"None of these withstands a large quantum computer."}};
  for (const ParameterSet* set : sets) {
    const Basis& basis = basis_of(*set);
    if (!basis.classical) continue;
    section.table.push_back({std::string(set->name), std::string(basis.problem), std::string(basis.standing)});
  }
  return section;
}

Section published_section(const std::vector<bench::Published>& figures, const bench::Results& results) {
  Section section{"Beside published figures, in µs",
                  "measured here and elsewhere; the ratios are derived",
                  {{"set", "operation", "source", "library", "here", "published", "here/published"}},
                  4,
                  {"Other machines, builds and methods: these ratios rank nothing, and the figures are never pooled."}};
  for (const bench::Published& figure : figures) {
    const std::size_t before = section.table.size();
    const auto add = [&](std::string label, std::string here, std::string ratio) {
      section.table.push_back({std::string(figure.set->name), std::string(name_of(figure.op)), figure.source,
                               std::move(label), std::move(here), microseconds(figure.ns), std::move(ratio)});
    };
    for (const bench::Row& row : results.rows) {
      if (row.set != figure.set || row.op != figure.op || !row.impl->variant.empty()) continue;
      add(row.impl->label, mean_with_interval(row.time), fmt::format("{:.3f}", row.time.mean / figure.ns));
    }
    if (section.table.size() == before) add("not timed", "-", "-");
  }
  return section;
}

}  // namespace pqtrial
