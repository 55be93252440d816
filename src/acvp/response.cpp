// An implementation's response to a prompt. It is written only if the reference agrees with every answer.
#include <fmt/core.h>

#include <algorithm>

#include "acvp/checker.hpp"
#include "acvp/evidence.hpp"
#include "base/console.hpp"
#include "base/json_writer.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/tree.hpp"
#include "formats/acvp/acvp.hpp"
#include "formats/acvp/files.hpp"
#include "formats/vectors/json.hpp"

namespace pqtrial::acvp {
namespace {

constexpr std::size_t kMaxReasonsShown = 10;

// Cases that share a reason make one line.
class Complaints {
 public:
  void add(const std::string& reason, const std::string& place) {
    auto found = std::ranges::find(all_, reason, &Complaint::reason);
    if (found == all_.end()) found = all_.insert(found, {reason, place});
    ++found->count;
    ++total_;
  }
  [[nodiscard]] std::size_t total() const { return total_; }
  void show() const {
    const auto lines = mapped(all_, [](const Complaint& one) {
      return fmt::format("{}: {} (first: {})", counted(one.count, "case"), one.reason, one.first);
    });
    const auto others = [](std::size_t count) { return "and " + counted(count, "other reason"); };
    for (const std::string& line : abridged(lines, kMaxReasonsShown, others)) log_to_stderr("  " + line);
  }

 private:
  struct Complaint {
    std::string reason, first;
    std::size_t count = 0;
  };
  std::vector<Complaint> all_;
  std::size_t total_ = 0;
};

// One file of prompts, and its response.
struct Exchange {
  const JsonFile* prompt;
  Path out;
  // One for each of the file's. A vector has an answer once the implementation has given the reference's.
  std::vector<VectorSet> sets;
};

struct Responses {
  std::vector<Exchange> files;
  bool is_folder = false;
  std::size_t asked = 0;
  Complaints unanswered, wrong;
  std::set<std::string> notes;
  Schedule evidence;
};

void require_free(const Path& out) {
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(out, ignored))) {
    throw InputError(out.string() + " exists, and is not overwritten. Remove it, or give another --out");
  }
  for (Path above = out.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (std::filesystem::exists(above, ignored) && !std::filesystem::is_directory(above, ignored))
      throw InputError("--out: {} is no folder", above.string());
  }
}

void require_free(const Responses& responses) {
  std::map<Path, const JsonFile*> prompts;
  for (const Exchange& file : responses.files) {
    require_free(file.out);
    const auto [other, is_new] = prompts.emplace(file.out, file.prompt);
    if (is_new) continue;
    throw InputError("{} and {} would both be answered in {}. Rename one", other->second->entry.place,
                     file.prompt->entry.place, file.out.string());
  }
  const Path above = responses.files.front().out.parent_path();
  std::error_code ignored;
  if (!responses.is_folder && !above.empty() && !std::filesystem::is_directory(above, ignored))
    throw InputError("--out: there is no folder {}", above.string());
}

// A bundle's folder holds nothing but evidence.
void require_apart(const Path& out, const Path& bundle) {
  if (lies_within(out, bundle)) throw InputError("--out must lie outside the folder of --bundle");
}

void add_foreign(const Json& set, const std::string& file, Responses& responses) {
  const std::string algorithm = set.text_or("algorithm");
  responses.evidence.omit("{} is not answered in full: pqtrial does not test {}.", file, algorithm);
  for (const Json& group : set["testGroups"].items()) {
    for (std::size_t i = group["tests"].items().size(); i > 0; --i) {
      responses.unanswered.add("pqtrial does not test that algorithm", algorithm);
      ++responses.asked;
    }
  }
}

void read_sets(Exchange& file, Responses& responses) {
  const std::string name = valid_utf8(file.prompt->entry.name);
  for (const Json& json : file.prompt->sets) {
    const std::optional<VectorSet> set = read_set(json);
    if (set && set->kind == VectorSet::Kind::answers) throw InputError("it holds results, not a prompt");
    if (!set) add_foreign(json, name, responses);
    file.sets.push_back(set.value_or(VectorSet()));
    file.sets.back().file = name;
    responses.asked += file.sets.back().vectors.size();
  }
}

Responses responses_for(const std::deque<JsonFile>& prompts, const AnswerOptions& options) {
  std::error_code ignored;
  Responses responses{.is_folder = prompts.size() > 1 || std::filesystem::is_directory(options.prompt, ignored)};
  for (const JsonFile& prompt : prompts) {
    const Path name = usual_response(prompt.entry.name).value_or(prompt.entry.name);
    responses.files.push_back({&prompt, responses.is_folder ? options.out / name : Path(options.out)});
    within([&] { return prompt.entry.place; }, [&] { read_sets(responses.files.back(), responses); });
  }
  if (responses.asked == responses.unanswered.total())
    throw InputError("{}: it holds no ACVP prompt for {}", options.prompt, families_with_vectors());
  // Other algorithms' files are another tool's to answer.
  std::erase_if(responses.files,
                [](const Exchange& file) { return std::ranges::all_of(file.prompt->sets, is_foreign); });
  return responses;
}

struct AskedBatch {
  std::vector<Vector> vectors;  // with the reference's answers
  std::vector<Case> cases;
  std::vector<Grade> grades;
};

AskedBatch ask_batch(const Batch& batch, Checker& checker, Impl impl) {
  AskedBatch asked{mapped(batch.vectors(), solved)};
  for (const Vector& vector : asked.vectors) {
    if (vector.validity != Validity::valid && !outputs_of(vector.task).empty())
      throw InputError("{}: {}: its key is invalid, so it has no answer", batch.source->file, place_of(vector));
    asked.cases.push_back(batch.case_for(vector, impl));
  }
  asked.grades = checker.check(asked.vectors, asked.cases);
  return asked;
}

// `set` is the batch's source.
void take_grades(const Batch& batch, AskedBatch& asked, VectorSet& set, Responses& responses) {
  for (std::size_t i = 0; i < batch.count; ++i) {
    const Grade& grade = asked.grades[i];
    Vector& vector = set.vectors[batch.first + i] = asked.vectors[i];
    responses.notes.insert(grade.notes.begin(), grade.notes.end());
    if (grade.kind == Grade::Kind::right) continue;
    const std::string place = fmt::format("{}{} {}, {}", responses.is_folder ? set.file + ", " : "", vector.set->name,
                                          set.mode, place_of(vector));
    (grade.kind == Grade::Kind::none ? responses.unanswered : responses.wrong).add(grade.reason, place);
    // The steps may show an answer that is partly pqtrial's work.
    if (grade.kind == Grade::Kind::none) asked.cases[i] = left_open(std::move(asked.cases[i]), grade.reason);
    vector.validity.reset();
  }
}

// Leaves in the sets only the vectors that the implementation answered as the reference does.
void ask_implementation(Responses& responses, Plan& plan, Pool& pool, bool keeps_evidence) {
  const Impl impl = &plan.implementations.front();
  std::vector<const VectorSet*> sets;
  std::map<const VectorSet*, VectorSet*> to_fill;
  for (Exchange& file : responses.files)
    for (VectorSet& set : file.sets) to_fill.emplace(sets.emplace_back(&set), &set);
  const std::vector<Batch> batches = batches_of(sets);
  add_sets(plan, batches);
  Progress progress;
  run_in_order(batches.size(), core_count(), [&]() -> Lane {
    return [&, checker = std::make_shared<Checker>(pool, impl)](std::size_t index) -> Product {
      return {[&, index, asked = ask_batch(batches[index], *checker, impl)]() mutable {
        const Batch& batch = batches[index];
        take_grades(batch, asked, *to_fill.at(batch.source), responses);
        if (keeps_evidence) responses.evidence.add(batch.id(), std::move(asked.cases));
        progress.show(index, batches.size(), asked.vectors[0].set->name);
      }};
    };
  });
  for (const auto& [key, set] : to_fill)
    std::erase_if(set->vectors, [](const Vector& vector) { return !vector.validity; });
}

void write_case(JsonWriter& json, const Vector& vector) {
  json.object().member("tcId", vector.id);
  const auto outputs = outputs_of(vector.task);
  if (outputs.empty()) json.member("testPassed", vector.validity == Validity::valid);
  for (const Field field : outputs) {
    std::string hex = to_hex(*vector[field]);
    std::ranges::transform(hex, hex.begin(), [](char digit) { return digit >= 'a' ? digit - 'a' + 'A' : digit; });
    json.member(field_name(vector.set->family, field), hex);
  }
  json.end_object();
}

// A bare response repeats the prompt's heading, as NIST's expected results do. One in an array has what acvptool's has.
void write_set(JsonWriter& json, const Json& prompt, const VectorSet& set, bool bare) {
  json.object();
  for (const std::string_view name : {"acvVersion", "vsId", "algorithm", "mode", "revision", "isSample"}) {
    const auto value = prompt.find(name);
    if (value && (bare || name == "vsId" || name == "algorithm")) json.key(name).raw(value->minified());
  }
  json.key("testGroups").array();
  for (auto next = set.vectors.begin(); next != set.vectors.end();) {
    const std::int64_t group = next->group;
    json.object().member("tgId", group).key("tests").array();
    for (; next != set.vectors.end() && next->group == group; ++next) write_case(json, *next);
    json.end_array().end_object();
  }
  json.end_array().end_object();
}

// In the prompt's envelope. `sets` has one for each of its vector sets, with only the answered vectors.
std::string response_to(const Json& prompt, const std::vector<VectorSet>& sets) {
  std::string text;
  JsonWriter json(text, JsonDocument::kMaxDepth);
  auto set = sets.begin();
  if (prompt.is_array()) json.array();
  for (const Json& part : parts_of(prompt)) {
    if (is_vector_set(part)) {
      write_set(json, part, *set++, !prompt.is_array());
    } else {
      json.raw(part.minified());
    }
  }
  if (prompt.is_array()) json.end_array();
  return text + '\n';
}

// Whether responses may be written. If not all cases are answered, it says why.
Exit report_gaps(const Responses& responses, Impl impl, bool partial) {
  const std::string of_all = "of " + counted(responses.asked, "case");
  if (responses.wrong.total() > 0) {
    log_to_stderr("error: {} disagrees with the reference on {} {}. No response was written", impl->label,
                  with_commas(responses.wrong.total()), of_all);
    responses.wrong.show();
    return Exit::failed;
  }
  if (responses.unanswered.total() == 0) return Exit::ok;
  const bool has_answers = responses.unanswered.total() < responses.asked;
  const bool goes_on = partial && has_answers;
  log_to_stderr("{}: {} cannot answer {} {}", goes_on ? "warning" : "error", impl->label,
                with_commas(responses.unanswered.total()), of_all);
  responses.unanswered.show();
  if (goes_on) return Exit::ok;
  log_to_stderr(has_answers ? "No response was written. With --partial, the other answers are"
                            : "No response was written");
  return Exit::cannot_say;
}

// Every case has its replies already, so no worker is asked again.
void write_bundle(Plan& plan, Pool& pool, Responses& responses, const TrialOptions& options) {
  if (!responses.notes.empty()) plan.options["notes"] = joined(responses.notes, "; ");
  static_cast<void>(conclude(plan, execute(plan, pool, std::move(responses.evidence), options), options));
  write_stdout(printable_line("Evidence: {}", options.out));
}

}  // namespace

Exit answer_prompt(const AnswerOptions& options) {
  const bool keeps_evidence = !options.bundle.empty();
  TrialOptions trial{.out = options.bundle, .is_silent = true};
  Plan plan = keeps_evidence ? plan_for(kAcvpAnswer, trial) : Plan();
  plan.options["prompt"] = valid_utf8(options.prompt);
  const std::deque<JsonFile> prompts = read_prompts(options.prompt);
  Responses responses = responses_for(prompts, options);
  require_free(responses);
  if (keeps_evidence) {
    require_apart(options.out, options.bundle);
    responses.evidence.inputs = hashes_of(prompts);
  }

  Pool pool(options.limits());
  const Impl impl = start_candidate(options, plan, pool);
  ask_implementation(responses, plan, pool, keeps_evidence);
  if (keeps_evidence) write_bundle(plan, pool, responses, trial);
  if (const Exit exit = report_gaps(responses, impl, options.partial); exit != Exit::ok) return exit;

  require_free(responses);
  for (const Exchange& file : responses.files) {
    if (responses.is_folder) make_folder(file.out.parent_path());
    write_file(file.out, response_to(file.prompt->root, file.sets));
  }
  log_notes(responses.notes);
  write_stdout(
      printable_line("{} answered {} of {} as the reference does: {}{}", impl->label,
                     with_commas(responses.asked - responses.unanswered.total()), counted(responses.asked, "case"),
                     responses.is_folder ? counted(responses.files.size(), "file") + " in " : "", options.out));
  return Exit::ok;
}

}  // namespace pqtrial::acvp
