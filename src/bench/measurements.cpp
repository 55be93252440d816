// A benchmark's lines in measurements.jsonl. docs/benchmarks.md describes them.
#include <fmt/core.h>

#include "base/json_writer.hpp"
#include "bench/results.hpp"
#include "evidence/reading.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial::bench {
namespace {

class Lines {
 public:
  template <class Fill>
  void add(std::string_view kind, Fill fill) {
    JsonWriter json(lines_.emplace_back());
    fill(json.object().member("kind", kind));
    json.end_object();
  }
  // For a Row or an Untimed.
  template <class Subject, class Fill>
  void add(std::string_view kind, const Subject& row, Fill fill) {
    add(kind, [&](JsonWriter& json) {
      fill(json.member("impl", row.impl->label).member("set", row.set->name).member("op", name_of(row.op)));
    });
  }
  std::vector<std::string> take() { return std::move(lines_); }

 private:
  std::vector<std::string> lines_;
};

std::uint64_t positive(const Json& number) {
  if (number.count() == 0) throw InputError("\"{}\" is 0", number.key());
  return number.count();
}

std::optional<std::uint64_t> count_if_present(const Json& line, std::string_view key) {
  const auto number = line.find(key);
  return number ? std::optional(number->count()) : std::nullopt;
}

class Reader {
 public:
  Reader(const Plan& plan, Results& results) : plan_(plan), results_(results) {}

  void read(const Json& line) {
    const std::string_view kind = line["kind"].text();
    if (kind == "launch") {
      const auto contention = line.find("contention");
      results_.launches.push_back(
          {line["load"].number(), contention ? std::optional(contention->number()) : std::nullopt});
    }
    if (kind == "row") add_row(line);
    if (kind == "batch") {
      row_of(line).batches.push_back({line["launch"].count(), line["turn"].count(), positive(line["calls"]),
                                      positive(line["ns"]), count_if_present(line, "lost")});
    }
    if (kind == "laps") {
      Laps& laps = row_of(line).laps.emplace_back(Laps{line["launch"].count()});
      for (const Json& lap : line["ns"].items()) laps.ns.push_back(lap.count());
    }
    if (kind == "untimed") {
      const auto [impl, set, op] = key_of(line);
      results_.untimed.push_back({impl, set, op, line["failed"].boolean(), std::string(line["reason"].text())});
    }
  }

 private:
  using Key = std::tuple<Impl, const ParameterSet*, Op>;

  [[nodiscard]] Key key_of(const Json& line) const {
    return {read_impl(line["impl"], plan_), read_set(line["set"]), read_name<Op>(line["op"])};
  }

  void add_row(const Json& line) {
    const Key key = key_of(line);
    if (!index_.emplace(key, results_.rows.size()).second) throw InputError("the row is there twice");
    const auto [impl, set, op] = key;
    const auto clock = line.find("clock");
    results_.rows.push_back({.impl = impl,
                             .set = set,
                             .op = op,
                             .clock = clock ? read_name<Clock>(*clock) : Clock::wall,
                             .heap = count_if_present(line, "heap"),
                             .stack = count_if_present(line, "stack"),
                             .warm_up = line["warm_up"].count(),
                             .reduced = line["reduced"].boolean(),
                             .given_randomness = line["given_randomness"].boolean()});
  }

  Row& row_of(const Json& line) {
    const auto found = index_.find(key_of(line));
    if (found == index_.end()) throw InputError("no earlier line of the kind \"row\" names this row");
    return results_.rows[found->second];
  }

  const Plan& plan_;
  Results& results_;
  std::map<Key, std::size_t> index_;
};

// Of the first output that is one of the fields; 0 if there is none.
std::uint64_t size_of(const Case& c, std::initializer_list<Field> fields) {
  for (const Field field : fields) {
    for (const auto& step : c.steps) {
      if (const Output* output = step->reply.output(field); output && output->payload) return output->payload->size();
    }
  }
  return 0;
}

std::vector<Sizes> sizes_in(const Bundle& bundle) {
  std::vector<Sizes> all;
  bundle.for_each_record([&](const Record& record) {
    const Case& c = record.trial;
    if (record.judgement.verdict != Verdict::pass) return;
    if (c.suite == kPrecheckSuite) {
      const std::uint64_t sk = size_of(c, {Field::sk, Field::seed});
      all.push_back({c.impls[0], c.set, size_of(c, {Field::pk}), sk > 0 ? sk : c.set->seed_size,
                     size_of(c, {Field::ct, Field::sig})});
    }
    // A certificate's record follows its precheck's.
    if (c.suite == kCertificateSuite && !all.empty() && all.back().impl == c.impls[0] && all.back().set == c.set) {
      all.back().certificate = size_of(c, {Field::cert});
    }
  });
  return all;
}

}  // namespace

void write_statistics(JsonWriter& json, const Statistics& s) {
  json.member("n", s.n).member("mean", s.mean).member("median", s.median).member("sd", s.sd).member("min", s.min);
  json.member("max", s.max).member("half_width", s.half_width).optional("p95", s.p95).optional("p99", s.p99);
}

std::vector<std::string> observation_lines(const Results& results) {
  Lines lines;
  for (std::size_t launch = 0; launch < results.launches.size(); ++launch) {
    lines.add("launch", [&](JsonWriter& json) {
      const auto& [load, contention] = results.launches[launch];
      json.member("launch", launch).member("load", load).optional("contention", contention);
    });
  }
  for (const Row& row : results.rows) {
    lines.add("row", row, [&](JsonWriter& json) {
      json.member("clock", name_of(row.clock)).member("warm_up", row.warm_up).member("reduced", row.reduced);
      json.member("given_randomness", row.given_randomness).optional("heap", row.heap).optional("stack", row.stack);
    });
    for (const Batch& batch : row.batches) {
      lines.add("batch", row, [&](JsonWriter& json) {
        json.member("launch", batch.launch).member("turn", batch.turn).member("calls", batch.calls);
        json.member("ns", batch.ns).optional("lost", batch.lost);
      });
    }
    for (const Laps& laps : row.laps) {
      lines.add("laps", row, [&](JsonWriter& json) { json.member("launch", laps.launch).list("ns", laps.ns); });
    }
  }
  for (const Untimed& row : results.untimed) {
    lines.add("untimed", row,
              [&](JsonWriter& json) { json.member("failed", row.failed).member("reason", row.reason); });
  }
  return lines.take();
}

std::vector<std::string> derived_lines(const Results& results) {
  Lines lines;
  for (const Row& row : results.rows) {
    lines.add("statistics", row, [&](JsonWriter& json) {
      write_statistics(json, row.time);
      json.member("per_second", row.time.per_second());
    });
    lines.add("latency", row, [&](JsonWriter& json) { write_statistics(json, row.latency); });
  }
  for (const Ratio& ratio : results.ratios) {
    lines.add("ratio", results.rows[ratio.row], [&](JsonWriter& json) {
      const Quotient& quotient = ratio.quotient;
      json.member("base", results.rows[ratio.base].impl->label).member("of", name_of(ratio.kind));
      json.member("ratio", quotient.value);
      if (quotient.interval) json.member("low", quotient.interval->low).member("high", quotient.interval->high);
      json.member("verdict", verdict_of(quotient));
    });
  }
  for (const FamilySummary& family : results.families) {
    lines.add("family", [&](JsonWriter& json) {
      const Statistics& s = family.ratios;
      json.member("impl", family.impl->label).member("base", family.base->label);
      json.member("family", family.family->name).member("n", s.n).member("mean", s.mean);
      json.member("median", s.median).member("min", s.min).member("max", s.max);
    });
  }
  return lines.take();
}

bool is_derived(std::string_view kind) {
  return kind == "statistics" || kind == "latency" || kind == "ratio" || kind == "family";
}

Results read_results(const Bundle& bundle) {
  Results results{.sizes = sizes_in(bundle)};
  Reader reader(bundle.plan(), results);
  bundle.for_each_line(kMeasurementsFile, [&](const Json& line) { reader.read(line); });
  for (const Row& row : results.rows) {
    const char* fault = row.batches.empty()                    ? "has no batch"
                        : !results.sizes_of(row.impl, row.set) ? "is timed, but passed no gate"
                                                               : nullptr;
    if (fault) {
      throw InputError("{}: {} {} of {} {}", (bundle.folder() / kMeasurementsFile).string(), row.set->name,
                       name_of(row.op), row.impl->label, fault);
    }
  }
  derive(results, bundle.plan());
  return results;
}

}  // namespace pqtrial::bench
