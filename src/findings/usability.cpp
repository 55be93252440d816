#include "findings/usability.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "evidence/reading.hpp"
#include "suites/formats/formats.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

std::vector<StoredFile> read_files(const Bundle& bundle) {
  std::vector<StoredFile> files;
  JsonDocument document;
  const auto text = bundle.file(kFilesFile);
  for (const Json& entry : parse_line(document, text->text()).items()) {
    StoredFile& file =
        files.emplace_back(StoredFile{std::string(entry["file"].text()), read_name<Fate>(entry["fate"])});
    file.algorithm.set = find_set(entry.text_or("algorithm"));
    file.algorithm.name = entry.text_or("algorithm");
    file.algorithm.oid = entry.text_or("oid");
    file.not_before = entry.text_or("not_before");
    file.not_after = entry.text_or("not_after");
    file.kind = entry.text_or("kind");
    file.flaw = entry.text_or("flaw");
    file.remark = entry.text_or("remark");
    if (const auto flag = entry.find("may_hold_key")) file.may_hold_key = flag->boolean();
  }
  return files;
}

std::string why_unusable(const Record& record) {
  const auto& [c, judgement] = record;
  const std::string flaw = c.note("flaw");
  if (c.success == Verdict::expected_reject && judgement.verdict <= Verdict::lenient) {
    return fmt::format("the key is faulty{}", flaw.empty() ? "" : " (" + flaw + ")");
  }
  if (judgement.verdict == Verdict::accepted_invalid && c.rule.kind != Rule::Kind::invalid_artifact) {
    return "it accepts the signature with a bit changed too, so it does not check it";
  }
  const bool is_refused = judgement.step >= 0 && c.steps[judgement.step]->reply.status == Status::refused;
  if (judgement.check >= 0 && c.checks[judgement.check].kind == Check::Kind::equals &&
      c.checks[judgement.check].why.empty()) {
    return "it gives a wrong result";
  }
  if (!is_refused || !flaw.starts_with(kNonStandard)) return judgement.reason;
  return fmt::format("it refuses the {}. Export it again in a standard form, with a release of its writer that can",
                     flaw);
}

std::string file_of(const Case& c) {
  const std::string ciphertext = c.note("ciphertext");
  return ciphertext.empty() ? c.note("file") : ciphertext;
}

// The control of a certificate says nothing about that certificate, unless the library fails it.
bool is_control(const Record& record) { return record.trial.rule == formats::kTamperedCertificate; }

}  // namespace

Usability usability_of(const Bundle& bundle) {
  const Plan& plan = bundle.plan();
  Usability result;
  // A replay of a bundle names its producers' builds, and one of files has none to name.
  result.of_files = std::ranges::any_of(plan.implementations, [](const Implementation& impl) {
    return impl.role == Implementation::Role::recorded && impl.spec.empty();
  });
  std::map<Impl, std::map<std::string, bool>> usable_files;  // → whether it was given bare
  bundle.for_each_record([&](const Record& record) {
    const auto& [c, judgement] = record;
    const Impl impl = c.impls.back();
    if (c.impls.size() != 2 || (is_control(record) && !is_failure(judgement.verdict))) return;
    Usability::Consumer& consumer = result.consumers[impl];
    const bool is_bare = c.note("given") == "bare";
    const std::string name = result.of_files
                                 ? file_of(c)
                                 : fmt::format("the {} from {} for {}", c.rule.about, c.impls[0]->label, c.set->name);
    if (judgement.verdict != Verdict::pass) {
      Usability::Unusable& entry =
          consumer.unusable.try_emplace(name, 0, why_unusable(record), is_failure(judgement.verdict), c.impls[0], c.set)
              .first->second;
      entry.count = result.of_files ? 1 : entry.count + 1;
    } else if (result.of_files) {
      usable_files[impl][name] |= is_bare;
    } else {
      ++consumer.usable;
      consumer.bare += is_bare ? 1 : 0;
    }
  });
  if (!result.of_files) return result;

  result.files = read_files(bundle);
  for (const StoredFile& file : result.files) {
    if (file.fate == Fate::replayed || file.fate == Fate::unused) {
      // No case need show that a library cannot use a key of a set that it lacks.
      for (auto& [impl, consumer] : result.consumers) {
        const bool is_named = file.fate == Fate::unused || usable_files[impl].contains(file.name);
        if (!is_named || !file.algorithm.set || impl->offers(*file.algorithm.set)) continue;
        consumer.unusable.try_emplace(file.name, 1, impl->why_not(*file.algorithm.set));
      }
    }
    if (file.fate == Fate::replayed && file.kind == "certificate" && !file.remark.empty()) ++result.without_issuer;
    if (file.flaw.find(kMismatch) != std::string::npos) result.mismatched.push_back(file.name);
    if (file.fate != Fate::replayed) result.passed_over.push_back(file);
  }
  for (auto& [impl, consumer] : result.consumers) {
    for (const auto& [name, is_bare] : usable_files[impl]) {
      if (consumer.unusable.contains(name)) continue;
      ++consumer.usable;
      consumer.bare += is_bare ? 1 : 0;
    }
  }
  return result;
}

}  // namespace pqtrial
