#include "findings/usability.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "evidence/reading.hpp"
#include "findings/details.hpp"
#include "suites/formats/formats.hpp"
#include "suites/suite.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using State = FileResult::State;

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
    for (const auto& [key, member] : kFileTexts) file.*member = entry.text_or(key);
    if (const auto flag = entry.find("may_hold_key")) file.may_hold_key = flag->boolean();
  }
  return files;
}

// For a key that is sound, in a file that the library does not read.
std::string remedy_for_key(const Case& c, const std::string& source) {
  if (c.note("form") == name_of(KeyForm::expanded) && lacks_form(c)) {
    return "No other form exists, since a seed cannot be recovered. Find the seed, make a new key, or use another "
           "library";
  }
  return fmt::format("Write it in a standard form that the library reads: pqtrial convert {} --for {} --out DIR",
                     shell_quoted(source), shell_quoted(c.impls.back()->spec));
}

void add_reason(const Record& record, const std::string& source, FileResult& result) {
  const auto& [c, judgement] = record;
  const std::string flaw = c.note("flaw");
  const bool is_refused = judgement.step >= 0 && c.steps[judgement.step]->reply.status == Status::refused;
  const bool is_wrong = judgement.check >= 0 && c.checks[judgement.check].kind == Check::Kind::equals &&
                        c.checks[judgement.check].why.empty();
  const bool is_invalid = c.rule.kind == Rule::Kind::invalid_artifact;
  if (c.success == Verdict::expected_reject && judgement.verdict <= Verdict::lenient) {
    result.reason = fmt::format("the key is faulty{}", flaw.empty() ? "" : " (" + flaw + ")");
  } else if (judgement.verdict == Verdict::accepted_invalid && !is_invalid) {
    result.reason = "the library accepts the signature with a bit changed too, so it does not check it";
    result.remedy = "Use another library or release";
  } else if (!is_invalid && flaw.starts_with(kNonStandard) && judgement.verdict <= Verdict::build_replay_failure) {
    result.reason = fmt::format("the library {} the {}", is_refused ? "refuses" : "misreads", flaw);
    result.remedy = remedy_for_key(c, source);
  } else if (!is_invalid && lacks_form(c) && judgement.verdict <= Verdict::build_replay_failure) {
    result.reason = key_form_in(c);
    result.remedy = remedy_for_key(c, source);
  } else {
    const bool is_withheld = is_refused && !is_invalid && c.steps[judgement.step]->took_secret &&
                             judgement.check >= 0 && c.checks[judgement.check].why.empty();
    result.reason = is_wrong      ? "the library gives a wrong result"
                    : is_withheld ? "the library refuses it, though it is sound"
                                  : judgement.reason;
    if (!is_invalid) result.remedy = "Use another library or release";
  }
}

// The control of a certificate says nothing about that certificate, unless the library fails it.
bool is_control(const Record& record) { return record.trial.rule == formats::kTamperedCertificate; }

void count(Usability::Consumer& consumer, const std::string& name, const FileResult& result) {
  if (result.state == State::fails) ++consumer.unusable.try_emplace(name, 0, result).first->second.count;
  if (result.state == State::not_examined) ++consumer.unexamined;
  if (result.state != State::works) return;
  ++consumer.usable;
  consumer.bare += result.is_bare ? 1 : 0;
}

}  // namespace

std::string file_of(const Case& c) {
  const std::string ciphertext = c.note("ciphertext");
  return ciphertext.empty() ? c.note("file") : ciphertext;
}

FileResult result_in(const Record& record, const std::string& source) {
  const auto& [c, judgement] = record;
  if (judgement.verdict == Verdict::pass) return {.is_bare = c.note("given") == "bare"};
  FileResult result{State::fails};
  if (c.impls.back()->offers(*c.set)) {
    add_reason(record, source, result);
  } else {
    result = lacks_set(c.impls.back(), *c.set);
  }
  std::tie(result.has_finding, result.producer, result.set) =
      std::tuple(is_failure(judgement.verdict), c.impls[0], c.set);
  return result;
}

Usability usability_of(const Bundle& bundle) {
  const Plan& plan = bundle.plan();
  Usability usability;
  // A replay of a bundle names its producers' builds, and one of files has none to name.
  usability.of_files = std::ranges::any_of(plan.implementations, [](const Implementation& impl) {
    return impl.role == Implementation::Role::recorded && impl.spec.empty();
  });
  const std::string source = plan.options.contains("source") ? plan.options.at("source") : "SOURCE";
  std::map<Impl, std::map<std::string, FileResult>> by_file;
  bundle.for_each_record([&](const Record& record) {
    const Case& c = record.trial;
    if (c.impls.size() != 2 || (is_control(record) && !is_failure(record.judgement.verdict))) return;
    FileResult result = result_in(record, source);
    if (!usability.of_files) {
      result.remedy.clear();
      return count(usability.consumers[c.impls.back()],
                   fmt::format("the {} from {} for {}", c.rule.about, c.impls[0]->label, c.set->name), result);
    }
    FileResult& worst = by_file[c.impls.back()][file_of(c)];
    result.is_bare = result.is_bare || worst.is_bare;
    if (worst.state == State::works) worst = std::move(result);
  });
  if (!usability.of_files) return usability;

  usability.files = read_files(bundle);
  usability.table = file_table(subjects(plan), usability.files, by_file);
  for (std::size_t i = 0; i < usability.table.libraries.size(); ++i) {
    Usability::Consumer& consumer = usability.consumers[usability.table.libraries[i]];
    for (const FileRow& row : usability.table.rows) count(consumer, row.name, row.results[i]);
  }
  return usability;
}

}  // namespace pqtrial
