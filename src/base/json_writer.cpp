#include "base/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json.hpp"

namespace pqtrial {
namespace {

constexpr auto kIsPlain = [] {
  std::array<bool, 256> plain{};
  for (int c = ' '; c < 0x7f; ++c) plain[c] = c != '"' && c != '\\';
  return plain;
}();

void append_escaped(std::string& out, std::string_view text) {
  for (const char c : valid_utf8(text)) {
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (static_cast<unsigned char>(c) < ' ' || c == 0x7f) {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
}

}  // namespace

void JsonWriter::new_line() { out_.append("\n").append(2 * static_cast<std::size_t>(depth_), ' '); }

void JsonWriter::separate() {
  if (!after_key_) {
    if (!first_) out_ += ',';
    if (depth_ > 0 && depth_ <= indent_depth_) new_line();
  }
  first_ = after_key_ = false;
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  out_ += bracket;
  ++depth_;
  first_ = true;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  if (--depth_ < indent_depth_ && !first_) new_line();
  out_ += bracket;
  first_ = false;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_ += ':';
  if (depth_ <= indent_depth_) out_ += ' ';
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  separate();
  if (std::ranges::all_of(as_bytes(text), [](std::uint8_t c) { return kIsPlain[c]; })) {
    text.copy(&out_.append(text.size() + 2, '"').back() - text.size(), text.size());
  } else {
    append_escaped(out_ += '"', text);
    out_ += '"';
  }
  return *this;
}

JsonWriter& JsonWriter::value(double number) { return raw(std::isfinite(number) ? fmt::format("{}", number) : "null"); }

JsonWriter& JsonWriter::hex(ByteView bytes) {
  separate();
  out_ += '"';
  append_hex(out_, bytes);
  out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  out_ += json;
  return *this;
}

}  // namespace pqtrial
