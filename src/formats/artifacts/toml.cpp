// artifacts.toml: raw files, which cannot say themselves what they are.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/artifacts/sorting.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;
using Kind = Artifact::Kind;
using Standing = Artifact::Standing;

constexpr std::size_t kMaxDescription = 4 << 20;
constexpr std::size_t kMaxMessage = 64 << 20;
constexpr std::size_t kMaxContext = 255;
constexpr std::size_t kMaxShownKey = 15;
constexpr std::string_view kKeys[] = {"set", "pk", "sk", "seed", "ct", "ss", "msg", "sig", "ctx", "context", "prehash"};

// Finds the files that a description names, and lists each of them once.
class Surroundings {
 public:
  Surroundings(const Entry& description, const std::vector<Entry>& entries, Inventory& inventory)
      : description_(description), entries_(entries), inventory_(inventory) {
    used.insert(description.name);
    inventory.files.push_back({valid_utf8(description.name), Fate::replayed, "description"});
    for (const Entry& entry : entries) {
      if (entry.bytes.data() != entry.file_bytes.data()) unpacked_[entry.file.lexically_normal()].push_back(entry.name);
    }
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
    const auto entry = std::ranges::lower_bound(entries_, name, {}, &Entry::name);
    const Path path = (description_.file.parent_path() / given).lexically_normal();
    if (description_.bytes.data() != description_.file_bytes.data()) {
      if (entry != entries_.end() && entry->name == name) return files_[name] = *entry;
    } else if (std::error_code error; std::filesystem::exists(path, error)) {
      // From the disk as it is: a signed message may well be an archive.
      const auto file = std::make_shared<const MappedFile>(path, kMaxMessage, MappedFile::Links::refuse);
      size_ += file->bytes().size();
      if (size_ > kMaxArtifactBytes) throw InputError("its files hold more than the limit of 256 MiB");
      used.insert(unpacked_[path].begin(), unpacked_[path].end());
      return files_[name] = {.name = name, .place = path.string(), .bytes = file->bytes(), .owner = file};
    }
    throw InputError("\"{}\" must be the name of a file, and there is no such file", value.key());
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
  const Entry& description_;
  const std::vector<Entry>& entries_;
  Inventory& inventory_;
  std::uint64_t size_ = 0;
  std::map<Path, std::vector<std::string>> unpacked_;
  std::map<std::string, Entry> files_;
  std::map<std::string, Value> values_;
  std::map<std::string, std::size_t> places_;
};

// One [[artifact]] table.
class Described {
 public:
  Described(const Json& table, std::string name, Surroundings& around)
      : table_(table), name_(std::move(name)), around_(around), set_(find_set(table["set"].text())) {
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

  void add_to(Inventory& inventory, bool wanted) {
    for (const auto& [field, entry] : files_) {
      StoredFile& file = around_.listed(*entry);
      file.kind = name_of(field);
      file.algorithm = {std::string(set_->oid), std::string(set_->name), set_};
      if (wanted) file.fate = Fate::replayed;
    }
    if (!wanted) return;
    std::optional<Artifact> key = is_private() ? std::optional{private_key()} : std::nullopt;
    const bool sound = key && key->standing != Standing::inconsistent;
    if (key) inventory.artifacts.push_back(*key);
    if (has(Field::ct) && sound) {
      const auto ss = has(Field::ss) ? std::optional{sized(Field::ss, 32)} : std::nullopt;
      add(key->with_ciphertext(name_ + "/ciphertext", sized(Field::ct, set_->output_size), ss), Field::ct,
          "invalid: it does not give the stored shared secret", inventory);
    }
    if (has(Field::sig) && (sound || has(Field::pk))) {
      add(signature(has(Field::pk) ? literal(public_key()) : key->parts.at(Field::pk)), Field::sig,
          "invalid: the reference does not verify it with this key, message and context", inventory);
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

  [[nodiscard]] ByteView sized(Field field, std::size_t size) const {
    const Entry& entry = *files_.at(field);
    if (entry.bytes.size() == size) return entry.bytes;
    throw InputError("\"{}\": {} has {} bytes, but {} needs {}, as raw bytes and not as hex or base64", name_of(field),
                     entry.place, entry.bytes.size(), set_->name, size);
  }

  // What the file holds, if that is a key or certificate in a container.
  const Found& container(Field field) {
    const std::size_t first = found_.size();
    sort_out(*files_.at(field), found_);
    const Found& one = found_[first];
    const std::string& place = files_.at(field)->place;
    if (one.file.fate == Fate::encrypted) throw InputError("{} is encrypted: {}", place, one.file.remark);
    const auto is_private_key = [](const Found& block) { return block.private_key.has_value(); };
    if ((field == Field::msg || field == Field::seed) &&
        std::any_of(found_.begin() + first, found_.end(), is_private_key)) {
      throw InputError("{} holds a private key in PKCS#8, which only \"sk\" may name", place);
    }
    if (field != Field::msg && !one.file.algorithm.oid.empty() && one.file.algorithm.set != set_) {
      throw InputError("{} is not of {}, but of {}", place, set_->name, one.file.algorithm.oid);
    }
    return one;
  }

  Bytes public_key() {
    const Found& one = container(Field::pk);
    if (one.certificate) return one.certificate->key.pk;
    if (one.private_key) throw InputError("{} is a private key, so name it as \"sk\"", one.file.name);
    return one.public_key ? one.public_key->pk : to_bytes(sized(Field::pk, set_->pk_size));
  }

  Artifact private_key() {
    const Field field = has(Field::sk) ? Field::sk : Field::seed;
    const Found& one = container(field);
    PrivateKeyInfo key = one.private_key.value_or(PrivateKeyInfo{{.set = set_}});
    if (has(Field::sk) && !one.private_key) key.sk = to_bytes(sized(Field::sk, set_->sk_size));
    if (has(Field::seed)) key.seed = to_bytes(sized(Field::seed, set_->seed_size));
    StoredFile& file = around_.listed(*files_.at(field));
    Artifact artifact =
        private_key_artifact(name_ + "/private-key", key, one.private_key ? one.der : Bytes{}, file.flaw);
    artifact.notes = {{"file", file.name}};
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
                      {Field::sig, literal(to_bytes(sized(Field::sig, set_->output_size)))},
                      {Field::ctx, has(Field::ctx) ? around_.value_of(*files_.at(Field::ctx))
                                                   : literal(to_bytes(as_bytes(table_.text_or("context"))))}};
    if (artifact.parts.at(Field::ctx).payload->size() > kMaxContext)
      throw InputError("a context has at most 255 bytes");
    if (artifact.parts.at(Field::msg).payload->size() > kMaxMessage) throw InputError("a message has at most 64 MiB");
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
    if (artifact.standing >= Standing::inconsistent) file.flaw = flaw;
    artifact.notes = {{"file", file.name}};
    inventory.artifacts.push_back(std::move(artifact));
  }

  const Json& table_;
  std::string name_;
  Surroundings& around_;
  const ParameterSet* set_;
  std::map<Field, const Entry*> files_;
  std::deque<Found> found_;
};

}  // namespace

std::set<std::string> add_described(const Entry& description, const std::vector<Entry>& entries,
                                    const std::vector<const ParameterSet*>& sets, Inventory& inventory) {
  Surroundings around(description, entries, inventory);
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
      Described(table, fmt::format("{}#{}", valid_utf8(description.name), number), around)
          .add_to(inventory, std::ranges::count(sets, find_set(table["set"].text())) > 0);
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", place, error.what());
  }
  return std::move(around.used);
}

}  // namespace pqtrial
