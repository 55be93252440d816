#include "findings/grading.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/parallel.hpp"
#include "base/system.hpp"
#include "findings/diagnosis.hpp"
#include "formats/vectors/vector.hpp"

namespace pqtrial {
namespace {

using Mark = Grading::Mark;

Mark mark_of(const Record& record) {
  const auto& [c, judgement] = record;
  if (judgement.verdict >= Verdict::lenient) return Mark::wrong;
  if (judgement.verdict != Verdict::not_applicable) return Mark::right;
  return c.steps.empty() ? Mark::open : Mark::missing;
}

struct Explanation {
  std::string cause;
  bool is_specific = false;  // an answer to another question would not have got it
};

Explanation explanation_of(const Record& record) {
  if (mark_of(record) != Mark::wrong) return {record.judgement.reason};
  Oracle oracle;
  const Diagnosis d = diagnose(record, oracle);
  const std::string predicate = predicate_of(d, {.ops = {d.op}});
  if (const Deviation* deviation = d.proven())
    return {fmt::format("{}: {}", predicate, deviation->explanation()), true};
  for (const Output& output : d.step != nullptr ? d.step->reply.outputs : std::vector<Output>{}) {
    const std::string old = older_size(*d.set, output.field, output.payload ? output.payload->size() : 0);
    if (!old.empty()) return {fmt::format("{}: {}", predicate, old), true};
  }
  const bool is_valid_signature = d.op == Op::sign && d.failure == FailureKind::wrong && !d.is_refusal &&
                                  !d.is_unusable && record.trial.steps.size() == 1 &&
                                  StepValues(record.trial, 0).is_whole;
  if (is_valid_signature)
    return {"the signature is valid, but not made with the randomness that the prompt fixes", true};
  return {fmt::format("{}: {}", predicate, d.detail), !d.wrong_part.empty()};
}

std::string vector_set_of(const Case& c) {
  const std::string id = c.note("vsId");
  return c.note("file") + (id.empty() ? "" : ", vsId " + id);
}

class Grader {
 public:
  void add(const Record& record, Explanation explanation) {
    const Case& c = record.trial;
    const Mark mark = mark_of(record);
    ++grading_.counts[mark];
    const bool is_computed = !c.steps.empty() && !c.steps[0]->reply.outputs.empty();
    Computed& computed = computed_[vector_set_of(c)];
    if (is_computed) ++computed.all;
    if (mark == Mark::right) {
      if (c.steps.size() > 1) ++grading_.randomised;
      is_in_span_ = false;
    } else {
      if (is_computed && !explanation.is_specific) ++computed.unexplained;
      add_to_span(c, mark, std::move(explanation.cause));
    }
  }

  Grading finish() {
    for (const auto& [name, computed] : computed_)
      if (computed.all > 1 && computed.unexplained == computed.all) grading_.all_wrong.push_back(name);
    return std::move(grading_);
  }

 private:
  struct Computed {
    std::uint64_t all = 0, unexplained = 0;
  };

  void add_to_span(const Case& c, Mark mark, std::string cause) {
    Grading::Span span{mark, vector_set_of(c), c.note("tgId"), c.note("tcId"), c.note("tcId"), c.set, std::move(cause)};
    const auto kind = [](const Grading::Span& s) { return std::tie(s.mark, s.vector_set, s.group, s.set, s.cause); };
    if (std::exchange(is_in_span_, true) && kind(grading_.spans.back()) == kind(span)) {
      grading_.spans.back().last = span.last;
    } else {
      grading_.spans.push_back(std::move(span));
    }
  }

  Grading grading_;
  std::map<std::string, Computed> computed_;  // answers that are bytes, by vector set
  bool is_in_span_ = false;
};

}  // namespace

std::string Grading::Span::place() const {
  // A worker's unexplained death belongs to no case.
  if (group.empty()) return std::string(set->name);
  return fmt::format("{}, test group {}, {} ({})", vector_set, group,
                     first == last ? "case " + first : fmt::format("cases {} to {}", first, last), set->name);
}

Grading grading_of(const Bundle& bundle) {
  constexpr std::size_t kAtOnce = 512;
  Grader grader;
  std::vector<Record> records;
  // A diagnosis costs several runs of the reference.
  const auto grade = [&] {
    run_in_order(records.size(), core_count(), [&]() -> Lane {
      return [&](std::size_t i) -> Product {
        return {[&, i, explanation = explanation_of(records[i])] { grader.add(records[i], explanation); }};
      };
    });
    records.clear();
  };
  bundle.for_each_record([&](Record&& record) {
    records.push_back(std::move(record));
    if (records.size() == kAtOnce) grade();
  });
  grade();
  return grader.finish();
}

}  // namespace pqtrial
