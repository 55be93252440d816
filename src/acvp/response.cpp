// An implementation's response to a prompt. It is written only if the reference agrees with every answer.
#include <fmt/core.h>

#include <algorithm>

#include "acvp/checker.hpp"
#include "base/archive.hpp"
#include "base/console.hpp"
#include "base/json_writer.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "formats/acvp/acvp.hpp"
#include "formats/vectors/files.hpp"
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

struct Response {
  std::vector<VectorSet> sets;
  std::size_t asked = 0;
  Complaints unanswered, wrong;
  std::set<std::string> notes;
};

void require_free(const Path& out) {
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(out, ignored))) {
    throw InputError(out.string() + " exists, and is not overwritten. Remove it, or give another --out");
  }
  if (out.has_parent_path() && !std::filesystem::is_directory(out.parent_path(), ignored)) {
    throw InputError("--out: there is no folder {}", out.parent_path().string());
  }
}

Response read_prompt(const Json& prompt) {
  Response response;
  for (const Json& part : parts_of(prompt)) {
    if (!is_vector_set(part)) continue;
    const std::optional<VectorSet> set = read_set(part);
    if (set && set->kind == VectorSet::Kind::answers) throw InputError("it holds results, not a prompt");
    response.sets.push_back(set.value_or(VectorSet()));
    response.asked += response.sets.back().vectors.size();
    if (set) continue;
    for (const Json& group : part["testGroups"].items()) {
      for (std::size_t i = group["tests"].items().size(); i > 0; --i) {
        response.unanswered.add("pqtrial does not test that algorithm", part.text_or("algorithm"));
        ++response.asked;
      }
    }
  }
  if (response.asked == response.unanswered.total())
    throw InputError("it is no ACVP prompt for " + families_with_vectors());
  return response;
}

struct Batch {
  const VectorSet* set;
  std::span<Vector> vectors;
};

std::vector<Batch> batches_of(std::vector<VectorSet>& sets) {
  std::vector<Batch> batches;
  for (VectorSet& set : sets) {
    const std::size_t most = set.vectors.empty() || set.vectors[0].set->is_slow() ? 1 : 25;
    for (std::size_t at = 0; at < set.vectors.size(); at += most) {
      batches.push_back({&set, std::span(set.vectors).subspan(at, std::min(most, set.vectors.size() - at))});
    }
  }
  return batches;
}

// Leaves in the sets only the vectors that the implementation answered as the reference does.
void ask_implementation(Response& response, const AnswerOptions& options, Impl impl, Pool& pool) {
  const std::vector<Batch> batches = batches_of(response.sets);
  const auto take_grades = [&](const Batch& batch, const std::vector<Grade>& grades) {
    for (std::size_t i = 0; i < grades.size(); ++i) {
      response.notes.insert(grades[i].notes.begin(), grades[i].notes.end());
      if (grades[i].kind == Grade::Kind::right) continue;
      Vector& vector = batch.vectors[i];
      (grades[i].kind == Grade::Kind::none ? response.unanswered : response.wrong)
          .add(grades[i].reason, fmt::format("{} {}, {}", vector.set->name, batch.set->mode, place_of(vector)));
      vector.validity.reset();
    }
  };
  Progress progress;
  run_in_order(batches.size(), core_count(), [&]() -> Lane {
    return [&, checker = std::make_shared<Checker>(pool, impl)](std::size_t index) -> Product {
      const Batch& batch = batches[index];
      for (Vector& vector : batch.vectors) {
        vector = solved(std::move(vector));
        if (vector.validity == Validity::valid || outputs_of(vector.task).empty()) continue;
        throw InputError("{}: {}: its key is invalid, so it has no answer", options.prompt, place_of(vector));
      }
      return {[&, index, grades = checker->check(batch.vectors)] {
        take_grades(batch, grades);
        progress.show(index, batches.size(), batch.vectors[0].set->name);
      }};
    };
  });
  for (VectorSet& set : response.sets)
    std::erase_if(set.vectors, [](const Vector& vector) { return !vector.validity; });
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

}  // namespace

Exit answer_prompt(const AnswerOptions& options) {
  require_free(options.out);
  const std::vector<Entry> entries = read_entries(options.prompt, kMaxVectorBytes, MappedFile::Links::follow);
  if (entries.size() != 1) {
    throw InputError("{} holds {}. Name one prompt", options.prompt, counted(entries.size(), "file"));
  }
  JsonDocument document;
  const auto place = [&] { return entries[0].place; };
  const Json prompt = within(place, [&] { return document.parse_padded(as_text(entries[0].bytes)); });
  Response response = within(place, [&] { return read_prompt(prompt); });

  Plan plan;
  Pool pool(options.limits());
  const Impl impl = start_candidate(options, plan, pool);
  ask_implementation(response, options, impl, pool);

  const std::string of_all = "of " + counted(response.asked, "case");
  if (response.wrong.total() > 0) {
    log_to_stderr("error: {} disagrees with the reference on {} {}. Nothing was written", impl->label,
                  with_commas(response.wrong.total()), of_all);
    response.wrong.show();
    return Exit::failed;
  }
  const std::size_t answered = response.asked - response.unanswered.total();
  if (answered < response.asked) {
    const bool goes_on = options.partial && answered > 0;
    log_to_stderr("{}: {} cannot answer {} {}", goes_on ? "warning" : "error", impl->label,
                  with_commas(response.unanswered.total()), of_all);
    response.unanswered.show();
    if (!goes_on) {
      log_to_stderr(answered > 0 ? "Nothing was written. With --partial, the other answers are"
                                 : "Nothing was written");
      return Exit::cannot_say;
    }
  }
  require_free(options.out);
  write_file(options.out, response_to(prompt, response.sets));
  log_notes(response.notes);
  write_stdout(printable_line("{} answered {} {} as the reference does: {}", impl->label, with_commas(answered), of_all,
                              options.out));
  return Exit::ok;
}

}  // namespace pqtrial::acvp
