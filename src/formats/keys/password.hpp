// The passwords of a user's key files. They are secrets like the keys: no message, file or worker gets one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pqtrial {

inline constexpr const char* kPasswordVariable = "PQTRIAL_PASSWORD";

class Password {
 public:
  // It knows none, and never asks.
  Password() = default;
  // From the first line of each file, from the variable, and else from a prompt if the user is at a terminal. It takes
  // the variable out of the environment, so make it before any thread or worker starts.
  explicit Password(const std::vector<std::string>& files);

  // The first that `opens` takes, the empty one included. `name` is the file's, for the prompt.
  [[nodiscard]] std::optional<std::string> find(const std::string& name,
                                                const std::function<bool(const std::string&)>& opens);
  [[nodiscard]] bool was_given() const { return !known_.empty(); }

 private:
  std::vector<std::string> known_;
  bool may_ask_ = false;
};

}  // namespace pqtrial
