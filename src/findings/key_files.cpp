// Names the part of a key file that is wrong: the PEM label, the line length, the OID, the form or the key itself.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "findings/details.hpp"
#include "findings/labels.hpp"
#include "formats/keys/key.hpp"
#include "formats/keys/pem.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kPemWidth = 64;
constexpr std::size_t kMaxQuoted = 60;

// The length of the first line of base64 that breaks the rule: all are full, but the last may be shorter.
std::optional<std::size_t> wrong_line_length(std::string_view text) {
  std::vector<std::size_t> lengths;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (!line.empty() && !line.starts_with('-')) lengths.push_back(line.size());
  }
  if (!lengths.empty() && lengths.back() <= kPemWidth) lengths.pop_back();
  const auto wrong = std::ranges::find_if(lengths, [](std::size_t length) { return length != kPemWidth; });
  return wrong == lengths.end() ? std::nullopt : std::optional{*wrong};
}

std::optional<WrongEncoding> wrong_pem(ByteView text, bool is_public, const std::string& keys) {
  const std::vector<pem::Block> blocks = pem::read(text);
  if (blocks.empty() || blocks[0].der.empty()) {
    return WrongEncoding{fmt::format("writes {} as PEM that cannot be read", keys), "there is no whole block of PEM"};
  }
  const std::string_view label = is_public ? "PUBLIC KEY" : "PRIVATE KEY";
  if (blocks[0].label != label) {
    const bool is_quotable = blocks[0].label.size() <= kMaxQuoted &&
                             std::ranges::all_of(blocks[0].label, [](char c) { return c >= ' ' && c <= '~'; });
    return WrongEncoding{
        fmt::format("writes {} under the wrong PEM label", keys),
        fmt::format(R"(the label is {}, not "{}")", is_quotable ? '"' + blocks[0].label + '"' : "garbled", label)};
  }
  const auto length = wrong_line_length(as_text(text));
  if (!length) return std::nullopt;
  return WrongEncoding{fmt::format("writes {} in PEM lines of the wrong length", keys),
                       fmt::format("a line has {}, not {}", counted(*length, "character"), kPemWidth)};
}

std::string oid_in_words(const Algorithm& algorithm) {
  if (algorithm.oid.size() > kMaxQuoted) return "too long";
  return algorithm.name.empty() ? algorithm.oid : fmt::format("{} ({})", algorithm.oid, algorithm.name);
}

// A public key counts as a private one that holds nothing else.
std::optional<PrivateKeyInfo> read_key_file(ByteView file, bool is_public) {
  const Bytes der = pem::unwrapped(file);
  if (!is_public) return read_pkcs8(der);
  const auto key = read_spki(der);
  return key ? std::optional{PrivateKeyInfo{.algorithm = key->algorithm, .pk = key->pk, .flaw = key->flaw}}
             : std::nullopt;
}

std::string wrong_key(const StepValues& q, const PrivateKeyInfo& key, Oracle& oracle) {
  const ByteView seed = q.in(Field::seed);
  if (!key.seed.empty() && !same(key.seed, seed)) return first_difference(q.set, Field::seed, key.seed, seed);
  const auto& right = oracle.keys(q.set, seed);
  if (!right) return {};
  if (!key.pk.empty() && key.pk != right->pk) return first_difference(q.set, Field::pk, key.pk, right->pk);
  return key.sk.empty() ? "" : first_difference(q.set, Field::sk, key.sk, right->sk);
}

}  // namespace

std::optional<WrongEncoding> wrong_encoding(const StepValues& q, Oracle& oracle) {
  const bool is_export = q.call.op == Op::export_key && q.outputs.contains(Field::data) && q.has_whole(Field::seed);
  if (!is_export || q.set.family->keys == nullptr) return std::nullopt;
  const bool is_public = q.call.form == KeyForm::spki;
  const std::string keys = fmt::format("{} {} keys", q.set.family->name, is_public ? "public" : "private");
  if (q.call.encoding == Encoding::pem) {
    if (auto wrong = wrong_pem(q.out(Field::data), is_public, keys)) return wrong;
  }
  const std::string_view container = is_public ? "SubjectPublicKeyInfo" : "PKCS#8";
  const std::string departs = fmt::format("writes {} in a form that is not the standard {}", keys, container);
  const auto key = read_key_file(q.out(Field::data), is_public);
  if (!key) return WrongEncoding{departs, fmt::format("it is not the DER of a {} key", container)};
  if (key->algorithm.oid != q.set.oid) {
    return WrongEncoding{fmt::format("writes {} with the wrong OID", keys),
                         fmt::format("the OID is {}, not {}", oid_in_words(key->algorithm), q.set.oid)};
  }
  if (!key->flaw.empty()) return WrongEncoding{departs, fmt::format("it writes {}", key->flaw)};
  if (std::string difference = wrong_key(q, *key, oracle); !difference.empty()) {
    return WrongEncoding{fmt::format("writes {} that do not follow from their seeds", keys), std::move(difference),
                         true};
  }
  const KeyForm asked = q.call.form.value_or(KeyForm::library_default);
  if (is_public || asked == KeyForm::library_default || key->form() == asked) return std::nullopt;
  return WrongEncoding{fmt::format("writes {} in another form than it is asked for", keys),
                       fmt::format(R"(the form is "{}", not "{}")", name_of(key->form()), name_of(asked))};
}

std::string flaw_in_key_file(const StepValues& q) {
  const bool is_public = q.has(Field::spki);
  if (!is_public && !q.has(Field::pkcs8)) return {};
  const auto key = read_key_file(q.in(is_public ? Field::spki : Field::pkcs8), is_public);
  if (!key) return "the key file is not well-formed DER";
  if (!key->flaw.empty()) return fmt::format("the key file has {}", key->flaw);
  if (key->algorithm.set != &q.set) return "the key file's OID is " + oid_in_words(key->algorithm);
  const std::string_view inconsistency = is_public || q.set.is_slow() ? "" : open_key(*key).inconsistency;
  return inconsistency.empty() ? "" : fmt::format("the key is unsound ({})", inconsistency);
}

}  // namespace pqtrial
