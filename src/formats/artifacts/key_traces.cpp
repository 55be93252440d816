#include "formats/artifacts/sorting.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/keys/predecessors.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial {
namespace {

using namespace std::literals;

// 2.16.840.1.101.3.4.3 and .4, under which NIST names its signatures and its KEMs; and PBES2, which may hide them.
constexpr std::string_view kArcs[] = {"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03",
                                      "\x06\x09\x60\x86\x48\x01\x65\x03\x04\x04",
                                      "\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x05\x0D"};
// DER or BER that is cut or has an open length; JKS; JCEKS; BKS and UBER; and what is encrypted or packed in a way that
// we cannot open.
constexpr std::string_view kStarts[] = {"\x30\x80",
                                        "\x30\x81",
                                        "\x30\x82",
                                        "\x30\x83",
                                        "\xFE\xED\xFE\xED",
                                        "\xCE\xCE\xCE\xCE",
                                        "\0\0\0\1\0\0\0\x14"sv,
                                        "\0\0\0\2\0\0\0\x14"sv,
                                        "Salted__",
                                        "age-encryption",
                                        "$ANSIBLE_VAULT",
                                        "\x28\xB5\x2F\xFD",
                                        "7z\xBC\xAF"};
// PEM in base64; a JSON Web Key; those arcs in base64 at each alignment, and in hex; and a token.
constexpr std::string_view kTexts[] = {"LS0tLS1CRUdJTi", "\"AKP\"",          "BglghkgBZQME",     "YJYIZIAWUDB",
                                       "GCWCGSAFlAw",    "6086480165030403", "6086480165030404", "eyJhbGciOiJNTC1"};
constexpr const char* kEndings[] = {"key",  "pem",   "der",       "crt",   "cer",      "pub", "priv", "sig",
                                    "seed", "pk",    "sk",        "ct",    "p7[bcms]", "p8",  "pk8",  "p12",
                                    "pfx",  "jks",   "bks",       "bcfks", "keystore", "jwk", "jws",  "gpg",
                                    "enc",  "sig.*", "signature", "csr",   "crl",      "jwt", "cms"};
// ELF, a Java class, Mach-O, WebAssembly, Windows, Dalvik, an object archive; PNG, JPEG, GIF, PDF and web fonts.
constexpr std::string_view kProgramsAndMedia[] = {
    "\177ELF",   "\xCA\xFE\xBA\xBE", "\xCF\xFA\xED\xFE", "\xCE\xFA\xED\xFE", "\0asm"sv, "MZ\x90\0"sv, "dex\n0",
    "!<arch>\n", "\x89PNG",          "\xFF\xD8\xFF\xE0", "\xFF\xD8\xFF\xE1", "GIF8",    "%PDF-",      "wOF2",
    "wOFF"};
// In base64: a seed, and the smallest ciphertext.
constexpr std::size_t kShortestValue = 43;
constexpr std::size_t kLongValue = 1024;
constexpr std::size_t kLongestClassical = 512;
// A list of words has shorter lines than any encoder writes.
constexpr std::size_t kShortestLine = 30;

bool contains_any(std::string_view text, std::span<const std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

bool is_base64(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || "+/=-_"sv.find(c) != std::string_view::npos;
}

// A value in hex or base64: the whole file, or a long one among other text.
bool holds_encoded_value(std::string_view text) {
  std::size_t run = 0;
  std::size_t line = 0;
  bool is_whole = true;
  for (const char c : trimmed(text)) {
    if (c == '\r' || c == ':' || (c == '\n' && (line == 0 || std::exchange(line, 0) >= kShortestLine))) continue;
    ++line;
    run = is_base64(c) ? run + 1 : 0;
    is_whole = is_whole && run > 0;
    if (run >= kLongValue) return true;
  }
  return is_whole && run >= kShortestValue;
}

// As `openssl pkey -text` or `xxd -i` writes it.
bool holds_dump(std::string_view text) {
  const auto is_titled = [&](const ParameterSet& set) {
    return text.find(fmt::format("{} Private-Key", set.name)) != text.npos;
  };
  if (text.find(" Private-Key") != text.npos && std::ranges::any_of(parameter_sets(), is_titled)) return true;
  Bytes bytes;
  for (std::size_t at = text.find("0x"); at != text.npos; at = text.find("0x", at + 2)) {
    if (const auto byte = from_hex(text.substr(at + 2, 2)); byte && !byte->empty()) bytes.push_back(byte->front());
  }
  return der_may_hold_key(bytes) || (bytes.size() > kLongestClassical && !values_of_size(bytes.size()).empty());
}

// An SSH key or an RSA signature, which have the endings of ours.
bool is_plainly_classical(const std::string& name, std::string_view raw) {
  const bool is_ssh = raw.starts_with("ssh-ed25519 ") || raw.starts_with("ssh-rsa ") || raw.starts_with("ecdsa-sha2-");
  return is_ssh ||
         (name.ends_with(".sig") && (raw.size() == 256 || raw.size() == 384 || raw.size() == kLongestClassical));
}

// Keys look random. Programs and most other files have many zeros.
bool is_raw_value(ByteView bytes) {
  const bool fits = !values_of_size(bytes.size()).empty() || lookalike_of_size(bytes.size());
  return fits && std::cmp_less(8 * std::ranges::count(bytes, 0), bytes.size()) &&
         std::ranges::any_of(bytes, [](std::uint8_t byte) { return byte > 127; });
}

bool has_key_ending(const std::string& name) {
  return std::ranges::any_of(kEndings, [&](const char* ending) { return glob_matches("*."s + ending, name); });
}

}  // namespace

bool der_may_hold_key(ByteView der) { return contains_any(as_text(der), kArcs); }

bool may_be_pem(std::string_view text) {
  constexpr std::string_view kBegin = "-----BEGIN";
  constexpr std::size_t kReach = 250;
  if (bare_text(as_bytes(text)).starts_with(kBegin)) return true;
  for (std::size_t at = text.find(kBegin); at != std::string_view::npos; at = text.find(kBegin, at + 1)) {
    std::size_t run = 0;
    for (const char c : text.substr(at, kReach)) {
      run = is_base64(c) && c != '-' && c != '_' ? run + 1 : 0;
      if (run == kShortestLine) return true;
    }
  }
  return false;
}

bool text_may_hold_key(std::string_view text) { return contains_any(text, kTexts) || holds_encoded_value(text); }

bool is_program_or_media(ByteView bytes) {
  return std::ranges::any_of(kProgramsAndMedia,
                             [&](std::string_view start) { return as_text(bytes).starts_with(start); });
}

std::vector<std::pair<const ParameterSet*, Field>> values_of_size(std::size_t size) {
  std::vector<std::pair<const ParameterSet*, Field>> values;
  for (const ParameterSet& set : parameter_sets()) {
    if (!set.is_standard()) continue;
    if (size == set.sk_size) values.emplace_back(&set, Field::sk);
    if (size == set.pk_size) values.emplace_back(&set, Field::pk);
    if (size == set.output_size) values.emplace_back(&set, set.is_kem() ? Field::ct : Field::sig);
    if (size == set.seed_size && set.family->traits.has_seed_keys) values.emplace_back(&set, Field::seed);
    if (size == kSharedSecretSize && set.is_kem()) values.emplace_back(&set, Field::ss);
  }
  return values;
}

bool may_hold_key(const std::string& name, ByteView bytes) {
  const std::string_view raw = as_text(bytes);
  if (is_program_or_media(bytes) || is_plainly_classical(name, raw) || glob_matches("*.sha[0-9][0-9][0-9]", name))
    return false;
  if (has_key_ending(name) ||
      std::ranges::any_of(kStarts, [&](std::string_view start) { return raw.starts_with(start); }) ||
      der_may_hold_key(bytes) || is_raw_value(bytes)) {
    return true;
  }
  // Without its zeros and its byte-order mark, ASCII that was saved as UTF-16 is ASCII again.
  std::string text(raw.substr(std::min(raw.find_first_not_of("\xFF\xFE\xEF\xBB\xBF"), raw.size())));
  std::erase(text, '\0');
  return may_be_pem(text) || holds_dump(text) || text_may_hold_key(text);
}

}  // namespace pqtrial
