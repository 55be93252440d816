#include "verify/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace pqtrial {
namespace {

constexpr std::size_t kMaxListed = 20;
constexpr std::size_t kSliceBytes = 1 << 20;

void absorb(Audit& whole, Audit& part) {
  whole.problem_count += part.problem_count - part.problems.size();
  for (std::string& problem : part.problems) whole.add(std::move(problem));
  whole.judged += part.judged;
  whole.withheld += part.withheld;
  for (std::string& id : part.withheld_ids) {
    if (whole.withheld_ids.size() < kMaxListed) whole.withheld_ids.push_back(std::move(id));
  }
}

void judge_again(const Record& record, Audit& audit) {
  const auto& [c, stored] = record;
  const Judgement again = judge(c);
  const auto is_withheld = [&](const Check& check) { return c.is_secret(check.actual) || c.is_secret(check.expected); };
  // Only a check on a withheld value can have given another outcome than the one that we can see.
  const bool unseen = !again.whole && stored.check >= 0 && is_withheld(c.checks[stored.check]) &&
                      c.checks[stored.check].otherwise == stored.verdict &&
                      stored.verdict >= std::min(again.verdict, Verdict::vector_mismatch);
  if (stored.verdict != again.verdict && !unseen) {
    throw InputError("{} is recorded as {}, but its steps give {}", c.id, name_of(stored.verdict),
                     name_of(again.verdict));
  }
  if (!unseen && (stored.step != again.step || stored.check != again.check)) {
    throw InputError("{} names another step or check than the one that decides it", c.id);
  }
  if (again.whole) {
    ++audit.judged;
  } else if (++audit.withheld <= kMaxListed) {
    audit.withheld_ids.push_back(c.id);
  }
}

// Whole lines of records.jsonl.
struct Slice {
  std::size_t offset;
  std::string_view text;
};

std::vector<Slice> slices_of(const MappedFile& file) {
  const std::string_view text = file.text();
  std::vector<Slice> slices;
  for (std::size_t at = 0; at < text.size(); at += slices.back().text.size()) {
    const std::size_t end = text.find('\n', at + kSliceBytes);
    slices.push_back({at, text.substr(at, end == std::string_view::npos ? end : end + 1 - at)});
  }
  return slices;
}

// Returns the counts of the stored records, and adds their number of lines to `lines`.
Counts check_records(const Bundle& bundle, unsigned jobs, Audit& audit, std::uint64_t& lines) {
  struct Part {
    Audit audit;
    Counts counts;
    std::uint64_t lines = 0;
    std::vector<std::pair<std::uint64_t, std::string>> faults;  // by line within the slice
  };
  const auto file = bundle.file(kRecordsFile);
  const Pack& pack = bundle.pack();
  const std::vector<Slice> slices = slices_of(*file);
  Counts counts;
  run_in_order(slices.size(), jobs, [&]() -> Lane {
    return [&, document = std::make_shared<JsonDocument>()](std::size_t index) -> Product {
      auto part = std::make_shared<Part>();
      const Slice& slice = slices[index];
      for (std::string_view rest = slice.text; !rest.empty();) {
        ++part->lines;
        try {
          const Record record = read_record(parse_line(*document, take_line(rest)), bundle.plan(), pack);
          ++part->counts[record.judgement.verdict];
          judge_again(record, part->audit);
        } catch (const InputError& error) {
          if (part->faults.size() < kMaxListed) part->faults.emplace_back(part->lines, error.what());
        }
      }
      return {[&, part] {
        for (const auto& [line, fault] : part->faults)
          audit.add(fmt::format("{}, line {}: {}", kRecordsFile, lines + line, fault));
        absorb(audit, part->audit);
        counts += part->counts;
        lines += part->lines;
        file->passed(slice.offset, slice.offset + slice.text.size());
      }};
    };
  });
  return counts;
}

std::uint64_t lines_in(std::string_view text) {
  std::uint64_t lines = 0;
  for (; !text.empty(); take_line(text)) ++lines;
  return lines;
}

// Returns the counts of the dropped records. It stops at the first group that differs: all later ones would too.
Counts check_groups(const Bundle& bundle, Audit& audit) {
  const Plan& plan = bundle.plan();
  const auto file = bundle.file(kRecordsFile);
  Counts dropped;
  std::uint64_t groups = 0;
  std::uint64_t next_index = 0;
  std::uint64_t lines = 0;
  std::size_t offset = 0;
  bool in_step = true;
  bundle.for_each_group([&](const GroupEntry& group) {
    if (group.index < next_index || group.index >= plan.groups) throw InputError("the group is out of order");
    next_index = group.index + 1;
    ++groups;
    for (const Dropped& some : group.dropped) dropped[some.verdict] += some.count;
    if (!in_step) return;
    const std::string_view text = file->text().substr(offset, group.size);
    in_step = sha256(as_bytes(text)) == group.sha256 && lines_in(text) == group.records;
    if (!in_step) {
      audit.add(fmt::format("{}, lines {} to {}: a record of the group {} was changed, added or dropped", kRecordsFile,
                            lines + 1, lines + group.records, group.id));
    }
    file->passed(offset, offset + text.size());
    offset += text.size();
    lines += group.records;
  });
  if (in_step && offset != file->text().size())
    audit.add(fmt::format("{}, line {}: it belongs to no group", kRecordsFile, lines + 1));
  if (groups != plan.shard_groups)
    audit.add(fmt::format("{} has {} groups, but the plan has {}", kGroupsFile, groups, plan.shard_groups));
  return dropped;
}

// The hashes of whole files, of payloads and of groups, side by side.
Counts check_hashes(const Bundle& bundle, const Manifest& manifest, unsigned jobs, Audit& audit) {
  Counts dropped;
  std::vector<std::function<void(Audit&)>> checks;
  checks.reserve(manifest.files.size() + 2);
  for (const auto& entry : manifest.files) {
    checks.emplace_back([&](Audit& part) {
      if (bundle.file(entry.first)->sha256() != entry.second)
        part.add(entry.first + " does not have the SHA-256 that the manifest gives");
    });
  }
  checks.emplace_back([&](Audit& part) {
    if (const auto offset = bundle.pack().damage())
      part.add(fmt::format("{}, byte {}: the payload there does not have its hash", kPackFile, *offset));
  });
  checks.emplace_back([&](Audit& part) { dropped = check_groups(bundle, part); });
  run_in_order(checks.size(), jobs, [&]() -> Lane {
    return [&](std::size_t index) -> Product {
      auto part = std::make_shared<Audit>();
      part->attempt([&] { checks[index](*part); });
      return {[&audit, part] { absorb(audit, *part); }};
    };
  });
  return dropped;
}

void check_bundle(const Bundle& bundle, unsigned jobs, Audit& audit) {
  const Manifest manifest = bundle.manifest();
  Counts counts = check_hashes(bundle, manifest, jobs, audit);
  std::uint64_t lines = 0;
  counts += check_records(bundle, jobs, audit, lines);
  if (lines != manifest.records)
    audit.add(
        fmt::format("{} has {}, but the manifest counts {}", kRecordsFile, counted(lines, "record"), manifest.records));
  const auto outcomes = counts.outcomes();
  if (manifest.counts != std::map<std::string, std::uint64_t>(outcomes.begin(), outcomes.end())) {
    audit.add(fmt::format("{}: its counts of outcomes are not those of the records", kManifestFile));
  }
  for (const auto& file : std::filesystem::directory_iterator(bundle.folder())) {
    const std::string name = file.path().filename().string();
    if (name != kManifestFile && !manifest.files.contains(name)) audit.unlisted.push_back(name);
  }
  std::ranges::sort(audit.unlisted);
}

}  // namespace

void Audit::add(std::string problem) {
  if (++problem_count <= kMaxListed) problems.push_back(std::move(problem));
}

void Audit::attempt(const std::function<void()>& check) {
  try {
    check();
  } catch (const InputError& error) {
    add(error.what());
  }
}

Audit audit(const Path& folder, unsigned jobs) {
  if (!std::filesystem::is_directory(folder))
    throw InputError("{} is not a folder, so it is not a bundle", folder.string());
  Audit result;
  result.attempt([&] { check_bundle(Bundle(folder), jobs, result); });
  return result;
}

void require_sound(const Path& folder) {
  const Audit result = audit(folder, core_count());
  if (!result.problems.empty()) throw InputError("{} does not verify: {}", folder.string(), result.problems[0]);
}

}  // namespace pqtrial
