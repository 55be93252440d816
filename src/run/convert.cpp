// `convert`: writes each key that a library cannot read in a standard form that it can.
#include <fmt/core.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/json.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/tree.hpp"
#include "base/user_files.hpp"
#include "evidence/bundle_writer.hpp"
#include "findings/labels.hpp"
#include "findings/stored_causes.hpp"
#include "findings/usability.hpp"
#include "formats/artifacts/rewrite.hpp"
#include "formats/keys/text_value.hpp"
#include "run/commands.hpp"
#include "run/key_trials.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFilesNamed = 3;

// What is to be written for one file.
struct Conversion {
  Replacements replacements;
  Bytes loose;  // in PEM, the keys that were raw or in a JWK
  std::vector<std::string> notes;
};

void require_apart(const Path& source, const Path& out) {
  std::error_code error;
  if (fs::is_fifo(source, error)) throw InputError("{} is a pipe, and convert reads its source twice", source.string());
  if (fs::exists(source, error) && lies_within(out, source)) {
    throw InputError("--out lies inside {}, which convert never changes. Name a folder elsewhere", source.string());
  }
  require_vacant(out);
}

class Converter {
 public:
  Converter(const ConvertOptions& options, Impl library, KeyTrials& trials, Password& password)
      : options_(options), library_(library), trials_(trials), password_(password) {}

  void consider(const Inventory& inventory) {
    std::map<std::string_view, const StoredFile*> files;
    for (const StoredFile& file : inventory.files) {
      files[file.name] = &file;
      const bool is_key = file.kind == "private key" || file.kind == "public key";
      if (is_key && file.fate == StoredFile::Fate::unusable) refuse(file.name, file.flaw + ". " + file.remedy);
      if (file.needs_examining() && (is_key || file.fate != StoredFile::Fate::unused)) {
        answer_.add({Answer::Kind::cannot_say, file.name, file.remark + ". " + file.remedy});
      }
    }
    for (const Artifact& key : inventory.artifacts) {
      if (key.kind != Artifact::Kind::private_key && key.kind != Artifact::Kind::public_key) continue;
      const Record record = trials_.use(key, library_);
      const StoredFile& file = *files.at(file_of(record.trial));
      const FileResult result = result_in(record, options_.source);
      // A certificate's key cannot be changed.
      if (file.kind != "private key" && file.kind != "public key") continue;
      if (result.state != FileResult::State::works) {
        convert(key, file, result);
      } else {
        ++(result.is_bare ? bare_ : readable_);
      }
    }
  }

  void write() {
    if (conversions_.empty()) return;
    for_each_user_file(options_.source, [&](const UserFile& file) {
      const auto conversion = conversions_.extract(valid_utf8(file.entry.name));
      if (!conversion) return;
      try {
        write(file.entry, conversion.mapped());
      } catch (const InputError& error) {
        refuse(conversion.key(), fmt::format("it could not be written again: {}", error.what()));
      }
    });
    for (const auto& [name, conversion] : conversions_)
      refuse(name, "it is not among the source's files. Name its folder");
  }

  [[nodiscard]] Exit finish() {
    std::string text = printable_lines(written_, "wrote         ");
    std::map<Answer::Kind, std::vector<std::string>> names;
    for (const auto& [kind, name, why, has_finding] : answer_.reasons) {
      text += printable_line("{:<14}{}: {}", kind == Answer::Kind::no ? "no form" : "not examined", name, why);
      names[kind].push_back(name);
    }
    if (answer_.reasons.empty() && written_.empty() && readable_ + bare_ == 0) {
      throw TrialError("{} holds no {} key", options_.source,
                       family_names([](const Family& one) { return one.keys != nullptr; }));
    }
    std::vector<std::string> parts;
    const auto add = [&](std::size_t count, const char* noun, const char* words,
                         const std::vector<std::string>& some = {}) {
      if (count > 0)
        parts.push_back(fmt::format(fmt::runtime(words), counted(count, noun), library_->label,
                                    in_words(some, kMostFilesNamed), options_.out));
    };
    add(names[Answer::Kind::no].size(), "key", "for {0} there is no form that {1} reads ({2})",
        names[Answer::Kind::no]);
    add(names[Answer::Kind::cannot_say].size(), "file", "{0} could not be examined ({2})",
        names[Answer::Kind::cannot_say]);
    add(written_.size(), "file", "wrote {0} to {3}, and {1} used each new key");
    add(readable_, "key", "{1} reads {0} without a change");
    add(bare_, "key", "{1} has no parser for key files, and uses {0} only without the container");
    answer_.set_sentence(fmt::format(": {}.", joined(parts, "; ")));
    write_stdout(text + printable_line(answer_.sentence));
    if (answer_.kind == Answer::Kind::cannot_say) log_to_stderr("error: " + parts[0]);
    return static_cast<Exit>(answer_.exit_status());
  }

 private:
  void refuse(const std::string& name, std::string why) { answer_.add({Answer::Kind::no, name, std::move(why)}); }

  [[nodiscard]] bool is_read(const Artifact& key) const {
    const FileResult result = result_in(trials_.use(key, library_), options_.source);
    return result.state == FileResult::State::works && !result.is_bare;
  }

  void convert(const Artifact& key, const StoredFile& file, const FileResult& result) {
    if (!library_->offers(*key.set)) return refuse(file.name, result.in_words());
    if (key.standing == Artifact::Standing::inconsistent) return refuse(file.name, file.flaw + ". " + file.remedy);
    if (key.prehash)
      return refuse(file.name,
                    "it is for prehashed messages only, and under another identifier it would be another key");
    const auto part = [&](Field field) { return key.has(field) ? key.parts.at(field).bytes() : Bytes{}; };
    const auto keep = [&](Field field, KeyForm form, const Artifact& other, std::string_view how) {
      Conversion& conversion = conversions_[file.file_name()];
      const Bytes der = other.parts.at(field).bytes();
      if (key.has(field)) conversion.replacements[part(field)] = der;
      if (!key.has(field)) conversion.loose = concat({conversion.loose, encoded(der, form, Encoding::pem)});
      conversion.notes.push_back(fmt::format("{} {}{}", key.set->name, file.kind, how));
    };
    if (key.kind == Artifact::Kind::public_key) {
      Artifact other = key;
      other.parts[Field::spki] = literal(write_spki(*key.set, part(Field::pk)));
      other.standing = Artifact::Standing::standard;
      if (is_read(other)) return keep(Field::spki, KeyForm::spki, other, "");
      return refuse(file.name, "the library does not use it in the standard's only form either");
    }
    const bool has_forms = key.set->family->traits.has_seed_keys;
    for (const KeyForm form : kStandardForms) {
      if (form != KeyForm::expanded && (!has_forms || !key.has(Field::seed))) continue;
      const Artifact other = key_in_form(*key.set, form, part(Field::seed), part(Field::sk));
      if (!is_read(other)) continue;
      const bool loses_seed = has_forms && form == KeyForm::expanded && key.has(Field::seed);
      return keep(Field::pkcs8, form, other,
                  !has_forms              ? ""
                  : form == KeyForm::both ? ", as the seed and the expanded key"
                  : form == KeyForm::seed ? ", as a seed"
                  : loses_seed            ? ", expanded (keep the original: only that has the seed)"
                                          : ", expanded");
    }
    refuse(file.name, has_forms && !key.has(Field::seed)
                          ? "the library does not use the expanded form, and a seed cannot be recovered from it. Find "
                            "the seed, make a new key, or use another library"
                          : "the library uses none of the standard forms. Use another library or release");
  }

  void write(const Entry& entry, const Conversion& conversion) {
    const bool is_loose = conversion.replacements.empty();
    const Bytes content = is_loose ? conversion.loose : rewritten(entry, conversion.replacements, password_);
    const bool was_decoded = is_loose || read_text_value(entry.bytes);
    const std::string name = entry.name + (!was_decoded ? "" : content[0] == der::kSequence ? ".der" : ".pem");
    Path folder = options_.out;
    make_folder(folder, Readers::owner);
    for (const Path& part : Path(name).parent_path()) make_folder(folder /= part, Readers::owner);
    const Path path = Path(options_.out) / name;
    if (fs::exists(path)) throw InputError("another file has taken the name {}", name);
    write_file(path, as_text(content), Readers::owner);
    written_.push_back(fmt::format("{}: {}", name, joined(conversion.notes, "; ")));
  }

  const ConvertOptions& options_;
  Impl library_;
  KeyTrials& trials_;
  Password& password_;
  std::map<std::string, Conversion> conversions_;
  std::vector<std::string> written_;
  std::size_t readable_ = 0, bare_ = 0;
  Answer answer_;
};

}  // namespace

Exit convert_keys(ConvertOptions options) {
  Password password(options.password_files);
  require_apart(options.source, options.out);
  forbid_core_dumps();
  Limits limits = options.limits();
  limits.keep_errors = false;
  Pool pool(limits);
  Plan plan;
  plan.sets = choose_sets({});
  options.specs = {options.library};
  start_workers(options, plan, pool);
  KeyTrials trials(plan, start_checker(plan, pool), pool);
  Converter converter(options, &plan.implementations.front(), trials, password);
  converter.consider(read_artifacts(options.source, {testable_sets(plan), password, explain_stored}));
  converter.write();
  return converter.finish();
}

}  // namespace pqtrial
