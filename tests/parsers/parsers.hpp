// pqtrial's own parsers, each with inputs that it accepts. The property tests and the fuzzer both damage those inputs.
#pragma once

#include <string>
#include <vector>

namespace pqtrial::parsers {

struct Parser {
  const char* name;
  std::vector<std::string> samples;
  // True if the input was accepted, and false if it was refused in the proper way. Anything else is a fault.
  bool (*parse)(const std::string& input);
};

[[nodiscard]] const std::vector<Parser>& all();
[[nodiscard]] Parser user_files();

}  // namespace pqtrial::parsers
