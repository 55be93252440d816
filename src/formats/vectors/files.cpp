#include "formats/vectors/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/archive.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "formats/acvp/acvp.hpp"
#include "formats/acvp/files.hpp"
#include "formats/rsp/rsp.hpp"
#include "formats/vectors/json.hpp"
#include "formats/vectors/plausible.hpp"
#include "formats/wycheproof/wycheproof.hpp"

namespace pqtrial {
namespace {

struct Document {
  Entry entry;
  std::vector<VectorSet> sets;
  bool foreign = false;
  std::size_t unsigned_entries = 0;
  std::string fault;

  [[nodiscard]] bool has(VectorSet::Kind kind) const {
    return std::ranges::find(sets, kind, &VectorSet::kind) != sets.end();
  }
};

bool is_rsp(const Entry& entry) {
  return !is_meant_as_json(entry) &&
         (rsp::has_its_suffix(entry.name) || (entry.alone && rsp::looks_like_one(as_text(entry.bytes))));
}

void parse_rsp(Document& document) {
  rsp::File file = rsp::read_file(as_text(document.entry.bytes));
  document.foreign = file.sets.empty();
  document.sets = std::move(file.sets);
  document.unsigned_entries = file.unsigned_entries;
}

void parse(Document& document, JsonDocument& parser) {
  if (is_rsp(document.entry)) return parse_rsp(document);
  std::size_t cases = 0;
  const auto keep = [&](std::optional<VectorSet> set) {
    document.foreign = document.foreign || !set;
    if (!set) return;
    cases += set->vectors.size();
    require_few_cases(cases);
    document.sets.push_back(*std::move(set));
  };
  const Json root = parser.parse_padded(as_text(document.entry.bytes));
  if (wycheproof::is_file(root)) {
    keep(wycheproof::read_file(root));
  } else {
    for (const Json& part : acvp::parts_of(root))
      if (acvp::is_vector_set(part)) keep(acvp::read_set(part));
    for (const VectorSet& set : document.sets)
      if (set.kind == VectorSet::Kind::complete) require_standard({&set, 1});
  }
}

// What lies beside a prompt is about that prompt, whatever it holds. Another algorithm's results need not name it. A
// module's response, right or broken, is of no use beside the expected results.
void pass_over_neighbours(std::vector<Document>& batch) {
  std::map<Path, Document*> by_place;
  for (Document& document : batch) by_place.emplace(document.entry.place, &document);
  const auto found = [&](const std::optional<Path>& path) {
    return path && by_place.contains(*path) ? by_place.at(*path) : nullptr;
  };
  for (const Document& prompt : batch) {
    Document* expected = found(acvp::usual_expected_results(prompt.entry.place));
    Document* response = found(acvp::usual_response(prompt.entry.place));
    const bool is_foreign = prompt.foreign && prompt.sets.empty() && prompt.fault.empty();
    for (Document* other : {is_foreign ? expected : nullptr, is_foreign || expected ? response : nullptr}) {
      if (other != nullptr && !other->entry.alone) *other = {.entry = other->entry, .foreign = is_foreign};
    }
  }
}

// Answers are used once, and then left empty.
bool is_unused_answer(const VectorSet& set) { return set.kind == VectorSet::Kind::answers && !set.vectors.empty(); }

bool says_no_more(const VectorSet& prompt, const VectorSet& projection) {
  return std::ranges::equal(prompt.vectors, projection.vectors, [](const Vector& a, const Vector& b) {
    const auto covered = [](const Blob& x, const Blob& y) { return !x || (y && *x == *y); };
    return std::tie(a.set, a.task, a.interface, a.hash) == std::tie(b.set, b.task, b.interface, b.hash) &&
           (!a.validity || a.validity == b.validity) && std::ranges::equal(a.values, b.values, covered);
  });
}

class Loader {
 public:
  void read(const std::vector<std::string>& paths) {
    std::vector<Document> batch;
    std::vector<std::size_t> ends;
    for (const std::string& path : paths) {
      for (Entry& entry : read_entries(path, kMaxVectorBytes, &result_.unused)) {
        const bool is_json = is_meant_as_json(entry);
        if (!is_json) refuse_if_packed(entry);
        if (is_json || entry.alone || is_rsp(entry)) {
          batch.push_back({std::move(entry)});
        } else {
          result_.unused.push_back(std::move(entry.name));
        }
      }
      ends.push_back(batch.size());
    }
    parse_and_hash(batch);
    pass_over_neighbours(batch);
    for (std::size_t i = 0, at = 0; i < paths.size(); ++i) {
      const std::size_t before = sets_;
      for (; at < ends[i]; ++at) keep(std::move(batch[at]));
      if (sets_ == before) {
        throw InputError(paths[i] + " holds no ACVP, Wycheproof or .rsp vectors for " + families_with_vectors());
      }
    }
  }

  void join_prompts() {
    // By index: reading a lone prompt's expected results adds to the documents.
    for (std::size_t i = 0; i < documents_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      Document& document = documents_[i];
      for (VectorSet& set : document.sets)
        if (set.kind == VectorSet::Kind::prompt) answer(document, set);
    }
    for (const Document& document : documents_) {
      for (const VectorSet& set : document.sets) {
        if (!is_unused_answer(set)) continue;
        throw InputError("{}: {}: these are expected results, but their prompt is not among the files",
                         document.entry.place, place_of(set.vectors.front()));
      }
    }
  }

  VectorFiles finish() {
    tell_names_apart();
    for (Document& document : documents_) {
      if (auto hash = hashes_.extract(document.entry.file))
        result_.files.push_back({hash.key().string(), hash.mapped()});
      if (document.unsigned_entries > 0) {
        result_.omissions.push_back(
            fmt::format("{} does not give the randomness of {}, so signing is not tested with them.",
                        valid_utf8(document.entry.name), counted(document.unsigned_entries, "signature")));
      }
      for (VectorSet& set : document.sets) {
        set.file = valid_utf8(document.entry.name);
        if (!set.vectors.empty()) result_.sets.push_back(std::move(set));
      }
    }
    std::ranges::sort(result_.unused);
    return std::move(result_);
  }

 private:
  // Parsing and hashing are separate jobs, the largest first, so that even one file keeps two cores busy.
  void parse_and_hash(std::vector<Document>& batch) {
    std::vector<std::pair<Document*, std::string*>> jobs;
    for (Document& document : batch) {
      jobs.emplace_back(&document, nullptr);
      const auto [hash, is_new] = hashes_.try_emplace(document.entry.file);
      if (is_new) jobs.emplace_back(&document, &hash->second);
    }
    std::ranges::sort(jobs, std::greater{}, [](const auto& job) { return job.first->entry.bytes.size(); });
    run_in_order(jobs.size(), core_count(), [&]() -> Lane {
      return [&, parser = std::make_shared<JsonDocument>()](std::size_t index) {
        const auto [document, hash] = jobs[index];
        try {
          if (hash) {
            *hash = to_hex(sha256(document->entry.file_bytes));
          } else {
            parse(*document, *parser);
          }
        } catch (const InputError& error) {
          // Kept for later, so that the fault reported is the first by name and not by time.
          document->fault = error.what();
        }
        return Product{[] {}};
      };
    });
  }

  void keep(Document document) {
    const std::string& place = document.entry.place;
    if (!document.fault.empty()) throw InputError(place + ": " + document.fault);
    sets_ += document.sets.size();
    within([&] { return place; }, [&] { require_few_sets(sets_); });
    if (document.foreign) result_.foreign.push_back(document.entry.name);
    if (!document.foreign && document.sets.empty()) result_.unused.push_back(document.entry.name);
    if (!document.sets.empty()) documents_.push_back(std::move(document));
  }

  // The files that may hold a prompt's expected results: the usual one, or else all, the nearest first. The usual one
  // is read now if the prompt was named without it.
  std::vector<Document*> candidates(const Entry& entry, const VectorSet& prompt) {
    const auto usual = acvp::usual_expected_results(entry.place);
    const auto is_usual = [&](const Document& other) {
      return other.has(VectorSet::Kind::answers) && other.entry.place == usual;
    };
    const auto may_answer = [&](const Document& other) {
      return is_usual(other) || std::ranges::any_of(other.sets, [&](const VectorSet& set) {
               return is_unused_answer(set) && acvp::are_counterparts(prompt, set);
             });
    };
    std::error_code ignored;
    if (usual && entry.alone && std::ranges::none_of(documents_, may_answer) &&
        std::filesystem::exists(*usual, ignored)) {
      read({usual->string()});
    }
    std::vector<Document*> found;
    for (Document& other : documents_) {
      if (is_usual(other)) return {&other};
      if (std::ranges::any_of(other.sets, is_unused_answer)) found.push_back(&other);
    }
    std::ranges::sort(found, {}, [&](const Document* other) {
      const std::string_view place = other->entry.place;
      return std::pair(entry.place.end() - std::ranges::mismatch(entry.place, place).in1, place);
    });
    return found;
  }

  void answer(const Document& document, VectorSet& prompt) {
    const std::vector<Document*> files = candidates(document.entry, prompt);
    // The second round takes the only file there is, for an error that says how it differs.
    for (const bool matching : {true, false}) {
      for (Document* file : files) {
        for (VectorSet& answers : file->sets) {
          if (!is_unused_answer(answers)) continue;
          if (matching ? !acvp::are_counterparts(prompt, answers) : files.size() > 1) continue;
          within([&] { return fmt::format("{} with {}", document.entry.place, file->entry.place); },
                 [&] { acvp::join(prompt, answers); });
          answers.vectors.clear();
          if (acvp::is_named_as_response(file->entry.name) && !file->entry.alone) {
            result_.omissions.push_back(
                fmt::format("{} has no expected results, so the module's own in {} stand in for them.",
                            valid_utf8(document.entry.name), valid_utf8(file->entry.name)));
          }
          if (has_projection(document, prompt)) prompt.vectors.clear();
          return;
        }
      }
    }
    if (!has_projection(document, prompt)) {
      throw InputError(
          "{}: {}: there is no expected result. Add its file with another --vectors, or answer "
          "the prompt with `pqtrial acvp answer`",
          document.entry.place, place_of(prompt.vectors.front()));
    }
    prompt.vectors.clear();
  }

  // NIST's folders hold each case twice.
  [[nodiscard]] bool has_projection(const Document& document, const VectorSet& prompt) const {
    const Path folder = Path(document.entry.place).parent_path();
    return std::ranges::any_of(documents_, [&](const Document& other) {
      return &other != &document && other.sets.size() == 1 && other.sets[0].kind == VectorSet::Kind::complete &&
             Path(other.entry.place).parent_path() == folder && says_no_more(prompt, other.sets[0]);
    });
  }

  // Files of one name, from several paths, take on the folders above them until they differ.
  void tell_names_apart() {
    for (bool grown = true; std::exchange(grown, false);) {
      std::map<std::string, std::set<std::string>> places;
      for (const Document& document : documents_) places[document.entry.name].insert(document.entry.place);
      for (Document& document : documents_) {
        Entry& entry = document.entry;
        if (places[entry.name].size() == 1) continue;
        Path above = Path(entry.place).lexically_normal();
        for ([[maybe_unused]] const Path& part : Path(entry.name)) above = above.parent_path();
        if (!above.has_filename()) continue;
        entry.name = (above.filename() / entry.name).string();
        grown = true;
      }
    }
  }

  std::deque<Document> documents_;  // those with vector sets
  std::size_t sets_ = 0;
  std::map<Path, std::string> hashes_;
  VectorFiles result_;
};

}  // namespace

void refuse_if_packed(const Entry& entry) {
  for (const char* suffix :
       {"7z", "br", "bz2", "gz", "lz", "lz4", "lzma", "rar", "tar", "tgz", "xz", "z", "zip", "zst", "zstd"}) {
    if (!glob_matches(std::string("*.") + suffix, entry.name)) continue;
    throw InputError(entry.place +
                     ": it may hold vectors, but is no gz, bz2, xz, zst, zip or tar file that pqtrial can open. Unpack "
                     "it, or move it away");
  }
}

bool is_meant_as_json(const Entry& entry) {
  if (glob_matches("*.json", entry.name)) return true;
  if (entry.name.ends_with(".jsonl")) return false;
  const std::string_view text = as_text(entry.bytes);
  const std::size_t start = text.find_first_not_of(std::string_view("\xEF\xBB\xBF\xFF\xFE\0 \t\r\n[", 11));
  return start != std::string_view::npos && text[start] == '{';
}

void require_few_sets(std::size_t count) {
  if (count > kMaxVectorSets)
    throw InputError("the run has more than the limit of " + counted(kMaxVectorSets, "vector set"));
}

VectorFiles load_vectors(const std::vector<std::string>& paths) {
  Loader loader;
  loader.read(paths);
  loader.join_prompts();
  return loader.finish();
}

}  // namespace pqtrial
