// Which vector set of a response answers which of a prompt.
#pragma once

#include "formats/acvp/acvp.hpp"
#include "formats/acvp/files.hpp"

namespace pqtrial::acvp {

struct SetInFile {
  const JsonFile* file;
  Json json;
  VectorSet heading;

  // "prompt.json (vsId 42, ML-KEM, keyGen, FIPS203)"
  [[nodiscard]] std::string name() const;
};

struct Pairing {
  std::vector<std::pair<SetInFile, std::optional<SetInFile>>> prompts;  // each with its response
  std::vector<SetInFile> unasked;
};

// Throws an InputError if no set has its response.
[[nodiscard]] Pairing pair_up(const std::deque<JsonFile>& prompts, const std::deque<JsonFile>& responses);

}  // namespace pqtrial::acvp
