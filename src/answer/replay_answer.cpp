// The answer of `replay`.
#include <fmt/core.h>

#include <algorithm>

#include "answer/questions.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

using Kind = Answer::Kind;
using Fate = StoredFile::Fate;

constexpr std::size_t kMostNamed = 3;

// "openssl cannot use 4 of 9 files (a.key, b.key, c.key and 1 more)". Empty if it can use all.
std::string add_unusable(Impl impl, const Usability::Consumer& consumer, bool of_files, Answer& answer) {
  std::uint64_t count = 0;
  std::vector<std::string> names;
  for (const auto& [name, entry] : consumer.unusable) {
    count += entry.count;
    names.push_back(name);
    const std::string what = of_files ? name : fmt::format("{} of {}", with_commas(entry.count), name);
    answer.add({Kind::no, fmt::format("{}: {}", impl->label, name),
                fmt::format("{} cannot use {}: {}", impl->label, what, entry.first.in_words()),
                entry.first.has_finding});
  }
  if (count == 0) return {};
  return fmt::format("{} cannot use {} of {}{}", impl->label, with_commas(count),
                     counted(count + consumer.usable, of_files ? "file" : "artifact"),
                     of_files ? fmt::format(" ({})", in_words(names, kMostNamed)) : "");
}

// What a yes does not cover.
std::string scope_of(const std::vector<StoredFile>& files) {
  std::set<std::string_view> opened;
  std::set<std::string_view> unchecked;
  for (const StoredFile& file : files) {
    if (file.fate == Fate::replayed && !file.container.empty()) opened.insert(file.file_name());
    if (file.fate == Fate::replayed && !file.remark.empty()) unchecked.insert(file.name);
  }
  const Passed passed = passed_over(files);
  std::vector<std::string> parts;
  for (const auto& [count, noun, words] : {std::tuple{passed.other_set, "file", "--set leaves out {}"},
                                           {passed.other_algorithm, "file", "{} of other algorithms not tried"},
                                           {opened.size(), "container", "of {}, only what is inside was tried"},
                                           {unchecked.size(), "certificate", "of {}, only the key was tried"}}) {
    if (count > 0) parts.push_back(fmt::format(fmt::runtime(words), counted(count, noun)));
  }
  return parts.empty() ? "" : "; " + joined(parts, "; ");
}

}  // namespace

void answer_replay(const Summary& summary, Answer& answer) {
  const Usability& usability = summary.usability.value();
  std::vector<std::string> faults;
  std::vector<std::string> uses;
  for (const Implementation& impl : summary.plan.implementations) {
    if (impl.role != Implementation::Role::subject) continue;
    const auto found = usability.consumers.find(&impl);
    if (found == usability.consumers.end()) {
      answer.add({Kind::cannot_say, impl.label, "no case applied to " + impl.label});
      continue;
    }
    const Usability::Consumer& consumer = found->second;
    if (std::string fault = add_unusable(&impl, consumer, usability.of_files, answer); !fault.empty()) {
      faults.push_back(std::move(fault));
    }
    if (consumer.usable == 0) continue;
    uses.push_back(fmt::format(
        "{} uses the {} that {} tried{}", impl.label,
        counted(consumer.usable, usability.of_files ? "file" : "artifact"), consumer.usable == 1 ? "was" : "were",
        consumer.bare > 0
            ? fmt::format(", {} only without the container, for which it has no parser", with_commas(consumer.bare))
            : ""));
  }
  for (const Finding& finding : summary.findings) {
    if (!is_fault(finding.verdict, summary.plan)) continue;
    answer.count(finding);
    if (faults.empty()) faults.push_back(finding.title);
  }
  // Only their names say that the two belong together, so this is no proof of a fault.
  for (const StoredFile& file : usability.files) {
    if (file.flaw.find(kMismatch) == std::string::npos) continue;
    const std::string& name = file.name;
    answer.add({Kind::cannot_say, name + ": mismatch",
                fmt::format("{} is not the key of the certificate or public key of its name: replace one, or rename it",
                            name)});
  }
  std::vector<std::string> unexamined;
  for (const FileRow& row : usability.table.rows) {
    const auto result = std::ranges::find(row.results, FileResult::State::not_examined, &FileResult::state);
    // A companion goes with a file that is named already.
    if (result == row.results.end() || row.is_companion) continue;

    unexamined.push_back(row.name);
    answer.add({Kind::cannot_say, row.name, fmt::format("{} was not examined: {}", row.name, result->in_words())});
  }

  const std::string doubt = unexamined.empty()
                                ? answer.first_reasons(Kind::cannot_say)
                                : fmt::format("{} could not be examined ({})", counted(unexamined.size(), "file"),
                                              in_words(unexamined, kMostNamed));
  const std::string outcome = joined(faults.empty() ? uses : faults, "; ");
  if (answer.kind == Kind::yes) return answer.set_sentence(fmt::format(": {}{}.", outcome, scope_of(usability.files)));
  std::vector<std::string> parts{outcome, doubt};
  if (answer.kind == Kind::cannot_say) std::swap(parts[0], parts[1]);
  std::erase(parts, "");
  answer.set_sentence(fmt::format(": {}.", joined(parts, "; ")), summary.tally.counts().applied() > 0);
}

}  // namespace pqtrial
