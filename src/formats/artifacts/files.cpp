#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/artifacts/pairing.hpp"

namespace pqtrial {
namespace {

using Fate = StoredFile::Fate;

bool is_description(const Entry& entry) {
  return glob_matches(entry.alone ? "*.toml" : "artifacts.toml", Path(entry.name).filename().string());
}

// What a file that was not read says of itself: "the cause. The remedy".
StoredFile unread(const UserFile& user_file) {
  StoredFile file{valid_utf8(user_file.entry.name)};
  if (!user_file.is_archive && is_program_or_media(user_file.entry.bytes)) return file;
  const std::string problem = valid_utf8(user_file.problem);
  const std::size_t stop = problem.rfind(". ");
  file.set_aside(Fate::unknown, problem.substr(0, stop), stop == problem.npos ? "" : problem.substr(stop + 2));
  return file;
}

// For a raw value that nothing else here fits.
void explain_loose(Found& one, const Pairing& pairing) {
  const auto values = values_of_size(one.raw->size());
  const auto is_wanted = [&](const auto& value) { return std::ranges::count(pairing.options.sets, value.first) > 0; };
  if (std::ranges::none_of(values, is_wanted)) {
    one.file = {one.file.name, Fate::other_set};
    return;
  }
  const auto [set, field] = *std::ranges::find_if(values, is_wanted);
  constexpr std::size_t kShortValue = 128;
  const std::string_view gave_up = pairing.keys.is_exhausted() ? ", of those that there was time to try" : "";
  const auto say = [&](std::string_view what, std::string_view but, std::string_view remedy) {
    one.file.set_aside(Fate::unknown, fmt::format("it has the size of {}, but {}{}", what, but, gave_up), remedy);
  };
  if (one.raw->size() <= kShortValue) {
    say("a seed, a shared secret or a short key", "it fits no other file here",
        "Add the files that go with it, describe it in artifacts.toml, or move it out");
  } else if (field == Field::sig) {
    say(fmt::format("an {} signature", set->family->name), "no key here verifies it over a file beside it",
        "Add its key and its message, or give its context in artifacts.toml. If both are here, one was changed");
  } else if (field == Field::sk) {
    say(fmt::format("an {} private key", set->name), set->family->keys->failed_check, "Get a good copy");
  } else if (set->is_kem()) {
    say(fmt::format("an {} ciphertext or public key", set->name),
        "it is no valid key, and no private key here opens it", "Add its private key");
  } else {
    say(fmt::format("an {} public key", set->name), "it verifies nothing here",
        "Add its private key, or something that it signed");
  }
}

class Reader {
 public:
  explicit Reader(const ReadingOptions& options) : options_(options) {}

  void add(const UserFile& file) {
    contents_.add(file);
    if (file.entry.bytes.data() == file.entry.file_bytes.data()) on_disk_ = file.entry.name;
    if (!file.entry.name.starts_with(on_disk_ + '/')) unpacked_from_[file.entry.name] = on_disk_;
    if (!file.problem.empty()) {
      others_.emplace_back(file.entry.name, unread(file));
    } else if (file.is_archive) {
      archives_.insert(file.entry.name);
    } else if (is_description(file.entry)) {
      descriptions_.push_back(file.entry);
    } else {
      add_sorted(file);
    }
  }

  Inventory finish() {
    for (const Entry& entry : descriptions_) described_.merge(add_described(entry, contents_, options_, inventory_));
    for (Found& one : found_) {
      if (is_described(one.source)) one = {.source = one.source};
      const ParameterSet* set = one.file.algorithm.set;
      if (set && !std::ranges::count(options_.sets, set) && !has_wanted_signer(one)) {
        one.file.fate = Fate::other_set;
        one.file.flaw.clear();
      }
    }
    Pairing pairing{found_, contents_, options_, inventory_};
    for (const auto step : {pair_certificates, pair_signatures, pair_ciphertexts, pair_public_keys, compare_names})
      step(pairing);
    for (Found& one : found_) {
      // A message may have any size.
      if (one.is_loose() && pairing.messages.contains(one.source)) one.file.may_hold_key = false;
      if (one.is_loose() && one.file.may_hold_key) explain_loose(one, pairing);
      others_.emplace_back(one.source, one.file);
    }
    for (const std::string& name : archives_)
      if (pairing.messages.contains(name)) others_.emplace_back(name, StoredFile{valid_utf8(name)});
    for (auto& [name, file] : others_) {
      if (is_described(name)) continue;
      // A signed file may be a key too.
      if (const auto message = pairing.messages.find(name); message != pairing.messages.end() && file.is_unrelated()) {
        file = {.name = file.name, .fate = Fate::replayed, .kind = "message", .used_with = message->second->name};
      }
      inventory_.files.push_back(std::move(file));
    }
    std::ranges::sort(inventory_.files, {}, [](const StoredFile& file) {
      return std::tuple(std::string_view(file.file_name()), file.name.size(), std::string_view(file.name));
    });
    return std::move(inventory_);
  }

 private:
  void add_sorted(const UserFile& file) {
    const std::size_t first = found_.size();
    sort_out(file.entry, options_.password, found_);
    if (found_.size() > kMaxEntries) {
      found_.resize(first + 1);
      const bool is_related = !found_.back().file.is_unrelated();
      found_.back() = {{valid_utf8(file.entry.name)}};
      if (is_related) {
        found_.back().file.set_aside(
            Fate::unknown,
            fmt::format("with it there are more than the limit of {} keys and certificates", with_commas(kMaxEntries)),
            "Replay one part of the folder at a time");
      }
    }
    // Most files of an application are of no interest, and need not take part in the pairing.
    if (found_.size() == first + 1 && found_.back().file.fate == Fate::unknown && !found_.back().raw &&
        !file.entry.name.ends_with(".bin")) {
      others_.emplace_back(file.entry.name, std::move(found_.back().file));
      found_.pop_back();
    }
  }

  // A described archive is a message, and its members are not looked at.
  [[nodiscard]] bool is_described(const std::string& name) const {
    if (described_.empty()) return false;
    if (unpacked_from_.contains(name) && described_.contains(unpacked_from_.at(name))) return true;
    for (Path path = name; path.has_relative_path(); path = path.parent_path())
      if (described_.contains(path)) return true;
    return false;
  }

  [[nodiscard]] bool has_wanted_signer(const Found& one) const {
    const auto is_wanted = [&](const CmsSigner& signer) {
      return std::ranges::count(options_.sets, signer.algorithm.set) > 0;
    };
    return one.cms && std::ranges::any_of(one.cms->signers, is_wanted);
  }

  const ReadingOptions& options_;
  Contents contents_;
  std::deque<Found> found_;
  std::vector<std::pair<std::string, StoredFile>> others_;  // with their names on disk
  std::set<std::string> archives_, described_;
  std::vector<Entry> descriptions_;
  std::string on_disk_;                               // the file that is being read
  std::map<std::string, std::string> unpacked_from_;  // where a name does not show it, as with X from X.gz
  Inventory inventory_;
};

}  // namespace

Inventory read_artifacts(const Path& path, const ReadingOptions& options) {
  Reader reader(options);
  for_each_user_file(path, [&](const UserFile& file) { reader.add(file); });
  return reader.finish();
}

}  // namespace pqtrial
