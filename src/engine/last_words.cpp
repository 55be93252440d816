#include "engine/last_words.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace pqtrial {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t kAbsent = std::string_view::npos;
constexpr std::size_t kLongestLine = 600;
constexpr std::size_t kLongestGist = 200;
constexpr std::size_t kMostLines = 24;
constexpr std::size_t kLinesInGist = 3;
constexpr std::size_t kDigitsOfAnAddress = 9;
constexpr std::string_view kSdkMark = "pqtrial-crash: ";
constexpr std::string_view kAtLeast = " at least ";
constexpr std::string_view kPastTheEnd = " past the end of ";

struct Account {
  std::string gist;
  Lines lines;
};

bool holds(std::string_view text, std::string_view part) { return text.find(part) != kAbsent; }
std::string_view text_before(std::string_view text, std::string_view mark) { return text.substr(0, text.find(mark)); }
// Empty if the mark is not there.
std::string_view text_after(std::string_view text, std::string_view mark) {
  return holds(text, mark) ? text.substr(text.find(mark) + mark.size()) : std::string_view();
}
std::string_view without_folder(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Text is cut only between the characters of UTF-8.
std::size_t next_character(std::string_view text, std::size_t at) {
  while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80) ++at;
  return at;
}
std::string start_of(std::string_view text, std::size_t size) {
  return text.size() <= size ? std::string(text) : std::string(text.substr(0, next_character(text, size))) + "…";
}
std::string end_of(std::string_view text, std::size_t size) {
  return std::string(text.size() <= size ? text : text.substr(next_character(text, text.size() - size)));
}

std::string without_addresses(std::string line) {
  for (std::size_t at = line.find("0x"); at != kAbsent; at = line.find("0x", at + 2)) {
    const std::size_t digits = std::min(line.find_first_not_of("0123456789abcdef", at + 2), line.size()) - at - 2;
    if (digits >= kDigitsOfAnAddress) line.replace(at + 2, digits, "…");
  }
  return line;
}

// A C++ name without its template arguments and parameters, which can fill a screen.
std::string short_name(const std::string& symbol) {
  // An adapter's call is a lambda, and the compiler puts its code into std::function's.
  if (holds(symbol, "_Function_handler") && holds(symbol, "pqtrial")) return "the adapter";
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string name;
  int depth = 0;
  for (const char c : demangled ? std::string_view(demangled.get()) : std::string_view(symbol)) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) name += c;
    if ((c == '>' || c == ')') && depth > 0) --depth;
  }
  // An anonymous namespace leaves its colons.
  while (holds(name, "::::")) name.erase(name.find("::::"), 2);
  return std::string(text_before(name.starts_with("::") ? name.substr(2) : name, " [clone"));
}

struct StackFrame {
  std::string function;  // empty if it has no symbol
  std::string place;     // "libmine.so+0x1a2b" or "sign.c:88"

  // memcpy, abort and their like only do what their caller asks.
  [[nodiscard]] bool is_runtime() const {
    const auto starts_place = [&](std::string_view start) { return place.starts_with(start); };
    return std::ranges::any_of(std::array{"libc.so", "libc-", "libstdc++", "libgcc_s", "libasan", "libubsan", "unknown",
                                          "sanitizer_", "asan_"},
                               starts_place) ||
           function.starts_with("__");
  }
  [[nodiscard]] std::string text() const { return function.empty() ? place : fmt::format("{} ({})", function, place); }
};

// The innermost frame of the library. Where that has no symbol, its nearest caller that has one helps.
std::string guilty_function(const std::vector<StackFrame>& frames, bool with_place) {
  const auto first = std::ranges::find_if_not(frames, &StackFrame::is_runtime);
  if (first == frames.end()) return frames.empty() ? "the library" : frames.front().text();
  if (!first->function.empty()) return with_place ? first->text() : first->function;
  const auto named = std::find_if(first, frames.end(), [](const StackFrame& one) { return !one.function.empty(); });
  return named == frames.end() ? first->place : fmt::format("{}, under {},", first->place, named->function);
}

std::string in_guilty_function(const std::vector<StackFrame>& frames, bool with_place) {
  std::string words = frames.empty() ? "" : " in " + guilty_function(frames, with_place);
  if (words.ends_with(',')) words.pop_back();
  return words;
}

void add_frames(Lines& lines, const std::vector<StackFrame>& frames) {
  std::size_t number = 0;
  for (const StackFrame& frame : first_few(kMostLines, frames))
    lines.push_back(fmt::format("#{} {}", number++, frame.text()));
}

struct SdkReport {
  std::vector<StackFrame> frames;
  std::string deed;  // "reads at least 1 byte past the end of sig (2,419 bytes)"
};

std::string describe_overrun(std::string_view fields) {
  const auto take = [&] { return text_before(std::exchange(fields, text_after(fields, " ")), " "); };
  const std::string_view access = take();
  const std::string_view buffer = take();
  const auto size = parse_count(take());
  const auto past = parse_count(take());
  if (!size || !past) return {};
  const std::string_view verb = access == "read" ? "reads" : access == "write" ? "writes" : "reaches";
  return fmt::format("{}{}{}{}{} ({})", verb, kAtLeast, counted(*past, "byte"), kPastTheEnd, buffer,
                     counted(*size, "byte"));
}

SdkReport take_sdk_report(Lines& lines) {
  SdkReport report;
  const auto is_the_sdks = [](const std::string& line) { return line.starts_with(kSdkMark); };
  for (const std::string& line : filtered(lines, is_the_sdks)) {
    const std::string_view entry = text_after(line, kSdkMark);
    const std::string_view fields = text_after(entry, " ");
    if (entry == "null") report.deed = "dereferences a null pointer";
    if (entry.starts_with("overrun ")) report.deed = describe_overrun(fields);
    if (entry.starts_with("frame ") && fields.ends_with(')')) {
      const std::string_view place = text_after(fields.substr(0, fields.size() - 1), "(");
      report.frames.push_back({short_name(std::string(trimmed(text_before(fields, "(")))), std::string(place)});
    }
  }
  std::erase_if(lines, is_the_sdks);
  return report;
}

// "#1 0x55d0 in unpack /src/sign.c:88:3", or "#1 0x55d0  (/lib/libmine.so+0x1a2b) (BuildId: 5f)"
StackFrame sanitizer_frame(std::string_view line) {
  const std::string_view rest = trimmed(text_before(text_after(line, " "), " (BuildId"));
  std::string_view place = without_folder(rest.substr(rest.rfind(' ') + 1));
  if (place.ends_with(')')) place.remove_suffix(1);
  const std::string_view function = text_after(rest.substr(0, rest.rfind(' ')), " in ");
  return {short_name(std::string(function)), std::string(place)};
}

// Only the first stack: the later ones say where the memory came from.
std::vector<StackFrame> sanitizer_frames(Lines::const_iterator line, Lines::const_iterator end) {
  const auto is_frame = [](const std::string& one) { return trimmed(one).starts_with('#'); };
  std::vector<StackFrame> frames;
  for (line = std::find_if(line, end, is_frame); line != end && is_frame(*line); ++line) {
    if (!frames.empty() && trimmed(*line).starts_with("#0 ")) break;
    if (holds(*line, " in pqtrial::adapter::serve")) break;
    frames.push_back(sanitizer_frame(trimmed(*line)));
  }
  return frames;
}

// "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address …"
std::optional<Account> sanitizer_error(const Lines& lines) {
  const auto head = std::ranges::find_if(lines, [](const std::string& line) {
    return holds(line, "Sanitizer: ") && (holds(line, "ERROR: ") || holds(line, "WARNING: "));
  });
  if (head == lines.end()) return std::nullopt;
  const std::string_view kind = text_before(text_before(text_before(text_after(*head, ": "), " on "), " ("), ": mem");
  const std::vector<StackFrame> frames = sanitizer_frames(head, lines.end());
  Account account{start_of(kind, kLongestGist) + in_guilty_function(frames, true)};
  for (auto line = head; line != lines.end(); ++line) {
    if (line->starts_with("READ of size") || line->starts_with("WRITE of size")) {
      account.gist +=
          fmt::format(", a {} of {}", line->starts_with('R') ? "read" : "write",
                      counted(parse_count(text_before(text_after(*line, "size "), " ")).value_or(0), "byte"));
    } else if (holds(*line, "-byte region")) {
      account.lines.push_back(fmt::format("It is {}", text_before(text_after(*line, "is located "), " [")));
    } else if (holds(*line, "<== Memory access")) {
      account.lines.push_back(fmt::format("It is at the variable {}", text_before(text_after(*line, ") "), " <==")));
    }
  }
  add_frames(account.lines, frames);
  return account;
}

// "sign.c:88:3: runtime error: shift exponent 32 is too large". A build that recovers prints these and goes on, so only
// one at the very end can be the cause.
std::optional<Account> undefined_behaviour(const Lines& lines) {
  constexpr std::string_view kMark = ": runtime error: ";
  const auto belongs_to_it = [](const std::string& line) {
    return line.starts_with(' ') || line.starts_with("SUMMARY: ") || holds(line, ": note: ");
  };
  const auto head = std::find_if_not(lines.rbegin(), lines.rend(), belongs_to_it);
  if (head == lines.rend() || !holds(*head, kMark) || head->starts_with("panic")) return std::nullopt;
  Account account{fmt::format("UndefinedBehaviorSanitizer: {}, at {}", start_of(text_after(*head, kMark), kLongestGist),
                              without_folder(text_before(*head, kMark)))};
  add_frames(account.lines, sanitizer_frames(head.base(), lines.end()));
  return account;
}

// "thread 'main' (71) panicked at src/sign.rs:88:3:", and the message on the next line.
std::string rust_panic(Lines& lines) {
  const auto head = std::ranges::find_if(lines, [](const std::string& line) { return holds(line, " panicked at "); });
  if (head == lines.end()) return {};
  const std::string place(text_after(*head, " panicked at "));
  *head = "panicked at " + place;
  if (!place.ends_with(':') || head + 1 == lines.end()) return *head;
  return fmt::format("panicked at {} {}", without_folder(place), head[1]);
}

// The exception follows the last of the frames, which are indented.
std::string python_exception(const Lines& lines) {
  const auto frame =
      std::find_if(lines.rbegin(), lines.rend(), [](const std::string& line) { return line.starts_with("  File \""); });
  const auto error = std::find_if(frame.base(), lines.end(), [](const std::string& line) { return line[0] != ' '; });
  if (frame == lines.rend() || error == lines.end()) return {};
  return fmt::format("{} ({}:{})", start_of(*error, kLongestGist),
                     without_folder(text_before(text_after(*frame, "\""), "\"")),
                     text_before(text_after(*frame, "\", line "), ","));
}

// Go, Java and Node.js give the cause first, and the stack after it.
bool opens_a_stack(const std::string& line) {
  const std::string_view word = text_before(line, " ");
  return word == "panic:" || word.ends_with("Error:") || line.starts_with("fatal error: ") ||
         line.starts_with("Exception in thread ");
}

Account other_words(Lines lines) {
  std::string gist = rust_panic(lines);
  if (gist.empty()) gist = python_exception(lines);
  if (const auto head = std::ranges::find_if(lines, opens_a_stack); gist.empty() && head != lines.end()) {
    gist = *head;
    lines.erase(lines.begin(), head);
    lines.resize(std::min(lines.size(), kMostLines));
  }
  const auto last = [&](std::size_t count) { return std::span(lines).last(std::min(count, lines.size())); };
  const bool says_all = lines.size() <= (gist.empty() ? kLinesInGist : 1);
  if (gist.empty()) gist = end_of(joined(mapped(last(kLinesInGist), trimmed), " / "), kLongestLine);
  return {start_of(gist, kLongestLine), mapped(last(says_all ? 0 : kMostLines),
                                               [](const std::string& line) { return start_of(line, kLongestGist); })};
}

}  // namespace

std::string account_of_death(std::string_view ending, std::string_view errors) {
  Lines lines;
  while (!errors.empty()) {
    std::string line = without_addresses(std::string(take_line(errors)));
    std::ranges::replace(line, '\t', ' ');
    if (!trimmed(line).empty()) lines.push_back(line.substr(0, line.find_last_not_of(" \r") + 1));
  }
  const SdkReport sdk = take_sdk_report(lines);
  std::optional<Account> sanitizer = sanitizer_error(lines);
  // A fault that comes after such a line is not the sanitizer's doing.
  if (!sanitizer && (sdk.frames.empty() || holds(ending, "SIGABRT"))) sanitizer = undefined_behaviour(lines);

  // After a report that names the fault, only an ending that is not the fault's doing is worth its words.
  const bool is_plain_end = ending.starts_with("exited") || ending.starts_with("was ended");
  const std::string start = is_plain_end ? "" : fmt::format("the worker {}: ", ending);
  Account account;
  if (!sdk.deed.empty()) {
    account.gist = fmt::format("{}{} {}", start, guilty_function(sdk.frames, false), sdk.deed);
  } else if (sanitizer) {
    account = {start + sanitizer->gist, sanitizer->lines};
  } else {
    account = other_words(std::move(lines));
    account.gist = fmt::format("the worker {}{}{}{}", ending, in_guilty_function(sdk.frames, false),
                               account.gist.empty() ? "" : "; it wrote: ", account.gist);
  }
  if (!sdk.deed.empty() || !sanitizer || sanitizer->lines.empty()) add_frames(account.lines, sdk.frames);
  account.lines.insert(account.lines.begin(), account.gist);
  return joined(account.lines, "\n");
}

std::string_view overrun_buffer(std::string_view reason) {
  return text_before(text_after(text_after(text_before(reason, "\n"), kAtLeast), kPastTheEnd), " ");
}

std::string_view overrun_deed(std::string_view reason) { return text_before(reason, kAtLeast); }

std::string with_overrun_size(std::string reason, std::uint64_t bytes, std::string_view deed) {
  const std::size_t start = reason.find(kAtLeast);
  const std::size_t end = reason.find(kPastTheEnd, start);
  if (end == kAbsent) return reason;
  if (overrun_deed(reason).ends_with(deed)) return reason.replace(start, end - start, ' ' + counted(bytes, "byte"));
  const std::size_t after = std::min(reason.find(';', end), reason.size());
  return reason.insert(after, fmt::format("; {} {} past it", deed, counted(bytes, "byte")));
}

}  // namespace pqtrial
