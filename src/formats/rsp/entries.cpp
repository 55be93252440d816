#include "formats/rsp/entries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "formats/vectors/json.hpp"

namespace pqtrial::rsp {
namespace {

using Names = std::initializer_list<std::string_view>;

const Names kPkNames{"pk", "ek"}, kSkNames{"sk", "dk"}, kCtNames{"ct", "c"}, kSigNames{"sig", "signature"};
const Names kMessageNames{"msg", "message", "m"};

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

class Splitter {
 public:
  void add(std::string_view line) {
    ++line_;
    if (line.empty() && !has_counts_) is_open_ = false;
    const std::size_t equals = line.find('=');
    if (line.empty() || line.starts_with('#') || (line.starts_with('[') && equals == std::string_view::npos)) return;
    if (equals == std::string_view::npos) return fault("it is not of the form `name = value`");
    const std::string name = lowered(trimmed(line.substr(0, equals)));
    if (name == "count" || !is_open_) text.entries.push_back({line_});
    require_few_cases(text.entries.size());
    has_counts_ = has_counts_ || name == "count";
    is_open_ = true;
    auto& fields = text.entries.back().fields;
    if (fields.size() == kMaxFields) return fault(fmt::format("its entry has more than {} fields", kMaxFields));
    if (!fields.emplace(name, trimmed(line.substr(equals + 1))).second)
      fault(fmt::format("\"{:.80}\" is given twice in one entry", valid_utf8(name)));
  }

  Text text;

 private:
  void fault(std::string_view what) {
    if (text.fault.empty()) text.fault = fmt::format("line {}: {}", line_, what);
  }

  std::size_t line_ = 0;
  bool is_open_ = false, has_counts_ = false;
};

// The fields of one entry, each of which must be taken.
class Unread {
 public:
  Unread(const TextEntry& entry, const ParameterSet& set) : fields_(entry.fields), set_(set) {}

  std::optional<std::string_view> text(Names names) {
    for (const std::string_view name : names) {
      if (const auto field = fields_.extract(lowered(name))) {
        name_ = name;
        return field.mapped();
      }
    }
    return std::nullopt;
  }

  Blob hex(Names names) {
    const auto value = text(names);
    return value ? hex_in(*value, name_) : nullptr;
  }

  Blob sized(Names names, std::size_t size) {
    Blob value = hex(names);
    if (value) require_size(value, size, name_, set_);
    return value;
  }

  Blob of(Field field, Names names) {
    Vector holder{.set = &set_};
    holder[field] = hex(names);
    if (holder[field]) require(holder, field, name_);
    return holder[field];
  }

  std::optional<std::uint64_t> number(Names names) {
    const auto value = text(names);
    const auto count = value ? parse_count(*value) : std::nullopt;
    if (value && (!count || *count > INT64_MAX)) throw InputError("\"{}\" is no whole number", name_);
    return count;
  }

  void require_length(std::string_view name, const Blob& value, std::size_t per_byte = 1) {
    const auto length = number({name});
    if (length && (!value || *length != per_byte * value->size()))
      throw InputError("\"{}\" is {}, but {} given", name, *length,
                       counted(value ? value->size() : 0, "byte") + " are");
  }

  void finish() const {
    if (!fields_.empty()) unknown_field(valid_utf8(fields_.begin()->first));
  }

 private:
  decltype(TextEntry::fields) fields_;
  const ParameterSet& set_;
  std::string_view name_;  // of the field that was taken last
};

Blob seed_in_parts(Unread& fields, const ParameterSet& set) {
  const auto& names = set.family->vectors->acvp_seed_parts;
  const auto parts =
      mapped(names, [&](std::string_view name) { return fields.sized({name}, set.seed_size / names.size()); });
  if (std::ranges::count(parts, nullptr) == std::ssize(parts)) return nullptr;
  Bytes seed;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i]) missing(names[i]);
    seed.insert(seed.end(), parts[i]->begin(), parts[i]->end());
  }
  return blob(std::move(seed));
}

void read_kem(Unread& fields, const ParameterSet& set, Kat& kat) {
  // Bouncy Castle's files have all the random bytes in one field.
  if (const Blob random = fields.sized({"random"}, set.seed_size + set.randomness_size)) {
    if (kat.key_seed) throw InputError("it gives the key's seed twice: by name, and in \"random\"");
    kat.key_seed = blob(to_bytes(ByteView(*random).first(set.seed_size)));
    kat.m = blob(to_bytes(ByteView(*random).subspan(set.seed_size)));
  } else {
    kat.m = fields.of(Field::m, kMessageNames);
  }
  kat.ct = fields.of(Field::ct, kCtNames);
  kat.ss = fields.of(Field::ss, {"ss", "k"});
  kat.rejected_ct = fields.of(Field::ct, {"ct_n"});
  kat.rejected_ss = fields.of(Field::ss, {"ss_n"});
  if ((kat.ct || kat.m) && !kat.ss) missing("ss");
  if (kat.ss && !kat.ct) missing("ct");
  if (!kat.rejected_ct != !kat.rejected_ss) missing(kat.rejected_ct ? "ss_n" : "ct_n");
}

// NIST's `sm` is the signature and then the message. Bouncy Castle's is only the signature.
void read_signature(Unread& fields, const ParameterSet& set, Kat& kat) {
  const Blob sm = fields.hex({"sm"});
  fields.require_length("smlen", sm);
  if (!sm) {
    kat.sig = kat.is_valid ? fields.of(Field::sig, kSigNames) : fields.hex(kSigNames);
    return;
  }
  const bool has_tail = kat.msg && sm->size() != set.output_size && as_text(*sm).ends_with(as_text(*kat.msg));
  const std::size_t size =
      !kat.msg ? std::min(set.output_size, sm->size()) : sm->size() - (has_tail ? kat.msg->size() : 0);
  if (kat.msg && !has_tail && sm->size() == set.output_size + kat.msg->size() && !kat.msg->empty())
    throw InputError(R"("sm" does not end with the message)");
  Vector holder{.set = &set};
  holder[Field::sig] = kat.sig = blob(to_bytes(ByteView(*sm).first(size)));
  require(holder, Field::sig, "sm");
  if (!kat.msg) kat.msg = blob(to_bytes(ByteView(*sm).subspan(size)));
}

// Bouncy Castle's files spell out two contexts.
Blob context_in(Unread& fields) {
  const auto text = fields.text({"ctx", "context"});
  if (!text || *text == "none") return nullptr;
  return hex_in(*text == "zero_length" ? "" : *text, "ctx");
}

void read_signing(Unread& fields, const ParameterSet& set, Kat& kat) {
  if (const auto passed = fields.text({"testPassed"})) {
    kat.is_valid = lowered(*passed) == "true";
    if (!kat.is_valid && lowered(*passed) != "false") unknown("testPassed", valid_utf8(*passed));
  }
  kat.msg = fields.hex(kMessageNames);
  read_signature(fields, set, kat);
  kat.mlen = fields.number({"mlen"});
  fields.require_length("messageLength", kat.msg, 8);
  Vector holder{.set = &set};
  holder[Field::ctx] = kat.ctx = context_in(fields);
  if (kat.ctx) require(holder, Field::ctx, "ctx");
  kat.rnd = fields.of(Field::rnd, {"rnd", "rng", "optrand", "additionalRandomness"});
  kat.digest = fields.hex({"message_hash"});
  kat.m_prime = fields.hex({"message_prime"});
  if (const auto hash = fields.text({"hashAlg"}); hash && *hash != "none") {
    kat.hash = find_prehash(*hash);
    if (kat.hash == nullptr) unknown("hashAlg", valid_utf8(*hash));
  }
  if (!kat.sig && (kat.msg || kat.mlen || kat.ctx || kat.rnd || kat.digest || kat.m_prime || kat.hash || !kat.is_valid))
    missing("sm");
  if (kat.sig && !kat.msg) missing("msg");
}

bool has_signature_of(const TextEntry& entry, const ParameterSet& set) {
  const auto sm = entry.hex_size({"sm"});
  const auto msg = entry.hex_size(kMessageNames);
  if (sm) return *sm == set.output_size || (msg ? *sm == set.output_size + *msg : *sm > set.output_size);
  // A forgery may be a byte too long or too short.
  const auto sig = entry.hex_size(kSigNames);
  return !sig || (*sig + 1 >= set.output_size && *sig <= set.output_size + 1);
}

}  // namespace

std::optional<std::size_t> TextEntry::hex_size(Names names) const {
  for (const std::string_view name : names)
    if (const auto field = fields.find(name); field != fields.end()) return field->second.size() / 2;
  return std::nullopt;
}

Text split(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) throw InputError("it is UTF-16; save it as UTF-8");
  Splitter splitter;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    splitter.add(trimmed(text.substr(0, end)));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return std::move(splitter.text);
}

std::vector<const ParameterSet*> sets_that_fit(const TextEntry& entry) {
  const auto pk = entry.hex_size(kPkNames);
  const auto sk = entry.hex_size(kSkNames);
  const auto ct = entry.hex_size(kCtNames);
  std::vector<const ParameterSet*> sets;
  for (const ParameterSet& set : parameter_sets()) {
    if (set.family->vectors == nullptr || (!pk && !sk)) continue;
    const bool has_output =
        set.is_kem() ? ct.value_or(set.output_size) == set.output_size : !ct && has_signature_of(entry, set);
    if (pk.value_or(set.pk_size) == set.pk_size && sk.value_or(set.sk_size) == set.sk_size && has_output)
      sets.push_back(&set);
  }
  return sets;
}

const ParameterSet* nearest_set(const TextEntry& entry) {
  const bool is_kem = entry.hex_size(kCtNames).has_value();
  const auto found = std::ranges::find_if(parameter_sets(), [&](const ParameterSet& set) {
    // Many algorithms have public keys as short as a slow family's.
    return set.family->vectors != nullptr && !set.is_slow() && set.is_kem() == is_kem &&
           entry.hex_size(kPkNames) == set.pk_size;
  });
  return found == parameter_sets().end() ? nullptr : &*found;
}

Kat read_kat(const TextEntry& entry, const ParameterSet& set) {
  Unread fields(entry, set);
  Kat kat{.line = entry.line};
  kat.id = static_cast<std::int64_t>(fields.number({"count", "tcId"}).value_or(entry.line));
  kat.comment = valid_utf8(fields.text({"reason", "comment"}).value_or(""));
  kat.pk = fields.of(Field::pk, kPkNames);
  kat.sk = fields.of(Field::sk, kSkNames);
  if (!kat.pk && !kat.sk) missing("pk");
  kat.seed = fields.hex({"seed"});
  kat.key_seed = seed_in_parts(fields, set);
  if (!kat.key_seed && !set.is_kem()) kat.key_seed = fields.of(Field::seed, {"xi"});
  (set.is_kem() ? read_kem : read_signing)(fields, set, kat);
  fields.finish();
  for (const auto& [name, value] : entry.fields) kat.shape += name + ' ';
  kat.shape += fmt::format("{} {} {} {}", set.name, kat.ctx != nullptr, kat.seed ? kat.seed->size() : 0,
                           kat.hash ? kat.hash->name : "");
  return kat;
}

}  // namespace pqtrial::rsp
