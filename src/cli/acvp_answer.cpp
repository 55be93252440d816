#include <fmt/core.h>

#include <algorithm>

#include "base/archive.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "cli/acvp_check.hpp"
#include "cli/progress.hpp"
#include "formats/acvp/acvp.hpp"
#include "formats/vectors/files.hpp"
#include "formats/vectors/json.hpp"

namespace pqtrial::cli {
namespace {

constexpr std::size_t kMaxReasonsShown = 10;

struct AcvpAnswerOptions {
  ImplOptions implementations;
  std::string prompt, out;
  bool partial = false;
};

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
    for (const Complaint& one : std::span(all_).first(std::min(all_.size(), kMaxReasonsShown))) {
      tell(fmt::format("  {}: {} (first: {})", counted(one.count, "case"), one.reason, one.first));
    }
    if (all_.size() > kMaxReasonsShown) tell("  and " + counted(all_.size() - kMaxReasonsShown, "other reason"));
  }

 private:
  struct Complaint {
    std::string reason, first;
    std::size_t count = 0;
  };
  std::vector<Complaint> all_;
  std::size_t total_ = 0;
};

struct Sitting {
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
    throw InputError(fmt::format("--out: there is no folder {}", out.parent_path().string()));
  }
}

Sitting read_prompt(const Json& prompt) {
  Sitting sitting;
  for (const Json& part : acvp::parts_of(prompt)) {
    if (!acvp::is_vector_set(part)) continue;
    const std::optional<VectorSet> set = acvp::read_set(part);
    if (set && set->kind == VectorSet::Kind::answers) throw InputError("it holds results, not a prompt");
    sitting.sets.push_back(set.value_or(VectorSet()));
    sitting.asked += sitting.sets.back().vectors.size();
    if (set) continue;
    for (const Json& group : part["testGroups"].items()) {
      for (std::size_t i = group["tests"].items().size(); i > 0; --i) {
        sitting.unanswered.add("pqtrial does not test that algorithm", part.text_or("algorithm"));
        ++sitting.asked;
      }
    }
  }
  if (sitting.asked == sitting.unanswered.total())
    throw InputError("it is no ACVP prompt for ML-KEM, ML-DSA or SLH-DSA");
  return sitting;
}

struct Batch {
  const VectorSet* set;
  std::span<Vector> vectors;
};

std::vector<Batch> batches_of(std::vector<VectorSet>& sets) {
  std::vector<Batch> batches;
  for (VectorSet& set : sets) {
    const std::size_t most = set.vectors.empty() || set.vectors[0].set->family == Family::slh_dsa ? 1 : 25;
    for (std::size_t at = 0; at < set.vectors.size(); at += most) {
      batches.push_back({&set, std::span(set.vectors).subspan(at, std::min(most, set.vectors.size() - at))});
    }
  }
  return batches;
}

// Leaves in the sets only the vectors that the implementation answered as the reference does.
void sit(Sitting& sitting, const AcvpAnswerOptions& options, Impl impl, Pool& pool) {
  const std::vector<Batch> batches = batches_of(sitting.sets);
  const auto take_marks = [&](const Batch& batch, const std::vector<Mark>& marks) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      sitting.notes.insert(marks[i].notes.begin(), marks[i].notes.end());
      if (marks[i].kind == Mark::Kind::right) continue;
      Vector& vector = batch.vectors[i];
      (marks[i].kind == Mark::Kind::none ? sitting.unanswered : sitting.wrong)
          .add(marks[i].reason, fmt::format("{} {}, {}", vector.set->name, batch.set->mode, place_of(vector)));
      vector.validity.reset();
    }
  };
  Progress progress;
  run_in_order(batches.size(), core_count(), [&]() -> Lane {
    return [&, examiner = std::make_shared<Examiner>(pool, impl)](std::size_t index) -> Product {
      const Batch& batch = batches[index];
      for (Vector& vector : batch.vectors) {
        vector = solved(std::move(vector));
        if (vector.validity == Validity::valid || outputs_of(vector.task).empty()) continue;
        throw InputError(
            fmt::format("{}: {}: its key is invalid, so it has no answer", options.prompt, place_of(vector)));
      }
      return {[&, index, marks = examiner->examine(batch.vectors)] {
        take_marks(batch, marks);
        progress.show(static_cast<double>(index) / static_cast<double>(batches.size()), batch.vectors[0].set->name);
      }};
    };
  });
  for (VectorSet& set : sitting.sets) std::erase_if(set.vectors, [](const Vector& vector) { return !vector.validity; });
}

Exit answer(const AcvpAnswerOptions& options) {
  require_free(options.out);
  const std::vector<Entry> entries = read_entries(options.prompt, kMaxVectorBytes, MappedFile::Links::follow);
  if (entries.size() != 1) {
    throw InputError(fmt::format("{} holds {}. Name one prompt", options.prompt, counted(entries.size(), "file")));
  }
  JsonDocument document;
  const auto place = [&] { return entries[0].place; };
  const Json prompt = within(place, [&] { return document.parse_padded(as_text(entries[0].bytes)); });
  Sitting sitting = within(place, [&] { return read_prompt(prompt); });

  Plan plan;
  Pool pool(options.implementations.limits());
  const Impl impl = start_candidate(options.implementations, plan, pool);
  sit(sitting, options, impl, pool);

  const std::string of_all = "of " + counted(sitting.asked, "case");
  if (sitting.wrong.total() > 0) {
    tell(fmt::format("error: {} disagrees with the reference on {} {}. Nothing was written", impl->label,
                     with_commas(sitting.wrong.total()), of_all));
    sitting.wrong.show();
    return Exit::failed;
  }
  const std::size_t answered = sitting.asked - sitting.unanswered.total();
  if (answered < sitting.asked) {
    const bool goes_on = options.partial && answered > 0;
    tell(fmt::format("{}: {} cannot answer {} {}", goes_on ? "warning" : "error", impl->label,
                     with_commas(sitting.unanswered.total()), of_all));
    sitting.unanswered.show();
    if (!goes_on) {
      tell(answered > 0 ? "Nothing was written. With --partial, the other answers are" : "Nothing was written");
      return Exit::not_held;
    }
  }
  require_free(options.out);
  write_file(options.out, acvp::response_to(prompt, sitting.sets));
  tell_notes(sitting.notes);
  print(printable(fmt::format("{} answered {} {} as the reference does: {}", impl->label, with_commas(answered), of_all,
                              options.out)) +
        '\n');
  return Exit::ok;
}

const Registered kAnswer(50, [] {
  auto o = std::make_shared<AcvpAnswerOptions>();
  return Command{"acvp",
                 "Answer ACVP prompts, and write registrations",
                 {},
                 {},
                 {{"answer", "Write an implementation's response to a prompt",
                   all_options({{{"PROMPT", "", "The prompt's file", &o->prompt, kRequired},
                                 {"--out", "FILE", "A new file for the response", &o->out, kRequired},
                                 {"--partial", "", "Write it even if some cases have no answer", &o->partial}},
                                o->implementations.describe()}),
                   [o] { return answer(*o); }}}};
});

}  // namespace
}  // namespace pqtrial::cli
