#include "evidence/bundle_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "evidence/encoding.hpp"
#include "evidence/secrets_check.hpp"

namespace pqtrial {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFlushBytes = 1 << 17;
constexpr std::chrono::seconds kFlushInterval(1);

void count_dropped(std::vector<Dropped>& dropped, const Record& record) {
  const Case& c = record.trial;
  const auto twin = std::ranges::find_if(dropped, [&](const Dropped& d) {
    return d.verdict == record.judgement.verdict && d.set == c.set && d.impls == c.impls && d.suite == c.suite &&
           d.rule == c.rule.id;
  });
  if (twin == dropped.end()) {
    dropped.push_back({c.suite, c.set, c.impls, record.judgement.verdict, 1, c.rule.id});
  } else {
    ++twin->count;
  }
}

Path made(const Path& folder) {
  make_folder(folder);
  return folder;
}

[[noreturn]] void damaged(const Path& folder, std::string_view how) {
  throw InputError("cannot resume {}: it was finished, and has been damaged since: {}. Name another --out",
                   folder.string(), how);
}

// What `write_file` leaves when it is interrupted.
void remove_partial_files(const Path& folder) {
  for (const auto& file : fs::directory_iterator(folder)) {
    if (glob_matches("*.[0-9]*.partial", file.path().filename().string())) fs::remove(file);
  }
}

}  // namespace

EncodedGroup encode_group(std::uint64_t index, std::string id, const std::vector<Record>& records, bool keep_all) {
  EncodedGroup group{{index, std::move(id)}};
  if (keep_all) group.lines.reserve(1400 * records.size());
  Coverage dropped;
  Sha256 all;
  for (const Record& record : records) {
    const std::size_t start = group.lines.size();
    const std::size_t payloads = group.payloads.size();
    append_record(group.lines, record, group.payloads);
    if (!keep_all) all.update(as_bytes(group.lines).subspan(start));
    if (keep_all || record.judgement.verdict >= Verdict::lenient) {
      group.kept.push_back(&record);
    } else {
      group.lines.resize(start);
      group.payloads.resize(payloads);
      count_dropped(group.entry.dropped, record);
      dropped.add(record);
    }
  }
  group.entry.coverage = std::move(dropped);
  group.entry.records = group.kept.size();
  group.entry.size = group.lines.size();
  group.entry.sha256 = sha256(as_bytes(group.lines));
  group.entry.all_sha256 = all.digest();
  return group;
}

void require_vacant(const Path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    throw InputError("{} already holds something. Name a new or empty folder with --out", folder.string());
  }
}

BundleWriter::Files::Files(const Path& folder, const Resumed& resumed, Readers readers)
    : pack(folder / kPackFile, resumed.pack_size, readers),
      measurements(folder / kMeasurementsFile, resumed.measurements_size, readers),
      records(folder / kRecordsFile, resumed.records_size, readers),
      groups(folder / kGroupsFile, resumed.groups_size, readers) {}

BundleWriter::BundleWriter(const Path& folder, const Plan& plan, bool resume)
    : folder_(made(folder)), lock_(folder_), readers_(plan.readers()) {
  if (!lock_.try_lock()) throw InputError("another run is writing to {}", folder_.string());
  if (resume && fs::exists(folder_ / kPlanFile)) {
    resume_run(plan);
  } else {
    if (resume && std::distance(fs::directory_iterator(folder_), {}) == 1) remove_partial_files(folder_);
    begin(plan);
  }
}

void BundleWriter::begin(const Plan& plan) {
  require_vacant(folder_);
  make_folder(folder_, readers_);
  const SecretsCheck secrets = new_secrets_check(plan);
  write_file(folder_ / kPlanFile, plan_to_json(plan, secrets.check), readers_);
  if (secrets.salt) write_file(folder_ / kSaltFile, as_text(*secrets.salt), Readers::owner);
  files_ = std::make_unique<Files>(folder_, resumed_, readers_);
}

void BundleWriter::resume_run(const Plan& plan) {
  const Bundle earlier(folder_);
  auto difference = first_difference(earlier.plan(), plan);
  if (earlier.plan().shard.index != plan.shard.index || earlier.plan().shard.count != plan.shard.count)
    difference = "the shard";
  if (!difference) difference = secrets_difference(earlier, plan);
  if (difference) throw InputError("cannot resume {}: that run differs in {}", folder_.string(), *difference);
  if (earlier.is_finished()) return adopt_finished(earlier);

  remove_partial_files(folder_);
  // groups.jsonl is made last of the four.
  if (fs::exists(folder_ / kGroupsFile)) resumed_ = whole_groups(earlier);
  manifest_.records = resumed_.records;
  files_ = std::make_unique<Files>(folder_, resumed_, readers_);
}

void BundleWriter::adopt_finished(const Bundle& bundle) {
  try {
    manifest_ = bundle.manifest();
    for (const auto& [name, digest] : manifest_.files) {
      if (bundle.file(name)->sha256() != digest) throw InputError(name + " does not have its SHA-256");
    }
    resumed_ = whole_groups(bundle);
    if (resumed_.groups != bundle.plan().shard_groups || resumed_.records != manifest_.records ||
        resumed_.records_size != bundle.file(kRecordsFile)->bytes().size()) {
      throw InputError("its records are not those that it counts");
    }
  } catch (const InputError& error) {
    damaged(folder_, error.what());
  }
}

BundleWriter::Resumed BundleWriter::whole_groups(const Bundle& bundle) {
  const auto groups = bundle.file(kGroupsFile);
  const auto records = bundle.file(kRecordsFile);
  const std::uint64_t pack_size = bundle.pack().damage().value_or(bundle.file(kPackFile)->bytes().size());
  const std::uint64_t measurements_size = bundle.file(kMeasurementsFile)->bytes().size();
  Resumed resumed;
  JsonDocument document;
  std::string_view rest = groups->text().substr(0, groups->text().rfind('\n') + 1);
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    const GroupEntry entry = read_entry(parse_line(document, line), bundle.plan());
    const std::string_view lines = records->text().substr(resumed.records_size, entry.size);
    if (entry.pack_end > pack_size || entry.measurements_end > measurements_size || lines.size() != entry.size ||
        sha256(as_bytes(lines)) != entry.sha256) {
      break;
    }
    records->passed(resumed.records_size, resumed.records_size + entry.size);
    resumed = {resumed.groups + 1,
               resumed.records + entry.records,
               resumed.groups_size + line.size() + 1,
               resumed.records_size + entry.size,
               entry.pack_end,
               entry.measurements_end};
  }
  return resumed;
}

void BundleWriter::append(const EncodedGroup& group) {
  if (!files_) return;
  for (const Payload* payload : group.payloads) {
    pack_writer_.add(files_->pack, *payload);
    if (files_->pack.pending() > kFlushBytes) files_->pack.flush();
  }
  files_->records.append(group.lines);
  GroupEntry entry = group.entry;
  entry.pack_end = files_->pack.size();
  entry.measurements_end = files_->measurements.size();
  std::string line;
  append_entry(line, entry);
  files_->groups.append(line);
  manifest_.records += entry.records;
  if (files_->records.pending() > kFlushBytes || std::chrono::steady_clock::now() - flushed_ > kFlushInterval) flush();
}

void BundleWriter::append_copy(std::string_view name, const MappedFile& file) {
  if (!files_) return;
  AppendFile& target = name == kPackFile ? files_->pack : files_->measurements;
  for (std::size_t at = 0; at < file.text().size(); at += kFlushBytes) {
    target.append(file.text().substr(at, kFlushBytes));
    target.flush();
    file.passed(at, at + kFlushBytes);
  }
}

void BundleWriter::measure(std::string_view line) {
  if (!files_) return;
  files_->measurements.append(line);
  files_->measurements.append("\n");
  if (files_->measurements.pending() > kFlushBytes) files_->measurements.flush();
}

void BundleWriter::flush() {
  if (!files_) return;
  for (AppendFile* file : {&files_->pack, &files_->measurements, &files_->records, &files_->groups}) file->flush();
  flushed_ = std::chrono::steady_clock::now();
}

const Manifest& BundleWriter::close(const Counts& counts) {
  const auto outcomes = counts.outcomes();
  const std::map<std::string, std::uint64_t> by_outcome(outcomes.begin(), outcomes.end());
  if (!files_) {
    if (by_outcome != manifest_.counts) damaged(folder_, "its counts of outcomes are not those of its records");
    return manifest_;
  }
  flush();
  manifest_.counts = by_outcome;
  manifest_.files.insert({{std::string(kPlanFile), sha256_of_file(folder_ / kPlanFile)},
                          {std::string(kPackFile), files_->pack.digest()},
                          {std::string(kMeasurementsFile), files_->measurements.digest()},
                          {std::string(kRecordsFile), files_->records.digest()},
                          {std::string(kGroupsFile), files_->groups.digest()}});
  return manifest_;
}

void BundleWriter::attach(std::string_view name, std::string_view content) {
  if (!files_) return;
  write_file(folder_ / name, content, readers_);
  manifest_.files.emplace(name, sha256(as_bytes(content)));
}

void BundleWriter::seal() {
  if (!files_) return;
  fs::remove(folder_ / kSaltFile);
  write_file(folder_ / kManifestFile, manifest_to_json(manifest_), readers_);
}

}  // namespace pqtrial
