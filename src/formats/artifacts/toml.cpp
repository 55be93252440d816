// artifacts.toml: raw files, which cannot say themselves what they are.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/artifacts/pairing.hpp"
#include "formats/keys/predecessors.hpp"
#include "formats/keys/text_value.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using Kind = Artifact::Kind;
using Standing = Artifact::Standing;

constexpr std::size_t kMaxDescription = 4 << 20;
constexpr std::uint64_t kMaxDescribed = 256 << 20;
constexpr std::size_t kMaxContext = 255;
constexpr std::size_t kMaxShownKey = 15;
constexpr std::string_view kKeys[] = {"set", "pk", "sk", "seed", "ct", "ss", "msg", "sig", "ctx", "context", "prehash"};

std::string_view noun_of(Field field) {
  using enum Field;
  static const std::map<Field, std::string_view> kNouns{
      {pk, "public key"},    {sk, "private key"}, {seed, "private key"}, {ct, "ciphertext"},
      {ss, "shared secret"}, {msg, "message"},    {sig, "signature"},    {ctx, "context"}};
  return kNouns.at(field);
}

// Finds the files that a description names, and lists each of them once.
class Surroundings {
 public:
  Surroundings(const Entry& description, const Contents& contents, Inventory& inventory)
      : description_(description), contents_(contents), inventory_(inventory) {
    used.insert(description.name);
    inventory.files.push_back({valid_utf8(description.name), Fate::replayed, "description"});
  }

  // Messages never quote the value: someone may have pasted a key in place of a file's name.
  const Entry& find(const Json& value) {
    const Path given = Path(value.text()).lexically_normal();
    if (given.is_absolute() || given.empty() || *given.begin() == "..") {
      throw InputError("\"{}\" must name a file in the description's folder, or below it", value.key());
    }
    const std::string name = (Path(description_.name).parent_path() / given).string();
    if (const auto known = files_.find(name); known != files_.end()) return known->second;
    used.insert(name);
    auto entry = description_.alone ? beside_description(name) : contents_.find(name);
    if (contents_.is_too_large(name)) throw InputError("\"{}\" names a file over the limit of 64 MiB", value.key());
    if (!entry) throw InputError("\"{}\" must be the name of a file, and there is no such file", value.key());
    size_ += entry->bytes.size();
    if (size_ > kMaxDescribed) throw InputError("its files hold more than the limit of 256 MiB");
    return files_[name] = *std::move(entry);
  }

  StoredFile& listed(const Entry& entry) {
    const auto [place, is_new] = places_.try_emplace(entry.name, inventory_.files.size());
    if (is_new) inventory_.files.push_back({valid_utf8(entry.name), Fate::other_set});
    return inventory_.files[place->second];
  }

  // A file that many tables name is copied and hashed once.
  const Value& value_of(const Entry& entry) {
    Value& value = values_[entry.name];
    if (!value.payload) value = literal(to_bytes(entry.bytes));
    return value;
  }

  std::set<std::string> used;

 private:
  // For a description that was named by itself, so that its folder was not read.
  [[nodiscard]] std::optional<Entry> beside_description(const std::string& name) const {
    std::error_code error;
    const Path place = Path(description_.place).parent_path() / name;
    const Path folder = std::filesystem::canonical(Path(description_.place).parent_path() / ".", error);
    const Path path = std::filesystem::canonical(place, error);
    if (error || *path.lexically_relative(folder).begin() == "..") return std::nullopt;
    const auto file = std::make_shared<const MappedFile>(path, kMaxMessage);
    return Entry{.name = name, .place = place.string(), .bytes = file->bytes(), .owner = file};
  }

  const Entry& description_;
  const Contents& contents_;
  Inventory& inventory_;
  std::uint64_t size_ = 0;

  std::map<std::string, Entry> files_;
  std::map<std::string, Value> values_;
  std::map<std::string, std::size_t> places_;
};

// One [[artifact]] table.
class Described {
 public:
  Described(const Json& table, std::string name, Surroundings& around, const ReadingOptions& options)
      : table_(table), name_(std::move(name)), around_(around), options_(options), set_(find_set(table["set"].text())) {
    for (const Json& member : table.members()) {
      if (!std::ranges::count(kKeys, member.key())) {
        // Anything longer than a misspelt key may be a pasted secret.
        const std::string shown =
            member.key().size() <= kMaxShownKey ? fmt::format("\"{}\"", member.key()) : "a long key";
        throw InputError("{} is not one of {}", shown, joined(kKeys));
      }
      if (const auto field = named<Field>(member.key())) files_[*field] = &around.find(member);
    }
    if (!set_ || !set_->is_standard()) throw InputError("\"set\" must be a standard's name, such as ML-DSA-65");
    for (const char* key :
         set_->is_kem() ? std::vector{"msg", "sig", "ctx", "context", "prehash"} : std::vector{"ct", "ss"}) {
      if (table.find(key)) throw InputError("{} has no \"{}\"", set_->name, key);
    }
    for (const char* key : {"msg", "ctx", "context", "prehash"}) require(key, has(Field::sig), "\"sig\"");
    require("sig", has(Field::msg) && (has(Field::pk) || is_private()), "\"msg\" and a key");
    require("ct", is_private(), "\"sk\" or \"seed\"");
    require("seed", !has(Field::sk), "no \"sk\" beside it");
    require("ss", has(Field::ct), "\"ct\"");
    require("context", !has(Field::ctx), "no \"ctx\" beside it");
    require("set", is_private() || has(set_->is_kem() ? Field::pk : Field::sig),
            "a private key, or a \"pk\" with a use");
  }

  void add_to(Inventory& inventory) {
    const bool wanted = std::ranges::count(options_.sets, set_) > 0;
    const Field chief = has(Field::sig) ? Field::sig : has(Field::ct) ? Field::ct : files_.begin()->first;
    const std::string chief_name = around_.listed(*files_.at(chief)).name;
    for (const auto& [field, entry] : files_) {
      StoredFile& file = around_.listed(*entry);
      file.kind = noun_of(field);
      file.algorithm = algorithm_of(*set_);
      if (wanted && file.fate == Fate::other_set) file.fate = Fate::replayed;
      if (field != chief && field != Field::sk && field != Field::seed) file.used_with = chief_name;
    }
    if (!wanted || !can_be_read()) return;
    std::optional<Artifact> key = is_private() ? std::optional{private_key()} : std::nullopt;
    const bool sound = key && key->standing != Standing::inconsistent;
    if (key) inventory.artifacts.push_back(*key);
    if (has(Field::ct) && sound) {
      const auto ss = has(Field::ss) ? std::optional{sized(Field::ss)} : std::nullopt;
      add(key->with_ciphertext(name_ + "/ciphertext", sized(Field::ct), ss), Field::ct,
          "it does not give the stored shared secret", inventory);
    }
    if (has(Field::sig) && (sound || has(Field::pk))) {
      add(signature(has(Field::pk) ? literal(public_key()) : key->parts.at(Field::pk)), Field::sig,
          "the reference does not verify it with this key, message and context", inventory);
    }
    if (set_->is_kem() && has(Field::pk)) {
      Artifact artifact{Kind::public_key, set_, name_ + "/public-key", {{Field::pk, literal(public_key())}}};
      if (!reference::check_pk(*set_, public_key())) artifact.standing = Standing::inconsistent;
      add(std::move(artifact), Field::pk, "invalid key: it fails the modulus check of FIPS 203", inventory);
    }
  }

 private:
  [[nodiscard]] bool has(Field field) const { return files_.contains(field); }
  [[nodiscard]] bool is_private() const { return has(Field::sk) || has(Field::seed); }

  void require(const char* key, bool holds, std::string_view needs) const {
    if (table_.find(key) && !holds) throw InputError("\"{}\" needs {}", key, needs);
  }

  // Raw, or else as hex or base64.
  [[nodiscard]] Bytes value_in(Field field) const {
    const ByteView bytes = files_.at(field)->bytes;
    auto text = bytes.size() == needed(field) ? std::nullopt : read_text_value(bytes);
    return text ? std::move(text->bytes) : to_bytes(bytes);
  }

  [[nodiscard]] std::size_t needed(Field field) const { return size_of(*set_, field).value(); }

  [[nodiscard]] Bytes sized(Field field) const {
    Bytes value = value_in(field);
    if (value.size() == needed(field)) return value;
    const Entry& entry = *files_.at(field);
    const bool is_utf16 = as_text(entry.bytes).starts_with("\xFF\xFE") || as_text(entry.bytes).starts_with("\xFE\xFF");
    throw InputError("\"{}\": {}: {}{}", name_of(field), entry.place,
                     value.size() == entry.bytes.size() ? "" : "decoded, ",
                     is_utf16 ? "it is UTF-16. Save it as UTF-8" : wrong_size(*set_, field, value.size()));
  }

  // False if a file is locked or from before the standard. That is no fault of the description, so the run goes on.
  bool can_be_read() {
    for (const auto& [field, entry] : files_) {
      if (field == Field::msg || field == Field::ctx) continue;
      StoredFile verdict =
          field == Field::sig || field == Field::ct || field == Field::ss ? StoredFile{} : container(field).file;
      const bool is_raw = verdict.kind.empty() && (field == Field::sk || field == Field::sig);
      if (const auto old = is_raw ? lookalike_of_size(value_in(field).size()) : std::nullopt) {
        verdict.set_aside(Fate::unusable, old->why, kMakeAgain);
      }
      if (verdict.fate != Fate::unusable && verdict.fate != Fate::encrypted) continue;
      const std::string name = around_.listed(*entry).name;
      for (const auto& other : files_) around_.listed(*other.second).used_with = name;
      around_.listed(*entry).set_aside(verdict.fate, verdict.flaw + verdict.remark, verdict.remedy);
      around_.listed(*entry).used_with.clear();
      return false;
    }
    return true;
  }

  // What the file holds, if that is a key or certificate in a container.
  const Found& container(Field field) {
    std::deque<Found>& all = found_[field];
    if (all.empty()) sort_out(*files_.at(field), options_.password, all);
    const auto is_private_key = [](const Found& block) { return block.private_key.has_value(); };
    const auto key = std::ranges::find_if(all, is_private_key);
    const Found& one = field == Field::sk && key != all.end() ? *key : all.front();
    const std::string& place = files_.at(field)->place;
    if ((field == Field::msg || field == Field::seed) && key != all.end()) {
      throw InputError("{} holds a private key in PKCS#8, which only \"sk\" may name", place);
    }
    if (field != Field::msg && !one.file.algorithm.oid.empty() && one.file.algorithm.set != set_) {
      throw InputError("{} is not of {}, but of {}", place, set_->name, one.file.algorithm.oid);
    }
    return one;
  }

  Bytes public_key() {
    const Found& one = container(Field::pk);

    if (one.private_key) throw InputError("{} is a private key, so name it as \"sk\"", one.file.name);
    return one.public_key ? one.public_key->pk : sized(Field::pk);
  }

  Artifact private_key() {
    const Field field = has(Field::sk) ? Field::sk : Field::seed;
    const Found& one = container(field);
    PrivateKeyInfo key = one.private_key.value_or(PrivateKeyInfo{{.set = set_}});
    if (has(Field::sk) && !one.private_key) key.sk = sized(Field::sk);
    if (has(Field::seed)) key.seed = sized(Field::seed);
    StoredFile& file = around_.listed(*files_.at(field));
    file.container = one.file.container;
    Artifact artifact = private_key_artifact(key, one.private_key ? one.der : Bytes{}, file);
    artifact.name = name_ + "/private-key";
    note_file(artifact, file);
    if (has(Field::pk) && artifact.standing != Standing::inconsistent &&
        public_key() != artifact.parts.at(Field::pk).bytes()) {
      throw InputError("{} is not the public key of {}", files_.at(Field::pk)->place, file.name);
    }
    return artifact;
  }

  Artifact signature(Value pk) {
    Artifact artifact{Kind::signature, set_, name_ + "/signature"};
    container(Field::msg);
    artifact.parts = {{Field::pk, std::move(pk)},
                      {Field::msg, around_.value_of(*files_.at(Field::msg))},
                      {Field::sig, literal(sized(Field::sig))},
                      {Field::ctx, has(Field::ctx) ? around_.value_of(*files_.at(Field::ctx))
                                                   : literal(to_bytes(as_bytes(table_.text_or("context"))))}};
    if (artifact.parts.at(Field::ctx).payload->size() > kMaxContext)
      throw InputError("a context has at most 255 bytes");

    if (const auto name = table_.find("prehash")) {
      artifact.use_prehash(find_prehash(name->text()));
      if (!artifact.prehash) throw InputError("\"prehash\" must be a name such as SHA2-512, SHA3-256 or SHAKE-256");
    }
    artifact.appraise();
    // A mistake in the description, such as a secret named as the key, ends here too.
    if (artifact.standing == Standing::invalid) {
      for (const Field field : {Field::pk, Field::msg, Field::ctx}) artifact.parts.at(field).secret = true;
    }
    return artifact;
  }

  void add(Artifact artifact, Field field, const char* flaw, Inventory& inventory) {
    StoredFile& file = around_.listed(*files_.at(field));
    std::erase_if(artifact.notes, [](const Note& note) { return note.key == "file"; });
    if (artifact.standing == Standing::invalid) note_invalid(artifact, file, flaw, options_.explain);
    if (artifact.standing == Standing::inconsistent) file.flaw = flaw;
    note_file(artifact, file);
    inventory.artifacts.push_back(std::move(artifact));
  }

  const Json& table_;
  std::string name_;
  Surroundings& around_;
  const ReadingOptions& options_;
  const ParameterSet* set_;
  std::map<Field, const Entry*> files_;
  std::map<Field, std::deque<Found>> found_;
};

}  // namespace

std::set<std::string> add_described(const Entry& description, const Contents& contents, const ReadingOptions& options,
                                    Inventory& inventory) {
  Surroundings around(description, contents, inventory);
  std::string place = description.place;
  try {
    if (description.bytes.size() > kMaxDescription) throw InputError("it is larger than the limit of 4 MiB");
    JsonDocument document;
    const Json top = document.parse_toml(as_text(description.bytes));
    if (top.members().size() != 1 || !top.find("artifact") || !top["artifact"].is_array()) {
      throw InputError("it must hold [[artifact]] tables, and nothing else");
    }
    std::size_t number = 0;
    for (const Json& table : top["artifact"].items()) {
      place = fmt::format("{}, artifact {}", description.place, ++number);
      Described(table, fmt::format("{}#{}", valid_utf8(description.name), number), around, options).add_to(inventory);
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", place, error.what());
  }
  return std::move(around.used);
}

}  // namespace pqtrial
