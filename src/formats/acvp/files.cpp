#include "formats/acvp/files.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/acvp/acvp.hpp"
#include "formats/vectors/files.hpp"

namespace pqtrial::acvp {
namespace {

std::optional<Path> renamed(const Path& file, std::string_view word, std::string_view other) {
  std::string name = file.filename().string();
  const std::size_t at = name.rfind(word);
  if (at == std::string::npos) return std::nullopt;
  return file.parent_path() / name.replace(at, word.size(), other);
}

bool has_in_name(const Path& file, const std::string& word) {
  return glob_matches('*' + word + '*', file.filename().string());
}

// NIST's own answers must never be graded in place of a module's.
bool is_named_as_nists(const Path& file) {
  return has_in_name(file, "projection") || glob_matches("*expected*", file.string());
}

bool is_bare_prompt(const Json& set) {
  if (!has_questions(set)) return false;
  // A response may repeat its groups' fields, but then no question can be read from it.
  const VectorSet questions = read_questions(set).set;
  return is_foreign(set) || (questions.kind == VectorSet::Kind::prompt && !questions.vectors.empty());
}

// A failed download must not pass for a file of another kind.
void require_no_stub(const JsonFile& file) {
  const Path name = Path(file.entry.name).filename();
  const auto is_stub = [](const Json& part) { return part.is_object() && part.find("vsId") && part.find("retry"); };
  const bool is_empty = (name == "prompt.json" || name == "testvector-request.json") && !file.entry.alone &&
                        std::ranges::none_of(file.sets, has_questions) && std::ranges::none_of(file.sets, is_foreign);
  if (is_empty || std::ranges::any_of(parts_of(file.root), is_stub))
    throw InputError(
        "it has a server's error, a request to retry, or no test case, in place of a vector set. Download it again");
}

// `is_wanted` is asked only about the files of a folder or an archive.
std::deque<JsonFile> read_json_files(std::vector<Entry> entries, const std::function<bool(const Path&)>& is_wanted) {
  std::deque<JsonFile> files;
  std::size_t sets = 0;
  for (Entry& entry : entries) {
    if (!is_meant_as_json(entry)) refuse_if_packed(entry);
    if (!entry.alone && (!is_meant_as_json(entry) || !is_wanted(entry.name))) continue;
    JsonFile file{std::move(entry)};
    within([&] { return file.entry.place; },
           [&] {
             file.root = file.document.parse_padded(as_text(file.entry.bytes));
             file.sets = filtered(parts_of(file.root), is_vector_set);
             require_few_sets(sets += file.sets.size());
             require_no_stub(file);
           });
    if (!file.sets.empty()) files.push_back(std::move(file));
  }
  return files;
}

std::vector<Entry> entries_in(const std::string& path) { return read_entries(path, kMaxVectorBytes); }

}  // namespace

std::optional<Path> usual_expected_results(const Path& prompt) {
  if (auto path = renamed(prompt, "prompt", "expectedResults")) return path;
  if (auto path = renamed(prompt, "request", "expected")) return path;
  if (prompt.parent_path().filename() != "vectors") return std::nullopt;
  return prompt.parent_path().parent_path() / "expected" / prompt.filename();
}

std::optional<Path> usual_response(const Path& prompt) {
  const auto path = renamed(prompt, "prompt", "response");
  return path ? path : renamed(prompt, "request", "response");
}

bool is_named_as_response(const Path& file) { return has_in_name(file, "response"); }

std::deque<JsonFile> read_prompts(const std::string& path) {
  std::vector<Entry> entries = entries_in(path);
  std::set<Path> names;
  for (const Entry& entry : entries) names.emplace(entry.name);
  std::deque<JsonFile> files = read_json_files(std::move(entries), [&](const Path& name) {
    const auto twin = renamed(name, "internalProjection", "prompt");
    return twin ? !names.contains(*twin) : !is_named_as_response(name) && !has_in_name(name, "expected");
  });
  const bool has_sets = !files.empty();
  std::erase_if(files, [](const JsonFile& file) { return std::ranges::none_of(file.sets, has_questions); });
  if (!files.empty()) return files;
  throw InputError(has_sets ? path + ": it holds results, not a prompt"
                            : path + ": it holds no ACVP prompt for " + families_with_vectors());
}

std::deque<JsonFile> read_responses(const std::string& path) {
  std::string nists;
  std::deque<JsonFile> files = read_json_files(entries_in(path), [&](const Path& name) {
    if (is_named_as_response(name)) return true;
    if (is_named_as_nists(name)) nists = name.string();
    return !is_named_as_nists(name) && !usual_response(name);
  });
  const bool has_sets = !files.empty();
  std::erase_if(files, [](const JsonFile& file) {
    return !is_named_as_response(file.entry.name) &&
           within([&] { return file.entry.place; }, [&] { return std::ranges::all_of(file.sets, is_bare_prompt); });
  });
  if (!files.empty()) return files;
  if (!nists.empty()) {
    throw InputError(
        "{}: it holds no response. A file such as {} is taken for NIST's own, unless it is named by itself", path,
        nists);
  }
  throw InputError(path + (has_sets ? ": it holds a prompt, not a response" : ": it holds no ACVP response"));
}

std::vector<HashedFile> hashes_of(const std::deque<JsonFile>& files) {
  std::vector<HashedFile> hashes;
  std::set<Path> seen;
  for (const JsonFile& file : files) {
    if (seen.insert(file.entry.file).second)
      hashes.push_back({valid_utf8(file.entry.file.string()), to_hex(sha256(file.entry.file_bytes))});
  }
  return hashes;
}

}  // namespace pqtrial::acvp
