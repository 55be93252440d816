// The words that the page uses, for a reader who has only the page.
#include <array>

#include "report/html/parts.hpp"
#include "suites/catalogue.hpp"

namespace pqtrial {
namespace {

std::string_view meaning_of(LibraryVerdict::State state) {
  switch (state) {
    case LibraryVerdict::State::passed:
      return "No finding counts against it, in what was tested. It may have LENIENT ones.";
    case LibraryVerdict::State::known:
      return "It has faults, and the list of known findings covers them all.";
    case LibraryVerdict::State::not_tested:
      return "No case applied to it.";
    case LibraryVerdict::State::unclear:
      return "It is one of a pair that disagrees, or an operation that it declares was not tested.";
    case LibraryVerdict::State::failed:
      return "A finding counts against it, or it could not use a stored file or be timed without error.";
  }
  return {};
}

std::string_view meaning_of(Severity severity) {
  switch (severity) {
    case Severity::high:
      return "It accepts an invalid signature or ciphertext, crashes on an attacker's input, has weak randomness, or "
             "gives a wrong result in honest use.";
    case Severity::medium:
      return "It refuses rare valid input, leaks memory, or goes wrong only on a crafted key or a caller's mistake.";
    case Severity::low:
      return "Layout, and all that is LENIENT.";
  }
  return {};
}

std::string_view meaning_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::pass:
      return "The specified result.";
    case Verdict::expected_reject:
      return "Bad input was rejected, as it must be.";
    case Verdict::not_applicable:
      return "The library cannot do this, or the case's premise did not hold. Never a pass.";
    case Verdict::lenient:
      return "Bad input was accepted where the standard lets the check happen elsewhere. It fails only a strict run.";
    case Verdict::vector_mismatch:
      return "The result is not the known answer.";
    case Verdict::interop_failure:
      return "One library could not use what another made.";
    case Verdict::build_replay_failure:
      return "The library could not use a stored artifact.";
    case Verdict::accepted_invalid:
      return "It accepted input that it must refuse.";
    case Verdict::rejected_valid:
      return "It refused valid input.";
    case Verdict::misbehaved:
      return "It leaked, changed its input, or repeated what must be fresh, or the like.";
    case Verdict::crash:
      return "Its process ended during the call.";
    case Verdict::timeout:
      return "It did not answer in time.";
    case Verdict::adapter_error:
      return "The code that connects the library to pqtrial went wrong.";
  }
  return {};
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kOtherTerms{{
    {"case", "One test: a few calls of a library, and checks on their results."},
    {"finding", "All cases that fail for one cause. Its id stays the same from run to run."},
    {"family, set", "An algorithm, such as ML-KEM; one of its parameter sets, such as ML-KEM-768."},
    {"profile", "How much a run tries."},
    {"producer, consumer", "The library that makes a key, ciphertext or signature; the one that uses it."},
    {"relatives", "Libraries that share code, so that their agreement proves less."},
    {"reference", "pqtrial's own implementation of the standards. It tells which side of a pair is wrong."},
    {"crafted key", "One that key generation could not have made."},
    {"clause", "The place in a standard, or the rule of pqtrial's own, that demands the behaviour."},
    {"launch, batch", "In a benchmark: one fresh start of a library; calls that are timed together."},
    {"bundle", "The folder with the run's evidence, from which this page is drawn."},
}};

}  // namespace

void write_terms(Markup& html) {
  const auto term = [&](std::string_view word, std::string_view meaning) {
    html("<dt>{}</dt><dd>{}</dd>\n", word, meaning);
  };
  html(R"(<section id="terms"><h2>Terms</h2><div class="columns"><div><h3>A library's verdict</h3><dl>)");
  for (const LibraryVerdict::State state : all_of<LibraryVerdict::State>()) term(name_of(state), meaning_of(state));
  html("</dl><h3>A finding's severity</h3><dl>");
  for (const Severity severity : {Severity::high, Severity::medium, Severity::low})
    term(name_of(severity), meaning_of(severity));
  html("</dl><h3>Other words</h3><dl>");
  for (const auto& [word, meaning] : kOtherTerms) term(word, meaning);
  html("</dl></div><div><h3>A case's outcome</h3><dl>");
  for (const Verdict verdict : all_of<Verdict>()) {
    term(name_of(verdict), meaning_of(verdict));
    if (verdict == Verdict::lenient) term("FAIL", "It breaks a clause, in one of the following ways.");
  }
  html("</dl><h3>Suites of cases</h3><dl>");
  for (const Suite& suite : all_suites()) {
    if (!suite.summary.empty()) term(suite.name, suite.summary);
  }
  html("</dl></div></div></section>\n");
}

}  // namespace pqtrial
