// Reading a bundle. It is untrusted: nothing that it names is run, and nothing outside it is opened.
#pragma once

#include "base/lazy.hpp"
#include "evidence/encoding.hpp"
#include "evidence/journal.hpp"

namespace pqtrial {

// Whatever is missing or malformed is an InputError that names the file and the line. Hashes are `verify`'s business.
class Bundle {
 public:
  // Reads only the plan, so it opens an unfinished run too.
  explicit Bundle(Path folder);
  // Its records point into `plan`, which must have the same implementations as its own, and outlive it.
  Bundle(Path folder, const Plan& plan);
  Bundle(const Bundle&) = delete;
  Bundle& operator=(const Bundle&) = delete;

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] bool is_finished() const;
  [[nodiscard]] Manifest manifest() const;
  [[nodiscard]] std::shared_ptr<const MappedFile> file(std::string_view name) const;
  [[nodiscard]] const Pack& pack() const { return *pack_; }

  // Records point into the plan, so the bundle must outlive them.
  void for_each_record(const std::function<void(Record&&)>& visit) const;
  [[nodiscard]] std::optional<Record> find_record(std::string_view id) const;
  void for_each_group(const std::function<void(const GroupEntry&)>& visit) const;
  // For any of the .jsonl files.
  void for_each_line(std::string_view name, const std::function<void(const Json&)>& visit) const;

 private:
  // `wanted` sees each line's text before it is parsed.
  void scan(std::string_view name, const std::function<bool(std::string_view)>& wanted,
            const std::function<void(const Json&)>& visit) const;

  Path folder_;
  Plan own_plan_;
  const Plan& plan_;
  Lazy<Pack> pack_;
};

// A line of a mapped .jsonl file.
[[nodiscard]] Json parse_line(JsonDocument& document, std::string_view line);

}  // namespace pqtrial
