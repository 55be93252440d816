#include "peers/spec.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/system.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;

// A larger folder, such as /usr/lib, counts by its name.
constexpr std::size_t kMaxFolderEntries = 2000;
constexpr std::uintmax_t kMaxFolderBytes = 64 << 20;

constexpr auto kCodeEndings = spelled(".py", ".pyz", ".js", ".mjs", ".cjs", ".ts", ".wasm", ".java", ".class", ".jar",
                                      ".options", ".sh", ".bash", ".go", ".rb", ".pl", ".php", ".lua", ".dll", ".exe");
constexpr auto kSettingsEndings = spelled(".cnf", ".conf", ".cfg", ".ini", ".toml", ".yaml", ".yml", ".properties");

constexpr auto kInterpreters = spelled("sh", "bash", "dash", "zsh", "ksh", "python", "pypy", "node", "nodejs", "bun",
                                       "perl", "ruby", "lua", "luajit", "php", "tclsh", "julia", "Rscript");
// A word that is no path is split as a list, and a part that is still none as a line for a shell.
constexpr auto kSeparators = spelled("=:,@", " \t\n;&|()<>'\"`");

// With any version after its name, as in python3.12.
bool is_interpreter(const Path& program) {
  const std::string name = program.filename().string();
  return std::ranges::count(kInterpreters, name.substr(0, name.find_last_not_of("0123456789.") + 1)) > 0;
}

enum class Content { code, settings, other };

Content content_of(const Path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error) || fs::file_size(path, error) == 0) return Content::other;
  const std::string start = start_of_file(path, 4);
  if (start.empty()) return Content::other;
  const std::string ending = path.extension().string();
  if (start == "\177ELF" || start.starts_with("#!") || std::ranges::count(kCodeEndings, ending) > 0)
    return Content::code;
  return std::ranges::count(kSettingsEndings, ending) > 0 ? Content::settings : Content::other;
}

// All but the hidden ones, in order. None if there are too many, or the folder is everyone's, like /tmp.
std::vector<Path> entries_under(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  if ((fs::status(folder, error).permissions() & fs::perms::sticky_bit) != fs::perms::none) return {};
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    if (entries.size() == kMaxFolderEntries) return {};
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

struct Found {
  Path path;
  Content content;
};

// The code and the settings that a path names.
std::vector<Found> found_at(const Path& path) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  std::vector<Found> found;
  std::uintmax_t size = 0;
  for (Path& file : is_folder ? entries_under(path) : std::vector{path}) {
    const Content content = content_of(file);
    if (content == Content::other) continue;
    size += fs::file_size(file, error);
    if (is_folder && size > kMaxFolderBytes) return {};
    found.push_back({std::move(file), content});
  }
  return found;
}

// As in Java's class path, a folder may end in `/*`.
Path path_in(std::string_view text) { return text.ends_with("/*") ? text.substr(0, text.size() - 1) : text; }

// From the working folder if it lies in that, since a checkout has another place on each machine.
std::string place_of(const Path& folder) {
  const Path whole = (fs::absolute(folder) / "").lexically_normal();
  const Path relative = whole.lexically_relative(fs::current_path());
  return (*relative.begin() == ".." ? whole : relative).string();
}

// Adds the files that words name to the setup, and gives the words with what stands for each path in them.
class WordReader {
 public:
  enum class Of { command, value };
  WordReader(Setup& setup, Of of) : setup_(setup), of_(of) {}

  std::string read(std::string_view word) { return split(word, 0) + '\0'; }

 private:
  std::string split(std::string_view text, std::size_t level) {
    std::error_code error;
    if (level == kSeparators.size() || fs::exists(path_in(text), error)) return read_part(text);
    std::string description;
    for (std::size_t at = 0; at <= text.size();) {
      const std::size_t end = std::min(text.find_first_of(kSeparators[level], at), text.size());
      if (end > at) description += split(text.substr(at, end - at), level + 1);
      description += text.substr(end, 1);
      at = end + 1;
    }
    return description;
  }

  std::string read_part(std::string_view part) {
    const Path path = path_in(part);
    std::error_code error;
    const bool is_script = script_is_next_ && fs::is_regular_file(path, error);
    if (of_ == Of::command && !part.starts_with('-')) script_is_next_ = is_interpreter(path);

    std::string description = add_files(path, is_script ? std::vector{Found{path, Content::code}} : found_at(path));
    if (description.empty()) {
      description = part;
    } else if (fs::is_directory(path, error)) {
      // Two folders with the same code may differ in their data, or the word may only happen to name one.
      description += place_of(path);
    }
    // It may be the program that a wrapper such as `nice` starts.
    if (of_ == Of::command && part.find('/') == std::string_view::npos) {
      if (const auto program = find_program(std::string(part))) description += add_files(*program, found_at(*program));
    }
    return description;
  }

  std::string add_files(const Path& named, const std::vector<Found>& files) {
    std::string description;
    for (const auto& [file, content] : files) {
      const std::string hash = to_hex(current_sha256(file));
      const bool is_code = content == Content::code;
      (is_code ? setup_.code : setup_.settings).push_back({file.string(), hash});
      description += fmt::format("<{} {}>", file.lexically_relative(named).string(), is_code ? hash : "settings");
    }
    return description;
  }

  Setup& setup_;
  Of of_;
  bool script_is_next_ = false;  // after an interpreter and its options
};

}  // namespace

void add_command(Setup& setup, std::string_view text, const std::vector<std::string>& words) {
  WordReader reader(setup, WordReader::Of::command);
  std::string description;
  for (const std::string& word : words) {
    const bool is_program = description.empty();
    description += reader.read(is_program ? find_program(word).value_or(word).string() : word);
  }
  (text.find('$') == std::string_view::npos ? setup.public_words : setup.secret_words) += description;
}

void add_variable_value(Setup& setup, const std::string& value) {
  setup.secret_words += WordReader(setup, WordReader::Of::value).read(value);
}

void add_code_in(Setup& setup, const std::string& word) {
  Setup named;
  WordReader(named, WordReader::Of::value).read(word);
  setup.code.insert(setup.code.end(), named.code.begin(), named.code.end());
}

}  // namespace pqtrial
