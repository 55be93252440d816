#include <gtest/gtest.h>

#include "report/html/markup.hpp"
#include "report/reports.hpp"

namespace pqtrial {
namespace {

TEST(Markup, EscapesEveryArgumentAndFillsOnlyItsOwnGaps) {
  Markup html;
  html(R"(<a title="{}">{}{}</a>)", "\"{}", "<&>\x1b\xff", 7);
  EXPECT_EQ(html.take(), R"(<a title="&quot;{}">&lt;&amp;&gt;\x1b?7</a>)");
}

// Fourteen libraries in every pair on every set, with long ids, reasons and titles, and too many of each.
TEST(HtmlReport, OfAMillionRecordsIsUnder10MBAndSaysWhatItLeavesOut) {
  Plan plan;
  for (int i = 0; i < 14; ++i) plan.implementations.emplace_back().label = "library-" + std::to_string(i);
  Tally tally;
  for (const ParameterSet& set : parameter_sets()) {
    for (const Implementation& producer : plan.implementations) {
      for (const Implementation& consumer : plan.implementations) {
        Record record{Case("interop", set, {&producer, &consumer}, std::string(60, 'x'), {})};
        record.judgement.reason = record.trial.id + std::string(100, '&');
        for (int i = 0; i < 200; ++i) {
          record.judgement.verdict = i < 8 ? Verdict::crash : i < 16 ? Verdict::not_applicable : Verdict::pass;
          tally.add(record);
        }
      }
    }
  }
  const Finding finding{
      .verdict = Verdict::crash, .title = std::string(5000, '<'), .smallest = &tally.symptoms()[0].smallest};
  const std::string page = html_report({plan, Manifest{}, tally, std::vector(2000, finding), Answer{}, "."});

  ASSERT_GE(tally.counts().total(), 1'000'000);
  EXPECT_LT(page.size(), 10'000'000);
  for (const char* left : {"more findings to", "more reasons to", "more cells to"}) {
    EXPECT_NE(page.find(left), std::string::npos) << left;
  }
}

}  // namespace
}  // namespace pqtrial
