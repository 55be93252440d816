// From what the user names, [LABEL=]NAME[@VERSION][:PATH], to the command that starts its worker.
#pragma once

#include "base/process.hpp"
#include "model/implementation.hpp"

namespace pqtrial {

struct Spec {
  std::string label, name, version, path;
  [[nodiscard]] std::string without_label() const;
};

[[nodiscard]] Spec parse_spec(const std::string& text);

struct Resolved {
  Implementation implementation;  // all but what its worker will declare
  Launch launch;
  std::shared_ptr<const void> keep_alive;  // an adapter built for this run
};

// Throws a TrialError if the library is not there.
[[nodiscard]] Resolved resolve(const Spec& spec);

// These describe how a worker is started, such that the same code at another path gives the same description.
// A word of a command, or a part of one as in `--lib=a.so:b.so` or `sh -c 'exec ./a.py'`, may name a file, a folder or
// a program on the PATH. Code and configuration then count by their content, and a folder by its path too. Any other
// file counts by its name, since it may be a log or state that the worker writes.

// A command that the user gave as `text`. Its words are secret if variables were expanded in it.
void add_command(Setup& setup, std::string_view text, const std::vector<std::string>& words);
void add_variable_value(Setup& setup, const std::string& value);
// Only the code that the word names, and not the word.
void add_code_in(Setup& setup, const std::string& word);

}  // namespace pqtrial
