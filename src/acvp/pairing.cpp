#include "acvp/pairing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace pqtrial::acvp {
namespace {

std::vector<SetInFile> sets_in(const std::deque<JsonFile>& files) {
  std::vector<SetInFile> sets;
  for (const JsonFile& file : files) {
    for (const Json& json : file.sets)
      sets.push_back({&file, json, within([&] { return file.entry.place; }, [&] { return heading_of(json); })});
  }
  return sets;
}

// A server knows the vsId from the address that a response is sent to, so a response may lack it.
bool may_answer(VectorSet response, const VectorSet& prompt) {
  if (!response.vs_id) response.vs_id = prompt.vs_id;
  return are_counterparts(prompt, response);
}

// NIST's files all have one vsId, so their places have to tell them apart. The least is the best.
auto distance(const SetInFile& prompt, const SetInFile& response) {
  const Path asked = prompt.file->entry.name;
  const Path given = response.file->entry.name;
  const bool is_usual = given == asked || given == usual_response(asked);
  const std::string& name = prompt.file->entry.name;
  const auto common = std::ranges::mismatch(name, response.file->entry.name).in1 - name.begin();
  return std::tuple(response.heading.vs_id != prompt.heading.vs_id, !is_usual,
                    given.parent_path() != asked.parent_path(), given.filename() != asked.filename(), -common);
}

}  // namespace

std::string SetInFile::name() const { return fmt::format("{} ({})", valid_utf8(file->entry.name), describe(heading)); }

Pairing pair_up(const std::deque<JsonFile>& prompts, const std::deque<JsonFile>& responses) {
  const std::vector<SetInFile> asked = sets_in(prompts);
  std::vector<SetInFile> given = sets_in(responses);
  // In a folder that is named for both, a file with questions and answers is no response to itself.
  std::erase_if(given, [&](const SetInFile& set) {
    const Entry& entry = set.file->entry;
    const auto is_same = [&](const JsonFile& prompt) {
      std::error_code ignored;
      return prompt.entry.name == entry.name && std::filesystem::equivalent(prompt.entry.file, entry.file, ignored);
    };
    return !entry.alone && std::ranges::any_of(prompts, is_same);
  });
  if (given.empty()) throw InputError("{} is the prompt, and there is no response beside it", asked.front().name());
  std::vector<std::tuple<decltype(distance(asked[0], given[0])), std::size_t, std::size_t>> pairs;
  for (std::size_t p = 0; p < asked.size(); ++p) {
    for (std::size_t r = 0; r < given.size(); ++r)
      if (may_answer(given[r].heading, asked[p].heading)) pairs.emplace_back(distance(asked[p], given[r]), p, r);
  }
  if (pairs.empty()) {
    throw InputError("{} is the response to another prompt than {}. Give the two that belong together",
                     given.front().name(), asked.front().name());
  }
  std::ranges::sort(pairs);
  Pairing pairing;
  for (const SetInFile& set : asked) pairing.prompts.emplace_back(set, std::nullopt);
  std::vector<bool> is_used(given.size());
  for (const auto& [rank, p, r] : pairs) {
    if (pairing.prompts[p].second || is_used[r]) continue;
    pairing.prompts[p].second = given[r];
    is_used[r] = true;
  }
  for (std::size_t r = 0; r < given.size(); ++r)
    if (!is_used[r]) pairing.unasked.push_back(given[r]);
  return pairing;
}

}  // namespace pqtrial::acvp
