#include "evidence/bundle.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "evidence/encoding.hpp"

namespace pqtrial {
namespace {

constexpr std::uint64_t kMaxDocument = 64 << 20;

template <class Read>
auto read_document(const Path& path, Read read) {
  const MappedFile file(path, kMaxDocument, MappedFile::Links::refuse);
  JsonDocument document;
  return within([&] { return path.string(); }, [&] { return read(document.parse_padded(file.text())); });
}

Plan plan_in(const Path& folder) {
  if (!std::filesystem::exists(std::filesystem::symlink_status(folder / kPlanFile))) {
    throw InputError("{} is not a bundle: it has no {}", folder.string(), kPlanFile);
  }
  return read_document(folder / kPlanFile, read_plan);
}

}  // namespace

Json parse_line(JsonDocument& document, std::string_view line) {
  if (line.size() > kMaxDocument) throw InputError("the line is longer than the limit of 64 MiB");
  return document.parse_padded(line);
}

Bundle::Bundle(Path folder) : Bundle(std::move(folder), own_plan_) { own_plan_ = plan_in(folder_); }

Bundle::Bundle(Path folder, const Plan& plan)
    : folder_(std::move(folder)), plan_(plan), pack_([this] { return Pack(file(kPackFile)); }) {}

bool Bundle::is_finished() const {
  return std::filesystem::exists(std::filesystem::symlink_status(folder_ / kManifestFile));
}

Manifest Bundle::manifest() const {
  if (!is_finished()) {
    throw InputError("{} is an unfinished run: it has no {}. Repeat its command with --resume", folder_.string(),
                     kManifestFile);
  }
  return read_document(folder_ / kManifestFile, read_manifest);
}

std::shared_ptr<const MappedFile> Bundle::file(std::string_view name) const {
  return std::make_shared<const MappedFile>(folder_ / name, UINT64_MAX, MappedFile::Links::refuse);
}

void Bundle::scan(std::string_view name, const std::function<bool(std::string_view)>& wanted,
                  const std::function<void(const Json&)>& visit) const {
  const auto mapped = file(name);
  JsonDocument document;
  std::string_view rest = mapped->text();
  for (std::uint64_t number = 1; !rest.empty(); ++number) {
    const std::size_t offset = mapped->text().size() - rest.size();
    const std::string_view line = take_line(rest);
    const auto place = [&] { return fmt::format("{}, line {}", (folder_ / name).string(), number); };
    if (wanted(line)) within(place, [&] { visit(parse_line(document, line)); });
    mapped->passed(offset, offset + line.size() + 1);
  }
}

void Bundle::for_each_line(std::string_view name, const std::function<void(const Json&)>& visit) const {
  scan(name, [](std::string_view) { return true; }, visit);
}

void Bundle::for_each_record(const std::function<void(Record&&)>& visit) const {
  const Pack& payloads = pack();
  for_each_line(kRecordsFile, [&](const Json& line) { visit(read_record(line, plan_, payloads)); });
}

std::optional<Record> Bundle::find_record(std::string_view id) const {
  std::string start;
  JsonWriter(start).object().member("id", id);
  std::optional<Record> found;
  scan(
      kRecordsFile, [&](std::string_view line) { return line.starts_with(start); },
      [&](const Json& line) { found = read_record(line, plan_, pack()); });
  return found;
}

void Bundle::for_each_group(const std::function<void(const GroupEntry&)>& visit) const {
  for_each_line(kGroupsFile, [&](const Json& line) { visit(read_entry(line, plan_)); });
}

}  // namespace pqtrial
