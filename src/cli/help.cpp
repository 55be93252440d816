// The help beyond a command's options: its examples, and what a mistyped word may have meant.
#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace pqtrial::cli {
namespace {

struct Example {
  std::string_view question;  // if it is one of the first that a newcomer should see
  std::string_view command;
};

constexpr Example kExamples[] = {
    {"Is my build right?", "run --impl liboqs:build/lib/liboqs.so"},
    {"Get other libraries", "peers install openssl noble"},
    {"Do they work together?", "run --impl openssl --impl noble --profile quick"},
    {"", "run --impl mine=exec:./adapter --set 'ML-DSA-*' --out evidence"},
    {"What was found?", "explain evidence"},
    {"", "explain evidence liboqs/ML-DSA/z-bound"},
    {"Can NEW replace OLD?", "compare noble@0.7.1 noble"},
    {"Will my files work?", "replay keys/ --impl openssl"},
    {"", "convert keys/ --for openssl --out converted"},
    {"Which is fastest?", "bench --impl liboqs --impl openssl --out times"},
    {"", "estimate times --mix sign=500/s"},
    {"Is this evidence sound?", "verify evidence --key public.pem"},
    {"", "report evidence --format junit >junit.xml"},
    {"", "sign evidence --key private.pem"},
    {"", "sign evidence --key ml-dsa.pem --impl openssl"},
    {"", "merge shard-1 shard-2 --out evidence"},
    {"", "diff monday friday"},
    {"", "doctor --impl mine=exec:./adapter"},
    {"", "acvp answer prompt.json --impl openssl --out response.json"},
    {"", "acvp check prompt.json response.json"},
    {"", "acvp register --impl openssl"},
    {"", "vectors fetch"},
    {"", "vectors export --out cases"},
    {"", "peers list noble"},
};

// Levenshtein's, with a swap of two neighbours as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(edits[0].begin(), edits[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    edits[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      const bool is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      edits[i][j] = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, is_swap ? edits[i - 2][j - 2] + 1 : replaced});
    }
  }
  return edits[a.size()][b.size()];
}

}  // namespace

std::string examples_of(const std::string& command) {
  std::string text;
  for (const auto& [question, words] : kExamples) {
    if (command.empty() && !question.empty()) text += fmt::format("  {:<25}pqtrial {}\n", question, words);
    if (!command.empty() && words.starts_with(command)) text += fmt::format("  pqtrial {}\n", words);
  }
  return text.empty() ? "" : "Examples:\n" + text + '\n';
}

std::string suggestion_for(std::string_view typed, const std::vector<std::string>& names) {
  constexpr std::size_t kLongestName = 40, kMostEdits = 2, kShortestStem = 3;
  if (names.empty() || typed.size() > kLongestName) return {};
  const auto distance = [&](const std::string& name) {
    const bool shares_stem = typed.size() >= kShortestStem && (name.starts_with(typed) || typed.starts_with(name));
    return std::min(edit_distance(typed, name), shares_stem ? kMostEdits : SIZE_MAX);
  };
  const std::string nearest = std::ranges::min(names, {}, distance);
  const bool is_near = distance(nearest) <= kMostEdits && distance(nearest) < typed.size();
  return is_near ? fmt::format(" Did you mean `{}`?", nearest) : "";
}

}  // namespace pqtrial::cli
