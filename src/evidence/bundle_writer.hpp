// Writing a bundle: the plan first, payloads before the records that name them, and the manifest last.
#pragma once

#include "evidence/bundle.hpp"

namespace pqtrial {

// A group's records, ready to append. Making it is most of the work, and needs no lock.
struct EncodedGroup {
  GroupEntry entry;
  std::string lines;
  // These two point into the records.
  std::vector<const Record*> kept;
  std::vector<const Payload*> payloads;
};

// Without `keep_all`, it keeps only the records of FAIL and LENIENT, and counts the others.
[[nodiscard]] EncodedGroup encode_group(std::uint64_t index, std::string id, const std::vector<Record>& records,
                                        bool keep_all);

// Throws an InputError unless the folder is absent or empty.
void require_vacant(const Path& folder);

class BundleWriter {
 public:
  // With `resume`, goes on after the last whole group of an unfinished run of the same plan, if the folder holds one.
  // If that run is finished, every group counts as resumed and no call writes anything. Another run's bundle, or a
  // finished one that is damaged, is an InputError.
  BundleWriter(const Path& folder, const Plan& plan, bool resume = false);

  // How many groups the folder held already.
  [[nodiscard]] std::uint64_t resumed_groups() const { return resumed_.groups; }
  void append(const EncodedGroup& group);
  // Takes over another bundle's pack or measurements whole.
  void append_copy(std::string_view name, const MappedFile& file);
  // One line of JSON, with a "kind".
  void measure(std::string_view line);
  // Writes what is pending, so that the folder can be read as an unfinished run.
  void flush();

  // Ends the evidence proper, and gives its hashes and counts, which a report may then quote.
  const Manifest& close(const Counts& counts);
  // Adds a view of the evidence, such as a report.
  void attach(std::string_view name, std::string_view content);
  void seal();

 private:
  struct Resumed {
    std::uint64_t groups = 0, records = 0;
    std::uint64_t groups_size = 0, records_size = 0, pack_size = 0, measurements_size = 0;
  };
  struct Files {
    Files(const Path& folder, const Resumed& resumed, Readers readers);
    AppendFile pack, measurements, records, groups;
  };
  void begin(const Plan& plan);
  void resume_run(const Plan& plan);
  void adopt_finished(const Bundle& bundle);
  static Resumed whole_groups(const Bundle& bundle);

  Path folder_;
  FolderLock lock_;
  Readers readers_;
  Resumed resumed_;
  std::unique_ptr<Files> files_;  // null for a bundle that was finished already
  PackWriter pack_writer_;
  Manifest manifest_;
  std::chrono::steady_clock::time_point flushed_ = std::chrono::steady_clock::now();
};

// The plan of the bundle that one run would give. Throws an InputError if a shard is missing, repeated, or of another
// run.
[[nodiscard]] Plan merged_plan(const std::deque<Bundle>& shards);
void append_shards(const std::deque<Bundle>& shards, BundleWriter& writer);

}  // namespace pqtrial
