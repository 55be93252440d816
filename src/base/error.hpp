// How a command ends. The message of each error says what was wrong, where, and what to do.
#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace pqtrial {

// The exit statuses, from 0.
enum class Exit { ok, failed, wrong_call, cannot_say };

// From a message, or from a format and its arguments.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
  template <class First, class... Rest>
  Error(fmt::format_string<const First&, const Rest&...> format, const First& first, const Rest&... rest)
      : std::runtime_error(fmt::format(format, first, rest...)) {}
};

// A wrong call or unreadable input: exit status 2.
struct InputError : Error {
  using Error::Error;
};

// The trial could not be run: exit status 3.
struct TrialError : Error {
  using Error::Error;
};

// Runs `read`, and puts the result of `place` before the message of any InputError.
template <class Place, class Read>
auto within(const Place& place, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(place() + ": " + error.what());
  }
}

}  // namespace pqtrial
