// The prompts and responses in a lab's file, folder or archive, and the names that ACVP's tools give them.
#pragma once

#include <deque>

#include "base/archive.hpp"
#include "base/json.hpp"
#include "model/implementation.hpp"

namespace pqtrial::acvp {

// NIST has prompt.json, expectedResults.json and internalProjection.json. ACVP Proxy and acvpparser have
// testvector-request.json, testvector-expected.json and testvector-response.json. acvptool has vectors/NAME and
// expected/NAME. These two give nothing for a prompt with any other name.
[[nodiscard]] std::optional<Path> usual_expected_results(const Path& prompt);
[[nodiscard]] std::optional<Path> usual_response(const Path& prompt);
// Such a file holds a module's own answers, which nobody has vouched for.
[[nodiscard]] bool is_named_as_response(const Path& file);

struct JsonFile {
  Entry entry;
  JsonDocument document;
  Json root;
  std::vector<Json> sets;  // at least one
};

// Each throws an InputError if it finds none. Of a folder or an archive, they pass over the other kind, expected
// results, and files with no vector set.
[[nodiscard]] std::deque<JsonFile> read_prompts(const std::string& path);
[[nodiscard]] std::deque<JsonFile> read_responses(const std::string& path);

// Those on disk, once each.
[[nodiscard]] std::vector<HashedFile> hashes_of(const std::deque<JsonFile>& files);

}  // namespace pqtrial::acvp
