// What a terminal shows first: the verdict on each library, and then its findings in as much detail as fits.
#include "report/text/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "findings/labels.hpp"

namespace pqtrial {
namespace {

enum class Detail { full, impact, title, id };

// How much is said of a high finding, of another that matters, and of one that is low or known.
struct Details {
  Detail high, medium, minor;
};

// From the fullest to the shortest.
constexpr Details kDetails[] = {
    {Detail::full, Detail::full, Detail::full},  {Detail::full, Detail::full, Detail::title},
    {Detail::full, Detail::full, Detail::id},    {Detail::full, Detail::title, Detail::id},
    {Detail::impact, Detail::title, Detail::id}, {Detail::title, Detail::title, Detail::id},
    {Detail::title, Detail::id, Detail::id}};

constexpr std::size_t kMarkWidth = 8;

std::size_t lines_in(std::string_view text) { return std::ranges::count(text, '\n'); }

Colour colour_of(Severity severity) {
  return severity == Severity::high ? Colour::red : severity == Severity::medium ? Colour::yellow : Colour::faint;
}

Colour colour_of(LibraryVerdict::State state) {
  using State = LibraryVerdict::State;
  return state == State::failed ? Colour::red : state == State::passed ? Colour::green : Colour::yellow;
}

class FindingWriter {
 public:
  FindingWriter(const View& view, const TextStyle& style, Details details)
      : view_(view), style_(style), details_(details) {}

  std::string under(const std::string& heading, const std::vector<const Finding*>& findings) const {
    std::string text;
    std::map<std::string_view, std::vector<std::string>> only_named;  // by their mark
    for (const Finding* finding : findings) {
      const bool is_known = view_.answer.excuse(*finding) != nullptr;
      // A low one that fails the run must not be only an id.
      const bool is_minor = is_known || (severity_in(finding) == Severity::low && !counts_against(*finding));
      const Detail detail = is_minor                                 ? details_.minor
                            : severity_in(finding) == Severity::high ? details_.high
                                                                     : details_.medium;
      if (detail == Detail::id) {
        only_named[is_known ? "known" : name_of(severity_in(finding))].push_back(finding->id);
      } else {
        text += entry(*finding, detail);
      }
    }
    for (const std::string_view mark : {"high", "medium", "low", "known"}) {
      if (only_named.contains(mark)) text += marked(mark, joined(only_named.at(mark), "  "));
    }
    return text.empty() ? "" : '\n' + style_.painted(Colour::bold, printable(heading)) + '\n' + text;
  }

  // Of all libraries together, as many titles as fit, and at least one.
  [[nodiscard]] std::string worst(std::size_t room) const {
    std::string text = "\n";
    std::size_t left = view_.findings.size();
    for (const Finding& finding : view_.findings) {
      if (view_.answer.excuse(finding)) continue;
      const std::string lines = marked(name_of(severity_in(&finding)), finding.title + "  " + finding.id);
      if (left < view_.findings.size() && lines_in(text + lines) >= room) break;
      text += lines;
      --left;
    }
    return left == 0 ? text : text + wrapped(fmt::format("{} not shown", counted(left, "finding")), 2 + kMarkWidth);
  }

 private:
  [[nodiscard]] bool counts_against(const Finding& finding) const { return view_.answer.against.contains(finding.id); }

  [[nodiscard]] std::string marked(std::string_view mark, const std::string& text) const {
    const Colour colour = colour_of(named<Severity>(mark).value_or(Severity::low));
    return wrapped(text, 2 + kMarkWidth).replace(2, mark.size(), style_.painted(colour, std::string(mark)));
  }

  [[nodiscard]] std::string entry(const Finding& finding, Detail detail) const {
    const std::string* reason = view_.answer.excuse(finding);
    const std::string_view mark = reason && !style_.verbose ? "known" : name_of(severity_in(&finding));
    const std::string statement = statement_of(finding);
    if (detail == Detail::title) return marked(mark, statement + "  " + finding.id);
    const auto more = [](const std::string& text) { return wrapped(text, 2 + kMarkWidth); };
    std::string text = marked(mark, fmt::format("{} ({})", statement, finding.clause));
    if (detail == Detail::full) text += more(style_.verbose ? finding.detail : clipped(finding.detail, 170));
    text += more(finding.in_short() + "  " + finding.id);
    if (!style_.verbose) return text;
    text += more(fmt::format("{} in {} of {}", name_of(finding.verdict), counted(finding.cases, "case"),
                             set_names(finding.sets)));
    if (reason) text += more("Known: " + *reason);
    // A command stays on one line, so that it can be copied.
    return text + printable_line("{:{}}{}", "", 2 + kMarkWidth, view_.reproducer(finding));
  }

  const View& view_;
  const TextStyle& style_;
  Details details_;
};

// One block for each library that has findings, after one for those that are no single library's.
std::vector<std::string> blocks_of(const View& view, const TextStyle& style, Details details) {
  const FindingWriter writer(view, style, details);
  std::vector<std::string> blocks = mapped(view.answer.libraries, [&](const LibraryVerdict& library) {
    return writer.under(display_name(*library.impl), library.findings);
  });
  blocks.push_back(writer.under(std::string(kUnownedTitle), view.unowned_findings()));
  std::erase(blocks, "");
  return blocks;
}

}  // namespace

std::string verdict_lines(const Answer& answer, const TextStyle& style) {
  constexpr std::size_t kWidestName = 30;
  std::size_t name_width = 0;
  std::size_t state_width = 0;
  std::size_t counts_width = 0;
  for (const LibraryVerdict& library : answer.libraries) {
    name_width = std::clamp(width_of(printable(display_name(*library.impl))), name_width, kWidestName);
    state_width = std::max(state_width, name_of(library.state).size());
    counts_width = std::max(counts_width, library.totals().size());
  }
  std::string text;
  for (const LibraryVerdict& library : answer.libraries) {
    const std::string name = padded(printable(display_name(*library.impl)), name_width + 2, 2);
    const std::string_view state = name_of(library.state);
    const std::string counts = library.totals();
    text += name + style.painted(colour_of(library.state), std::string(state));
    text += std::string(state_width + 2 - state.size(), ' ') + counts;
    const std::size_t indent = name_width + state_width + counts_width + 6;
    const std::string gaps = "not tested: " + joined(library.not_tested, "; ");
    text += library.not_tested.empty() ? "\n" : wrapped(gaps, indent).substr(indent - counts_width - 2 + counts.size());
  }
  if (answer.left_out.empty()) return text;
  return text + wrapped("Left out for all: " + joined(answer.left_out, "; "));
}

std::string finding_lines(const View& view, const TextStyle& style, std::size_t room) {
  std::vector<std::string> blocks;
  for (const Details details : kDetails) {
    blocks = blocks_of(view, style, details);
    if (std::string text = joined(blocks, ""); lines_in(text) <= room) return text;
  }
  // With few libraries every id is worth more than some titles. With many, the table has counted them all.
  if (blocks.size() <= 2) return joined(blocks_of(view, style, {Detail::id, Detail::id, Detail::id}), "");
  return FindingWriter(view, style, {}).worst(room);
}

}  // namespace pqtrial
