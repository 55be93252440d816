#include "formats/keys/password.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxPasswordFile = 4096;
constexpr int kMostPrompts = 3;

// An error does not repeat the path: someone may have given the password in its place.
std::string password_in(const std::string& path) {
  std::string content;
  try {
    content = read_file(path, kMaxPasswordFile);
  } catch (const InputError&) {
    throw InputError("--password-file must name a readable file of at most 4,096 bytes, with the password on line 1");
  }
  if (content.find('\0') != std::string::npos) {
    throw InputError("--password-file: the file is UTF-16 or binary. Save it as UTF-8");
  }
  if (content.starts_with("\xEF\xBB\xBF")) content.erase(0, 3);
  return content.substr(0, content.find_first_of("\r\n"));
}

std::string ask(const std::string& prompt) {
  std::array<char, 1024> typed{};
  return EVP_read_pw_string(typed.data(), typed.size() - 1, prompt.c_str(), 0) == 0 ? typed.data() : "";
}

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread so far
Password::Password(const std::vector<std::string>& files) : known_(mapped(files, password_in)) {
  const char* value = std::getenv(kPasswordVariable);
  if (value != nullptr && *value != '\0') known_.emplace_back(value);
  // An editor may have left spaces.
  for (const std::string& given : std::vector(known_))
    if (trimmed(given) != given) known_.emplace_back(trimmed(given));
  may_ask_ = value == nullptr && files.empty() && isatty(STDIN_FILENO) == 1 && errors_go_to_terminal();
  unsetenv(kPasswordVariable);
}
// NOLINTEND(concurrency-mt-unsafe)

std::optional<std::string> Password::find(const std::string& name,
                                          const std::function<bool(const std::string&)>& opens) {
  for (const std::string& password : known_)
    if (opens(password)) return password;
  if (opens("")) return "";
  for (int i = 0; may_ask_ && i < kMostPrompts; ++i) {
    std::string typed = ask(fmt::format("Password for {} (Enter skips it): ", printable(name)));
    if (typed.empty()) break;
    known_.push_back(typed);
    if (opens(typed)) return typed;
  }
  return std::nullopt;
}

}  // namespace pqtrial
